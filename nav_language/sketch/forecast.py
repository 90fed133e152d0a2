"""What the route that was meant probably does, and which routes agree best with that."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice

import numpy as np
from scipy.special import softmax

from nav_language.sketch.alignment import Alignment
from nav_language.sketch.orders import Orders
from nav_language.sketch.passes import COVERS, SIDE, SIDE_OF_POINT
from nav_language.sketch.reading import Reading
from nav_language.sketch.visits import SIDES, Expert
from nav_language.world.geometry import Floats, Indices

_ROUNDS, _ORDERS = 12, 8
_TEMPERATURE = 1.5
_DRAWS, _CANDIDATES = 120, 40
_WOBBLE, _STEP = 0.15, 0.12  # Metres.
_LEANING = 6.0
# A pass speaks for each side that it covers, and more for the one where it comes closest.
_MERITS = (COVERS @ np.eye(len(SIDES))[SIDE_OF_POINT] > 0) + np.eye(len(SIDES))[SIDE] / 2


class Forecast:
    """Routes drawn from the model, each counted by its legs from visit to visit and by its sides.

    Attributes:
        order: That of the draw which has most legs in common with the others.
    """

    def __init__(self, reading: Reading, weights: Mapping[str, Floats]) -> None:
        self._reading, self._weights, self._rng = reading, weights, np.random.default_rng(0)
        page = reading.page
        scores = dict(islice(Orders(reading).search(weights['orders'], _ROUNDS).items(), _ORDERS))
        counts = (_DRAWS * softmax(np.array(list(scores.values())) / _TEMPERATURE)).astype(int)
        self._draws = counts.sum()
        self._legs: Counter[tuple[int, int]] = Counter()
        self._sides = np.zeros((page.start, len(SIDES)))
        outcomes = []
        for order, count in zip(scores, counts[counts > 0], strict=False):
            for made in Alignment(reading, order, weights).sample(count, self._rng):
                line = page.line(order, made, self._rng.normal(page.radii, _WOBBLE))
                outcome = self._outcome(line)
                self._legs.update(outcome.transitions)
                self._sides += outcome.passes / (2 * self._draws)
                self._sides[list(order)] += _MERITS[made] / (2 * self._draws)
                outcomes.append((outcome, order))
        _, self.order = max(outcomes, key=lambda each: self._right_legs(each[0]))

    def candidates(self) -> list[Indices]:
        """Passes for the order, drawn with a leaning to the likeliest sides; the best first."""
        leaning = np.exp(_LEANING * self._sides[:, SIDE])
        alignment = Alignment(self._reading, self.order, self._weights, leaning)
        drawn = alignment.sample(_CANDIDATES, self._rng)
        return sorted(
            drawn, key=lambda made: -self.worth(self._reading.page.line(self.order, made))
        )

    def worth(self, path: Floats) -> float:
        outcome = self._outcome(path)
        sides = sum(self._sides[visit] for visit in outcome.visits)
        return self._right_legs(outcome) + self._share(sides, outcome)

    def confidence(self, path: Floats) -> float:
        """The share of a path's legs that are expected to be right."""
        return self._right_legs(self._outcome(path))

    def _outcome(self, path: Floats) -> Expert:
        return Expert.along(self._reading.page.marks[:-1], path, step=_STEP)

    def _right_legs(self, outcome: Expert) -> float:
        return self._share(
            sum(self._legs[leg] for leg in outcome.transitions) / self._draws, outcome
        )

    def _share(self, right: float, outcome: Expert) -> float:
        return float(2 * right / (len(outcome.visits) + self._legs.total() / self._draws))
