"""The poses that hold a planner to a course, a few at a time."""

import math

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from nav_language.driving.course import FINE, Course, blocked
from nav_language.world import OccupancyGrid
from nav_language.world.geometry import Floats

SPACINGS = (6.0, 1.5, 0.6)
"""The most metres between pins, at first and when the planner has not kept to the course."""
_ROUND_A_PASS = np.array([-0.8, 0.0, 0.8, 1.6])  # Nav2 drops a via point 0.7 m early.
_SAME_POINT = 0.3
_HORIZON, _SHARE_OF_COSTMAP = 20.0, 0.4
_MISTAKEN_FOR_ITSELF, _ELSEWHERE, _STEP = 0.9, 2.5, 0.25
_BEFORE_AN_OBSTACLE, _BEHIND_AN_OBSTACLE = 0.6, 1.2


class Pins:
    """Places on a course, to be sent as one goal after another while the robot drives on.

    No goal comes back by itself, since Nav2 would take the later branch or finish there; and
    none reaches out of a costmap that rolls with the robot.
    """

    def __init__(self, course: Course, spacing: float = SPACINGS[0]) -> None:
        self._course = course
        self._places = _places(course, spacing)
        self._returns = _returns(course)

    def ahead(self, along: float, costmap: OccupancyGrid | None) -> list[float]:
        """The places for the goal of a robot that has come so far; none lies in an obstacle."""
        course = self._course
        if not course.pinned:
            return [course.length]
        last = self.reach(along, costmap)
        places = self._places
        places = np.append(
            places[(places > along + _SAME_POINT) & (places < last - _SAME_POINT)], last
        )
        usable = ~self._shadowed(places, along, costmap)
        usable[-1] |= last == course.length or not usable.any()
        return places[usable].tolist()

    def reach(self, along: float, costmap: OccupancyGrid | None) -> float:
        horizon = _HORIZON
        if costmap and self._course.outdoors:
            horizon = min(
                horizon, _SHARE_OF_COSTMAP * min(costmap.cells.shape) * costmap.resolution
            )
        step = horizon / 4
        returns = self._returns[min(int(along / _STEP), len(self._returns) - 1)]
        return float(min(self._course.length, returns, (along + horizon) // step * step))

    def _shadowed(self, places: Floats, along: float, costmap: OccupancyGrid | None) -> np.ndarray:
        """By an obstacle, or behind its face, where a laser sees nothing."""
        samples = np.arange(along, places[-1] + FINE, FINE)
        before, behind = round(_BEFORE_AN_OBSTACLE / FINE), round(_BEHIND_AN_OBSTACLE / FINE)
        shade = ndimage.maximum_filter1d(
            blocked(costmap, self._course.at(samples)),
            before + behind + 1,
            origin=(before - behind) // 2,
            mode='constant',
        )
        return shade[((places - along) / FINE).astype(int)]


def _places(course: Course, spacing: float) -> Floats:
    passes = [
        ends + _ROUND_A_PASS
        for leg, _, ends in course.spans[:-1]
        if leg.pivots or not (leg.strict or course.outdoors)
    ]
    filling = [
        np.linspace(first, last, math.ceil((last - first) / spacing) + 1)
        for first, last in zip(course.along, course.along[1:], strict=False)
    ]
    kept = [0.0]
    for place in np.unique(np.concatenate([course.along, *passes, *filling])):
        if place - kept[-1] > _SAME_POINT:
            kept.append(place)
    return np.array(kept)


def _returns(course: Course) -> Floats:
    """For each step along a course, where what follows first comes back by itself."""
    places = np.arange(0, course.length + _STEP, _STEP)
    pairs = cKDTree(course.at(places)).query_pairs(_MISTAKEN_FOR_ITSELF, output_type='ndarray')
    early, late = pairs[np.diff(pairs).ravel() * _STEP > _ELSEWHERE].T
    returns = np.full(len(places), np.inf)
    np.minimum.at(returns, early, (places[late] - _STEP) // (2 * _STEP) * (2 * _STEP))
    return np.minimum.accumulate(returns[::-1])[::-1]
