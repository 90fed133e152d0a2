"""A route cut into motions that Nav2 drives faithfully."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from nav_language.driving.course import Course
from nav_language.route import Leg, Route, actions_of
from nav_language.world import Pose
from nav_language.world.geometry import wrap, yaw_of

MODES = ('waypoints', 'actions')
_LONGEST_BLIND_WALK = 2.0
_DOUBLING_BACK, _SEEN_OVER = math.radians(120), 0.8
_METRES_FOR_A_RADIAN = 0.3


@dataclass(frozen=True)
class Motion:
    """One job for the robot, which should leave it at `end`.

    Attributes:
        kind: "travel" follows a course. "turn" turns by about `amount` radians. "aim" turns to
            point at the end, and "straight" drives up to it; both work in reverse if `amount`
            is negative.
    """

    kind: Literal['travel', 'turn', 'aim', 'straight']
    end: Pose
    amount: float = 0.0
    course: Course | None = None

    @property
    def effort(self) -> float:
        """Its metres, or for a turn those that take as long."""
        if self.course:
            return self.course.length
        return abs(self.amount) * {'turn': _METRES_FOR_A_RADIAN, 'aim': 0}.get(self.kind, 1)


def motions_of(route: Route, mode: str = 'waypoints') -> list[Motion]:
    """The motions that drive a route as "waypoints" or as TURN and WALK "actions"."""
    return list(_by_actions(route) if mode == 'actions' else _by_waypoints(route))


def _by_waypoints(route: Route) -> Iterator[Motion]:
    passing: list[Leg] = []
    for leg in route.legs:
        if leg.kind in ('pass', 'go'):
            passing.append(leg)
        if leg.kind != 'pass':
            yield from _travels(route, passing)
            passing = []
        if leg.kind == 'turn':
            yield Motion('turn', leg.end, leg.amount)
        elif leg.kind == 'straight':
            yield from _straight(leg.end, leg.amount)
    yield from _travels(route, passing)


def _travels(route: Route, legs: Sequence[Leg]) -> Iterator[Motion]:
    """One for all the legs, but that a goal ends where they double back: Nav2 would turn early."""
    if not legs:
        return
    outdoors = len(route.graph_poses) > 0
    legs = [replace(leg, strict=True) for leg in legs] if outdoors else legs
    pinned = outdoors or any(leg.pinned or leg.kind == 'pass' for leg in legs)
    course, first = Course(tuple(legs), route.zones, outdoors, pinned), 0.0
    for place, yaw in _turning_points(course) if pinned else ():
        yield Motion('travel', Pose.at(course.at(place), yaw), course=course.part(first, place))
        first = place
    yield Motion('travel', legs[-1].end, course=course.part(first, course.length))


def _turning_points(course: Course) -> Iterator[tuple[float, float]]:
    """Where a course doubles back, and the heading on from there."""
    places = course.along[
        (course.along > _SEEN_OVER / 2) & (course.along < course.length - _SEEN_OVER / 2)
    ]
    coming = course.at(places) - course.at(places - _SEEN_OVER)
    leaving = course.at(places + _SEEN_OVER) - course.at(places)
    turns = np.abs(wrap(np.arctan2(*leaving.T[::-1]) - np.arctan2(*coming.T[::-1])))
    last = -math.inf
    for index in np.flatnonzero(turns > _DOUBLING_BACK):
        sharpest = turns[np.abs(places - places[index]) < _SEEN_OVER].max()
        if turns[index] == sharpest and places[index] > last + _SEEN_OVER:
            last = float(places[index])
            yield last, yaw_of(leaving[index])


def _by_actions(route: Route) -> Iterator[Motion]:
    for action, following in pairwise(actions_of(route)):
        if action.name == 'WALK':
            yield from _straight(action.pose, action.amount)
        elif following.name != 'WALK' or abs(action.amount) >= math.pi:
            yield Motion('turn', action.pose, action.amount)


def _straight(end: Pose, distance: float) -> Iterator[Motion]:
    """Aim anew every few metres, because no robot turns or drives exactly."""
    pieces = math.ceil(abs(distance) / _LONGEST_BLIND_WALK - 1e-6)
    for remaining in reversed(range(pieces)):
        pose = end.advanced(-distance * remaining / pieces)
        yield Motion('aim', pose, distance / pieces)
        yield Motion('straight', pose, distance / pieces)
