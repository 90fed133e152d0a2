"""Which words moved the robot where, and which landmarks they were tied to."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from nav_language.route import Route, wording
from nav_language.route.route import Tie
from nav_language.world import Landmark
from nav_language.world.geometry import Floats, distances_along, points_along

_SAMPLES = 30


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some words, and the part of the path that obeys them; it may have no length."""

    words: str
    path: Floats
    metres: float
    landmark: Landmark | None

    @property
    def effect(self) -> str:
        """Such as "40 metres, Senate Square"."""
        length = round(self.metres) if self.metres > 10 else round(self.metres, 1)
        label = f', {self.landmark.label}' if self.landmark else ''
        return f'{wording.metres(length) if length else "on the spot"}{label}'


def explain(route: Route) -> list[Stretch]:
    """The route's words in the order of driving; of several landmarks, each has the closest."""
    path, along = route.path, distances_along(route.path)
    ties = route.ties or [Tie(leg.phrase, 0.0) for leg in route.legs[-1:]]
    ends = np.maximum.accumulate([tie.metres for tie in ties] or [0.0])
    # Legs may be replanned after their words, so the lengths agree only nearly.
    ends = along[-1] * (ends / ends[-1] if ends[-1] else np.ones(len(ends)))
    stretches = []
    for tie, first, last in zip(ties, [0.0, *ends], ends, strict=False):
        inner = along[(along > first) & (along < last)]
        piece = points_along(path, np.array([first, *inner, last]))
        samples = points_along(path, np.linspace(first, last, _SAMPLES))
        gaps = [cdist(each.points, samples).min() for each in tie.landmarks]
        landmark = tie.landmarks[int(np.argmin(gaps))] if gaps else None
        stretches.append(Stretch(tie.words, piece, float(last - first), landmark))
    return stretches
