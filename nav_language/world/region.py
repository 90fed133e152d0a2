"""A street map too large to lay out whole, and its districts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nav_language.errors import NavLanguageError
from nav_language.world.extract import STREETS, Extract, Role
from nav_language.world.geometry import Floats, Indices
from nav_language.world.layout import laid_out
from nav_language.world.projection import Projection
from nav_language.world.streets import StreetGraph
from nav_language.world.world import World

# In the units of `Extract.weights`.
_SMALL, _AFFORDABLE, MAX_WEIGHT = 200_000, 60_000, 1_000_000
_GRID = 500.0  # Districts snap to it, so that a robot keeps one for a while.
_BONUSES = np.array([0, 500, 1000, 2000, 4000, 8000])


class TooMuchError(NavLanguageError):
    """More of a map was asked for than can be laid out at once."""


@dataclass(frozen=True)
class District:
    """A box on an extract's plane, by its south-west and north-east corners."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    def __or__(self, other: 'District') -> 'District':
        return District((*map(min, self.low, other.low),), (*map(max, self.high, other.high),))


class Region(World):
    """A world that lays out what is asked for, and so has no `landmarks` but those of `around`.

    Attributes:
        key: Stands for the file's content in the cache.
    """

    ground: StreetGraph
    projection: Projection

    def __init__(self, extract: Extract, projection: Projection, key: str) -> None:
        self.extract, self.key = extract, key
        super().__init__(_WholeGraph(self), projection=projection)

    @property
    def is_small(self) -> bool:
        return self.weight_of(slice(None)) <= _SMALL

    @cached_property
    def whole(self) -> World:
        return self.world_of(np.arange(len(self.extract.roles)))

    def around(self, points: Floats, margin: float) -> World:
        return self.world_of(self.features_in(self.district(points, margin)))

    def district(self, points: Floats, margin: float) -> District:
        """A box round some points with at least a margin, and more where the map is sparse."""
        points = self.on_plane(points)
        low = np.floor((points.min(axis=0) - margin) / _GRID) * _GRID
        high = np.ceil((points.max(axis=0) + margin) / _GRID) * _GRID
        gaps = self.extract.gaps(low, high)
        close = np.flatnonzero(gaps <= _BONUSES[-1])
        rings = np.searchsorted(_BONUSES, gaps[close])
        weights = np.bincount(rings, self.extract.weights[close], len(_BONUSES)).cumsum()
        bonus = _BONUSES[weights <= _AFFORDABLE].max(initial=0)
        return District(tuple(low - bonus), tuple(high + bonus))

    def clearance(self, district: District, points: Floats) -> float:
        """The least metres from some points to a district's edge; negative beyond it."""
        points = self.on_plane(points)
        return float(min((points - district.low).min(), (district.high - points).min()))

    def features_in(self, district: District, outskirts: District | None = None) -> Indices:
        """All that reaches into a district; of crowded outskirts, only the roads and lights."""
        inside = self.extract.gaps(district.low, district.high) <= 0
        if outskirts is None:
            return np.flatnonzero(inside)
        chosen = self.features_in(outskirts)
        if self.weight_of(chosen) <= _SMALL:
            return chosen
        return chosen[inside[chosen] | np.isin(self.extract.roles[chosen], (Role.ROAD, Role.LIGHT))]

    def weight_of(self, chosen: Indices | slice) -> float:
        return float(self.extract.weights[chosen].sum())

    def world_of(self, chosen: Indices) -> World:
        """Lay out some features; a graph needs a street, so one is added if they have none.

        Raises:
            TooMuchError: They are too many.
        """
        if not np.isin(self.extract.roles[chosen], STREETS).any():
            chosen = np.append(chosen, np.isin(self.extract.roles, STREETS).argmax())
        if self.weight_of(chosen) > MAX_WEIGHT:
            raise TooMuchError('the map is too large to lay out whole; cut out a part')
        return World(*laid_out(self.extract.features(chosen, self.projection)), self.projection)

    def on_plane(self, points: Floats) -> Floats:
        return self.extract.plane.to_metres(self.projection.to_degrees(points))


class _WholeGraph(StreetGraph):
    """Laid out only when it is used, which asking what kind of ground it is does not."""

    def __init__(self, region: Region) -> None:
        self._region = region

    def __getattr__(self, name: str) -> Any:
        if name.startswith('__'):
            raise AttributeError(name)
        return getattr(self._region.whole.ground, name)
