"""Parts of a landmark, as landmarks of their own: an end, the middle, a gap beside it."""

import math

import numpy as np

from nav_language.route import wording
from nav_language.route.layout import Layout
from nav_language.world import Landmark
from nav_language.world.geometry import Floats, offsets_to_outline, unit

_OFF_THE_EDGE = 0.6
_FARTHEST_WALL = 4.0


def ends_of(landmark: Landmark) -> list[Landmark]:
    return [edge_of(landmark, way * landmark.axis[0], 'end of') for way in (1, -1)]


def edge_of(landmark: Landmark, direction: Floats, name: str, *, outside: bool = False) -> Landmark:
    """Just off a thing in some direction from its centre, or just inside a region."""
    direction = direction / max(float(np.hypot(*direction)), 1e-9)
    reach = float(((landmark.points - landmark.centre) @ direction).max())
    ray = landmark.centre + np.linspace(0, reach, 20)[:, None] * direction
    covered = ray[landmark.distances_to(ray) < 0.05]
    inside = landmark.is_region and not outside
    shift = -min(_OFF_THE_EDGE, reach / 2) if inside else _OFF_THE_EDGE
    return _spot(name, landmark, (covered if len(covered) else ray)[-1] + shift * direction)


def broadside(landmark: Landmark, direction: Floats) -> Floats:
    """For a long thing, the direction of the long side that is closest to a direction."""
    if not landmark.is_long or landmark.is_region:
        return direction
    across = landmark.axis[0][::-1] * [-1, 1]
    return across if across @ direction >= 0 else -across


def middle_of(landmark: Landmark, seen_from: Floats) -> Landmark:
    if landmark.is_region:
        return _spot('middle of', landmark, landmark.centre)
    return edge_of(landmark, broadside(landmark, seen_from - landmark.centre), 'middle of')


def gap_between(first: Landmark, second: Landmark) -> Landmark:
    """The narrowest part of it, as a door across it."""
    rim = first.outline(0.1) if len(first.points) > 1 else first.points
    offsets = offsets_to_outline(second.points, rim)
    widths = np.hypot(*offsets.T)
    close = np.flatnonzero(widths <= widths.min() + 0.15)
    middles = rim[close] + offsets[close] / 2
    best = close[np.hypot(*(middles - middles.mean(axis=0)).T).argmin()]
    name = f'gap between {wording.the(first)} and {wording.the(second)}'
    return Landmark(name, np.array([rim[best], rim[best] + offsets[best]]), 'door')


def gap_to_the_wall(thing: Landmark, layout: Layout) -> list[Landmark]:
    """The narrowest way between a thing and a wall, if there is one."""
    directions = unit(np.arange(16) * math.tau / 16)
    starts = np.array([edge_of(thing, each, '').centre for each in directions])
    ranges = layout.ranges(starts, directions, _FARTHEST_WALL)
    ranges[ranges < 0.2] = _FARTHEST_WALL
    best = ranges.argmin()
    ends = starts[best] + np.outer([-_OFF_THE_EDGE, ranges[best]], directions[best])
    name = f'gap between {wording.the(thing)} and the wall'
    return [Landmark(name, ends, 'door')] if ranges[best] < _FARTHEST_WALL else []


def _spot(name: str, landmark: Landmark, point: Floats) -> Landmark:
    return Landmark(f'{name} {wording.the(landmark)}', point[None], 'area')
