import numpy as np
import pytest
from PIL import Image

from nav_language import FileError, load_world
from nav_language.world import read_landmarks

META = {
    'image': 'map.png',
    'resolution': '0.05',
    'origin': '[-1, 2, 0]',
    'negate': '0',
    'free_thresh': '0.196',
    'occupied_thresh': '0.65',
}
GREYS = np.array([[0, 205, 254], [100, 50, 255]], np.uint8)


def write_map(folder, picture=None, **changes):
    meta = {key: value for key, value in (META | changes).items() if value is not None}
    (picture or Image.fromarray(GREYS)).save(folder / meta['image'])
    (folder / 'map.yaml').write_text(''.join(f'{key}: {value}\n' for key, value in meta.items()))
    return folder / 'map.yaml'


@pytest.mark.parametrize(
    ('changes', 'bottom_row', 'top_row'),
    [
        ({}, [-1, 100, 0], [100, -1, 0]),
        ({'image': 'map.pgm'}, [-1, 100, 0], [100, -1, 0]),
        ({'negate': 'true'}, [-1, -1, 100], [0, 100, 100]),
        ({'mode': 'scale'}, [91, 100, 0], [100, 0, 0]),
        ({'mode': 'raw'}, [100, 50, -1], [0, -1, -1]),
    ],
)
def test_cells_follow_map_servers_rules(tmp_path, changes, bottom_row, top_row):
    grid = load_world(write_map(tmp_path, **changes)).ground
    assert grid.cells.tolist() == [bottom_row, top_row]
    assert (grid.resolution, grid.origin) == (0.05, (-1, 2))


@pytest.mark.parametrize('mode', ['RGB', 'RGBA', 'P', 'LA', 'I;16'])
def test_image_modes_give_the_same_cells(tmp_path, mode):
    deep = Image.fromarray(GREYS.astype(np.uint16) * 257)
    image = deep if mode == 'I;16' else Image.fromarray(GREYS).convert(mode)
    assert load_world(write_map(tmp_path, image)).ground.cells.tolist() == [
        [-1, 100, 0],
        [100, -1, 0],
    ]


def test_transparent_pixels_are_unknown(tmp_path):
    image = Image.new('LA', (2, 1), (254, 255))
    image.putpixel((1, 0), (254, 0))
    assert load_world(write_map(tmp_path, image)).ground.cells.tolist() == [[0, -1]]


def test_unexplored_space_is_never_floor(tmp_path, caplog):
    assert load_world(write_map(tmp_path, free_thresh=0.25)).ground.cells[1, 1] == -1
    assert '0.196' in caplog.text


@pytest.mark.parametrize(
    ('changes', 'cause'),
    [
        ({'resolution': None}, "'resolution' is missing"),
        ({'resolution': '0'}, 'resolution of 0.001'),
        ({'origin': '[1, 2]'}, 'origin must be a list of 3'),
        ({'mode': 'fancy'}, 'mode must be'),
        ({'negate': 'perhaps'}, 'negate must be'),
    ],
)
def test_a_bad_map_names_its_file_and_cause(tmp_path, changes, cause):
    with pytest.raises(FileError, match=rf'map\.yaml: .*{cause}'):
        load_world(write_map(tmp_path, **changes))


@pytest.mark.parametrize('encoding', ['utf-8', 'utf-8-sig', 'utf-16'])
def test_names_stay_text_however_the_file_was_saved(tmp_path, encoding):
    path = tmp_path / 'landmarks.yaml'
    text = (
        'landmarks:\r\n- {name: 101, kind: Room, point: [1, 2], aliases: [no, café]}\r\n'
        '- {name: sofa, front: 1.5, aliases: couch, polygon: [[0, 0], [1, 0], [1, 1]]}\r\n'
    )
    path.write_bytes(text.encode(encoding))
    room, sofa = read_landmarks(path)
    assert (room.name, room.kind, room.aliases) == ('101', 'room', ('no', 'café'))
    assert (sofa.kind, sofa.front, sofa.aliases, len(sofa.points)) == ('object', 1.5, ('couch',), 3)


@pytest.mark.parametrize(
    ('entry', 'cause'),
    [
        ('{name: sofa}', r'landmark 1 \("sofa"\): give either a point or a polygon'),
        ('{name: sofa, point: [1, .nan]}', 'must be a finite number'),
        ('{name: sofa, point: [1,5, 2,5]}', 'list of 2 numbers'),
        ('{name: sofa, polygon: [[0, 0], [1, 1]]}', 'at least 3 corners'),
        ('{name: sofa, kind: seat, point: [1, 1]}', 'kind "seat"'),
        ('{name: sofa, alias: couch, point: [1, 1]}', 'unknown field "alias"'),
        ('{name: sofa, point: [1, 1], name: bed}', 'line 2: "name" is given twice'),
        ('{point: [1, 1]}', 'name must be text'),
    ],
)
def test_a_bad_landmark_is_named(tmp_path, entry, cause):
    (tmp_path / 'places.yaml').write_text(f'landmarks:\n- {entry}\n')
    with pytest.raises(FileError, match=rf'places\.yaml: .*{cause}'):
        read_landmarks(tmp_path / 'places.yaml')
