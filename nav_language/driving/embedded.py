"""A kinematic robot with its own planner, for when there is no Nav2."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nav_language.driving.driver import Driver, Progress
from nav_language.driving.motions import motions_of
from nav_language.route import Route
from nav_language.route.planner import DEFAULT_RADIUS, GridPlanner
from nav_language.route.route import NoRouteError
from nav_language.world import OccupancyGrid, Pose
from nav_language.world.geometry import Floats, wrap, yaw_of

_GOAL_TOLERANCE = 0.5
_TIME_STEP = 0.1


@dataclass
class _Move:
    turning: bool
    amount: float


class EmbeddedRobot:
    """Turns on the spot and drives straight, as far as `advance` lets it.

    Args:
        planner: Finds its paths and its collisions. Outdoors there is none, and it drives
            straight from pose to pose.
        speed: Metres a second; it turns at three times as many radians a second.
    """

    def __init__(self, pose: Pose, planner: GridPlanner | None, speed: float = 0.5) -> None:
        self.pose = pose
        self.failure: str | None = None
        self.may_retry = False
        self.plan: Floats | None = None
        self.costmap: OccupancyGrid | None = None
        self.radius = planner.radius if planner else DEFAULT_RADIUS
        self._planner = planner
        self._speed = speed
        self._moves: list[_Move] = []

    @property
    def busy(self) -> bool:
        return bool(self._moves)

    def travel(self, poses: Sequence[Pose]) -> None:
        self.cancel()
        try:
            self.plan = corners = self._plan(poses)
        except NoRouteError:
            self.failure = 'I found no path'
            return
        yaw = self.pose.yaw
        for step in np.diff(corners, axis=0):
            if step.any():
                self._moves += [
                    _Move(True, wrap(yaw_of(step) - yaw)),
                    _Move(False, math.hypot(*step)),
                ]
                yaw = yaw_of(step)
        self._moves.append(_Move(True, wrap(poses[-1].yaw - yaw)))

    def spin(self, angle: float) -> None:
        self.failure, self._moves = None, [_Move(True, angle)]

    def drive(self, distance: float) -> None:
        self.failure, self._moves = None, [_Move(False, distance)]

    def cancel(self) -> None:
        self.failure, self._moves = None, []

    def advance(self, seconds: float) -> None:
        while self._moves and seconds > 0:
            move = self._moves[0]
            rate = self._speed * (3 if move.turning else 1)
            part = math.copysign(min(abs(move.amount), rate * seconds), move.amount)
            pose = self.pose.turned(part) if move.turning else self.pose.advanced(part)
            if self._planner and not self._planner.stays_free(self.pose.point, pose.point):
                self.failure, self._moves = 'something is in my way', []
                return
            self.pose = pose
            if part != move.amount:
                move.amount -= part
                return
            seconds -= abs(part) / rate
            del self._moves[0]

    def _plan(self, poses: Sequence[Pose]) -> Floats:
        corners = [self.pose.point]
        for pose in poses:
            if self._planner is not None:
                path = self._planner.plan_to(corners[-1], pose.point, _GOAL_TOLERANCE)
                if path is None:
                    raise NoRouteError
                corners.extend(path[1:])
            else:
                corners.append(pose.point)
        return np.array(corners)


def simulate(
    robot: EmbeddedRobot, route: Route, mode: str = 'waypoints'
) -> tuple[Progress, Floats]:
    """Drive a route without waiting for the clock; return how it ended and the track."""
    driver = Driver(robot)
    driver.start(motions_of(route, mode))
    track = [robot.pose.point]
    while driver.driving:
        driver.tick(robot.pose, len(track) * _TIME_STEP)
        robot.advance(_TIME_STEP)
        track.append(robot.pose.point)
    return driver.progress, np.array(track)
