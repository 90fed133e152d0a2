import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip('torch')

from nav_language import FileError, Interpreter, NavLanguageError, load_model
from nav_language.cli.main import main
from nav_language.demo import START
from nav_language.indoor.labels import ACTS, ROLES
from nav_language.training.indoor.markup import UTTERANCES, read_marked
from nav_language.training.indoor.network import Encoder
from nav_language.training.indoor.variation import Variation

MARKED = [each for path in sorted(UTTERANCES.glob('*.txt')) for each in read_marked(path)]
VARIATION = Variation(MARKED[::10])


def test_numpy_labels_as_torch_does_whatever_the_padding():
    model = load_model(system='indoor')
    words, on_map = ['past', 'the', 'wardrobes', 'left'], [False, False, True, False]
    pieces, firsts = model.labeller.pieces.encode(words)
    padded = torch.tensor([[*pieces, 0, 0]])
    marks = torch.zeros(padded.shape, dtype=bool)
    marks[0, firsts[3]] = True
    present = torch.arange(padded.shape[1])[None] < len(pieces)
    scores = Encoder.saved(model.stored).eval()(padded, marks, present)[0, firsts[1:]]
    expected = scores[:, : len(ROLES)].softmax(dim=1).detach().numpy()
    assert model.labeller.label(words, on_map).roles == pytest.approx(expected, abs=1e-3)


@given(st.integers(0, 2**32))
def test_varied_utterances_keep_their_steps_in_order(seed):
    rng = random.Random(seed)
    sample = VARIATION.vary(rng.choice(MARKED), rng)
    steps = [word.step for word in sample.words if word.role]
    assert steps == sorted(steps)
    assert all(word.act in ACTS and ' ' not in word.text for word in sample.words if word.role)


@pytest.mark.parametrize(
    ('line', 'cause'),
    [('{fly up}', '"fly" is not one of the acts'), ('{go [place a]', 'unmatched')],
)
def test_a_line_that_is_marked_wrongly_is_named(tmp_path, line, cause):
    (tmp_path / 'own.txt').write_text(f'\ufeff# Ours\r\n{line}\r\n', 'utf-8')
    with pytest.raises(FileError, match=rf'own\.txt, line 2: .*{cause}'):
        read_marked(tmp_path / 'own.txt')


def test_a_user_teaches_a_wording_of_their_own(flat, town, tmp_path, monkeypatch):
    monkeypatch.setattr('nav_language.training.indoor.training._REHEARSED', 40)
    places = ('sofa', 'lift', 'bay 2', 'kitchen', 'desk', 'gate', 'bin', 'stove')
    lines = [f'my grandmother once saw {{go a [place {name}]}}' for name in places]
    (tmp_path / 'own.txt').write_text('\n'.join(lines))
    options = ['--system', 'indoor', '--marked', str(tmp_path / 'own.txt'), '--epochs', '5']
    assert main(['train', *options, '--output', str(tmp_path / 'own.npz')]) == 0
    model, text = load_model(tmp_path / 'own.npz'), 'my grandmother once saw a fridge'
    assert Interpreter(flat).interpret(text, START).outcome == 'stay'
    assert Interpreter(flat, model).interpret(text, START).route.description == 'To the fridge'
    assert model.stored.weights['pieces.weight'].dtype == np.int8
    with pytest.raises(NavLanguageError, match='needs a ROS map'):
        Interpreter(town, model)
