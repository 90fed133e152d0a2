"""What lies along the ways straight on: doors and turnings to count, the end, halfway."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nav_language.indoor.places import Choice
from nav_language.indoor.placing.beliefs import Belief
from nav_language.indoor.placing.openings import Openings
from nav_language.indoor.placing.poses import Poses
from nav_language.indoor.words import LEFT, RIGHT
from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats, Indices

_A_LATER_ONE = 0.8
_MISCOUNTED = 2.2
_SNAGGED = 1.5
_LONGEST_GAP_IN_A_WALL = 4.5
A_METRE = 0.02


@dataclass(frozen=True)
class Lanes:
    """The ways straight on from a belief's likely poses; each array has a row for each.

    Attributes:
        poses: -1 past the end of a lane.
        metres, costs: From the start of the lane.
    """

    floor: Poses
    openings: Openings
    belief: Belief
    poses: Indices
    metres: Floats
    costs: Floats

    @property
    def valid(self) -> Flags:
        return self.poses >= 0

    def has(self, marks: Flags) -> Flags:
        return marks[self.poses] & self.valid

    def stopping(self, costs: Floats) -> Belief:
        """Stop at each place of each lane at some cost."""
        totals = self.belief.costs[self.poses[:, :1]] + costs + self.costs
        rows, columns = np.nonzero(self.valid & np.isfinite(totals))
        ends, reached = self.poses[rows, columns], np.full(len(self.belief.costs), np.inf)
        np.minimum.at(reached, ends, totals[rows, columns])

        def way_to(pose: int) -> list[int]:
            found = np.flatnonzero(ends == pose)
            best = found[totals[rows[found], columns[found]].argmin()]
            return self.poses[rows[best], : columns[best] + 1].tolist()

        return self.belief.then(reached, way_to)

    def where(self, allowed: Flags, costs: Floats | float = 0.0) -> Belief:
        return self.stopping(np.where(allowed, costs, np.inf))

    def after(self, metres: float) -> Belief:
        """Some metres on; where a lane is shorter, at its end and at a cost."""
        shortfall = np.maximum(metres - self.metres - self.floor.cells.size / 2, 0) / metres
        return self.where(
            first(shortfall == 0) | (last(self.valid) & (shortfall > 0)), 2 * shortfall
        )

    def about(self, metres: Floats | float, share: float) -> Belief:
        spread = share * metres + self.floor.cells.size / 2
        return self.stopping(np.minimum(((self.metres - metres) / spread) ** 2 / 2, 3))

    def nth(self, kind: Choice, side: int, rank: int) -> Belief:
        """Level with the n-th of a kind; with no rank, the first or less likely a later one."""
        counts, level = self.counted(kind, side)
        if rank >= 0:
            off = np.abs(counts - (rank or 1))
            miscounted = np.where(off, _MISCOUNTED + off, 0)
            return self.where(level, miscounted if rank else _A_LATER_ONE * np.sqrt(off))
        level &= np.cumsum(np.logical_or.accumulate(self._blocked, axis=1), axis=1) <= 1
        off = np.abs(counts - (counts * level).max(axis=1, keepdims=True) - 1 - rank)
        snagged = self._snags.max(axis=1, keepdims=True)
        return self.where(
            level, np.where(off, _MISCOUNTED + off, 0) + snagged - A_METRE * self.metres
        )

    def counted(self, kind: Choice, side: int) -> tuple[Indices, Flags]:
        """How many of a kind each lane has come to on a side, and where it is level with one."""
        floor, marks = self.floor, np.full(len(self.floor), -1)
        for each in [side] if side else [LEFT, RIGHT]:
            if kind.unknown or kind.feature in ('way', 'junction', 'gap'):
                marks = np.where(self.openings.turnings[each], len(floor), marks)
            if kind.feature in ('door', 'room', 'gap'):
                marks = np.where(self.openings.doors[each] >= 0, self.openings.doors[each], marks)
            elif kind.landmarks and not kind.feature:
                marks = np.maximum(marks, self.openings.abeam(kind.landmarks, each))
        seen = np.where(self.valid, marks[self.poses], -1)
        new = (seen >= 0) & (np.diff(seen, prepend=seen[:, :1]) != 0)
        new[:, 2:] &= seen[:, 2:] != seen[:, :-2]
        counts = np.cumsum(new, axis=1)
        return counts, (seen >= 0) & (counts > 0)

    def end(
        self, aisles: Sequence[Landmark], *, of_a_way: bool = False, walled: bool = False
    ) -> Belief:
        """At the wall or door ahead, or where a corridor or one of some aisles opens out.

        Args:
            of_a_way, walled: The words speak for the second, or for the first.
        """
        opens = self._opens(aisles)
        in_the_open = (
            np.cumsum(np.logical_or.accumulate(opens, axis=1), axis=1) * self.floor.cells.size
        )
        overshoot = of_a_way * (
            0.3 * (in_the_open > 0) + 0.1 * (in_the_open - 4).clip(0)
        ) + 0.15 * (not walled) * (in_the_open - 4).clip(0, 8)
        doors_passed = np.cumsum(self._blocked, axis=1) - 1
        at_a_wall = np.where(self._blocked, overshoot + 0.7 * doors_passed + self._snags, np.inf)
        costs = np.minimum(
            at_a_wall, np.where(opens, 0.7 * (np.cumsum(opens, axis=1) - of_a_way), np.inf)
        )
        return self.stopping(costs + 1.5 * (self.metres < 1.0) - A_METRE * self.metres)

    def halfway(self, aisles: Sequence[Landmark]) -> Belief:
        ends = first(self._blocked | self._opens(aisles))
        half = (self.metres * ends).max(axis=1, keepdims=True) / 2
        snagged = (self._snags * ends).max(axis=1, keepdims=True)
        return self.stopping(
            ((self.metres - half) / (0.3 * half + 0.3)) ** 2 + 2.0 * (half < 1) + snagged
        )

    @property
    def _blocked(self) -> Flags:
        doorway = self.has(self.openings.in_doorway)
        before_a_door = np.diff(doorway, append=False) & ~doorway & (self.metres > 1)
        return last(self.valid) | before_a_door

    @property
    def _snags(self) -> Floats:
        """A cost at the end of each lane that only ran into a notch or into clutter."""
        return _SNAGGED * (last(self.valid) & self.has(self.openings.snagged))

    def _opens(self, aisles: Sequence[Landmark]) -> Flags:
        enclosed = self.has(self.floor.enclosed)
        span = max(2, round(_LONGEST_GAP_IN_A_WALL / self.floor.cells.size))
        total = np.cumsum(enclosed, axis=1)
        for_good = np.pad(total, ((0, 0), (0, span)), 'edge')[:, span:] == total
        opens = _just_after(enclosed) & for_good & (total >= 3)
        for aisle in aisles:
            inside = self.has((self.floor.gaps_to(aisle) == 0)[self.floor.cell])
            opens |= _just_after(inside) & (np.cumsum(inside, axis=1) > 4)
        return opens & self.valid


def first(flags: Flags) -> Flags:
    return flags & (np.cumsum(flags, axis=1) == 1)


def last(flags: Flags) -> Flags:
    """The last of each run."""
    return flags & np.diff(flags, append=False)


def _just_after(flags: Flags) -> Flags:
    return ~flags & np.diff(flags, prepend=False)
