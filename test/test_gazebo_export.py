import math
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from nav_language import demo
from nav_language.cli.main import main
from nav_language.simulation.gazebo import world_files
from nav_language.simulation.stage import ROBOT_RADIUS, Stage, load_stage
from nav_language.world import Landmark, OccupancyGrid, Pose

CONFIG = Path(__file__).parents[1] / 'config'
FACET = np.dtype([('normal', '<f4', 3), ('corners', '<f4', (3, 3)), ('unused', '<u2')])
ORIGIN, CELL = (-1.0, 2.0), 0.25
GRIDS = arrays(
    np.int8,
    array_shapes(min_dims=2, max_dims=2, max_side=12),
    elements=st.sampled_from([100, 100, 0, -1, 50]),
)
POINTS = st.tuples(st.floats(-1.5, 2.5), st.floats(1.5, 5.5))
LANDMARKS = st.builds(
    Landmark,
    name=st.sampled_from(['chair', 'desk']),
    points=(st.tuples(POINTS) | st.lists(POINTS, min_size=3, max_size=5)).map(np.array),
    kind=st.sampled_from(['object', 'room', 'door', 'area']),
)


@pytest.fixture
def export(capsys, tmp_path):
    def export(*options, map_file=demo.MAP):
        arguments = ['export', 'gazebo', '--map', map_file, '--output', tmp_path / 'out', *options]
        return main([str(each) for each in arguments]), *capsys.readouterr()

    return export


def files_of(cells, landmarks=()):
    return world_files(Stage(OccupancyGrid(cells, CELL, ORIGIN), tuple(landmarks), Pose(0, 0, 0)))


def models(files):
    return ElementTree.fromstring(files['world.sdf']).findall('world/model')


def facets(files, model, path='link/collision'):
    uris = model.findall(f'{path}/geometry/mesh/uri')
    return np.frombuffer(b''.join(files[uri.text][84:] for uri in uris), FACET)


def roofs_over(solids, points):
    """How many upward triangles lie over each point."""
    corners = solids['corners'][solids['normal'][:, 2] > 0.5][..., :2]
    edges, offsets = np.roll(corners, -1, axis=1) - corners, points[:, None, None] - corners
    leftward = edges[..., 0] * offsets[..., 1] > edges[..., 1] * offsets[..., 0]
    return leftward.all(axis=2).sum(axis=1)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob('*') if path.is_file()}


@given(GRIDS, st.lists(LANDMARKS, max_size=4))
def test_solids_cover_each_occupied_cell_once_and_nothing_else(cells, landmarks):
    files = files_of(cells, landmarks)
    solids = np.concatenate([facets(files, model) for model in models(files)])
    rows, columns = np.indices(cells.shape).reshape(2, -1)
    # Off the cells' centres, which lie on the diagonals between triangles.
    probes = np.stack([columns + 0.3137, rows + 0.6719], axis=1) * CELL + ORIGIN
    assert roofs_over(solids, probes).tolist() == (cells == 100).ravel().astype(int).tolist()
    corners = solids['corners']
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    volume = (corners[:, 0] * areas).sum() / 3
    assert volume == pytest.approx((cells == 100).sum() * CELL**2 * 0.5, abs=1e-3)


def test_straight_walls_of_a_large_map_are_a_few_boxes():
    cells = np.full((1700, 1000), 100, np.int8)
    cells[3:-3, 3:-3] = 0
    files = files_of(cells)
    assert sum(len(facets(files, model)) for model in models(files)) == 4 * 10


def test_furniture_is_named_and_coloured_and_the_lidar_sees_only_solids():
    files = world_files(load_stage(demo.MAP))
    named = {model.get('name'): model for model in models(files)}
    corners = facets(files, named['sofa'])['corners'].reshape(-1, 3)
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([3, 1.9, 0, 5, 2.8, 0.5])
    colours = {named[name].findtext('.//diffuse') for name in ('sofa', 'fridge', 'walls', 'study')}
    assert len(colours) == 4
    assert {'chair', 'chair 2', 'labels'} <= set(named)
    assert named['kitchen'].find('.//collision') is None
    mask = int(named['robot'].findtext('.//visibility_mask'))
    for model in named.values():
        for visual in model.iter('visual'):
            seen = bool(int(visual.findtext('visibility_flags', '-1')) & mask)
            assert seen == (visual.get('name') == 'solid')


@pytest.mark.parametrize(
    ('name', 'shown'),
    [
        ('Bob\'s "big" <desk> & $HOME --', 'Bob\'s "big" <desk> & $HOME --'),
        ('<%= 1 %> café 机', '<%= 1 %> café 机'),
        ('a:::b\x07', 'a:b'),
        ('__model__', 'model'),
        ('robot', 'robot 2'),
        ('world', 'world 2'),
    ],
)
def test_names_stay_text(name, shown):
    files = files_of(np.zeros((4, 4), np.int8), [Landmark(name, np.array([[-0.5, 2.5]]))])
    assert models(files)[-1].get('name') == shown
    assert files['world.sdf'].isascii()
    assert b'<%' not in files['world.sdf']  # `gz sim` would run it as a Ruby template.


def test_the_command_writes_a_world_that_needs_nothing_else(export, tmp_path):
    status, out, _ = export('--start', '1,2.6,-1.5')
    world = ElementTree.parse(tmp_path / 'out' / 'world.sdf')
    assert (status, 'world.sdf' in out) == (0, True)
    assert world.findtext(".//model[@name='robot']/pose") == '1 2.6 0 0 0 -1.5'
    meshes = {tmp_path / 'out' / uri.text for uri in world.iter('uri')}
    assert meshes == set((tmp_path / 'out' / 'meshes').iterdir())


def test_the_default_start_is_one_that_would_be_accepted():
    start = load_stage(demo.MAP).start
    assert load_stage(demo.MAP, start=f'{start.x},{start.y}').start == start
    assert math.isfinite(start.yaw)


@pytest.mark.parametrize(
    ('start', 'cause'),
    [
        ('4,2.3,0', 'not on free floor'),
        ('-50,2,0', 'not on free floor'),
        ('0.1,1,0', '0.10 m from an obstacle'),
        ('1,nan,0', 'finite number'),
        ('here', 'three numbers'),
    ],
)
def test_a_bad_start_is_explained(export, tmp_path, start, cause):
    status, _, error = export('--start', start)
    assert (status, cause in error, (tmp_path / 'out').exists()) == (1, True, False)


def test_unusable_maps_are_explained(export, town_file, tmp_path):
    assert 'street maps cannot be simulated' in export(map_file=town_file)[2]
    Image.new('L', (5, 5), 254).save(tmp_path / 'map.png')
    assert 'no room for a robot' in export(map_file=shutil.copy(demo.MAP, tmp_path))[2]


def test_a_second_export_replaces_only_the_first(export, tmp_path):
    export()
    meshes = tmp_path / 'out' / 'meshes'
    (meshes / '999-solid.stl').write_text('mine')
    shutil.copy(meshes / '0-solid.stl', meshes / 'kept.stl')
    (tmp_path / 'none.yaml').write_text('landmarks: []')
    assert export('--landmarks', tmp_path / 'none.yaml')[0] == 0
    assert {path.stem for path in meshes.iterdir()} == {'0-solid', '999-solid', 'kept'}


@pytest.mark.parametrize('name', ['out', 'out/world.sdf', 'out/meshes', 'out/meshes/0-solid.stl'])
def test_files_of_others_are_left_alone(export, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text('mine')
    status, _, error = export()
    assert (status, str(tmp_path / 'out') in error) == (1, True)
    assert contents(tmp_path) == {tmp_path / name: b'mine'}


def test_the_robot_is_as_wide_as_nav2_is_told():
    robot = models(files_of(np.zeros((1, 1), np.int8)))[1]
    parameters = yaml.safe_load((CONFIG / 'nav2_demo.yaml').read_text())
    assert float(robot.findtext('link/collision/geometry/cylinder/radius')) == ROBOT_RADIUS
    for costmap in ('local_costmap', 'global_costmap'):
        assert parameters[costmap][costmap]['ros__parameters']['robot_radius'] == ROBOT_RADIUS


def test_the_robots_wheels_bear_most_of_its_weight_however_it_accelerates():
    """On more than three points the loads would be open, and the wheels might bear nothing."""
    robot = models(files_of(np.zeros((1, 1), np.int8)))[1]

    def position(*elements):
        return sum(np.array(each.findtext('pose', '0 0 0').split()[:3], float) for each in elements)

    links = robot.findall('link')
    feet = [(link, foot) for link in links for foot in link.findall('*/geometry/sphere/../..')]
    contacts = np.array([[*position(link, foot)[:2], 1] for link, foot in feet])
    on_wheels = np.array([link.get('name').endswith('wheel') for link, _ in feet])
    masses = [float(link.findtext('inertial/mass')) for link in links]
    x, y, height = np.average([position(each, each.find('inertial')) for each in links], 0, masses)
    assert len(feet) == 3
    for limit in ('min', 'max'):
        shift = height * float(robot.findtext(f'plugin/{limit}_linear_acceleration')) / 9.8
        shares = np.linalg.solve(contacts.T, [x - shift, y, 1])
        assert shares.min() > 0.1
        assert shares[on_wheels].sum() > 0.6
