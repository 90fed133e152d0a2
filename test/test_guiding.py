"""Routes driven by a robot that, like Nav2, knows only poses and costs."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import box, hall
from scipy import ndimage

from nav_language import Interpreter, Landmark, Pose
from nav_language.driving import Driver, EmbeddedRobot, Limits, motions_of, simulate
from nav_language.route.planner import GridPlanner
from nav_language.world import World
from nav_language.world.geometry import distances_along, resample, winding

TABLE, DESK = box('table', 4.5, 3.5, 5.5, 4.5), box('desk', 8, 3.5, 9, 4.5)
RUG = replace(box('rug', 4, 3, 6, 5), kind='area')
DOCK = Landmark('dock', np.array([[10.5, 4.0]]), 'area')
START = Pose(1.5, 4, 0)


def hall_with(*boxes):
    return hall(12, 8, boxes)


def solid(landmark):
    return (*landmark.points.min(axis=0), *landmark.points.max(axis=0))


TABLES = Interpreter(World(hall_with(solid(TABLE), solid(DESK)), (TABLE, DESK, DOCK)))
TABLE_ALONE = Interpreter(World(hall_with(solid(TABLE)), (TABLE, DOCK)))
RUGGED = Interpreter(World(hall_with(), (RUG, DOCK)))


class Robot(EmbeddedRobot):
    """It sees obstacles that are not on the map, and keeps the goals that it was sent."""

    def __init__(self, grid, pose=START):
        super().__init__(pose, None)
        self.goals = []
        self.see(grid)

    def see(self, grid):
        self._planner = GridPlanner(grid)
        touching = ndimage.distance_transform_edt(grid.free()) * grid.resolution <= self.radius
        costs = np.where(grid.free(), 99 * touching, 100).astype(np.int8)
        self.costmap = replace(grid, cells=costs)

    def travel(self, poses):
        self.goals.append(np.array([self.pose.point, *(pose.point for pose in poses)]))
        super().travel(poses)


def route_for(interpreter, text, start=START):
    answer = interpreter.interpret(text, start)
    assert answer.route, answer.reply
    return answer.route


def comes_back_by_itself(goal):
    points = resample(goal, 0.1)
    along = distances_along(points)
    gaps = np.hypot(*(points[:, None] - points).T)
    return bool(((gaps < 0.5) & (np.abs(along[:, None] - along) > 3)).any())


@pytest.mark.parametrize(
    'text',
    [
        'go past the table on its left and come back here',
        'go twice round the table',
        'pass the table on its left, then the desk on its right, then the table on its left, '
        'and come back here',
    ],
)
def test_loops_are_driven_whole_in_goals_that_never_come_back_by_themselves(text):
    route, robot = route_for(TABLES, text), Robot(TABLES.world.ground)
    progress, track = simulate(robot, route)
    assert progress.state == 'arrived'
    for thing in (TABLE, DESK):
        assert winding(track, thing.centre) == pytest.approx(
            winding(route.path, thing.centre), abs=0.1
        )
    assert distances_along(track)[-1] == pytest.approx(route.length, rel=0.1)
    assert not any(map(comes_back_by_itself, robot.goals))


def test_a_goal_ends_where_the_route_doubles_back_and_nowhere_else():
    nook = Landmark('nook', np.array([[8.0, 1.0]]), 'area')
    interpreter = Interpreter(World(hall_with(), (nook, DOCK)))
    out, _ = motions_of(route_for(interpreter, 'go through the nook and come back here'))
    assert out.end.distance_to(Pose(8, 1)) < 1
    assert len(motions_of(route_for(interpreter, 'go through the nook to the dock'))) == 1


@settings(max_examples=25)
@given(st.floats(2.5, 8.5), st.floats(4.2, 7), st.floats(0.3, 1.5), st.floats(0.3, 2.5))
def test_a_side_is_kept_round_any_obstacle_that_leaves_a_way(x, y, width, depth):
    route = route_for(TABLE_ALONE, 'go past the table on its left to the dock')
    obstacle = (x, y, x + width, min(y + depth, 7.2))
    progress, track = simulate(Robot(hall_with(solid(TABLE), obstacle)), route)
    assert progress.state == 'arrived', progress
    assert winding(track, TABLE.centre) == pytest.approx(-math.pi, abs=0.3)


@pytest.mark.parametrize('x', [4.5, 4.9, 5.3])
def test_a_blocked_side_ends_the_drive_before_it_takes_the_other(x):
    route = route_for(TABLE_ALONE, 'go past the table on its left to the dock')
    progress, track = simulate(Robot(hall_with(solid(TABLE), (x, 4.4, x + 0.2, 8))), route)
    assert (progress.state, progress.cause) == (
        'failed',
        'the way past the table on its left is blocked',
    )
    assert track[:, 0].max() < 4.5


def test_the_robot_waits_for_a_way_that_clears():
    robot = Robot(hall_with(solid(TABLE), (4.9, 4.4, 5.1, 8)))
    driver = Driver(robot)
    driver.start(motions_of(route_for(TABLE_ALONE, 'go past the table on its left to the dock')))
    for tick in range(600):
        if tick == 50:
            assert robot.pose.distance_to(START) < 0.1
            robot.see(TABLE_ALONE.world.ground)
        driver.tick(robot.pose, tick / 10)
        robot.advance(0.1)
    assert driver.progress.state == 'arrived'


@pytest.mark.parametrize('blocked', [[(4.8, 5, 5.2, 8)], [(4.8, 0, 5.2, 3)], [(3, 1, 3.4, 7)]])
def test_an_area_is_avoided_round_an_obstacle(blocked):
    route = route_for(RUGGED, 'go to the dock and avoid the rug')
    progress, track = simulate(Robot(hall_with(*blocked)), route)
    assert progress.state == 'arrived'
    assert RUG.distances_to(track).min() >= 0.2


def test_an_area_to_avoid_is_no_way_out_and_is_forgotten_with_its_route():
    robot = Robot(hall_with((4.8, 5, 5.2, 8), (4.8, 0, 5.2, 3)))
    progress, track = simulate(robot, route_for(RUGGED, 'go to the dock and avoid the rug'))
    assert progress.cause == 'every way that avoids the rug is blocked'
    assert RUG.distances_to(track).min() >= 0.2
    assert simulate(robot, route_for(RUGGED, 'go to the dock', robot.pose))[0].state == 'arrived'


def test_a_robot_on_the_area_to_avoid_gets_off_it_and_stays_off():
    start = Pose(4.3, 4, 0)
    route = route_for(RUGGED, 'go to the dock and avoid the rug', start)
    progress, track = simulate(Robot(RUGGED.world.ground, start), route)
    on_it = RUG.distances_to(track) == 0
    assert progress.state == 'arrived'
    assert (np.diff(on_it).sum(), distances_along(track[on_it])[-1] < 1.2) == (1, True)


def test_the_wrong_side_is_never_reported_as_an_arrival():
    class Secretive(Robot):
        def travel(self, poses):
            super().travel([Pose(5, 2.8, 0), poses[-1]] if self.pose.x < 5 else poses[-1:])
            self.plan = None

    route = route_for(TABLE_ALONE, 'go past the table on its left to the dock')
    progress, _ = simulate(Secretive(TABLE_ALONE.world.ground), route)
    assert progress.cause == 'I did not go past the table on its left as you said'


def test_a_goal_behind_a_wall_is_not_reached():
    route = route_for(RUGGED, 'go to the dock')
    robot = Robot(hall_with((10.3, 0, 10.35, 8)))
    assert simulate(robot, route)[0].cause == 'something stands between me and the goal'


@pytest.mark.parametrize(('drops', 'state'), [(3, 'arrived'), (9, 'failed')])
def test_a_goal_that_is_dropped_for_no_reason_is_sent_again_a_few_times(drops, state):
    class Busy(Robot):
        def travel(self, poses):
            super().travel(poses)
            if len(self.goals) <= drops:
                self.cancel()
                self.failure, self.may_retry = 'Nav2 gave up', True

    robot = Busy(RUGGED.world.ground)
    assert simulate(robot, route_for(RUGGED, 'go to the dock'))[0].state == state
    assert len(robot.goals) == 4


def test_a_robot_that_is_far_off_its_route_is_stopped():
    robot = Robot(TABLES.world.ground)
    driver = Driver(robot)
    driver.start(motions_of(route_for(TABLES, 'go twice round the table')))
    for pose in (START, Pose(0.5, 7.5, 0)):
        driver.tick(pose, 0)
    assert (driver.progress.cause, robot.busy) == ('I have come off the route', False)


def test_a_stall_is_reported():
    robot = Robot(TABLES.world.ground)
    driver = Driver(robot, Limits(stall_timeout=20))
    driver.start(motions_of(route_for(TABLES, 'go twice round the table')))
    states = [driver.tick(START, now) or driver.progress for now in (0, 19, 21)]
    assert [each.cause for each in states] == [None, None, 'I am stuck']
    assert not robot.busy


def test_progress_rises_with_the_way_driven():
    route, robot = route_for(TABLES, 'go twice round the table'), Robot(TABLES.world.ground)
    driver, track, shares = Driver(robot), [START.point], [0]
    driver.start(motions_of(route))
    while driver.driving:
        driver.tick(robot.pose, 0)
        track.append(robot.pose.point)
        shares.append(driver.progress.done)
        robot.advance(0.2)
    driven = distances_along(np.array(track))
    assert np.abs(shares - driven / driven[-1]).max() < 0.06


@pytest.mark.parametrize('window', [50, 20])
def test_streets_are_driven_in_goals_inside_a_rolling_costmap(town, window):
    start = Pose(100, 100, 0)
    route = route_for(
        Interpreter(town), 'Go two blocks, then turn left and stop at the next light.', start
    )
    robot, goals = EmbeddedRobot(start, None, speed=2), []
    robot.costmap = hall(window, window)
    travel = robot.travel
    robot.travel = lambda poses: goals.append((robot.pose, poses, robot.busy)) or travel(poses)
    assert simulate(robot, route)[0].state == 'arrived'
    assert max(pose.distance_to(each) for pose, poses, _ in goals for each in poses) < window / 2
    assert all(under_way for *_, under_way in goals[1:])
    assert all(a[1][-1].distance_to(b[1][-1]) < window / 2 for a, b in pairwise(goals))
    assert robot.pose.distance_to(Pose(300, 200)) < 10
