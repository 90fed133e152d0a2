"""Streets, in a costmap that reaches 25 m from the robot."""

import numpy as np
import pytest
from places import DATUM, write_town

from .steps import arrive

BLOCK = 30


@pytest.fixture(scope='module')
def small_town(tmp_path_factory):
    return write_town(tmp_path_factory.mktemp('town') / 'town.osm', BLOCK)


def test_a_route_that_leaves_the_costmap_is_driven_along_the_streets(new_stack, small_town):
    with new_stack(small_town, (0.0, 0.0, 0.0), datum=DATUM) as stack:
        track = arrive(stack, 'go one block, turn left, and go one more block', 400)
    x, y = track.points.T
    assert np.minimum(np.abs(y), np.abs(x - BLOCK)).max() < 2
    assert track.points[-1] == pytest.approx([BLOCK, BLOCK], abs=1)
    assert track.halts(shortest=1.5) == []


def test_a_gps_fix_places_the_streets(new_stack, small_town):
    with new_stack(small_town, (BLOCK, 10.0, np.pi / 2), datum=DATUM, fixes=True) as stack:
        track = arrive(stack, 'stop at the next light')
    assert track.points[-1] == pytest.approx([BLOCK, BLOCK], abs=1)
