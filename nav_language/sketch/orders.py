"""Which landmarks a route goes by, and in what order: a log-linear score, and a search under it."""

from collections.abc import Iterator, Sequence

import numpy as np

from nav_language.sketch.page import stacked
from nav_language.sketch.reading import Reading
from nav_language.world.geometry import Floats, ahead_and_left

Order = tuple[int, ...]
"""The landmarks between the start and the finish."""
_FARTHEST_MOVE = 3


class Orders:
    """All orders for one reading."""

    def __init__(self, reading: Reading) -> None:
        self._page = page = reading.page
        offsets = page.marks - page.marks[:, None]
        self._bearings = offsets / np.linalg.norm(offsets, axis=2, keepdims=True).clip(1e-6)
        _, left = ahead_and_left(offsets[:, None], offsets[:, :, None])
        straddled = left[..., None] * left[:, :, None] < -1e-9
        self._crossings = straddled & straddled.transpose(2, 3, 0, 1)

        names = reading.about[reading.roles == 'name']
        counts, going = names.sum(axis=0), reading.frames[reading.roles == 'name'] != 'is'
        firsts, lasts = (names.cumsum(axis=0) == each for each in (1, counts))
        precedes = [_precedes(names * each) for each in (1, 0.05 + going[:, None], firsts, lasts)]
        ranks = precedes[1].sum(axis=0) / 2
        self.as_named = tuple(int(at) for at in ranks.argsort() if at < page.finish and counts[at])
        twins = names.T @ names > 0.7 * np.sqrt(np.outer(counts, counts))
        self._pairs = stacked(*(each.clip(max=0) for each in precedes), 3 * twins)

        gap = (ranks - ranks[:, None]) * np.outer(counts > 0, counts > 0)
        follows, has_twin = np.log1p(names[:-1].T @ names[1:]), twins.sum(axis=0) > 1
        length = np.linalg.norm(page.chords, axis=-1).min(axis=(2, 3))
        kinds = [
            (reading.roles == role) & (reading.frames == frame)
            for role in ('name', 'next')
            for frame in ('go', 'is', 'level')
        ]
        self._legs = stacked(
            *(follows, follows.T, *precedes, *(np.log1p(each.clip(0)) for each in (gap, -gap))),
            *(1, counts == 0, np.log1p(counts), has_twin, has_twin * np.log1p(counts)),
            *np.log1p(kinds @ reading.about),
            *(length / 2, np.sqrt(length), np.linalg.norm(offsets, axis=2) / 2),
            *page.jump_features.mean(axis=(2, 3)).transpose(2, 0, 1)[2:6],
            *self._agreement(reading),
        )
        self._legs[page.finish] = 0

    def features(self, orders: Sequence[Order]) -> Floats:
        page = self._page
        ends = (page.finish,) * (max(map(len, orders)) + 1)  # Shorter orders wait at the finish.
        rows = np.array([(page.start, *order, *ends[len(order) :]) for order in orders])
        left, reached = rows[:, :-1], rows[:, 1:]
        ranks = np.full((len(rows), len(page.marks)), np.nan)
        np.put_along_axis(ranks, rows, np.arange(rows.shape[1]), axis=1)
        crossings = self._crossings[
            left[..., None], reached[..., None], left[:, None], reached[:, None]
        ]
        return np.column_stack(
            [
                self._legs[left, reached].sum(axis=1),
                np.tensordot(ranks[:, :, None] < ranks[:, None], self._pairs, 2),
                crossings.sum(axis=(1, 2)) / 2,
            ]
        )

    def search(self, weights: Floats, rounds: int, *others: Order) -> dict[Order, float]:
        """Scores, the best first. Each round tries all edits of the best order not yet edited."""
        found: dict[Order, float] = {}
        edited: set[Order] = set()
        fresh = [self.as_named, *others]
        for _ in range(rounds):
            found.update(zip(fresh, (self.features(fresh) @ weights).tolist(), strict=True))
            best = max(found.keys() - edited, key=found.__getitem__, default=())
            edited.add(best)
            fresh = [best, *set(_edits(best, self._page.finish)) - found.keys()]
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def _agreement(self, reading: Reading) -> list[Floats]:
        """How far each leg heads as the moves said after its first place and before its second."""
        moves = reading.directions * (reading.roles == 'move')[:, None]
        names = np.flatnonzero(reading.roles == 'name')
        coming = reading.about[names[np.searchsorted(names, np.arange(len(moves)))]]
        after, before = reading.about.T @ moves, coming.T @ moves
        between = np.einsum('ta,tb,tx->abx', reading.about, coming, moves)
        return [
            (self._bearings * np.tanh(each / 2)).sum(axis=2)
            for each in (after[:, None], before, between)
        ]


def _precedes(mentions: Floats) -> Floats:
    """From -1 to 1, how surely a mention of one place comes before a mention of another."""
    shares = mentions / mentions.sum(axis=0).clip(1e-6)
    before = shares.cumsum(axis=0).T @ shares
    return before - before.T


def _edits(order: Order, landmarks: int) -> Iterator[Order]:
    """With one landmark added, replaced, dropped or moved."""
    for place in set(range(landmarks)) - set(order):
        for at in range(len(order) + 1):
            yield (*order[:at], place, *order[at:])
            yield (*order[:at], place, *order[at + 1 :])
    for at, place in enumerate(order):
        rest = order[:at] + order[at + 1 :]
        yield rest
        for to in range(max(at - _FARTHEST_MOVE, 0), at + _FARTHEST_MOVE + 1):
            yield (*rest[:to], place, *rest[to:])
