"""The moves that one step is made of, given what the step before left the robot doing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from nav_language.indoor.places import Choice
from nav_language.indoor.placing.beliefs import Belief
from nav_language.indoor.placing.lanes import Lanes, first, last
from nav_language.indoor.placing.poses import QUARTER, Poses
from nav_language.indoor.placing.walker import Walker
from nav_language.world import Landmark
from nav_language.world.geometry import Flags

TURNINGS = Choice(feature='junction')
_LONGEST_LANE = 70.0
_MOST_FOLLOWED = 12


@dataclass(frozen=True)
class Moves:
    """Each method turns a belief into a later one.

    Attributes:
        closed: Poses to keep out of.
        favoured: Those of a corridor that the robot was told to follow.
        stopped: It stands at a place, and so may set off in any direction.
    """

    poses: Poses
    walker: Walker
    closed: Flags | None
    favoured: Flags | None = None
    stopped: bool = False

    def keep_on(self, belief: Belief) -> Belief:
        belief = self.walker.spin(belief, 0.8) if self.stopped else belief
        return self.walker.walk(belief, 'straight', self.closed, self.favoured, 5.5)

    def a_little(self, belief: Belief) -> Belief:
        return self.walker.walk(belief, 'soon', self.closed, None, 3.0)

    def find(self, belief: Belief, limit: float = np.inf) -> Belief:
        """Take any way."""
        belief = self.walker.spin(belief) if self.stopped else belief
        return self.walker.walk(belief, 'free', self.closed, self.favoured, limit)

    def keep_on_or_find(self, belief: Belief) -> Belief:
        return self.keep_on(belief) | self.find(belief, 3.5).plus(1.1)

    def lanes(self, belief: Belief, metres: float = _LONGEST_LANE) -> Lanes:
        return self.walker.lanes(belief, self.closed, metres)

    def advance(self, belief: Belief, metres: float) -> Belief:
        return self.lanes(belief, metres + 1).after(metres)

    def some_way(self, belief: Belief) -> Belief:
        """To a place that is not on the map."""
        return self.advance(belief, 2.0) | belief.plus(1.0)

    def turn(self, belief: Belief, way: int, *, slightly: bool = False) -> Belief:
        """By about a quarter, on the spot."""
        sizes = {1: 0.0 if slightly else 1.0, 2: 0.2 * slightly, 3: 1.6}
        return any_of([self.walker.turn(belief, way * n).plus(cost) for n, cost in sizes.items()])

    def at_an_opening(self, belief: Belief, way: int, *, through_a_door: bool = False) -> Belief:
        """With a cost where there is little room to turn into."""
        poses = self.poses
        room = poses.run[poses.turned(way * QUARTER)]
        opens = self.walker.openings.turnings[way] | (np.minimum(poses.beside(way), room) > 3.5)
        a_door = 0.7 * (self.walker.openings.doors[way] >= 0) * (not through_a_door)
        return belief.plus(np.where(opens, 0, np.where(room > 1.5, 1.2, 2.5)) + a_door)

    def nth(self, belief: Belief, kind: Choice, side: int, rank: int) -> Belief:
        """Level with the n-th of a kind. For "second left" a door counts too, but less likely."""
        lanes = self.lanes(belief | self.into_a_way(belief, 1.5).plus(2.0))
        found = lanes.nth(kind, side, rank)
        if kind.unknown or kind.feature == 'junction':
            found |= lanes.nth(Choice(feature='gap'), side, rank).plus(1.0)
        return found

    def into_a_way(self, belief: Belief, limit: float = 3.0) -> Belief:
        """Line up with a corridor nearby."""
        poses = self.poses
        lined_up = np.where(poses.enclosed, 0, 1.0) + np.where(poses.run > 3, 0, 2.5)
        near = self.a_little(belief) | self.find(belief, limit).plus(1.2)
        return self.advance(near.plus(lined_up), 1.0)

    def into_the_way_ahead(self, belief: Belief) -> Belief:
        lanes = self.lanes(belief, 9.0)
        inside = lanes.has(self.poses.enclosed) & (lanes.metres >= 1)
        return lanes.where(first(inside)) | lanes.after(2.0).plus(0.5)

    def along(self, belief: Belief, landmarks: Sequence[Landmark], part: str) -> Belief:
        """Into a region and, if it is long, along it; or along the side of a thing."""
        found = self.find(belief)
        return any_of([self._along(found, each, part) for each in landmarks[:_MOST_FOLLOWED]])

    def following(self, landmarks: Sequence[Landmark]) -> Flags:
        return np.any([self._follows(each) for each in landmarks[:_MOST_FOLLOWED]], axis=0)

    def _along(self, belief: Belief, landmark: Landmark, part: str) -> Belief:
        poses, follows, length = self.poses, self._follows(landmark), landmark.axis[1]
        to_come = ((landmark.centre - poses.points) * poses.forward).sum(axis=1) + length / 2
        enough = min(3.0, length / 3) if landmark.is_long else 0.6
        costs = 0.2 * poses.gaps_to(landmark)[poses.cell] + 1.5 * landmark.is_long * (
            to_come < enough
        )
        lanes = self.lanes(belief.only(follows).plus(costs), length + 2)
        within, to_come = (
            np.logical_and.accumulate(lanes.has(follows), axis=1),
            to_come[lanes.poses],
        )
        if part == 'middle':
            return lanes.where(within, ((to_come - length / 2) / (0.1 * length + 0.3)) ** 2)
        if part:
            return lanes.where(last(within), 0.5 * landmark.is_long * np.maximum(to_come - 1.5, 0))
        return lanes.where(first(within & (lanes.metres >= enough))) | lanes.where(
            last(within), 1.0
        )

    def _follows(self, landmark: Landmark) -> Flags:
        poses, (direction, length, _) = self.poses, landmark.axis
        gaps = poses.gaps_to(landmark)[poses.cell]
        follows = gaps == 0 if landmark.is_region and length else gaps < 2.0
        if landmark.is_long:
            follows &= np.abs(poses.forward @ direction) > 0.9
            follows &= np.abs((landmark.centre - poses.points) @ direction) <= length / 2
        return follows


def any_of(beliefs: Sequence[Belief]) -> Belief:
    return reduce(or_, beliefs)
