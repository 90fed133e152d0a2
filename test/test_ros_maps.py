import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from map_images import lossless_forms, pgm, png, write_map
from places import hall

from nav_language import FileError, Interpreter, Pose, load_world
from nav_language.route.layout import Layout
from nav_language.world import read_landmarks

GREYS = np.array([[0, 205, 254], [100, 50, 255]])
CELLS = [[-1, 100, 0], [100, -1, 0]]


def cells_of(folder, image, **changes):
    return load_world(write_map(folder, image, **changes)).ground.cells.tolist()


@pytest.mark.parametrize(
    ('changes', 'cells'),
    [
        ({}, CELLS),
        ({'negate': 'true'}, [[-1, -1, 100], [0, 100, 100]]),
        ({'mode': 'scale', 'free_thresh': 0.1}, [[92, 100, 0], [100, 17, 0]]),
        ({'mode': 'raw'}, [[100, 50, -1], [0, -1, -1]]),
        ({'free_thresh': 0.1, 'occupied_thresh': 0.1}, [[100, 100, 0], [100, 100, 0]]),
    ],
)
def test_cells_follow_map_servers_rules(tmp_path, changes, cells):
    grid = load_world(write_map(tmp_path, GREYS, **changes)).ground
    assert (grid.cells.tolist(), grid.resolution, grid.origin) == (cells, 0.05, (-1, 2))


@settings(max_examples=10)
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 100)))
def test_every_form_of_an_image_keeps_its_greys(tmp_path, grey):
    for form, image in lossless_forms(grey).items():
        assert cells_of(tmp_path, image, mode='raw') == grey[::-1].tolist(), form


@pytest.mark.parametrize(
    ('image', 'greys'),
    [
        (png([[0, 1]], 2), [0, 85]),
        (png([[2, 5]], 4), [34, 85]),
        (pgm(np.array([[2, 5]]), 15), [34, 85]),
        (png([[256, 25700]], 16), [0, 100]),
        (png([[[0, 100, 0], [200, 0, 0]]]), [58, 59]),
        (png([[[7, 0], [9, 255]]]), [7, 9]),
    ],
    ids=['2 bits', '4 bits', 'up to 15', '16 bits', 'colour', 'alpha'],
)
def test_raw_cells_are_the_greys_rounded_down(tmp_path, image, greys):
    assert cells_of(tmp_path, image, mode='raw') == [greys]


@pytest.mark.parametrize(
    'image',
    [
        png([[[254, 255], [254, 254]]]),
        png([[254, 255]], tRNS=struct.pack('>H', 255)),
        png([[65534, 65535]], 16, tRNS=struct.pack('>H', 65535)),
        png([[0, 1]], PLTE=b'\xfe' * 6, tRNS=b'\xff\x00'),
    ],
    ids=['alpha', 'clear grey', '16 bits', 'palette'],
)
def test_transparent_pixels_are_unknown(tmp_path, image):
    assert cells_of(tmp_path, image) == [[0, -1]]


@given(
    encoding=st.sampled_from(['utf-8', 'utf-8-sig', 'utf-16', 'utf-16-be', 'utf-32']),
    line_end=st.sampled_from(['\n', '\r\n', '\r', '\t\n', '  # Büro\n\n']),
    space=st.sampled_from([' ', '\t', '\xa0', ' \xa0 ']),
    negate=st.sampled_from(['0', 'False', 'off', '"0"']),
)
def test_the_yaml_file_may_be_saved_in_any_way(tmp_path, encoding, line_end, space, negate):
    path = write_map(tmp_path, GREYS, negate=negate, mode='Trinary')
    path.write_bytes(path.read_text().replace(' ', space).replace('\n', line_end).encode(encoding))
    assert load_world(path).ground.cells.tolist() == CELLS


def room_with_a_gap(folder, **changes):
    """The wall across the middle has a gap, and the half beyond it is unexplored."""
    grey = np.where(hall(12, 6, [(6, 0, 6.1, 2.5), (6, 3.5, 6.1, 6)]).free(), 254, 0)
    grey[:, 122:] = 205
    (folder / 'landmarks.yaml').write_text(
        'landmarks: [{name: dock, point: [10, 3]}, {name: desk, point: [4, 5]}]'
    )
    return load_world(write_map(folder, grey, **{'origin': [0, 0, 0]} | changes))


@pytest.mark.parametrize('changes', [{'free_thresh': 0.25}, {'mode': 'scale'}])
def test_unexplored_space_is_no_floor_and_a_gap_to_it_no_door(tmp_path, caplog, changes):
    world = room_with_a_gap(tmp_path, **changes)
    assert 'use free_thresh 0.196' in caplog.text
    assert not Layout(world.ground, (), ()).doors
    interpreter = Interpreter(world)
    for text in ('go to the dock', 'go forward eight metres', 'go through the door'):
        route = interpreter.interpret(text, Pose(1, 3, 0), always_move=True).route
        assert route is None or route.path[:, 0].max() < 6.1


def test_a_yaw_in_the_origin_is_named_and_moves_no_goal(tmp_path, caplog):
    worlds = [room_with_a_gap(tmp_path, origin=[0, 0, yaw]) for yaw in (0, 1.2)]
    assert caplog.text.count('yaw, which Nav2 ignores') == 1
    level, turned = (Interpreter(each).interpret('to the desk', Pose(1, 3, 0)) for each in worlds)
    assert level.route.end == turned.route.end


@pytest.mark.parametrize(
    ('changes', 'cause'),
    [
        ({'resolution': None}, "'resolution' is missing"),
        ({'resolution': '0'}, 'resolution of 0.001'),
        ({'resolution': '0,05'}, "resolution must be a finite number, not '0,05'"),
        ({'origin': '[1, 2]'}, 'origin must be a list of 3'),
        ({'origin': '[1, 2, 0'}, 'line 4, column 7: .* from line 3'),
        ({'free_thresh': 25}, 'expected 0 <= free_thresh'),
        ({'mode': 'fancy'}, 'mode must be'),
        ({'negate': 'perhaps'}, 'negate must be'),
        ({'image': ''}, 'image must be the name of a file'),
        ({'image': 'lost.pgm'}, r'lost\.pgm: No such file'),
    ],
)
def test_a_bad_map_names_its_file_and_cause(tmp_path, changes, cause):
    with pytest.raises(FileError, match=rf'map\.yaml: .*{cause}'):
        load_world(write_map(tmp_path, GREYS, **changes))


@pytest.mark.parametrize(
    ('image', 'cause'),
    [
        (b'', 'no PGM, PNG'),
        (b'%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n', 'no PGM, PNG'),
        (pgm(GREYS)[:-2], 'cut short'),
        *((png(GREYS, size=(side, side)), 'limit of 64,000,000') for side in (8001, 10**4, 10**6)),
    ],
    ids=['empty', 'a program', 'cut short', 'large', 'larger', 'vast'],
)
def test_a_bad_image_is_named(tmp_path, image, cause):
    with pytest.raises(FileError, match=rf'map\.png: .*{cause}'):
        load_world(write_map(tmp_path, image))


@given(st.sampled_from([png(GREYS), pgm(GREYS), pgm(GREYS, plain=True)]), st.data())
def test_a_damaged_image_is_read_or_named(tmp_path, image, data):
    cut = data.draw(st.integers(0, len(image)))
    damaged = image[:cut] + data.draw(st.binary(max_size=3)) + image[cut + 1 :]
    try:
        outcome = set(np.ravel(cells_of(tmp_path, damaged))) <= {-1, 0, 100}
    except FileError as error:
        outcome = 'map.png' in str(error)
    assert outcome


def test_a_file_in_a_windows_code_page_says_how_to_save_it(tmp_path):
    path = write_map(tmp_path, GREYS)
    path.write_bytes(path.read_bytes() + '# Büro'.encode('cp1252'))
    with pytest.raises(FileError, match=r'line 7: .*save it as UTF-8'):
        load_world(path)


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
