"""A route as TURN, WALK and END."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nav_language.route.route import Leg, Route
from nav_language.world import Pose
from nav_language.world.geometry import wrap, yaw_of

_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Action:
    """One move.

    Attributes:
        amount: Radians to the left or metres forward; negative for right and for reverse.
            A first turn from an unknown heading is NaN.
        pose: Where it leaves the robot.
    """

    name: Literal['TURN', 'WALK', 'END']
    amount: float
    pose: Pose


def actions_of(route: Route) -> list[Action]:
    """The moves that trace the route's path and end on its last pose."""
    actions: list[Action] = []
    pose = route.start
    for leg in route.legs:
        for action in _leg_actions(leg, pose):
            if not abs(action.amount) < _NEGLIGIBLE:
                actions.append(action)
        pose = leg.end
    return [*actions, Action('END', 0.0, route.end)]


def _leg_actions(leg: Leg, pose: Pose) -> Iterator[Action]:
    if leg.kind in ('turn', 'straight'):
        yield Action('TURN' if leg.kind == 'turn' else 'WALK', leg.amount, leg.end)
        return
    for point in leg.path[1:]:
        offset = point - pose.point
        if offset.any():
            yaw = yaw_of(offset)
            yield Action('TURN', wrap(yaw - pose.yaw), Pose.at(pose.point, yaw))
            pose = Pose.at(point, yaw)
            yield Action('WALK', math.hypot(*offset), pose)
    if not math.isnan(leg.end.yaw):
        yield Action('TURN', wrap(leg.end.yaw - pose.yaw), leg.end)
