"""Taking up legs that were planned from somewhere else."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nav_language.route.keepout import Keepout
from nav_language.route.planner import GridPlanner
from nav_language.route.route import Leg, LegKind, NoRouteError, Route, arrival
from nav_language.world import Pose
from nav_language.world.geometry import Floats, distances_along, points_along, resample, unit, wrap

_ON_THE_PATH = 0.4
_ALIGNED = 0.3
_NEGLIGIBLE = 0.05
_MERGING = 1.0
_REMAINDER = 'on as before'


def rejoined(planner: GridPlanner, route: Route, pose: Pose, keepout: Keepout | None) -> Route:
    """A route that ends each leg where and as it was planned to, for a robot at a pose.

    Raises:
        NoRouteError: There is no way that keeps off the places to avoid.
    """
    legs: list[Leg] = []
    fence, zones = (keepout.fence, keepout.zones) if keepout else (None, ())
    for leg in route.legs:
        here = legs[-1].end if legs else pose
        follows_on = legs and math.dist(here.point, leg.path[0]) < _NEGLIGIBLE
        exact = leg.kind in ('turn', 'straight')
        legs += [leg] if follows_on and not exact else _finishing(planner, leg, here, fence)
    if legs and not any(leg.phrase for leg in legs):
        legs[0] = replace(legs[0], phrase=_REMAINDER)
    return replace(route, start=pose, legs=tuple(legs), zones=zones)


def resumed(route: Route, pose: Pose, tolerance: float) -> Route:
    """A route from where it is closest to a robot that stands by its first leg.

    Raises:
        NoRouteError: The robot is farther from that leg than the tolerance.
    """
    legs = route.legs
    if legs:
        rest = _rest_of(legs[0].path, pose.point)
        if math.dist(rest[0], pose.point) > tolerance:
            raise NoRouteError('I am not on that route.')
        path = np.vstack([pose.point, rest])
        legs = (replace(legs[0], path=path, phrase=_REMAINDER), *legs[1:])
    return replace(route, start=pose, legs=legs)


def _finishing(planner: GridPlanner, leg: Leg, here: Pose, fence: Floats | None) -> Iterator[Leg]:
    rest, end = _rest_of(leg.path, here.point), leg.end
    on_it = math.dist(rest[0], here.point) < _ON_THE_PATH
    if leg.kind == 'straight' and on_it and abs(wrap(here.yaw - end.yaw)) < _ALIGNED:
        remaining = float((end.point - here.point) @ unit(end.yaw))
        if abs(remaining) > _NEGLIGIBLE:
            yield replace(
                Leg.straight(here, remaining),
                path=np.array([here.point, end.point]),
                waypoint=leg.waypoint,
            )
        return
    if leg.kind != 'turn' or not on_it:
        pinned = on_it or leg.pinned or leg.kind == 'pass'
        path = _merged(planner, rest if pinned else rest[-1:], here, fence)
        here = end if leg.kind == 'pass' else arrival(path, here.yaw)
        phrase, waypoint = (
            '' if leg.kind == 'turn' else leg.phrase,
            replace(leg.waypoint, pose=here),
        )
        kind: LegKind = 'pass' if leg.kind == 'pass' else 'go'
        yield Leg(kind, path, waypoint, phrase, pinned=pinned, strict=leg.strict, pivots=leg.pivots)
    if leg.kind in ('turn', 'straight'):
        whole = abs(wrap(here.yaw + leg.amount - end.yaw)) < _ALIGNED and leg.kind == 'turn'
        planned = leg.amount if whole else 0.0
        yield Leg.turn(here, planned + wrap(end.yaw - here.yaw - planned), leg.waypoint.landmark)


def _merged(planner: GridPlanner, path: Floats, here: Pose, fence: Floats | None) -> Floats:
    """From a pose onto a path, a little way along it."""
    joint = points_along(path, np.array([_MERGING]))[0]
    lead_in = planner.plan_to(here.point, joint, _MERGING, fence)
    if lead_in is None:
        raise NoRouteError('I can find no way back to the route.')
    return np.vstack([lead_in, path[distances_along(path) > _MERGING]])


def _rest_of(path: Floats, point: Floats) -> Floats:
    """A path from where it comes closest to a point."""
    if not distances_along(path)[-1]:
        return path[-1:]
    fine = resample(path, _NEGLIGIBLE)
    done = distances_along(fine)[np.hypot(*(fine - point).T).argmin()]
    return np.vstack([points_along(path, np.array([done])), path[distances_along(path) > done]])
