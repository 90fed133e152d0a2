"""A named or typed thing on a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nav_language.world.geometry import Floats, ahead_and_left, offsets_to_outline, resample, unit
from nav_language.world.grid import OccupancyGrid
from nav_language.world.map_mark import MapMark

Kind = Literal['object', 'room', 'door', 'area', 'street']


@dataclass(frozen=True, eq=False)
class Landmark:
    """Something that directions may mention.

    Attributes:
        name: What it is called; names may repeat, and are empty for some outdoor things.
        points: One point, or the corners of its outline, in metres. On street maps, points
            spread over its outline or its length.
        front: The yaw that it faces, if known.
        categories: What sort of thing it is, such as "bank", on street maps.
        map_mark: The map that it was named on; without one it belongs on any.
    """

    name: str
    points: Floats
    kind: Kind = 'object'
    aliases: tuple[str, ...] = ()
    front: float | None = None
    categories: tuple[str, ...] = ()
    map_mark: MapMark | None = None

    @property
    def label(self) -> str:
        return self.name or self.categories[0]

    @property
    def is_region(self) -> bool:
        """Whether a robot goes into it rather than up to it."""
        return self.kind in ('room', 'area')

    @cached_property
    def centre(self) -> Floats:
        return (self.points.min(axis=0) + self.points.max(axis=0)) / 2

    def outline(self, spacing: float) -> Floats:
        return resample(np.vstack([self.points, self.points[:1]]), spacing)

    def distance_to(self, point: Floats) -> float:
        """Metres from a point to the outline, or zero from inside it."""
        return float(self.distances_to(point[None])[0])

    def distances_to(self, points: Floats) -> Floats:
        return np.hypot(*offsets_to_outline(self.points, points).T)

    @cached_property
    def axis(self) -> tuple[Floats, float, float]:
        """The direction in which it is longest, its length and its width."""
        edges = np.roll(self.points, -1, axis=0) - self.points
        along = unit(np.arctan2(edges[:, 1], edges[:, 0]))
        sizes = np.ptp(ahead_and_left(self.points[:, None], along), axis=1)
        tightest = sizes.prod(axis=0).argmin()
        length, width = sizes[:, tightest]
        x, y = along[tightest]
        direction = np.array([x, y] if length >= width else [-y, x])
        return direction, float(max(length, width)), float(min(length, width))

    @property
    def is_long(self) -> bool:
        """Whether it has two ends, as a corridor or a shelf has."""
        _, length, width = self.axis
        return length >= max(2.5 * width, 2.0)


def belonging_on(grid: OccupancyGrid, landmarks: Sequence[Landmark]) -> tuple[Landmark, ...]:
    """The landmarks but for those that were named on a different map."""
    marks = {mark for mark in {each.map_mark for each in landmarks} if not mark or mark.fits(grid)}
    return tuple(each for each in landmarks if each.map_mark in marks)
