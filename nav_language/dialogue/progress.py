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


@dataclass(frozen=True)
class Drive:
    """A route as it was planned, less the legs that are behind the robot."""

    directions: Directions
    rest: Route
    behind: tuple[Leg, ...] = ()
    halted: bool = False

    def at(self, pose: Pose) -> 'Drive':
        """With the legs moved behind that a robot at a pose has driven."""
        legs = self.rest.legs
        misfits = np.array([_misfit(leg, pose) for leg in legs])
        done = int(np.argmax(misfits <= misfits.min() + _CLEARLY_CLOSER)) if legs else 0
        while done < len(legs) and _has_reached(legs[done], pose):
            done += 1
        rest = replace(self.rest, legs=legs[done:])
        return replace(self, rest=rest, behind=self.behind + legs[:done])

    def amended(self, directions: Directions, route: Route) -> 'Drive':
        """For the whole route planned anew, of which no leg is driven a second time."""
        unmatched, ahead = self.behind, []
        for leg in route.legs:
            alike = [index for index, each in enumerate(unmatched) if _ends_alike(leg, each)]
            if alike:
                unmatched = unmatched[alike[0] + 1 :]
            else:
                ahead.append(leg)
        return Drive(directions, replace(route, legs=tuple(ahead)), self.behind)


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
