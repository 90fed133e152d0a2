"""What each act does to a belief."""

import math
from dataclasses import dataclass

import numpy as np

from nav_language.indoor.labels import AT_THE_END
from nav_language.indoor.places import Choice, Places
from nav_language.indoor.placing.beliefs import Belief
from nav_language.indoor.placing.lanes import first
from nav_language.indoor.placing.moves import TURNINGS, Moves, any_of
from nav_language.indoor.placing.poses import QUARTER
from nav_language.indoor.placing.sightings import Position, costs_at, costs_facing, costs_seeing
from nav_language.indoor.steps import Step
from nav_language.indoor.words import LAST, LEFT, RIGHT, count_in, quantity_in, rank_in
from nav_language.route.cells import HEADINGS
from nav_language.world import Landmark, Pose

_UNSEEN = 1.3
_MOST_DOORS = 5
_OUTSIDE = {'at', 'by', 'outside', 'beside', 'before', 'to', 'near', 'front', 'as', 'opposite'}
_SLIGHT = {'bear', 'veer', 'slight', 'slightly', 'fork'}
_OF_A_WAY = {'top', 'bottom'}
_WALLED = {'wall', 'further', 'farther'}


@dataclass(frozen=True)
class Act:
    """One step in its setting. Each act is a method.

    Attributes:
        start: Where the search began.
        is_last: No move follows.
        settled: It describes the place where the last move has ended.
        after_a_turn: The move before was a turn, so a turn now takes another opening.
    """

    step: Step
    choice: Choice
    moves: Moves
    places: Places
    start: Pose
    is_last: bool
    settled: bool
    after_a_turn: bool

    def go(self, belief: Belief) -> Belief:
        step, choice, moves = self.step, self.choice, self.moves
        if self._is_counted:
            enters = (
                choice.feature != 'door'
                or 'in' in step.lead[-4:]
                or _OUTSIDE.isdisjoint(step.lead[-3:])
            )
            return self._take(belief, enters=enters)
        if choice.feature in ('way', 'junction', 'wall', 'space') or not step.has('place'):
            return self.walk(belief)
        if choice.unknown:
            return moves.some_way(belief)
        if step.has(AT_THE_END) and len(choice.landmarks) > 1:
            belief = moves.lanes(belief).end(self.places.aisles) | belief.plus(1.0)
        there = moves.keep_on(moves.advance(belief, 1.0)) if choice.feature else moves.find(belief)
        return there.plus(costs_at(moves.poses, self._spots, 'stopped', step.side))

    def pass_(self, belief: Belief) -> Belief:
        step, choice, moves = self.step, self.choice, self.moves
        if count := count_in(step.words('count')) or abs(rank_in(step.words('nth'))):
            lanes = moves.lanes(belief)
            counts = (
                lanes.counted(choice, side)[0]
                for side in ([step.side] if step.side else [LEFT, RIGHT, 0])
            )
            return any_of([lanes.where(first(each >= count)) for each in counts])
        if self._is_a_corner:
            return self._round_a_corner(belief)
        if choice.feature == 'space':
            return self._until(belief)
        if choice.feature in ('way', 'junction', 'room'):
            return moves.lanes(moves.advance(belief, 1.0)).nth(TURNINGS, step.side, 0)
        if not choice.landmarks:
            return moves.some_way(belief)
        passing = moves.keep_on(belief) if choice.feature else moves.keep_on_or_find(belief)
        return moves.advance(
            passing.plus(costs_at(moves.poses, self._spots, 'past', step.side)), 0.6
        )

    def through(self, belief: Belief) -> Belief:
        step, choice, moves = self.step, self.choice, self.moves
        if self._is_a_corner:
            return self._round_a_corner(belief)
        if choice.feature == 'space':
            belief = moves.advance(self._into_the_open(belief), 2.0)
        elif self._is_counted:
            belief = self._take(belief, enters=True)
        elif any(each.kind == 'door' for each in choice.landmarks):
            return self._through_doors(belief)
        elif choice.feature == 'way':
            belief = moves.into_a_way(belief)
        elif choice.feature or not choice.landmarks:
            belief = moves.some_way(belief)
        elif step.side and not choice.landmarks[0].is_region:
            return self.pass_(belief)
        else:
            return moves.along(belief, choice.landmarks, step.part)
        return self._so_far(belief) if step.part or step.has('amount') else belief

    between = through

    def walk(self, belief: Belief) -> Belief:
        step, choice, moves = self.step, self.choice, self.moves
        if step.has('about', 'back'):
            belief = moves.walker.turn(belief, 2 * QUARTER)
        elif step.way:
            belief = self._turned(self._next_opening(belief, step.way), step.way)
        if step.part or step.has('amount'):
            belief = self._until(belief)
            return moves.walker.turn(belief, 2 * QUARTER) if step.has('back') else belief
        if not choice.unknown and choice.feature != 'way':
            return self._until(belief)
        if self.is_last:
            lanes = moves.lanes(belief)
            return lanes.end(self.places.aisles, of_a_way=True).plus(0.5) | lanes.after(2.0).plus(
                1.0
            )
        return moves.advance(belief, 2.0 if step.has('place') else 1.0)

    def turn(self, belief: Belief) -> Belief:
        step, choice, moves, way = self.step, self.choice, self.moves, self.step.way
        quantity = quantity_in(step.words('amount'))
        if quantity and quantity.kind != 'distance':
            angle = quantity.value if quantity.kind == 'angle' else math.radians(quantity.value)
            return moves.walker.turn(belief, (way or LEFT) * round(angle / math.tau * HEADINGS))
        if not way and self._is_a_corner:
            return self._round_a_corner(belief)
        if step.has('about') or not way:
            return moves.walker.turn(self._until(belief), 2 * QUARTER * step.has('about'))
        named = choice.landmarks and not choice.feature
        if (rank := rank_in(step.words('nth'))) and not named:
            return self._turned(moves.nth(belief, choice, way, rank), way)
        if rank:
            belief = moves.a_little(moves.nth(belief, choice, step.side, rank))
            belief = belief.plus(costs_at(moves.poses, choice.landmarks, self._position))
        elif step.part or quantity or choice.landmarks or choice.feature in ('wall', 'space'):
            belief = moves.a_little(self._until(belief))
        else:
            return self._turned(self._next_opening(belief, way), way)
        return self._turned(
            moves.at_an_opening(belief, way, through_a_door=choice.feature == 'door'), way
        )

    def face(self, belief: Belief) -> Belief:
        moves, sense = self.moves, 1 if self.step.act == 'face' else -1
        if not self.choice.landmarks:
            return moves.walker.spin(belief, 0.8)
        return moves.walker.spin(belief, 0.3).plus(
            costs_facing(moves.poses, self.choice.landmarks, sense)
        )

    away = face

    def leave(self, belief: Belief) -> Belief:
        choice, moves, poses = self.choice, self.moves, self.moves.poses
        named = [] if choice.feature else choice.landmarks
        if any(each.kind == 'door' for each in named):
            return self._through_doors(belief)
        here = poses.points[belief.costs.argmin()]
        rooms = [
            each
            for each in named or self.places.rooms
            if each.is_region and each.distance_to(here) < 0.3
        ]
        if not rooms:
            setting_off = moves.walker.spin(belief, 0.5)
            if named:
                return setting_off
            out = moves.find(moves.walker.spin(belief), 3.0).only(moves.walker.openings.in_doorway)
            return moves.advance(out, 1.0) | setting_off.plus(1.0)
        room = min(rooms, key=lambda each: each.axis[1] * each.axis[2])
        gaps, (ahead, _) = (
            room.distances_to(poses.cells.points)[poses.cell],
            poses.bearings_of(room),
        )
        just_outside = (gaps > 0.5) & (gaps < 0.7 + poses.cells.size) & (-ahead > 0.9 * gaps)
        return moves.find(moves.walker.spin(belief, 0.2), 3.5).only(just_outside)

    def circle(self, belief: Belief) -> Belief:
        return self.moves.find(belief).plus(
            costs_at(self.moves.poses, self.choice.landmarks, 'stopped')
        )

    def return_(self, belief: Belief) -> Belief:
        gaps = np.hypot(*(self.moves.poses.points - self.start.point).T)
        return self.moves.find(belief).only(gaps <= gaps.min() + 0.3)

    def see(self, belief: Belief) -> Belief:
        if not self.choice.landmarks:
            return belief
        walked = belief if self.settled else self.moves.keep_on(belief)
        return belief.plus(_UNSEEN) | walked.plus(
            costs_seeing(self.moves.poses, self.choice.landmarks, self.step)
        )

    def beyond(self, belief: Belief) -> Belief:
        if not self.choice.landmarks or self.choice.feature:
            return belief
        costs = costs_seeing(self.moves.poses, self.choice.landmarks, Step('see', (('ahead', ()),)))
        walked = belief if self.settled or not self.is_last else self.moves.keep_on(belief)
        return belief.plus(_UNSEEN / 2) | walked.plus(costs / 2)

    def _until(self, belief: Belief) -> Belief:
        """Straight on to wherever the step says."""
        step, choice, moves = self.step, self.choice, self.moves
        named = choice.landmarks and choice.feature in (None, 'door', 'gap')
        if step.has('amount') and not named:
            return self._so_far(belief)
        if rank := rank_in(step.words('nth')):
            return moves.nth(belief, choice, step.side, rank)
        if (
            named
            and step.part in ('end', 'middle')
            and all(each.is_long or each.is_region for each in choice.landmarks)
        ):
            return moves.along(belief, choice.landmarks, step.part)
        if named:
            belief = self._so_far(belief) if step.has('amount') else belief
            there = (
                moves.keep_on(moves.advance(belief, 1.0))
                if choice.feature
                else moves.keep_on_or_find(belief)
            )
            side = step.side * (step.act != 'turn')
            return there.plus(costs_at(moves.poses, choice.landmarks, self._position, side))
        if choice.feature == 'space':
            return self._into_the_open(belief)
        if step.part or choice.feature == 'wall':
            return self._so_far(belief)
        if choice.feature == 'junction':
            lanes, teed = moves.lanes(belief), not {'t', 'tee'}.isdisjoint(step.words('place'))
            return lanes.end(self.places.aisles) | lanes.nth(TURNINGS, 0, 0).plus(1.5 * teed)
        return moves.some_way(belief) if step.has('place') else belief

    def _so_far(self, belief: Belief) -> Belief:
        """A distance, halfway, or to the end."""
        step, lanes = self.step, self.moves.lanes(belief)
        quantity = quantity_in(step.words('amount'))
        if quantity and quantity.kind == 'distance':
            return lanes.about(quantity.value, 0.15)
        if step.part == 'middle':
            return lanes.halfway(self.places.aisles)
        if not step.part and self.choice.feature != 'wall':
            return lanes.after(2.0)
        of_a_way = self.choice.feature == 'way' or not _OF_A_WAY.isdisjoint(step.said.split())
        walled = not _WALLED.isdisjoint(step.said.split())
        ends = lanes.end(self.places.aisles, of_a_way=of_a_way, walled=walled)
        return ends | belief.plus(3.0)

    def _take(self, belief: Belief, *, enters: bool) -> Belief:
        """The n-th door, way or thing on a side."""
        step, choice, moves = self.step, self.choice, self.moves
        rank = rank_in(step.words('nth')) or LAST * step.has('farthest', AT_THE_END)
        options = []
        for side in [step.side] if step.side else [LEFT, RIGHT]:
            level = moves.nth(belief, choice, side, rank)
            turned = moves.walker.turn(level, side * QUARTER)
            if not choice.feature:
                options.append(level)
            elif choice.feature in ('way', 'junction'):
                options.append(moves.into_the_way_ahead(turned))
            else:
                door = moves.a_little(turned).only(moves.walker.openings.in_doorway).plus(
                    -0.3
                ) | turned.plus(1.0)
                options.append(moves.advance(door, 1.2) | door.plus(0.8) if enters else door)
        if step.side or choice.feature not in ('door', 'room') or rank != 1:
            return any_of(options)
        ahead = moves.keep_on(belief).only(moves.walker.openings.in_doorway)
        return any_of(options).plus(0.4) | moves.advance(ahead, 1.5)

    def _through_doors(self, belief: Belief) -> Belief:
        doors, moves = self.choice.landmarks, self.moves
        crossing = (
            moves.walker.openings.in_doorway
            if doors is moves.poses.layout.doors
            else moves.walker.openings.crossing(doors)
        )
        for _ in range(min(count_in(self.step.words('count')) or 1, _MOST_DOORS)):
            if len(doors) <= 2:
                belief = moves.advance(moves.find(belief).only(crossing), 1.0)
            else:
                crossed = moves.advance(moves.keep_on(belief).only(crossing), 1.0)
                belief = crossed | moves.advance(belief, 2.0).plus(2.0)
        return belief

    def _into_the_open(self, belief: Belief) -> Belief:
        return self.moves.keep_on_or_find(belief).plus(2.0 * ~self.moves.poses.in_the_open)

    def _round_a_corner(self, belief: Belief) -> Belief:
        moves = self.moves
        there = moves.a_little(moves.lanes(belief).end(self.places.aisles)) | moves.keep_on(
            belief
        ).plus(1.0)
        ways = [self.step.side] if self.step.side else [LEFT, RIGHT]
        return any_of([self._turned(moves.at_an_opening(there, way), way) for way in ways])

    def _next_opening(self, belief: Belief, way: int) -> Belief:
        moves = self.moves
        there = moves.a_little(belief) | moves.keep_on(belief).plus(0.5)
        if self.after_a_turn:
            there = there.plus(1.2) | moves.lanes(belief).nth(TURNINGS, way, 0)
        return moves.at_an_opening(there, way)

    def _turned(self, belief: Belief, way: int) -> Belief:
        turned = self.moves.turn(
            belief, way, slightly=not _SLIGHT.isdisjoint(self.step.said.split())
        )
        stays = self.step.act == 'turn' and self.is_last
        return turned if stays else self.moves.advance(turned, 1.0)

    @property
    def _spots(self) -> list[Landmark]:
        if self.step.part and len(self.choice.landmarks) == 1 and not self.choice.feature:
            return self.places.parts(self.step, self.choice.landmarks[0], self.start)
        return self.choice.landmarks

    @property
    def _position(self) -> Position:
        return 'past' if self.step.has('past') else 'short' if self.step.has('short') else 'level'

    @property
    def _is_a_corner(self) -> bool:
        return self.step.words('place')[-1:] in (('corner',), ('bend',)) and not self.step.has(
            'nth'
        )

    @property
    def _is_counted(self) -> bool:
        step, choice = self.step, self.choice
        if choice.feature in ('door', 'room', 'way', 'junction', 'gap'):
            return step.has('nth', 'side', 'farthest') and not step.has('near', 'opposite')
        return step.has('nth') and len(choice.landmarks) != 1
