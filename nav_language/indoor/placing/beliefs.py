"""Where the robot may be after some steps: a cost for each pose, and the way that led there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nav_language.world.geometry import Flags, Floats


@dataclass(frozen=True)
class Trail:
    """Poses from the start, and for each step so far its last position in them and its cost."""

    poses: list[int]
    ends: tuple[tuple[int, float], ...] = ()


@dataclass(frozen=True)
class Belief:
    """A cost is roughly minus the log of how well a pose fits what was said; infinite if not."""

    costs: Floats
    trail: Callable[[int], Trail]

    @property
    def best(self) -> float:
        return float(self.costs.min())

    def plus(self, costs: Floats | float) -> 'Belief':
        return Belief(self.costs + costs, self.trail)

    def only(self, allowed: Flags) -> 'Belief':
        return Belief(np.where(allowed, self.costs, np.inf), self.trail)

    def __or__(self, other: 'Belief') -> 'Belief':
        def trail(pose: int) -> Trail:
            return (self if self.costs[pose] <= other.costs[pose] else other).trail(pose)

        return Belief(np.minimum(self.costs, other.costs), trail)

    def concluded(self) -> 'Belief':
        """With a step's end noted in every trail."""

        def trail(pose: int) -> Trail:
            known = self.trail(pose)
            return Trail(known.poses, (*known.ends, (len(known.poses) - 1, self.costs[pose])))

        return Belief(self.costs, trail)

    def then(self, costs: Floats, way_to: Callable[[int], list[int]]) -> 'Belief':
        """New costs; `way_to` gives the poses that lead to one, from a pose of this belief."""

        def trail(pose: int) -> Trail:
            first, *rest = way_to(pose)
            known = self.trail(first)
            return Trail([*known.poses, *rest], known.ends)

        return Belief(costs, trail)
