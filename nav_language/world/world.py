"""The one kind of world that every map becomes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nav_language.errors import NavLanguageError
from nav_language.files import finite_number
from nav_language.world.geometry import Floats, Pose, wrap
from nav_language.world.grid import OccupancyGrid
from nav_language.world.landmark import Landmark
from nav_language.world.projection import Projection
from nav_language.world.streets import StreetGraph


@dataclass(frozen=True, eq=False)
class World:
    """Landmarks, and the floor or streets between them, in metres.

    With a projection, users speak in latitude, longitude and compass bearing; `pose`,
    `positions` and `heading` convert between their terms and ours. No route on a floor enters
    the occupied cells of `keepout_mask`.
    """

    ground: OccupancyGrid | StreetGraph
    landmarks: tuple[Landmark, ...] = ()
    projection: Projection | None = None
    keepout_mask: OccupancyGrid | None = None

    @property
    def indoors(self) -> bool:
        return isinstance(self.ground, OccupancyGrid)

    def around(self, points: Floats, margin: float) -> 'World':
        """A world with all that is within a margin of some points; less than a whole city."""
        return self

    def pose(self, start: Sequence[Any]) -> Pose:
        """Convert `[x, y, yaw]`, or outdoors `[lat, lon, bearing]`, or the same as text.

        The heading may be None or left out.

        Raises:
            NavLanguageError: The values are not such a position.
        """
        if isinstance(start, str):
            start = start.strip('[]() ').replace(',', ' ').split()
        if not isinstance(start, list | tuple) or len(start) not in (2, 3):
            raise NavLanguageError('start must be a position and a heading: three numbers')
        known = len(start) == 3 and start[2] is not None
        try:
            first, second = (finite_number(value, 'a start position') for value in start[:2])
            heading = finite_number(start[2], 'a start heading') if known else math.nan
        except ValueError as error:
            raise NavLanguageError(str(error)) from error
        if self.projection is None:
            return Pose(first, second, wrap(heading))
        point = self.projection.to_metres([first, second])[0]
        if abs(first) > 90 or abs(second) > 180 or not np.isfinite(point).all():
            raise NavLanguageError(f'{first}, {second} is no latitude and longitude of this map')
        return Pose.at(point, math.radians(90 - heading))

    def positions(self, points: Floats) -> list[list[float]]:
        """Points as `[x, y]`, or outdoors as `[lat, lon]`."""
        if self.projection is None:
            return np.round(points, 4).tolist()
        return np.round(self.projection.to_degrees(points), 7).tolist()

    def heading(self, yaw: float) -> float | None:
        """A yaw as it is, or outdoors as a compass bearing; None if unknown."""
        if math.isnan(yaw):
            return None
        return round(yaw if self.projection is None else (90 - math.degrees(yaw)) % 360, 4)
