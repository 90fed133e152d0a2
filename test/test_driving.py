import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import box, hall

from nav_language import Landmark, Pose
from nav_language.driving import MODES, Driver, EmbeddedRobot, motions_of, simulate
from nav_language.route.floor import Floor, FloorRouteBuilder
from nav_language.route.planner import GridPlanner
from nav_language.world.geometry import unit, winding, wrap

POST = box('post', 4.9, 4.9, 5.1, 5.1)
FLOOR = Floor(hall(10, 10), (POST,), 0.2)
START = Pose(1.5, 5, 0)


def there():
    builder = FloorRouteBuilder(FLOOR, START)
    builder.go(Landmark('spot', np.array([[3.0, 8.0]]), 'area'))
    builder.turn(1)
    return builder.finish(1)


THERE = there()


@settings(max_examples=25)
@given(st.floats(0, math.tau), st.sampled_from(['left', 'right']), st.sampled_from(MODES))
def test_the_track_keeps_the_side_of_even_a_thin_post(bearing, side, mode):
    goal = Landmark('goal', POST.centre + 3 * unit([bearing]))
    builder = FloorRouteBuilder(FLOOR, START)
    builder.go_past(POST, side, builder.spot_at(goal))
    builder.go(goal)
    route = builder.finish(1)
    progress, track = simulate(EmbeddedRobot(START, FLOOR.planner), route, mode)
    assert progress.state == 'arrived'
    assert winding(track, POST.centre) == pytest.approx(winding(route.path, POST.centre), abs=0.1)


@pytest.mark.parametrize('mode', MODES)
def test_exact_moves_are_driven_as_said(mode):
    builder = FloorRouteBuilder(FLOOR, START)
    builder.turn(1.5 * math.pi)
    builder.drive(-3)
    builder.drive(0.05)
    robot = EmbeddedRobot(START, FLOOR.planner)
    motions = motions_of(builder.finish(1), mode)
    progress, _ = simulate(robot, builder.finish(1), mode)
    assert (motions[0].kind, motions[0].amount) == ('turn', 1.5 * math.pi)
    assert progress.state == 'arrived'
    assert (robot.pose.x, robot.pose.y, robot.pose.yaw) == pytest.approx((1.5, 7.95, -math.pi / 2))


def test_walking_corrects_for_a_robot_that_overturns():
    class Overturning(EmbeddedRobot):
        def spin(self, angle):
            super().spin(angle + math.copysign(0.06, angle))

    builder = FloorRouteBuilder(FLOOR, Pose(1, 1, 0))
    builder.turn(math.pi / 2)
    builder.drive(8)
    robot = Overturning(Pose(1, 1, 0), FLOOR.planner)
    assert simulate(robot, builder.finish(1), 'actions')[0].state == 'arrived'
    assert robot.pose.distance_to(Pose(1, 9)) < 0.2


@given(st.lists(st.floats(-7, 7), min_size=1, max_size=3), st.floats(0, 0.45))
def test_turns_end_true_on_a_robot_that_coasts(angles, coasting):
    class Coasting(EmbeddedRobot):
        def spin(self, angle):
            super().spin(angle + math.copysign(min(coasting, abs(angle)), angle))

    builder, robot = FloorRouteBuilder(FLOOR, START), Coasting(START, None)
    for angle in angles:
        builder.turn(angle)
    assert simulate(robot, builder.finish(1))[0].state == 'arrived'
    assert abs(wrap(robot.pose.yaw - sum(angles))) < 0.061


@pytest.mark.parametrize(('mode', 'cause'), [('waypoints', 'no path'), ('actions', 'in my way')])
def test_an_obstacle_that_the_route_did_not_know_is_reported(mode, cause):
    builder = FloorRouteBuilder(FLOOR, START)
    builder.go(POST)
    robot = EmbeddedRobot(START, GridPlanner(hall(10, 10, [(3, 0, 3.1, 10)])))
    progress, track = simulate(robot, builder.finish(1), mode)
    assert progress.state == 'failed'
    assert cause in progress.cause
    assert track[:, 0].max() < 3


def test_success_far_from_the_goal_is_a_failure():
    robot = EmbeddedRobot(START, None)
    driver = Driver(robot)
    driver.start(motions_of(THERE))
    driver.tick(robot.pose, 0)
    robot.cancel()
    driver.tick(THERE.end.advanced(-1.5), 0)
    assert (driver.progress.state, driver.progress.cause) == (
        'failed',
        'I ended up 1.5 metres short',
    )
    assert not robot.busy


@given(st.lists(st.sampled_from(['start', 'stop', 'tick', 'tick', 'roll', 'finish']), max_size=25))
def test_nothing_moves_between_a_stop_and_the_next_start(events):
    robot = EmbeddedRobot(START, None)
    driver = Driver(robot)
    halted_at = robot.pose
    for now, event in enumerate(events):
        if event == 'start':
            driver.start(motions_of(THERE))
            halted_at = None
        elif event == 'stop':
            driver.stop()
            halted_at = robot.pose
        elif event == 'tick':
            driver.tick(robot.pose, now)
        else:
            robot.advance(0.5 if event == 'roll' else 60)
        assert halted_at is None or (robot.pose == halted_at and not driver.driving)
        if driver.progress.state == 'arrived':
            assert (
                robot.pose.distance_to(THERE.end) + abs(wrap(robot.pose.yaw - THERE.end.yaw)) < 1e-6
            )
