"""Where an unmapped box blocks a path and leaves a way round."""

import numpy as np
from scipy.ndimage import distance_transform_edt
from system.rig.shapes import Box

from nav_language.world.geometry import distances_along, points_along, resample

_SIDE = 0.4
_FROM_STOPS = 1.2
_CLEARANCE = 0.3
# Metres along the path and to one side of it, from the middle of the box.
_DETOUR = np.array([[-1.0, 0.0], [-0.4, 0.7], [0.4, 0.7], [1.0, 0.0]])


def obstacle_on(path, route, world):
    """The box nearest the middle of the path that has room on one side; None if none has."""
    grid = world.ground
    free = grid.free()
    for landmark in world.landmarks:
        if landmark.kind == 'object':
            free[grid.cover(landmark.points)] = False
    clearance = distance_transform_edt(free) * grid.resolution
    stops = [each['pose'][:2] for each in route['waypoints'] if not each['side']]
    stops = np.array([path[0], path[-1], *stops])
    length = distances_along(path)[-1]
    for along in sorted(np.arange(1, length - 1, 0.25), key=lambda each: abs(each - length / 2)):
        middle = points_along(path, np.array([along]))[0]
        line = points_along(path, along + _DETOUR[:, 0])
        x, y = line[2] - line[1]
        if np.hypot(*(stops - middle).T).min() < _FROM_STOPS or np.hypot(x, y) < 0.7:
            continue
        aside = _DETOUR[:, 1:] * np.array([-y, x]) / np.hypot(x, y)
        for detour in (line + aside, line - aside):
            if grid.sample(clearance, resample(detour, grid.resolution)).min() >= _CLEARANCE:
                return Box.around(*middle.tolist(), _SIDE)
    return None
