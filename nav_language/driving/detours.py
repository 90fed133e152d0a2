"""A way round obstacles that keeps a course's sides, via points and places to avoid."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from nav_language.driving.course import FINE, Course, blocked
from nav_language.driving.mover import DriveError
from nav_language.route.keepout import BERTHS, Keepout, margin_from
from nav_language.route.planner import GridPlanner
from nav_language.route.route import NoRouteError
from nav_language.world import OccupancyGrid
from nav_language.world.geometry import Floats, resample, unit
from nav_language.world.grid import FREE, OCCUPIED, UNKNOWN

_NEARBY = 4.0
_CLOSE_ENOUGH = 1.0
_CLEAR_RUN = 0.6


def detoured(course: Course, costmap: OccupancyGrid, radius: float, reach: float) -> Course:
    """The course with those legs planned anew that are blocked within its first `reach` metres.

    Raises:
        DriveError: A leg has no other way.
    """
    legs, first, here = [], 0.0, course.path[0]
    for leg, _, ends in course.spans:
        last = max(first, min(ends, reach) if leg.strict else ends)
        moved = math.dist(here, course.at(first)) > FINE
        path = np.vstack([here, course.line(first, last)[1:]])
        if last > first and (
            moved or (first < reach and blocked(costmap, resample(path, FINE)).any())
        ):
            if leg.strict or leg.pivots:
                last = _next_clear(course, costmap, last)
            path = _replanned(course, costmap, radius, here, first, last, strict=leg.strict)
        if last < ends:
            path = np.vstack([path, course.line(last, ends)[1:]])
        legs.append(replace(leg, path=path))
        first, here = max(last, ends), path[-1]
    return replace(course, legs=tuple(legs))


def _next_clear(course: Course, costmap: OccupancyGrid, place: float) -> float:
    """The first place from one on with a free run of the course on both sides of it."""
    places = np.arange(place - _CLEAR_RUN, course.length + FINE, FINE)
    run = round(_CLEAR_RUN / FINE)
    tight = ndimage.maximum_filter1d(blocked(costmap, course.at(places)), 2 * run + 1)
    return min(float(places[run:][~tight[run:]].min(initial=math.inf)), course.length)


def _replanned(
    course: Course,
    costmap: OccupancyGrid,
    radius: float,
    here: Floats,
    first: float,
    last: float,
    *,
    strict: bool,
) -> Floats:
    line = resample(np.vstack([here, course.line(first, last)]), costmap.resolution)
    pivots = [pivot for leg in course.sided(first, last) for pivot in leg.pivots]
    for margin in (course.leeway,) if strict else (_NEARBY, math.inf):
        grid = _floor(costmap, line, margin, hugging=strict, outdoors=course.outdoors)
        if not grid.free().any():
            continue
        planner = GridPlanner(grid, radius=radius)
        rays = [_ray(grid, pivot, line) for pivot in pivots]
        for fences in _fences(course, planner, here):
            barrier = np.vstack([*rays, *fences]) if rays or fences else None
            try:
                path = planner.plan_to(here, line[-1], _CLOSE_ENOUGH, barrier)
            except NoRouteError:
                break
            if path is not None and not course.swaps_side(path, first, last):
                return path
    raise DriveError(course.hindrance(first, last))


def _floor(
    costmap: OccupancyGrid, line: Floats, margin: float, *, hugging: bool, outdoors: bool
) -> OccupancyGrid:
    """The costmap's obstacles in a box round a line or, if `hugging`, in a band along it."""
    box = np.array([line.min(axis=0) - margin, line.max(axis=0) + margin])
    low, high = np.clip(np.column_stack(costmap.index(box)), 0, np.subtract(costmap.cells.shape, 1))
    costs = costmap.cells[low[0] : high[0] + 1, low[1] : high[1] + 1]
    closed = (costs == OCCUPIED) | ((costs == UNKNOWN) & (not outdoors))
    x, y = costmap.origin + low[::-1] * costmap.resolution
    grid = OccupancyGrid(
        np.where(closed, OCCUPIED, FREE).astype(np.int8), costmap.resolution, (x, y)
    )
    if hugging:
        off_the_line = np.ones(costs.shape, bool)
        cells = np.column_stack(grid.index(line)).clip(0, np.subtract(costs.shape, 1))
        off_the_line[tuple(cells.T)] = False
        grid.cells[ndimage.distance_transform_edt(off_the_line) * grid.resolution > margin] = (
            OCCUPIED
        )
    return grid


def _ray(grid: OccupancyGrid, pivot: Floats, line: Floats) -> Floats:
    """From a pivot away from a line, off the grid; no way that keeps the side crosses it."""
    bearings = np.unwrap(np.arctan2(*(line - pivot).T[::-1]))
    away = unit((bearings.min() + bearings.max()) / 2 + math.pi)
    length = math.hypot(*grid.cells.shape) * grid.resolution
    return resample(np.array([pivot, pivot + length * away]), FINE / 2)


def _fences(course: Course, planner: GridPlanner, here: Floats) -> Iterator[list[Floats]]:
    """Round the places to avoid, from the widest berth to the narrowest that their zones allow."""
    zones = [zone for zone in course.zones if zone.place.distance_to(here) > 0]
    if not zones:
        yield []
        return
    for berth in BERTHS:
        if all(margin_from(zone.place, berth, planner.radius) >= zone.margin for zone in zones):
            fence = Keepout.round(planner, [zone.place for zone in zones], berth, here).fence
            yield [fence] if len(fence) else []
