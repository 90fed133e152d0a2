import json

import numpy as np
import pytest

from nav_language import FileError, load_model
from nav_language.interpreter.model import SHIPPED_MODEL


def test_the_shipped_model_is_small_and_says_how_it_was_made():
    card = load_model().card
    assert SHIPPED_MODEL.stat().st_size < 30e6
    assert card['format_version'] == 1
    assert f'--seed {card["seed"]}' in card['command']
    assert set(card['corpora']) == {'run', 'map2seq', 'generated'}
    assert all(corpus['credit'] and corpus['licence'] for corpus in card['corpora'].values())


def test_a_saved_model_loads_unchanged(tmp_path):
    model = load_model()
    model.save(tmp_path / 'copy')
    copy = load_model(tmp_path / 'copy')
    assert (copy.card, copy.reader.vocabulary.words) == (model.card, model.reader.vocabulary.words)
    for name, array in model.reader.weights.items():
        assert np.array_equal(copy.reader.weights[name], array)


@pytest.mark.parametrize(
    ('name', 'array', 'cause'),
    [
        (
            'card',
            np.frombuffer(json.dumps({'format_version': 99}).encode(), np.uint8),
            'version is 99',
        ),
        ('words', np.array([print], object), 'Object arrays cannot be loaded'),
        ('words', np.zeros((3, 64)), 'damaged'),
        ('input_1', np.zeros((2, 3, 4)), ''),
    ],
)
def test_a_model_that_cannot_be_trusted_is_refused(tmp_path, name, array, cause):
    with np.load(SHIPPED_MODEL) as stored:
        np.savez(tmp_path / 'bad.npz', **{**stored, name: array})
    with pytest.raises(FileError, match=rf'bad\.npz: .*{cause}'):
        load_model(tmp_path / 'bad.npz')
