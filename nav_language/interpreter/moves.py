"""The moves that a word can make on the streets near a start, as sparse operators."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from nav_language.world import StreetGraph
from nav_language.world.geometry import Flags, Floats, Indices
from nav_language.world.streets import Mark

_BANDS = np.array([0, 15, 35, 65, 125, 250])
_BAND_OF_METRE = np.searchsorted(_BANDS, np.arange(_BANDS[-1]), side='right')
MOST_COUNTED: dict[Mark, int] = {
    'junction': 5,
    'light': 4,
    'left turning': 3,
    'right turning': 3,
    'end': 1,
}
MOVES = (
    'stay',
    *(f'walk up to {metres} m' for metres in _BANDS[1:]),
    *(f'{mark} {count + 1}' for mark, most in MOST_COUNTED.items() for count in range(most)),
    *('left', 'right', 'bear left', 'bear right', 'around'),
)
COUNTS = [int(move[-1]) * ('end' not in move) if move[-1].isdigit() else 0 for move in MOVES]
FIRST_TURN = MOVES.index('left')
WALKS = slice(1, FIRST_TURN)
COUNTED_WALKS = slice(MOVES.index('junction 1'), MOVES.index('end 1'))
_ONE_CROSSING = 23.0
_MOST_STEPS = 60
_SHUNNED = 0.1
_Entries = tuple[Indices, Indices, Indices, Floats]


@dataclass(frozen=True, eq=False)
class Operators:
    """Weighted entries that take a source pose to a target pose by a move."""

    size: int
    sources: Indices
    targets: Indices
    moves: Indices
    weights: Floats

    @cached_property
    def arriving(self) -> sparse.csc_matrix:
        """A row for each move and target, and a column for each source."""
        return self._matrix(self.targets, self.sources)

    @cached_property
    def leaving(self) -> sparse.csc_matrix:
        """A row for each move and source, and a column for each target."""
        return self._matrix(self.sources, self.targets)

    def within(self, kept: Flags) -> 'Operators':
        """The entries that stay among some poses, which are numbered anew."""
        entries = np.flatnonzero(kept[self.sources] & kept[self.targets])
        renumbered = np.cumsum(kept) - 1
        return Operators(
            int(kept.sum()),
            renumbered[self.sources[entries]],
            renumbered[self.targets[entries]],
            self.moves[entries],
            self.weights[entries],
        )

    def _matrix(self, major: Indices, minor: Indices) -> sparse.csc_matrix:
        rows = (self.moves * self.size + major).astype(np.int32)
        shape = (self.size * len(MOVES), self.size)
        return sparse.csc_matrix((self.weights, (rows, minor.astype(np.int32))), shape)


def poses_within(graph: StreetGraph, starts: Indices, reach: float) -> tuple[Indices, Floats]:
    """The poses, and the metres of the shortest way to each."""
    costs = dijkstra(graph.links, indices=starts, limit=reach, min_only=True)
    poses = np.flatnonzero(np.isfinite(costs))
    return poses, costs[poses]


def build_operators(graph: StreetGraph, window: Indices) -> Operators:
    """Every move between the poses of a window, which are numbered by their place in it."""
    local = np.full(len(graph) + 1, -1)
    local[window] = own = np.arange(len(window))
    stay = (own, own, np.zeros_like(own), np.ones(len(own)))
    parts = [stay, _walks(graph, window, local), _turns(graph, window, local)]
    parts += [_counted(graph, window, local, mark) for mark in MOST_COUNTED]
    sources, targets, moves, weights = (np.concatenate(each) for each in zip(*parts, strict=True))
    return Operators(len(window), sources, targets, moves, weights)


def _walks(graph: StreetGraph, window: Indices, local: Indices) -> _Entries:
    """To every pose straight ahead, weighted so that each band of distances sums to one."""
    ahead, step = local[graph.ahead[window]], graph.step[window]
    sources: Indices = np.arange(len(window))
    targets = sources
    walked = np.zeros(len(window))
    rounds = []
    for _ in range(_MOST_STEPS):
        stride, targets = step[targets], ahead[targets]
        walked = walked + stride
        going = np.flatnonzero((targets >= 0) & (walked < _BANDS[-1]))
        sources, targets, walked = sources[going], targets[going], walked[going]
        rounds.append((sources, targets, walked, stride[going]))
        if not len(going):
            break
    sources, targets, walked, stride = map(np.concatenate, zip(*rounds, strict=True))
    band = _BAND_OF_METRE[walked.astype(int)]
    return sources, targets, band, stride / np.diff(_BANDS)[band - 1]


def _counted(graph: StreetGraph, window: Indices, local: Indices, mark: Mark) -> _Entries:
    """To the first, second and so on of the marked poses ahead; close ones count as one."""
    following, gaps = graph.next_marked[mark]
    following, gaps = local[following[window]], gaps[window]
    first, most = MOVES.index(f'{mark} 1'), MOST_COUNTED[mark]
    sources: Indices = np.arange(len(window))
    targets = sources
    counts = np.zeros(len(window), int)
    on_mark = graph.marks[mark][window]
    rounds = []
    for hop in range(_MOST_STEPS):
        counts = counts + ((gaps[targets] > _ONE_CROSSING) | (False if hop else ~on_mark))
        targets = following[targets]
        going = np.flatnonzero((targets >= 0) & (counts <= most))
        sources, targets, counts = sources[going], targets[going], counts[going]
        rounds.append((sources[counts > 0], targets[counts > 0], first - 1 + counts[counts > 0]))
        if not len(going):
            break
    sources, targets, moves = map(np.concatenate, zip(*rounds, strict=True))
    crossing = sources * len(MOVES) + moves
    return sources, targets, moves, 1 / np.bincount(crossing)[crossing]


def _turns(graph: StreetGraph, window: Indices, local: Indices) -> _Entries:
    inside = graph.turns_from(window)
    inside = inside[local[graph.turn_to[inside]] >= 0]
    sources, targets = graph.turn_from[inside], graph.turn_to[inside]
    angle = graph.turn_angle[inside]
    size = np.abs(angle)
    moves = np.where(size > math.radians(52), FIRST_TURN, MOVES.index('bear left')) + (angle < 0)
    moves[size > math.radians(160)] = MOVES.index('around')
    real = (graph.ahead[sources] != targets + 1) | (size > math.radians(12))
    # Of two turnings to one side, a speaker hardly means the one that the robot may not use.
    side = 3 * sources + np.where(moves == MOVES.index('around'), 2, angle < 0)
    closed = graph.closed[targets]
    weights = np.where(closed & np.isin(side, side[real & ~closed]), _SHUNNED, 1.0)
    return local[sources[real]], local[targets[real]], moves[real], weights[real]
