import gzip
import json
import os
import pickle
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nav_language.cli.main import main
from nav_language.errors import FileError
from nav_language.importing.corpus import Corpus
from nav_language.importing.maptask_speech import Word, cut_at_pauses
from nav_language.importing.run_maps import features_of
from nav_language.world.tiles import TileMap

MAPS = ('map_1', 'map_2', 'map_3')
CAFE = {'name': 'Velvet Bean', 'amenity': 'cafe', 'building': True, 'house_number': 12}
SENTENCES = [
    (7, ' Go right at Elm.  ', [(0, 1, 0, 2), (1, 1, 0, 2), (1, 1, 1, 1)]),
    (7, 'Turn back, then left.', [(1, 1, 1, 1), (1, 1, 1, 2), (1, 1, 0, 1)]),
    (8, 'Stay.', [(2, 1, 0, 2)]),
]
GIVER_MAP = """<topography>
<path><stop x="10" y="900"/><stop x="50" y="100"/></path>
<landmark name="mN_start"><spot x="11" y="901" canCross="false"/><polygon/></landmark>
<landmark name="mN_farmers_gate_2"><spot x="30" y="500" canCross="true"/>
<polygon><vertix x="20" y="510"/><vertix x="40" y="505"/><vertix x="30" y="490"/></polygon>
</landmark>
<landmark name="mN_finish"><spot x="51" y="101" canCross="false"/><polygon/></landmark>
</topography>"""
TRANSCRIPT = 'Found\nObservation\nwho\t$m\t\ng\tokay \t\ng\tgoing to go north \t\nf\tright \t\n'
TIMED_UNITS = {
    'g': '<tu start="0" end="0.334">okay</tu><tu start="0.5" end="1">going to</tu>'
    '<tu start="1" end="1.2">go</tu><noi start="1.2" end="2"/><tu start="2" end="2.5">north</tu>',
    'f': '<sil start="0" end="1.5"/><tu start="1.5" end="1.8">right</tu>',
}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def as_lines(records):
    return ''.join(json.dumps(record) + '\n' for record in records)


def records(prefix='grid_'):
    return [
        {
            'id': paragraph,
            'instruction': text,
            'route': [
                f'(direction:({street}, {side}), side:{side}, street:{street}, '
                f'{prefix}x:{x}, {prefix}y:{y})'
                for x, y, street, side in route
            ],
        }
        for paragraph, text, route in SENTENCES
    ]


def parsed(path):
    if path.suffix == '.gz':
        return gzip.decompress(path.read_bytes())
    if path.suffix == '.jsonl':
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    return json.loads(path.read_bytes())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob('*') if path.is_file()}


@pytest.fixture
def downloads(tmp_path):
    """A crossroads of three by three tiles, and sixteen like maps with a dialog each."""

    def street(number, name, azimuth, positions):
        tiles = [{'x': x, 'y': y, 'azimuth': azimuth} for x, y in positions]
        return {'street_id': number, 'street_name': name, 'grids': tiles}

    tiles = [
        {'x': x, 'y': y, 'left': -74 + x / 1e4, 'right': -73.9999 + x / 1e4, 'bottom': 40 + y / 1e4}
        | {'tags': [CAFE] if (x, y) in {(0, 0), (0, 2), (1, 2)} else []}
        for x in range(3)
        for y in range(3)
    ]
    streets = [
        street(0, 'Oak Street', 270.04, [(0, 1), (1, 1), (2, 1)]),
        street(1, 'Elm Avenue', 180, [(1, 0), (1, 1), (1, 2)]),
    ]
    pickled = {'grids': tiles, 'maps': {'grids': tiles, 'streets': streets}, 'valselect': [1]}
    root = tmp_path / 'downloads'
    for name, entry in pickled.items():
        write(root / 'run/data', {f'{name}.pickle': pickle.dumps(dict.fromkeys(MAPS, entry))})
    for name in MAPS:
        write(root / 'run/data', {f'dataset_{name}.json': as_lines(records())})
        write(root / 'run/data/raw_maps', {f'{name}.osm': '<osm/>'})
    write(root / 'text', {'correspondences.txt': ''.join(f'q{n},{n}\n' for n in range(16))})
    for number in range(16):
        write(root / 'text/landmarks', {f'{number}g.xml': GIVER_MAP.replace('mN', f'm{number}')})
        write(root / 'text/transcripts', {f'q{number}.txt': TRANSCRIPT})
        for code, units in TIMED_UNITS.items():
            write(root / 'times/a/b', {f'q{number}.{code}.timed-units.xml': f'<r>{units}</r>'})
    return root


@pytest.fixture
def data(tmp_path):
    return tmp_path / 'data'


@pytest.fixture
def imported(data, capsys):
    def imported(corpus, *sources):
        assert main(['import', corpus, *map(str, sources), '--data', str(data)]) == 0
        return capsys.readouterr().out

    return imported


@pytest.fixture
def refused(data, capsys):
    def refused(corpus, *sources):
        before = contents(data)
        assert main(['import', corpus, *map(str, sources), '--data', str(data)]) == 1
        assert contents(data) == before
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return refused


def test_run_is_converted(downloads, data, imported):
    summary = imported('run', downloads)
    assert '3 maps, 6 paragraphs, 9 sentences' in summary
    assert 'Paz-Argaman' in summary
    cafe = {'name': 'Velvet Bean', 'type': 'cafe', 'building': True, 'house_number': '12'}
    assert parsed(data / 'run/map_2.json') == {
        'id': 'map_2',
        'origin': {'lat': 40, 'lon': -74},
        'tile_degrees': 0.0001,
        'width': 3,
        'height': 3,
        'streets': [
            {
                'id': 0,
                'name': 'Oak Street',
                'tiles': [[0, 1], [1, 1], [2, 1]],
                'bearings': [90] * 3,
            },
            {'id': 1, 'name': 'Elm Avenue', 'tiles': [[1, 0], [1, 1], [1, 2]], 'bearings': [0] * 3},
        ],
        'entities': [cafe | {'tiles': [[0, 0]]}, cafe | {'tiles': [[0, 2], [1, 2]]}],
    }
    right = {
        'text': 'Go right at Elm.',
        'validation': False,
        'actions': ['WALK', 'TURN_RIGHT', 'END'],
        'route': [[0, 1, 0, 1], [1, 1, 0, 1], [1, 1, 1, -1]],
    }
    back = {
        'text': 'Turn back, then left.',
        'validation': True,
        'actions': ['TURN_AROUND', 'TURN_LEFT', 'END'],
        'route': [[1, 1, 1, -1], [1, 1, 1, 1], [1, 1, 0, -1]],
    }
    stay = {'text': 'Stay.', 'validation': False, 'actions': ['END'], 'route': [[2, 1, 0, 1]]}
    assert parsed(data / 'run/map_2.paragraphs.jsonl') == [
        {'id': 7, 'map': 'map_2', 'sentences': [right, back]},
        {'id': 8, 'map': 'map_2', 'sentences': [stay]},
    ]
    assert parsed(data / 'run/map_2.osm.gz') == b'<osm/>'
    assert len(TileMap(data / 'run/map_2.json').world.landmarks) == 4


@pytest.mark.parametrize(
    'merged',
    [
        as_lines({'map': name} | record for name in MAPS for record in records()),
        json.dumps(dict.fromkeys(MAPS, records(prefix='')), indent=1),
    ],
    ids=['a record a line', 'a list a map'],
)
def test_one_file_for_all_maps_gives_the_same(downloads, data, imported, merged):
    imported('run', downloads)
    expected = contents(data)
    for path in [*downloads.rglob('dataset_*'), *expected]:
        path.unlink()
    write(downloads / 'run/data', {'dataset.json': merged})
    imported('run', downloads)
    assert contents(data) == expected


def test_a_pickle_cannot_run_code(downloads, refused, tmp_path):
    class Hostile:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / 'ran'),)

    write(downloads / 'run/data', {'maps.pickle': pickle.dumps({'map_1': Hostile()})})
    assert 'mkdir, and only plain data is allowed' in refused('run', downloads)
    assert not (tmp_path / 'ran').exists()


def test_the_map_task_is_converted(downloads, data, imported):
    def utterances(*rows):
        return [dict(zip(('speaker', 'text', 'start', 'end'), row, strict=True)) for row in rows]

    summary = imported('maptask', downloads / 'times', downloads / 'text')
    assert '16 maps, 16 landmarks, 16 dialogs, 96 words' in summary
    assert 'Levit and Roy' in summary
    gate = {
        'id': 'm3_farmers_gate_2',
        'name': "farmer's gate",
        'x': 30,
        'y': 490,
        'box': [20, 480, 40, 500],
        'polygon': [[20, 480], [40, 485], [30, 500]],
        'can_cross': True,
    }
    assert parsed(data / 'maptask/maps/map_03.json') == {
        'id': 3,
        'width': 765,
        'height': 990,
        'units': 'pixels',
        'landmarks': [gate],
        'start': [11, 89],
        'finish': [51, 889],
        'route': [[10, 90], [50, 890]],
    }
    reply = ('follower', 'right', 1.5, 1.8)
    moves = utterances(('giver', 'okay', 0, 0.33), ('giver', 'going to go north', 0.5, 2.5), reply)
    stretches = utterances(('giver', 'okay going to go', 0, 1.2), reply, ('giver', 'north', 2, 2.5))
    assert parsed(data / 'maptask/dialogs.jsonl')[1] == {'id': 'q1', 'map': 1, 'utterances': moves}
    assert parsed(data / 'maptask/dialogs_pause.jsonl')[1]['utterances'] == stretches
    splits = parsed(data / 'maptask/splits.json')
    assert splits['test'] == splits['folds'][3] == [12, 13, 14, 15]
    assert splits['route_folds'][1] == [1, 5, 9, 13]


def test_missing_word_times_say_what_to_download(downloads, data, refused):
    assert 'also download https://' in refused('maptask', downloads / 'text')
    assert not data.exists()


def test_a_source_must_be_a_folder(refused, tmp_path):
    write(tmp_path, {'RUN.zip': ''})
    assert 'RUN.zip: expected the folder' in refused('run', tmp_path / 'RUN.zip')


def test_copies_of_a_file_must_agree(downloads, imported, refused):
    write(downloads / 'times', {'q3.txt': TRANSCRIPT})
    imported('maptask', downloads)
    write(downloads / 'times', {'q3.txt': 'other'})
    assert 'q3.txt: it differs from' in refused('maptask', downloads)


@pytest.mark.parametrize(
    ('corpus', 'name', 'content', 'cause'),
    [
        ('run', 'grids.pickle', None, 'not found below'),
        ('run', 'grids.pickle', b'', 'unusable pickle'),
        ('run', 'maps.pickle', pickle.dumps({}), "'map_1' is missing"),
        ('run', 'maps.pickle', pickle.dumps(3), 'not subscriptable'),
        ('run', 'map_3.osm', '<osm><node', 'unclosed token'),
        ('run', 'dataset_map_3.json', None, 'f164d2ff'),
        ('run', 'dataset_map_3.json', as_lines(records())[:-9], 'line 3'),
        ('run', 'dataset_map_3.json', as_lines(records()[:1]), 'expected at least 2'),
        ('run', 'dataset_map_3.json', as_lines(records()).replace('x:2', 'x:9'), 'not on the'),
        ('run', 'dataset_map_3.json', as_lines(records()).replace('side', 'way'), 'is no pose'),
        ('maptask', '15g.xml', None, 'jacobandreas/instructions'),
        ('maptask', '15g.xml', GIVER_MAP, "'m15_start' is missing"),
        ('maptask', 'correspondences.txt', 'q0,16', "not 'q0,16'"),
        ('maptask', 'correspondences.txt', 'q0,0', 'no dialog for map 1'),
        ('maptask', 'q9.txt', TRANSCRIPT.replace('north', 'south'), 'line 5: the giver says'),
        ('maptask', 'q9.txt', TRANSCRIPT + 'f\tyes', 'the word times have ended'),
        ('maptask', 'q9.txt', TRANSCRIPT + 'x\tyes', 'expected "g" or "f"'),
        ('maptask', 'q9.txt', '', 'it ends before the giver'),
        ('maptask', 'q9.f.timed-units.xml', '<tu start="nan" end="1">a</tu>', 'finite number'),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_named_and_keeps_the_old_output(
    downloads, imported, refused, corpus, name, content, cause
):
    imported(corpus, downloads)
    (path,) = downloads.rglob(name)
    path.unlink()
    if content is not None:
        write(path.parent, {name: content})
    line = refused(corpus, downloads)
    assert name in line
    assert cause in line


def test_a_failed_write_replaces_nothing(data):
    write(data, {'first': 'old', 'maps': 'in the way'})
    before = contents(data)
    with pytest.raises(FileError, match='maps'):
        Corpus({'first': b'new', 'maps/second': b'new'}, {}).write(data)
    assert contents(data) == before


@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6))))
def test_entities_share_out_their_tiles_and_never_touch(positions):
    tiles = [{'x': x, 'y': y, 'tags': [CAFE]} for x, y in positions]
    entities = features_of({'streets': [], 'grids': tiles})['entities']
    owners = [(tuple(tile), n) for n, entity in enumerate(entities) for tile in entity['tiles']]
    assert sorted(tile for tile, _ in owners) == sorted(positions)
    for (x, y), owner in owners:
        assert {n for (u, v), n in owners if max(abs(u - x), abs(v - y)) <= 1} == {owner}


@given(st.lists(st.sampled_from([0, 0.25, 0.5, 0.75, 4]), min_size=1))
def test_pauses_cut_speech_and_lose_no_word(gaps):
    words = [Word(f'w{n}', n + sum(gaps[:n]), n + sum(gaps[:n]) + 1) for n in range(len(gaps) + 1)]
    stretches = cut_at_pauses({'giver': words})
    assert ' '.join(each['text'] for each in stretches).split() == [word.text for word in words]
    silences = [after['start'] - before['end'] for before, after in pairwise(stretches)]
    assert silences == [gap for gap in gaps if gap > 0.55]


@pytest.mark.parametrize('corpus', ['run', 'maptask'])
def test_real_downloads_give_the_shared_corpora(shared, data, imported, corpus):
    def corpus_in(folder):
        paths = [path for path in contents(folder) if path.suffix != '.md']
        files = {str(path.relative_to(folder)): parsed(path) for path in paths}
        files.get('splits.json', {}).pop('note', None)
        return files

    if not os.environ.get('NAV_LANGUAGE_DOWNLOADS'):
        pytest.skip('NAV_LANGUAGE_DOWNLOADS names no folder of downloads')
    imported(corpus, Path(os.environ['NAV_LANGUAGE_DOWNLOADS']))
    ours, expected = corpus_in(data / corpus), corpus_in(shared / 'data' / corpus)
    assert sorted(ours) == sorted(expected)
    assert [name for name in expected if ours[name] != expected[name]] == []
