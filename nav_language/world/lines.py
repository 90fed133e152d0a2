"""Many polylines in one array, so that a city's worth is worked on at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nav_language.world.geometry import Floats, Indices


def spans(firsts: Indices, sizes: Indices) -> Indices:
    """Ranges of indices, one after another."""
    return np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)


@dataclass(frozen=True, eq=False)
class Lines:
    """The points of all lines in order, and how many each has: at least one."""

    points: Floats
    sizes: Indices

    @classmethod
    def of(cls, lines: Iterable[Floats]) -> 'Lines':
        every = list(lines)
        return cls(np.concatenate([np.empty((0, 2)), *every]), np.array([*map(len, every)], int))

    @cached_property
    def firsts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def lasts(self) -> Indices:
        return self.firsts + self.sizes - 1

    @cached_property
    def steps(self) -> Floats:
        """The metres to each point from the one before it on its line."""
        steps = np.hypot(*np.diff(self.points, axis=0, prepend=self.points[:1]).T)
        steps[self.firsts] = 0
        return steps

    @property
    def slices(self) -> list[slice]:
        return list(map(slice, self.firsts.tolist(), (self.lasts + 1).tolist()))

    def apart(self) -> list[Floats]:
        return [self.points[each] for each in self.slices]

    def resampled(self, spacing: float, fewest: int = 1) -> 'Lines':
        """What `geometry.resample` makes of each line to the last bit, wherever it stands."""
        along = np.concatenate([[], *(self.steps[each].cumsum() for each in self.slices)])
        lengths = along[self.lasts]
        sizes = np.maximum(np.ceil(lengths / spacing).astype(int) + 1, fewest)
        line = np.repeat(np.arange(len(sizes)), sizes)
        wanted = spans(np.zeros_like(sizes), sizes) * (lengths / np.maximum(sizes - 1, 1))[line]
        # Complex numbers sort by their real part first, which keeps each search to its own line.
        known = np.repeat(np.arange(len(sizes)), self.sizes) + 1j * along
        before = np.searchsorted(known, line + 1j * wanted, 'right') - 1
        after = np.minimum(before + 1, self.lasts[line])
        gaps = np.maximum(along[after] - along[before], 1e-12)[:, None]
        slopes = (self.points[after] - self.points[before]) / gaps
        even = Lines(slopes * (wanted - along[before])[:, None] + self.points[before], sizes)
        even.points[even.lasts] = self.points[self.lasts]
        return even
