"""Every way to stand on a floor: a cell and one of eight headings, and what is seen from there."""

from functools import cached_property, lru_cache

import numpy as np

from nav_language.indoor.words import LEFT, RIGHT
from nav_language.route.cells import HEADINGS
from nav_language.route.floor import Floor
from nav_language.route.layout import Layout
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import (
    Flags,
    Floats,
    Indices,
    ahead_and_left,
    offsets_to_outline,
    unit,
)

QUARTER = HEADINGS // 4
SIGHT = 9.0


class Poses:
    """Arrays with an entry for each pose; a pose's number is `cell * HEADINGS + heading`.

    Attributes:
        moved: For each number of eighth turns to the left, from -2 to 2, the pose after a move
            in that direction that keeps the heading, or -1.
        ahead: The next pose straight on, which sidesteps where that leads farther; or -1.
        run: The metres that `ahead` leads on for.
        sight: The metres to the wall ahead.
    """

    def __init__(self, floor: Floor, layout: Layout) -> None:
        self.layout = layout
        self.cells = cells = floor.planner.cells
        self._floor = floor
        self.cell, self.heading = np.divmod(np.arange(len(cells) * HEADINGS), HEADINGS)
        self.points: Floats = cells.points[self.cell]
        self.forward = unit(cells.yaws)[self.heading]
        self.stride: Floats = cells.lengths[self.heading]
        self.moved = {}
        for eighths in range(-2, 3):
            target = cells.next[self.cell, (self.heading + eighths) % HEADINGS]
            self.moved[eighths] = np.where(target < 0, -1, target * HEADINGS + self.heading)
        self.crowding: Floats = np.clip(1 - cells.room / 0.9, 0, 1)[self.cell]
        self.sight = layout.ranges(self.points, self.forward, SIGHT)
        self.ahead, self.run = self._straight_on()
        dead_ahead = np.where((self.moved[0] < 0) & (self.sight > 1.3), self.ahead, self.moved[0])
        self._following = np.pad([self.ahead, dead_ahead], ((0, 0), (0, 1)), constant_values=-1)
        self.gaps_to = lru_cache(maxsize=256)(self._gaps_to)

    def __len__(self) -> int:
        return len(self.cell)

    def pose(self, index: int) -> Pose:
        return Pose.at(self.points[index], self.cells.yaws[self.heading[index]])

    def turned(self, eighths: int) -> Indices:
        return self.cell * HEADINGS + (self.heading + eighths) % HEADINGS

    def beside(self, side: int) -> Floats:
        """The metres to the wall on a side."""
        return self.sight[self.turned(side * QUARTER)]

    def lanes(self, starts: Indices, metres: float) -> Indices:
        """Two rows for each start: the poses that follow it by `ahead`, and those dead ahead.

        A row begins with its start, and is filled up with -1.
        """
        columns, ways = [np.tile(starts, 2)], np.repeat([0, 1], len(starts))
        while len(columns) <= metres / self.cells.size and columns[-1].max(initial=-1) >= 0:
            columns.append(self._following[ways, columns[-1]])
        return np.column_stack(columns)

    def on(self, cells: Indices) -> Indices:
        return (cells[:, None] * HEADINGS + np.arange(HEADINGS)).ravel()

    def bearings_of(
        self, landmark: Landmark, poses: Indices | None = None
    ) -> tuple[Floats, Floats]:
        """How far ahead and to the left of each pose the closest part of a landmark is.

        Args:
            poses: All those `on` some cells; by default on all.
        """
        cells = self.cell[::HEADINGS] if poses is None else self.cell[poses[::HEADINGS]]
        offsets = offsets_to_outline(landmark.points, self.cells.points[cells])[:, None]
        ahead, left = ahead_and_left(offsets, self.forward[:HEADINGS])
        return ahead.ravel(), left.ravel()

    def _gaps_to(self, landmark: Landmark) -> Floats:
        """For each cell the metres to a landmark, and more where a wall is in between."""
        cells = self.cells
        direct = cells.distances_to(landmark, 2 * SIGHT)
        if landmark.is_region and len(landmark.points) > 2 and (direct == 0).any():
            nearby = np.flatnonzero(direct == 0)
        else:
            nearby = cells.of_node[self._floor.surroundings.touching(landmark)]
        driven = cells.distances_from(nearby, 2 * SIGHT)
        return np.maximum(direct, np.minimum(0.8 * driven - 0.5, direct + SIGHT))

    @cached_property
    def enclosed(self) -> Flags:
        """Whether a pose looks along a corridor or an aisle."""
        width = self.beside(LEFT) + self.beside(RIGHT)
        lengthwise = self.sight + self.sight[self.turned(2 * QUARTER)]
        return (width < 6.5) & (lengthwise > 1.4 * width)

    @cached_property
    def in_the_open(self) -> Flags:
        """Whether a pose is in a hall that is wide in every direction."""
        sight = self.sight.reshape(-1, 2, HEADINGS // 2).sum(axis=1)
        return (np.sort(sight, axis=1)[:, 1] > 6.0)[self.cell]

    def _straight_on(self) -> tuple[Indices, Floats]:
        """Sidestep only where that gains distance soon, or room from a wall."""
        options = np.stack([self.moved[eighths] for eighths in (0, 1, -1)])
        gains = self.stride * (1 - 0.5 * self.crowding[options])
        gains[1:] -= 0.7 * self.stride
        gains[options < 0] = -np.inf
        value, fading = np.zeros(len(self)), np.exp(-self.stride / 3.0)
        for _ in range(round(7 / self.cells.size)):
            value = np.maximum((gains + fading * value[options]).max(axis=0), 0)
        totals = gains + fading * value[options]
        ahead = np.where(value > 0, options[totals.argmax(axis=0), np.arange(len(self))], -1)
        run, jump = np.append(np.where(ahead < 0, 0, self.stride), 0), np.append(ahead, -1)
        for _ in range(8):
            run, jump = run + run[jump], jump[jump]
        return ahead, run[:-1]
