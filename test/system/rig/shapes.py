"""Obstacles and zones in the map frame."""

from typing import NamedTuple

import numpy as np


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, x, y, side):
        return cls(x - side / 2, y - side / 2, x + side / 2, y + side / 2)

    def covers(self, points):
        x, y = points[..., 0], points[..., 1]
        return (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)


class Disc(NamedTuple):
    x: float
    y: float
    radius: float

    def covers(self, points):
        return np.hypot(points[..., 0] - self.x, points[..., 1] - self.y) <= self.radius
