import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import box, crossings, hall

from nav_language import Landmark, Pose, actions_of
from nav_language.route.floor import Floor, FloorRouteBuilder
from nav_language.route.route import NoRouteError
from nav_language.world.geometry import corners, resample, unit, winding, wrap

TABLE = box('table', 4.5, 4.6, 5.5, 5.4)
OPEN_FLOOR = Floor(hall(10, 10), (TABLE,), 0.2)


def builder_on(grid, landmarks, start):
    return FloorRouteBuilder(Floor(grid, tuple(landmarks), 0.2), start)


@given(st.floats(0, math.tau), st.floats(1.5, 4.7), st.sampled_from(['left', 'right']))
def test_a_landmark_is_passed_on_the_side_asked_for(bearing, sweep, side):
    start = Pose.at(TABLE.centre + 3.5 * unit(bearing), 0)
    goal = Landmark('goal', TABLE.centre + 3.5 * unit([bearing + sweep]))
    builder = FloorRouteBuilder(OPEN_FLOOR, start)
    builder.go_past(TABLE, side, builder.spot_at(goal))
    builder.go(goal)
    route = builder.finish(1)
    expected = sweep - math.tau if side == 'left' else sweep
    assert winding(route.path, TABLE.centre) == pytest.approx(expected, abs=0.4)
    assert min(TABLE.distance_to(point) for point in resample(route.path, 0.1)) > 0.19
    assert (route.waypoints[0].landmark, route.waypoints[0].side) == (TABLE, side)


def test_passing_with_no_destination_ends_beyond():
    builder = FloorRouteBuilder(OPEN_FLOOR, Pose(1, 5, 0))
    builder.go_past(TABLE, 'left', None)
    route = builder.finish(1)
    assert route.end.x > 5.7
    assert crossings(route.path, 5)[0] > 5.4


def test_no_side_is_found_through_a_wall():
    shelf = box('shelf', 4, 3.0, 6, 3.5)
    builder = builder_on(hall(10, 7, [(0, 3.5, 8, 3.55)]), [shelf], Pose(1, 2.6, 0))
    with pytest.raises(NoRouteError, match='no room to pass the shelf on its left'):
        builder.go_past(shelf, 'left', np.array([9.0, 2.6]))


@pytest.mark.parametrize('thickness', [0.05, 0.2])
def test_the_stop_is_on_the_landmarks_side_of_a_wall(thickness):
    sofa = box('sofa', 2, 2.1, 4, 3.0)
    grid = hall(10, 6, [(0, 3.0, 8, 3.0 + thickness), (2, 2.1, 4, 3.0)])
    builder = builder_on(grid, [sofa], Pose(3, 5, 0))
    builder.go(sofa)
    assert builder.pose.y < 3
    assert sofa.distance_to(builder.pose.point) < 0.8


def test_a_sliver_inside_a_double_wall_is_no_floor():
    window = box('window', 4.85, 2, 5.0, 3)
    builder = builder_on(hall(6, 5, [(4.8, 0, 4.9, 5), (5.0, 0, 6, 5)]), [window], Pose(1, 1, 0))
    builder.go(window)
    assert window.distance_to(builder.pose.point) < 0.8


def test_a_gap_narrower_than_the_robot_is_closed():
    room = box('store', 6, 0, 10, 6, 'room')
    builder = builder_on(hall(10, 6, [(5, 0, 5.1, 3), (5, 3.35, 5.1, 6)]), [room], Pose(1, 1, 0))
    with pytest.raises(NoRouteError, match='no way to the store'):
        builder.go(room)


def test_exact_moves_are_exact_or_refused():
    builder = FloorRouteBuilder(OPEN_FLOOR, Pose(1, 5, 0))
    with pytest.raises(NoRouteError, match=r'blocked after 3\.3 metres'):
        builder.drive(5)
    builder.turn(math.pi / 2)
    builder.drive(-1.25)
    assert (builder.pose.x, builder.pose.y, builder.pose.yaw) == pytest.approx(
        (1, 3.75, math.pi / 2)
    )


@given(st.lists(st.integers(0, 19), min_size=1, max_size=3), st.floats(-3, 3))
def test_paths_keep_clear_and_actions_retrace_them(flat, interpreter, stops, yaw):
    start = Pose(1, 2.6, yaw)
    builder = FloorRouteBuilder(Floor(flat.ground, flat.landmarks, 0.2), start)
    for stop in stops:
        builder.go(flat.landmarks[stop])
        assert flat.landmarks[stop].distance_to(builder.pose.point) < 1
    route = builder.finish(1)
    assert (
        flat.ground.sample(interpreter.planner.clearance, resample(route.path, 0.02)).min() > 0.16
    )
    pose, walked = start, 0
    for action in actions_of(route):
        pose = pose.turned(action.amount) if action.name == 'TURN' else pose.advanced(action.amount)
        walked += action.amount * (action.name == 'WALK')
        assert pose.distance_to(action.pose) < 1e-5
    assert action.name == 'END'
    assert (walked, wrap(pose.yaw - route.end.yaw)) == pytest.approx((route.length, 0), abs=1e-5)


def test_a_map_with_no_floor_yet_is_prepared_and_refuses():
    with pytest.raises(NoRouteError, match='open floor'):
        builder_on(hall(2, 2, [(0, 0, 2, 2)]), [TABLE], Pose(1, 1, 0))


def test_a_landmark_off_the_map_is_unreachable():
    builder = FloorRouteBuilder(OPEN_FLOOR, Pose(1, 1, 0))
    for kind in ('object', 'room'):
        for far in (box('shed', 50, 50, 52, 52, kind), box('shed', -52, 3, -50, 5, kind)):
            with pytest.raises(NoRouteError, match='no way to the shed'):
                builder.go(far)
            with pytest.raises(NoRouteError, match='no room to pass the shed'):
                builder.go_past(far, 'left', None)


def test_corners_keep_a_turning_point():
    line = np.array([[0, 0], [1, 0], [3, 0], [2, 0.0]])
    assert corners(line, 0.1).tolist() == [[0, 0], [3, 0], [2, 0]]


def test_a_hollow_counter_is_approached_from_outside():
    counter = box('counter', 3, 3, 7, 6)
    grid = hall(10, 9, [(3, 5.8, 7, 6), (3, 3, 3.2, 6), (6.8, 3, 7, 6)])
    builder = builder_on(grid, [counter, box('lobby', 0, 3, 10, 9, 'room')], Pose(5, 8, 0))
    builder.go(counter)
    assert builder.pose.y > 6
