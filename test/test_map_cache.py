import os
from unittest.mock import Mock

import numpy as np
import pytest
from cities import ROAD, load_city
from hypothesis import given
from hypothesis import strategies as st

from nav_language import load_world
from nav_language.world import cache, osm

ARRAYS = {'counts': np.arange(3000), 'shares': np.ones((2, 3))}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv('XDG_CACHE_HOME', str(tmp_path))
    monkeypatch.setattr(cache, '_LEAST_BYTES', 0)
    return tmp_path / 'nav_language' / 'maps'


def test_a_map_is_read_again_only_when_it_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(osm, 'read_xml', reader := Mock(wraps=osm.read_xml))
    first = load_city(tmp_path, [([(0, 0), (100, 0)], ROAD)])
    path = tmp_path / 'map.osm'
    again = load_world(path, datum=first.projection.datum)
    assert np.array_equal(again.ground.points, first.ground.points)
    assert reader.call_count == 1
    assert load_city(tmp_path, [([(0, 0), (1000, 0)], ROAD)]).ground.points.max() > 900


@given(st.integers(-400, 600), st.integers(1, 255), st.booleans())
def test_a_damaged_entry_costs_only_time(folder, at, flip, cut):
    cache.cached('key', lambda: ARRAYS)
    content = bytearray((folder / 'key.npz').read_bytes())
    content[at] ^= flip
    (folder / 'key.npz').write_bytes(content[:at] if cut else content)
    np.testing.assert_equal(cache.cached('key', lambda: ARRAYS), ARRAYS)
    (folder / 'key.npz').unlink()


def test_an_entry_is_never_unpickled(folder):
    folder.mkdir(parents=True)
    np.savez(folder / 'key.npz', names=['counts'], counts=np.array([{}]))
    assert cache.cached('key', lambda: ARRAYS) is ARRAYS


def test_a_folder_that_cannot_be_written_costs_only_time(folder, caplog):
    folder.parent.write_text('in the way')
    assert cache.cached('key', lambda: ARRAYS) is ARRAYS
    assert 'next start' in caplog.text


def test_entries_that_are_stale_or_too_many_go(folder, monkeypatch):
    monkeypatch.setattr(cache, '_MOST_BYTES', 60_000)
    for key, days in (('stale', 100), ('used', 3), ('unused', 2)):
        cache.cached(key, lambda: ARRAYS)
        then = (folder / f'{key}.npz').stat().st_mtime - days * 24 * 3600
        os.utime(folder / f'{key}.npz', (then, then))
        assert (folder / 'stale.npz').exists() == (key == 'stale')
    for key in ('used', 'new'):
        cache.cached(key, lambda: ARRAYS)
    assert {path.stem for path in folder.iterdir()} == {'used', 'new'}
