"""A named or typed thing on a map."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nav_language.world.geometry import Floats, resample, winding

Kind = Literal['object', 'room', 'door', 'area', 'street']
_OUTLINE_SPACING = 0.05


@dataclass(frozen=True, eq=False)
class Landmark:
    """Something that directions may mention.

    Attributes:
        name: What it is called; names may repeat, and are empty for some outdoor things.
        points: One point, or the corners of its outline, in metres. On street maps, points
            spread over its outline or its length.
        front: The yaw that it faces, if known.
        categories: What sort of thing it is, such as "bank", on street maps.
    """

    name: str
    points: Floats
    kind: Kind = 'object'
    aliases: tuple[str, ...] = ()
    front: float | None = None
    categories: tuple[str, ...] = ()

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
        border = self.outline(_OUTLINE_SPACING)
        if abs(winding(border, point)) > math.pi:
            return 0.0
        return float(np.hypot(*(border - point).T).min())
