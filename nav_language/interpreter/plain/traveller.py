"""One way of taking the orders so far."""

from dataclasses import dataclass, field, replace

import numpy as np

from nav_language.world import Landmark
from nav_language.world.runs import Passage, Run

LOOK_AHEAD = 40.0
_UNDERFOOT = 4.0


@dataclass(frozen=True)
class Traveller:
    """Stands somewhere on a run.

    Attributes:
        behind: The graph poses before the run.
        at: The junction that was just spoken of, and where any turn must be made.
        slack: The metres by which the place is vague, as after "at the bank" or "after 200 m".
        tied: A turn must be made within the slack.
        limit: A turn must be the last before this index.
        cost: How far the words had to be stretched.
        sights: The places that were spoken of, by position on the whole route.
        done: For each order so far, how many poses there were once it was obeyed.
    """

    run: Run
    behind: tuple[int, ...] = ()
    index: int = 0
    at: Passage | None = None
    slack: float = 0.0
    tied: bool = False
    limit: int | None = None
    cost: float = 0.0
    sights: tuple[tuple[int, Landmark], ...] = ()
    done: tuple[int, ...] = field(default=(), compare=False)

    @property
    def poses(self) -> list[int]:
        return [*self.behind, *self.run.poses[: self.index + 1]]

    @property
    def metres(self) -> float:
        return float(self.run.along[self.index])

    @property
    def underfoot(self) -> Passage | None:
        """The junction that the robot starts in; nobody counts that as the first."""
        if self.behind or self.index or not self.run.passages:
            return None
        first = self.run.passages[0]
        near = _UNDERFOOT * (3 if first.junction.from_within else 1)
        return first if self.run.along[first.first] <= near else None

    def ahead(self, slack: float = 0.0) -> list[Passage]:
        """The passages still to come, and those up to some metres back."""
        along = self.run.along
        return [
            each
            for each in self.run.passages
            if each is not self.underfoot
            and (each.first > self.index or (slack and along[each.last] >= self.metres - slack))
        ]

    def turning_places(self, *, counting: bool) -> list[tuple[Passage, float]]:
        """The passages at which a turn may be made, and what it costs to make it there."""
        along = self.run.along
        if self.at and not counting:
            return [(self.at, 0.0)]
        passages = self.ahead(self.slack * (not counting or not self.tied))
        if self.underfoot and not counting:
            passages.insert(0, self.underfoot)
        if self.limit is not None:
            return [(each, 0.0) for each in passages[::-1] if each.last < self.limit]
        if not self.tied or counting:
            return [(each, 0.0) for each in passages]
        gaps = [
            max(along[each.first] - self.metres, self.metres - along[each.last], 0) / self.slack
            for each in passages
        ]
        ranked = sorted(zip(passages, gaps, strict=True), key=lambda each: each[1])
        return [(passage, 0.9 * gap) for passage, gap in ranked if gap <= 1.5]

    def index_after(self, metres: float) -> int:
        return int(np.abs(self.run.along - self.metres - metres).argmin())

    def moved(self, index: int, cost: float = 0.0, at: Passage | None = None) -> 'Traveller':
        return Traveller(
            self.run, self.behind, index, at, cost=self.cost + cost, sights=self.sights
        )

    def charged(self, cost: float) -> 'Traveller':
        return replace(self, cost=self.cost + cost)

    def seeing(self, landmark: Landmark) -> 'Traveller':
        return replace(self, sights=(*self.sights, (len(self.behind) + self.index, landmark)))
