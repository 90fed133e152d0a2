"""How far along its route the robot is."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nav_language.answer import Directions
from nav_language.route import Leg, Route
from nav_language.world import Pose
from nav_language.world.geometry import distances_along, resample, unit, wrap

_REACHED = {'go': 0.6, 'pass': 0.9, 'straight': 0.15, 'turn': 0.6}
_FACING = 0.25
_CLEARLY_CLOSER = 0.5
_SAME_END = 0.7
_A_STRIDE, _A_SWERVE = 0.9, 3.0


@dataclass(frozen=True)
class Drive:
    """A route as it was planned, less the legs that are behind the robot."""

    directions: Directions
    rest: Route
    behind: tuple[Leg, ...] = ()
    halted: bool = False
    seen: Pose | None = None

    def at(self, pose: Pose) -> 'Drive':
        """With the legs moved behind that a robot at a pose has driven."""
        legs = self.rest.legs
        watched = pose.distance_to(self.seen or self.rest.start) < _A_STRIDE
        done = 0 if not legs else _swerved_past(legs, pose) if watched else _likeliest(legs, pose)
        while done < len(legs) and _has_reached(legs[done], pose):
            done += 1
        rest = replace(self.rest, legs=legs[done:])
        return replace(self, rest=rest, behind=self.behind + legs[:done], seen=pose)

    def amended(self, directions: Directions, route: Route) -> 'Drive':
        """For the whole route planned anew, of which no leg is driven a second time."""
        unmatched, ahead = self.behind, []
        for leg in route.legs:
            alike = [index for index, each in enumerate(unmatched) if _ends_alike(leg, each)]
            if alike:
                unmatched = unmatched[alike[0] + 1 :]
            else:
                ahead.append(leg)
        return Drive(directions, replace(route, legs=tuple(ahead)), self.behind, seen=self.seen)


def _likeliest(legs: tuple[Leg, ...], pose: Pose) -> int:
    """The leg of a robot that has not been seen for a while."""
    misfits = np.array([_misfit(leg, pose) for leg in legs])
    return int(np.argmax(misfits <= misfits.min() + _CLEARLY_CLOSER))


def _swerved_past(legs: tuple[Leg, ...], pose: Pose) -> int:
    """1 if the robot has missed the first leg's end and is on the next leg; otherwise 0."""
    reach = _A_SWERVE if legs[0].kind == 'pass' else 2 * _REACHED['go']
    if len(legs) < 2 or pose.distance_to(legs[0].end) > reach:
        return 0
    gaps = [np.hypot(*(resample(leg.path, 0.1) - pose.point).T).min() for leg in legs[:2]]
    return int(gaps[1] + _CLEARLY_CLOSER < gaps[0] and _likeliest(legs[:2], pose) == 1)


def _misfit(leg: Leg, pose: Pose) -> float:
    """Metres off a leg, and more for facing against it, which tells a way out from a way back."""
    if not distances_along(leg.path)[-1]:
        return pose.distance_to(leg.end)
    points = resample(leg.path, 0.1)
    gaps = np.hypot(*(points - pose.point).T)
    course = np.gradient(points, axis=0)[gaps.argmin()]
    against = leg.kind != 'straight' and course @ unit(pose.yaw) < 0
    return float(gaps.min() + 0.8 * against)


def _has_reached(leg: Leg, pose: Pose) -> bool:
    faces = leg.kind != 'turn' or abs(wrap(pose.yaw - leg.end.yaw)) < _FACING
    return faces and pose.distance_to(leg.end) <= _REACHED[leg.kind]


def _ends_alike(one: Leg, other: Leg) -> bool:
    if 'turn' in (one.kind, other.kind) or 'straight' in (one.kind, other.kind):
        return one.kind == other.kind and math.isclose(one.amount, other.amount, abs_tol=0.05)
    if one.waypoint.landmark and one.waypoint.landmark is other.waypoint.landmark:
        return one.waypoint.side == other.waypoint.side
    return one.end.distance_to(other.end) < _SAME_END
