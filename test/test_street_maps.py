import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import write_tile_corpus

from nav_language import FileError, Pose, load_world
from nav_language.world.tiles import TileMap


def test_steps_motorways_and_cut_ways_are_not_driven(town):
    graph = town.ground
    assert np.abs(np.sin(2 * graph.yaws[~graph.closed])).max() < 0.01
    assert graph.step[graph.departs & graph.forwards & ~graph.closed].sum() == pytest.approx(
        4000, abs=2
    )


def test_junctions_lights_and_landmarks_are_found(town):
    graph = town.ground
    assert len(set(graph.place[graph.junction])) == 22  # The steps make one of a corner.
    assert len(set(graph.place[graph.light])) == 25
    (bank,) = (each for each in town.landmarks if each.name == 'Harlow Savings')
    assert bank.categories == ('bank',)
    assert bank.centre == pytest.approx([288, 240], abs=0.1)


def test_straight_on_crosses_junctions(town):
    graph = town.ground
    (pose,) = graph.locate(Pose(0, 200, 0))
    while graph.ahead[pose] >= 0:
        pose = graph.ahead[pose]
    assert graph.points[pose] == pytest.approx([400, 200], abs=0.1)


@given(st.floats(51.99, 52.01), st.floats(4.99, 5.01), st.floats(0, 359))
def test_positions_and_bearings_survive_the_projection(town, latitude, longitude, bearing):
    pose = town.pose([latitude, longitude, bearing])
    assert town.positions(pose.point[None])[0] == pytest.approx([latitude, longitude], abs=1e-6)
    assert math.remainder(town.heading(pose.yaw) - bearing, 360) == pytest.approx(0, abs=1e-3)
    assert math.sin(pose.yaw) == pytest.approx(math.cos(math.radians(bearing)), abs=1e-6)


@pytest.mark.parametrize(
    ('name', 'content'),
    [
        ('a.osm', '<osm version="0.6"></osm>'),
        ('a.osm', '<osm'),
        ('a.osm.pbf', 'x'),
        ('a.json', '[]'),
    ],
)
def test_a_bad_street_map_is_named(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(FileError, match=name):
        load_world(tmp_path / name)


def test_tile_poses_are_found_again_from_metres(tmp_path):
    tiles = TileMap(write_tile_corpus(tmp_path) / 'run' / 'map_1.json')
    for tile_pose in [(0, 8, 0, 1), (8, 8, 0, -1), (8, 8, 1, 1), (8, 3, 1, -1)]:
        assert tiles.graph.locate(tiles.pose(tile_pose)).tolist() == [tiles.index(tile_pose)]
