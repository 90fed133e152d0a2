"""Going right round a landmark."""

import math

import numpy as np

from nav_language.route.planner import GridPlanner, Target
from nav_language.world import Landmark
from nav_language.world.geometry import Floats, resample, unit, winding, wrap

_REACH = 3.0
_STANDOFF = 0.6


def lap(
    planner: GridPlanner, landmark: Landmark, start: Floats, sense: int, barrier: Floats | None
) -> list[Floats] | None:
    """The path up to a landmark and the three arcs round it, or None if there is no way round."""
    centre, (_, length, _) = landmark.centre, landmark.axis
    nodes = planner.around(centre, length / 2 + _REACH).nodes
    gaps = landmark.distances_to(planner.points[nodes])
    bearings = np.arctan2(*(planner.points[nodes] - centre).T[::-1])
    penalties = 3 * np.abs(gaps - _STANDOFF) + 2 * planner.crowding[nodes]
    fits = (gaps > 0) & (gaps < _REACH)
    paths = [planner.plan(start, Target(nodes[fits], penalties[fits]), barrier)]
    if paths[0] is None:
        return None
    here = first = paths[0][-1]
    opening = math.atan2(*(first - centre)[::-1])
    for third in (1, 2, 3):
        wanted = opening + sense * third * math.tau / 3
        ray = centre + np.outer([0, length + 2 * _REACH], unit(wanted + sense * math.tau / 3))
        fence = resample(ray, planner.spacing / 2)
        fence = fence if barrier is None else np.vstack([fence, barrier])
        there = fits & (np.abs(wrap(bearings - wanted)) < 0.3)
        target = (
            Target(nodes[there], penalties[there]) if third < 3 else planner.around(first, 0.01)
        )
        paths.append(path := planner.plan(here, target, fence))
        if path is None:
            return None
        here = path[-1]
    arcs = [path for path in paths if path is not None]
    return arcs if sense * winding(np.vstack(arcs[1:]), centre) > 1.5 * math.pi else None
