"""Legs that are driven without a halt, and what another way along them must keep to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from nav_language.route import Leg, wording
from nav_language.route.route import Zone
from nav_language.world import OccupancyGrid
from nav_language.world.geometry import (
    Flags,
    Floats,
    distances_along,
    points_along,
    resample,
    winding,
)

FINE = 0.1
_TOUCHING = 99
_INDOOR_LEEWAY, _STREET_LEEWAY = 2.0, 5.0
_HOLDS_BEYOND = 3.0  # A side still holds for these metres after its leg, lest the robot turn back.
_DRIFT = 0.05


@dataclass(frozen=True, eq=False)
class Course:
    """Places on it are given as metres along it.

    Attributes:
        pinned: Its path matters; otherwise any way to its end will do.
    """

    legs: tuple[Leg, ...]
    zones: tuple[Zone, ...] = ()
    outdoors: bool = False
    pinned: bool = True

    @cached_property
    def path(self) -> Floats:
        return np.vstack([self.legs[0].path[:1], *(leg.path[1:] for leg in self.legs)])

    @cached_property
    def along(self) -> Floats:
        return distances_along(self.path)

    @cached_property
    def spans(self) -> list[tuple[Leg, float, float]]:
        """Each leg, with where it begins and ends."""
        ends = self.along[np.cumsum([len(leg.path) - 1 for leg in self.legs])].tolist()
        return list(zip(self.legs, [0.0, *ends], ends, strict=False))

    @property
    def length(self) -> float:
        return float(self.along[-1])

    @property
    def leeway(self) -> float:
        """How far from the path the robot may swerve."""
        return _STREET_LEEWAY if self.outdoors else _INDOOR_LEEWAY

    def at(self, places: float | Floats) -> Floats:
        return np.stack([np.interp(places, self.along, axis) for axis in self.path.T], axis=-1)

    def line(self, first: float, last: float) -> Floats:
        inner = self.path[(self.along > first) & (self.along < last)]
        return np.vstack([self.at(first), inner, self.at(last)])

    def part(self, first: float, last: float) -> 'Course':
        """With the legs just before it left in at no length, since their sides still hold."""
        legs = [
            replace(leg, path=self.line(max(begins, first), min(max(ends, first), last)))
            for leg, begins, ends in self.spans
            if begins <= last and ends >= first - _HOLDS_BEYOND * bool(leg.pivots)
        ]
        return replace(self, legs=tuple(legs))

    def entered_from(self, point: Floats) -> 'Course':
        """Beginning at a point beside its start."""
        legs, begun = [], False
        for leg, _, ends in self.spans:
            rest = leg.path[1:] if ends > 0 or leg is self.legs[-1] else point
            legs.append(leg if begun else replace(leg, path=np.vstack([point, rest])))
            begun = ends > 0
        return replace(self, legs=tuple(legs))

    def sided(self, first: float, last: float) -> list[Leg]:
        """The legs whose pivots hold somewhere between two places."""
        return [
            leg
            for leg, begins, ends in self.spans
            if leg.pivots and begins < last and ends + _HOLDS_BEYOND > first
        ]

    def swaps_side(self, way: Floats, first: float, last: float) -> Leg | None:
        """The leg, if any, whose side is not kept by another way between two places."""
        loop = np.vstack([self.at(first), way, self.line(first, last)[::-1]])
        for leg in self.sided(first, last):
            if any(abs(winding(loop, pivot)) > np.pi for pivot in leg.pivots):
                return leg
        return None

    def trespass(self, way: Floats, share: float = 1.0) -> Zone | None:
        """The zone, if any, that a way nears to within a share of its margin."""
        points = resample(way, FINE)
        for zone in self.zones:
            gaps = zone.place.distances_to(points)
            if gaps[0] > 0 and gaps.min() <= max(min(share * zone.margin, gaps[0] - _DRIFT), 0):
                return zone
        return None

    def strays(self, way: Floats, first: float, last: float) -> bool:
        near = cKDTree(resample(self.line(first, last), 2 * FINE))
        gaps = near.query(resample(way, 2 * FINE))[0]
        return bool(gaps.max() > max(self.leeway, gaps[0] + 2 * FINE))

    def hindrance(self, first: float, last: float) -> str:
        """What to say if there is no way between two places."""
        if sided := self.sided(first, last):
            return f'the way {sided[0].phrase or "round"} is blocked'
        loose = not any(leg.strict for leg, a, b in self.spans if a < last and b > first)
        if loose and self.zones:
            names = [*dict.fromkeys(wording.the(zone.place) for zone in self.zones)]
            return f'every way that avoids {wording.listing(names, "and")} is blocked'
        return 'the way that you gave me is blocked'


def blocked(costmap: OccupancyGrid | None, points: Floats) -> Flags:
    if costmap is None:
        return np.zeros(len(points), bool)
    return costmap.sample(costmap.cells, points) >= _TOUCHING


def first_metres(line: Floats, metres: float) -> Floats:
    """Closely spaced points along the beginning of a line."""
    return points_along(line, np.arange(0, min(metres, distances_along(line)[-1]) + FINE, FINE))
