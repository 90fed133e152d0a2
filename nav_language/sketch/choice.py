"""Choosing the route that is expected to have most in common with the one that was meant."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from nav_language.sketch.alignment import Alignment
from nav_language.sketch.orders import Order, Orders
from nav_language.sketch.passes import CLOSEST, COVERS, OUTWARDS
from nav_language.sketch.reading import Reading
from nav_language.sketch.visits import DIRECTIONS, SIDES, Expert
from nav_language.world.geometry import Floats, Indices

_ROUNDS, _ORDERS = 12, 6
_TEMPERATURE = 1.3
_DRAWS, _CANDIDATES = 80, 30
_WOBBLE, _STEP = 0.12, 0.12  # Metres.
_CLOSEST_SIDE = 0.5  # What it adds to be right about the closest side, too.
_LEANING = 6.0

_SIDES_OF_POINTS = np.eye(len(SIDES))[(OUTWARDS @ DIRECTIONS.T).argmax(axis=1)]
_NEAREST_SIDE = _SIDES_OF_POINTS[CLOSEST]
_MERITS = (COVERS @ _SIDES_OF_POINTS > 0) + _CLOSEST_SIDE * _NEAREST_SIDE


class Choice(NamedTuple):
    """Landmarks, a pass of each, and the share of the legs between them expected to be right."""

    order: Order
    passes: Indices
    confidence: float


def choose(reading: Reading, weights: Mapping[str, Floats]) -> Choice:
    page, rng = reading.page, np.random.default_rng(0)
    scores = dict(islice(Orders(reading).search(weights['orders'], _ROUNDS).items(), _ORDERS))
    counts = (_DRAWS * softmax(np.array(list(scores.values())) / _TEMPERATURE)).astype(int)
    drawn = [
        (order, made)
        for order, count in zip(scores, counts, strict=True)
        if count
        for made in Alignment(reading, order, weights).sample(count, rng)
    ]

    def outcome(order: Order, made: Indices, radii: Floats) -> Expert:
        return Expert.along(page.marks[: page.start], page.line(order, made, radii), _STEP)

    outcomes = [outcome(*each, rng.normal(page.radii, _WOBBLE)) for each in drawn]
    legs = Counter(leg for each in outcomes for leg in each.transitions)
    merits = np.zeros((len(page.marks), len(SIDES)))
    for (order, made), each in zip(drawn, outcomes, strict=True):
        merits[list(order)] += _MERITS[made] / len(drawn) / 2
        merits[: page.start] += each.passes / len(drawn) / 2

    def right_legs(each: Expert) -> float:
        shared = sum(legs[leg] for leg in each.transitions)
        return 2 * shared / (len(drawn) * len(each.visits) + legs.total())

    def worth(each: Expert) -> float:
        return right_legs(each) + float(np.mean([merits[visit] for visit in each.visits]))

    order, _ = drawn[np.argmax([right_legs(each) for each in outcomes])]
    leaning = np.exp(_LEANING * merits @ _NEAREST_SIDE.T)
    candidates = Alignment(reading, order, weights, leaning).sample(_CANDIDATES, rng)
    outcomes = [outcome(order, made, page.radii_for(order, made)) for made in candidates]
    best = np.argmax([worth(each) for each in outcomes])
    return Choice(order, candidates[best], right_legs(outcomes[best]))
