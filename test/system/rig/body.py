"""A differential-drive body with a laser, in a world that may differ from the map."""

import math

import numpy as np
from matplotlib.path import Path

BEAMS = np.linspace(-math.pi, math.pi, 180, endpoint=False)
LASER_RANGE = 3.0
_STEPS = np.arange(0.05, LASER_RANGE, 0.03)
_RAYS = np.c_[np.cos(BEAMS), np.sin(BEAMS)][:, None] * _STEPS[:, None]
# Nav2 measures to the middle of a cell, so it lets an outline overlap one by this much.
_GIVE = 0.035


class Body:
    """It passes through what it hits, and counts each time."""

    def __init__(self, grid, pose, radius, footprint):
        self.pose = tuple(map(float, pose))
        self.obstacles = ()
        self.collisions = 0
        self._grid = grid
        self._walls = grid and grid.cells == 100
        self._inside = _points_within(radius, footprint)
        self._touching = False

    def move(self, speed, turn, seconds):
        if not (speed or turn):
            return
        x, y, yaw = self.pose
        middle = yaw + turn * seconds / 2
        self.pose = (
            x + speed * seconds * math.cos(middle),
            y + speed * seconds * math.sin(middle),
            math.remainder(yaw + turn * seconds, math.tau),
        )
        touching = bool(self._solid(self._inside).any())
        self.collisions += touching and not self._touching
        self._touching = touching

    def scan(self):
        hits = self._solid(_RAYS)
        return np.where(hits.any(axis=1), _STEPS[hits.argmax(axis=1)], math.inf)

    def _solid(self, offsets):
        x, y, yaw = self.pose
        cos, sin = math.cos(yaw), math.sin(yaw)
        points = offsets.reshape(-1, 2) @ np.array([[cos, sin], [-sin, cos]]) + (x, y)
        solid = np.zeros(len(points), bool)
        if self._grid:
            solid |= self._grid.sample(self._walls, points) > 0
        for obstacle in self.obstacles:
            solid |= obstacle.covers(points)
        return solid.reshape(offsets.shape[:-1])


def _points_within(radius, footprint):
    reach = np.abs(footprint).max() if footprint else radius
    axis = np.arange(-reach, reach, 0.025)
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    if not footprint:
        return points[np.hypot(*points.T) <= radius - _GIVE]
    shrunk = np.array(footprint) - _GIVE * np.sign(footprint)
    return points[Path(shrunk).contains_points(points)]
