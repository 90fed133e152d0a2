"""A route cut into motions that Nav2 drives faithfully."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from nav_language.route import Leg, Route, actions_of
from nav_language.world import Pose
from nav_language.world.geometry import Floats, distances_along, points_along, resample, yaw_of

MODES = ('waypoints', 'actions')
_LONGEST_BLIND_WALK = 2.0
_MISTAKEN_FOR_GOAL = 1.0
_ROUND_A_LANDMARK = np.arange(-0.8, 1.7, 0.4)
_SAME_POINT = 0.15


@dataclass(frozen=True)
class Motion:
    """One job for the robot.

    Attributes:
        kind: "travel" goes through `poses` by any planned path. "turn" turns by about `amount`
            radians. "aim" turns to point at a position, and "straight" drives up to it; both
            work in reverse if `amount` is negative.
        poses: The last is where it should leave the robot.
    """

    kind: Literal['travel', 'turn', 'aim', 'straight']
    poses: tuple[Pose, ...]
    amount: float = 0.0


def motions_of(route: Route, mode: str = 'waypoints') -> list[Motion]:
    """The motions that drive a route as "waypoints" or as TURN and WALK "actions"."""
    return list(_by_actions(route) if mode == 'actions' else _by_waypoints(route))


def _by_waypoints(route: Route) -> Iterator[Motion]:
    passing: list[Leg] = []
    for leg in route.legs:
        if leg.kind == 'pass':
            passing.append(leg)
        elif leg.kind == 'go' and not (passing or leg.pinned or route.graph_poses):
            yield Motion('travel', (leg.end,))
        else:
            yield from _pinned([*passing, leg] if leg.kind == 'go' else passing)
            passing = []
            if leg.kind == 'turn':
                yield Motion('turn', (leg.end,), leg.amount)
            elif leg.kind == 'straight':
                yield from _straight(leg.end, leg.amount)
    yield from _pinned(passing)


def _pinned(legs: Sequence[Leg]) -> Iterator[Motion]:
    """Travel through every corner, since Nav2's planner would swap sides to save a metre."""
    first = 0
    for last in range(1, len(legs) + 1):
        if last == len(legs) or _passes_own_end(legs[first : last + 1]):
            corners = _via_points(legs[first:last])
            vias = [Pose.at(a, yaw_of(b - a)) for a, b in pairwise(corners)]
            yield Motion('travel', (*vias, legs[last - 1].end))
            first = last


def _via_points(legs: Sequence[Leg]) -> Floats:
    """The corners; and close points round each landmark, because Nav2 drops each one early."""
    path = np.vstack([legs[0].path[:1], *(leg.path[1:] for leg in legs)])
    along = distances_along(path)
    ends = along[np.cumsum([len(leg.path) - 1 for leg in legs])]
    close = [
        end + _ROUND_A_LANDMARK for leg, end in zip(legs, ends, strict=True) if leg.waypoint.side
    ]
    wanted = np.unique(np.concatenate([along, *close]))
    wanted = wanted[(wanted > 0) & (wanted < along[-1])]
    apart = np.diff(wanted, append=along[-1]) > _SAME_POINT
    return points_along(path, np.append(wanted[apart], along[-1]))


def _passes_own_end(legs: Sequence[Leg]) -> bool:
    """Nav2 reports success the first time that it comes by a goal's last pose."""
    path = resample(np.vstack([leg.path for leg in legs]), _MISTAKEN_FOR_GOAL / 4)
    along = distances_along(path)
    early = path[along < along[-1] - 2 * _MISTAKEN_FOR_GOAL]
    return bool((np.hypot(*(early - path[-1]).T) < _MISTAKEN_FOR_GOAL).any())


def _by_actions(route: Route) -> Iterator[Motion]:
    for action, following in pairwise(actions_of(route)):
        if action.name == 'WALK':
            yield from _straight(action.pose, action.amount)
        elif following.name != 'WALK' or abs(action.amount) >= math.pi:
            yield Motion('turn', (action.pose,), action.amount)


def _straight(end: Pose, distance: float) -> Iterator[Motion]:
    """Aim anew every few metres, because no robot turns or drives exactly."""
    pieces = math.ceil(abs(distance) / _LONGEST_BLIND_WALK - 1e-6)
    for remaining in reversed(range(pieces)):
        pose = end.advanced(-distance * remaining / pieces)
        yield Motion('aim', (pose,), distance / pieces)
        yield Motion('straight', (pose,), distance / pieces)
