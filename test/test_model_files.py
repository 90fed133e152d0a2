import io
import json
import zipfile

import numpy as np
import pytest

from nav_language import FileError, load_model
from nav_language.indoor.model import SHIPPED_INDOOR_MODEL
from nav_language.interpreter.model import SHIPPED_MODEL
from nav_language.interpreter.tags import TAGS
from nav_language.language.tokens import tokenize


def test_the_shipped_model_is_small_and_says_how_it_was_made():
    card = load_model().card
    assert SHIPPED_MODEL.stat().st_size < 30e6
    assert card['format_version'] == 2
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


def test_a_model_of_format_1_scores_as_it_did(tmp_path):
    """It had 27 moves, 24 checks of the layout and 43 of landmarks, and then its tags."""
    with np.load(SHIPPED_MODEL) as stored:
        arrays = {name: stored[name] for name in stored if name != 'silent'}
    bias = np.arange(1, 95 + len(TAGS), dtype=np.float16)
    arrays |= {'output_bias': bias, 'output': np.zeros((len(arrays['output']), len(bias)))}
    arrays['card'] = np.frombuffer(json.dumps({'format_version': 1}).encode(), np.uint8)
    np.savez(tmp_path / 'old.npz', **arrays)
    tokens = tokenize('go two blocks to the north')
    scores = load_model(tmp_path / 'old.npz').reader.read(tokens, indoors=False)
    assert scores.acting == tokens
    assert (scores.tags == bias[94:]).all()
    assert (scores.lattice[:, :51] == bias[:51]).all()
    assert not scores.lattice[:, 51:-43].any()
    assert (scores.lattice[:, -43:] == bias[51:94]).all()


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
        ('output_bias', np.zeros((129, 1, 1)), 'damaged'),
        ('output', np.zeros((10**6, 0)), 'damaged'),
        ('output', np.zeros((384, 129), complex), 'damaged'),
        ('card', np.frombuffer(b'[' * 100_000, np.uint8), 'nested too deeply'),
    ],
)
def test_a_model_that_cannot_be_trusted_is_refused(tmp_path, name, array, cause):
    with np.load(SHIPPED_MODEL) as stored:
        np.savez(tmp_path / 'bad.npz', **{**stored, name: array})
    with pytest.raises(FileError, match=rf'bad\.npz: .*{cause}'):
        load_model(tmp_path / 'bad.npz')


def test_a_scale_cannot_blow_up_its_array(tmp_path):
    with np.load(SHIPPED_INDOOR_MODEL) as stored:
        vast = {'norm.bias': np.ones(3000), 'norm.bias.scale': np.ones((3000, 1))}
        np.savez(tmp_path / 'bad.npz', **{**stored, **vast})
    with pytest.raises(FileError, match='non-broadcastable output'):
        load_model(tmp_path / 'bad.npz')


@pytest.mark.parametrize(
    ('claimed', 'held', 'method', 'cause'),
    [
        (10**15, 8, zipfile.ZIP_STORED, 'allocate'),
        (10**9, 8, zipfile.ZIP_STORED, 'EOF'),
        (8, 100_000_000, zipfile.ZIP_DEFLATED, 'over the limit'),
        (8, 8, zipfile.ZIP_BZIP2, 'not compressed as NumPy does'),
    ],
)
def test_an_archive_cannot_take_more_memory_than_the_limit(tmp_path, claimed, held, method, cause):
    header = {'descr': '|u1', 'fortran_order': False, 'shape': (claimed,)}
    np.lib.format.write_array_header_1_0(content := io.BytesIO(), header)
    with zipfile.ZipFile(tmp_path / 'bad.npz', 'w', method, compresslevel=1) as archive:
        archive.writestr('card.npy', content.getvalue() + bytes(held))
    with pytest.raises(FileError, match=rf'bad\.npz: .*{cause}'):
        load_model(tmp_path / 'bad.npz')
