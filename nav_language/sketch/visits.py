"""Visits to a side of a landmark: those that a path makes, and how two lists of them compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from nav_language.world.geometry import Flags, Floats, distances_along, points_along
from nav_language.world.sketches import NEAR, PIXEL

SIDES = ('north', 'south', 'east', 'west')
DIRECTIONS = np.array([(0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0)])
START = -1
SIDE_OFFSET = 45 * PIXEL
_PASSED, _STEP = 45 * PIXEL, 2 * PIXEL


class Visit(NamedTuple):
    """The index of a landmark, and of one of `SIDES`."""

    landmark: int
    side: int


def side_points(marks: Floats) -> Floats:
    """For each landmark and side, the point that stands for it."""
    return marks[:, None] + SIDE_OFFSET * DIRECTIONS


def _visits(marks: Floats, points: Floats, ids: Sequence[str]) -> list[Visit]:
    """The landmarks that a path comes near, in order of closest approach; the finish is last."""
    gaps = cdist(marks, points)
    closest = gaps.argmin(axis=1)
    sides = ((points[closest] - marks) @ DIRECTIONS.T).argmax(axis=1)
    closest[-1] = len(points)
    order = np.lexsort((ids or range(len(marks)), closest)).tolist()
    return [Visit(each, int(sides[each])) for each in order if gaps[each].min() <= NEAR]


def transitions(visits: Sequence[Visit]) -> set[tuple[int, int]]:
    return set(pairwise([START, *(visit.landmark for visit in visits)]))


@dataclass(frozen=True, eq=False)
class Expert:
    """What a route does that is taken to be right.

    Attributes:
        passes: For each landmark and side, whether the route goes by there.
    """

    visits: list[Visit]
    transitions: set[tuple[int, int]]
    passes: Flags

    @classmethod
    def along(
        cls, marks: Floats, path: Floats, *, ids: Sequence[str] = (), step: float = _STEP
    ) -> 'Expert':
        """Of landmarks that it comes closest to at once, the one with the lower id is first."""
        length = distances_along(path)[-1]
        points = points_along(path, np.append(np.arange(0, length, step), length))
        visits = _visits(marks, points, ids)
        gaps = cdist(side_points(marks).reshape(-1, 2), points).min(axis=1)
        visited = np.isin(np.arange(len(marks)), [visit.landmark for visit in visits])
        passes = (gaps.reshape(-1, len(SIDES)) <= _PASSED) & visited[:, None]
        return cls(visits, transitions(visits), passes)


def score_visits(attempts: Sequence[tuple[Sequence[Visit], Expert]]) -> dict[str, float]:
    """Precision, recall and F1 of the order and of the sides, in percent."""
    right = {'order': 0, 'side': 0}
    made = wanted = 0
    for visits, expert in attempts:
        right['order'] += len(transitions(visits) & expert.transitions)
        right['side'] += len({visit.landmark for visit in visits if expert.passes[visit]})
        made += len(visits)
        wanted += len(expert.visits)
    totals = {'_precision': made, '_recall': wanted, '': (made + wanted) / 2}
    return {
        name + measure: round(100 * count / max(total, 1), 1)
        for name, count in right.items()
        for measure, total in totals.items()
    }
