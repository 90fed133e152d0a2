"""The decision process: states, actions, and the features of each pair."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nav_language.language.words import spoken_words
from nav_language.sketch.visits import DIRECTIONS, SIDES, START, Visit, side_points
from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats, Indices

SPATIAL_TERMS = (
    *('above', 'below', 'under', 'underneath', 'over', 'bottom', 'top', 'up', 'down'),
    *('left', 'right', 'north', 'south', 'east', 'west', 'on'),
)
BIAS, NULL, COHERENCE, LANDMARK_LOCALITY, DIRECTION_LOCALITY, SPATIAL = range(6)
SPATIAL_SHAPE = (len(SPATIAL_TERMS), 2, len(SIDES))
"""Of the features from `SPATIAL` on: the term, allocentric or egocentric, and the direction."""
FEATURES = SPATIAL + int(np.prod(SPATIAL_SHAPE))
_IN_ANY_NAME = {'the', 'of', 'a', 'and'}
_ONE_HOT = np.eye(len(SIDES))


@dataclass(frozen=True)
class Utterance:
    """Which spatial terms it has, and how many words it shares with each landmark's name."""

    terms: Flags
    coherence: Floats


@dataclass(frozen=True)
class Decision:
    """The action taken on one utterance.

    Attributes:
        origin: The landmark that it was taken at, or `START`.
        visit: None for the null action.
        options: The features of every action that was open, of which it is row `chosen`.
    """

    origin: int
    visit: Visit | None
    options: Floats
    chosen: int

    @property
    def features(self) -> Floats:
        return self.options[self.chosen]


class Process:
    """Following utterances among the landmarks of one map.

    Args:
        marks: The point that stands for each landmark.
    """

    def __init__(self, landmarks: Sequence[Landmark], marks: Floats) -> None:
        self._marks = marks
        self._side_points = side_points(marks)
        self._names = [
            [set(spoken_words(name)) - _IN_ANY_NAME for name in (each.name, *each.aliases)]
            for each in landmarks
        ]

    def read(self, text: str) -> Utterance:
        words = set(spoken_words(text))
        shared = [max(len(words & name) for name in names) for names in self._names]
        return Utterance(np.array([term in words for term in SPATIAL_TERMS]), np.array(shared))

    def decisions(
        self,
        utterances: Sequence[Utterance],
        start: Floats,
        choose: Callable[[Floats], int],
        *,
        revisit: bool = False,
    ) -> Iterator[Decision]:
        """One decision an utterance; `choose` picks a row from the features of the options.

        Args:
            revisit: Offer landmarks again after they have been visited.
        """
        origin, mark, position = START, start, start
        targets = everywhere = np.arange(len(self._marks))
        for utterance in utterances:
            options = self._options(utterance, mark, position, targets)
            chosen = choose(options)
            target, side = divmod(chosen, len(SIDES))
            visit = Visit(int(targets[target]), side) if target < len(targets) else None
            yield Decision(origin, visit, options, chosen)
            if visit:
                origin, position = visit.landmark, self._side_points[visit]
                mark, targets = self._marks[origin], everywhere if revisit else targets
                targets = targets[targets != origin]

    def _options(
        self, utterance: Utterance, mark: Floats, position: Floats, targets: Indices
    ) -> Floats:
        """A row for each side of each target, and a last one for the null action."""
        options = np.zeros((len(SIDES) * len(targets) + 1, FEATURES))
        options[:, BIAS] = options[-1, NULL] = 1
        if not len(targets):
            return options
        moves = options[:-1].reshape(len(targets), len(SIDES), FEATURES)
        offsets = self._side_points[targets] - position
        moves[..., COHERENCE] = utterance.coherence[targets, None]
        moves[np.hypot(*(self._marks[targets] - mark).T).argmin(), :, LANDMARK_LOCALITY] = 1
        moves[..., DIRECTION_LOCALITY] = _ONE_HOT[(offsets**2).sum(axis=2).argmin(axis=1)]
        if utterance.terms.any():
            spatial = moves[..., SPATIAL:].reshape(*moves.shape[:2], *SPATIAL_SHAPE)
            headings = _ONE_HOT[(offsets @ DIRECTIONS.T).argmax(axis=2)]
            spatial[:, :, utterance.terms, 0] = _ONE_HOT[:, None]
            spatial[:, :, utterance.terms, 1] = headings[:, :, None]
        return options


def greedy(weights: Floats) -> Callable[[Floats], int]:
    return lambda options: int((options @ weights).argmax())


def nearest_weights() -> Floats:
    """The baseline, which ignores the words: the closest landmark, on its closest side."""
    weights = np.zeros(FEATURES)
    weights[[LANDMARK_LOCALITY, DIRECTION_LOCALITY]] = 1
    return weights
