"""Going through a door or a gap."""

import math

import numpy as np

from nav_language.route.planner import GridPlanner
from nav_language.world import Landmark
from nav_language.world.geometry import Floats, distances_along, resample

_BEYOND = 0.5


def threshold(planner: GridPlanner, door: Landmark) -> Floats:
    """Closely spaced points across a door."""
    across, width, _ = door.axis
    return resample(door.centre + np.outer([-1, 1], across) * width / 2, planner.spacing / 4)


def cross(
    planner: GridPlanner, door: Landmark, start: Floats, onward: Floats | None, fence: Floats | None
) -> Floats | None:
    """A path to just beyond a door, in whichever direction makes the whole way shorter."""
    across, width, depth = door.axis
    normal = across[::-1] * [-1, 1] * (depth / 2 + _BEYOND)
    shut = np.vstack([threshold(planner, door), *([] if fence is None else [fence])])
    paths = []
    for sense in (1, -1):
        before, after = (planner.around(door.centre + k * sense * normal, _BEYOND) for k in (-1, 1))
        approach = planner.plan(start, before, shut) if len(after.nodes) else None
        through = None if approach is None else planner.plan(approach[-1], after, fence)
        if approach is not None and through is not None:
            direct = distances_along(through)[-1] < depth + width / 2 + 4 * _BEYOND
            paths += [np.vstack([approach, through[1:]])] * bool(direct)

    def length(path: Floats) -> float:
        return distances_along(path)[-1] + (0 if onward is None else math.dist(path[-1], onward))

    return min(paths, key=length, default=None)
