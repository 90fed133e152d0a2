"""Recognising a map again, though it has grown, been touched up or come by another way."""

from dataclasses import dataclass

import numpy as np

from nav_language.world.grid import FREE, OCCUPIED, OccupancyGrid

MARK_POINTS = 48
_TOLERANCE = 0.2
_STILL_THERE = 0.8


@dataclass(frozen=True)
class MapMark:
    """Some points where wall meets floor, in the map frame; a map with its origin moved differs."""

    walls: tuple[tuple[float, float], ...]

    @classmethod
    def of(cls, grid: OccupancyGrid) -> 'MapMark | None':
        """None for a map without walls, which nothing tells from another."""
        free = np.pad(grid.free(), 1)
        by_floor = free[:-2, 1:-1] | free[2:, 1:-1] | free[1:-1, :-2] | free[1:-1, 2:]
        points = grid.centres(*np.nonzero(by_floor & (grid.cells == OCCUPIED)))
        if not len(points):
            return None
        chosen = np.random.default_rng(0).choice(points, MARK_POINTS)
        return cls(tuple(map(tuple, chosen.round(2).tolist())))

    def fits(self, grid: OccupancyGrid) -> bool:
        reach = max(round(_TOLERANCE / grid.resolution), 1)
        steps = (np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach) * grid.resolution
        around = grid.sample(grid.cells, np.array(self.walls)[:, None] + steps)
        found = (around == OCCUPIED).any(axis=1) & (around == FREE).any(axis=1)
        return bool(found.mean() >= _STILL_THERE)
