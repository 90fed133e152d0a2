"""The turnings and exits that an order may mean."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from scipy.spatial import cKDTree

from nav_language.interpreter.plain.costs import (
    MISCOUNTED,
    NOT_THE_FIRST,
    ON_A_CURVE,
    ON_FOOT,
    ONLY_A_BEND,
    UNSEEN,
)
from nav_language.interpreter.plain.orders import Order, Spot
from nav_language.interpreter.plain.spots import Spotter
from nav_language.interpreter.plain.stepping import Stepper
from nav_language.interpreter.plain.traveller import LOOK_AHEAD, Traveller
from nav_language.route.street import shortest
from nav_language.world import StreetGraph
from nav_language.world.geometry import ahead_and_left
from nav_language.world.junctions import Branch
from nav_language.world.runs import Passage
from nav_language.world.traits import Trait

_A_BEND, _SLIGHT, _BACK = math.radians(20), math.radians(55), math.radians(160)
_A_CORNER = math.radians(70)
_ACROSS, _NEXT_BEND = 30.0, 200.0
_MOST_CHOICES = 4


class Turner:
    def __init__(self, ground: StreetGraph, stepper: Stepper, spotter: Spotter) -> None:
        self._ground = ground
        self._stepper = stepper
        self._spotter = spotter

    def turn(self, traveller: Traveller, order: Order) -> Iterator[Traveller]:
        spot = order.spot
        streets = spot.names[0].landmarks if spot.names else None
        if spot.noun == 'path':
            yield from self._onto_a_path(traveller, spot)
            return
        number = rank = 0
        for passage, cost in traveller.turning_places(counting=spot.count > 0):
            turnings = passage.turnings(spot.side) * passage.is_junction
            onward = passage.onward
            branches = list(turnings)
            if onward and not spot.count and self._veers(passage, order, streets):
                branches.append(onward)
            fitting = [each for each in branches if streets is None or each.street in streets]
            for branch in fitting:
                charge = cost + _misfit(branch, fitting, order)
                if spot.count:
                    miss = abs(number + 1 + _turnings_before(branch, turnings) - spot.count)
                    charge += MISCOUNTED * miss**2 * (0.5 if streets else 1)
                else:
                    charge += NOT_THE_FIRST * rank * (not traveller.tied)
                    bend = branch is onward and streets is None and not traveller.at
                    charge += ONLY_A_BEND * (bend and order.angle > _SLIGHT)
                    square = abs(branch.angle) > 2 * order.angle + _A_BEND and passage.onward
                    charge += ONLY_A_BEND * bool(square and not streets and not traveller.at)
                yield self._stepper.take(traveller, passage, branch, charge, spot)
            number += len({each.metres for each in turnings})
            rank += any(each is not onward or streets for each in fitting)
            if rank >= max(_MOST_CHOICES, spot.count + 1):
                break
        if streets and not rank:
            yield from self.across_to(traveller, streets, spot.side)
        if not (streets or spot.count or _is_held(traveller)):
            yield from self._round_a_bend(traveller, spot.side)

    def exit(self, traveller: Traveller, spot: Spot) -> Iterator[Traveller]:
        at = traveller.at
        arrivals = (
            [traveller]
            if at and at.junction.roundabout
            else list(self._spotter.find(traveller, Spot('roundabout'), past=False))
        )
        for there in arrivals:
            if there.at is None:
                continue
            arms = there.at.junction.branches
            # A driver does not count the streets that only lead in; someone on foot may.
            for counted, surcharge in (([e for e in arms if not e.way_in], 0), (arms, ON_FOOT)):
                for number, branch in enumerate(counted, 1):
                    if not spot.names or branch.street in spot.names[0].landmarks:
                        cost = MISCOUNTED * abs(number - spot.count) * (0.5 if spot.names else 1)
                        cost += surcharge + ONLY_A_BEND * (abs(branch.angle) > _BACK)
                        yield self._stepper.take(there, there.at, branch, cost, spot)

    def across_to(
        self, traveller: Traveller, streets: Collection[int], side: int
    ) -> Iterator[Traveller]:
        """Onto a named way that comes close but is no branch: a path, or one beyond a median."""
        ground, run = self._ground, traveller.run
        named = np.flatnonzero(np.isin(ground.street, list(streets)) & ground.departs)
        first = traveller.index_after(-traveller.slack)
        gaps, _ = cKDTree(ground.points[named]).query(ground.points[run.poses[first:]])
        close = np.flatnonzero(gaps < _ACROSS)
        if not len(close):
            return
        index = first + int(close[0] + gaps[close[0] : close[0] + 6].argmin())
        held = traveller.at.last if traveller.at else traveller.index
        if _is_held(traveller) and run.along[index] - run.along[held] > LOOK_AHEAD:
            return
        here = run.poses[index]
        named = named[np.hypot(*(ground.points[named] - ground.points[here]).T) < 2 * _ACROSS]
        _, left = ahead_and_left(ground.forward[named], ground.forward[here])
        outward = ((ground.points[named] - ground.points[here]) * ground.forward[named]).sum(axis=1)
        targets = named[(outward > -1) & ((left * side > math.sin(_A_BEND)) | (side == 0))]
        if way := shortest(ground.open_links, here, targets, 4 * _ACROSS):
            yield self._stepper.onto(traveller.moved(index, UNSEEN), way, streets)

    def _round_a_bend(self, traveller: Traveller, side: int) -> Iterator[Traveller]:
        """The street's own next bend, if it is to that side; nothing need lead off there."""
        run, first = traveller.run, traveller.index
        yaws = np.unwrap(self._ground.yaws[run.poses])
        later = np.minimum(np.searchsorted(run.along, run.along + LOOK_AHEAD), len(yaws) - 1)
        bends = (yaws[later] - yaws)[first : traveller.index_after(_NEXT_BEND)]
        for index in np.flatnonzero(np.abs(bends) > _A_CORNER)[:1]:
            if bends[index] * side > 0:
                yield traveller.moved(int(later[first + index]), ON_A_CURVE)

    def _onto_a_path(self, traveller: Traveller, spot: Spot) -> Iterator[Traveller]:
        """Minor ways count when they are spoken of as such."""
        ground, run = self._ground, traveller.run
        first = traveller.index_after(-traveller.slack)
        turns = ground.turns_from(np.array(run.poses[first:]))
        exits, angles = ground.turn_to[turns], ground.turn_angle[turns] * spot.side
        fits = ground.has(Trait.MINOR, exits) & ~ground.has(Trait.PAVEMENT, exits)
        fits &= (angles > _A_BEND) & (angles < _BACK)
        count = max(spot.count, 1)
        for rank, turn in enumerate(turns[fits][: count + 1].tolist(), 1):
            index = run.poses.index(int(ground.turn_from[turn]), first)
            if not _is_held(traveller) or abs(run.along[index] - traveller.metres) < LOOK_AHEAD:
                there = traveller.moved(index, ONLY_A_BEND + NOT_THE_FIRST * abs(rank - count))
                yield self._stepper.onto(there, [int(ground.turn_to[turn])])

    def _veers(self, passage: Passage, order: Order, streets: Collection[int] | None) -> bool:
        """Whether to go straight on is, here, also to turn that way."""
        angle = passage.onward.angle * order.spot.side if passage.onward else -math.pi
        if order.angle < _SLIGHT and passage.forks:
            return not any(abs(b.angle) < math.pi / 3 for b in passage.turnings(order.spot.side))
        return angle > (_A_BEND if streets or order.angle < _SLIGHT else 2 * _A_BEND)


def _turnings_before(branch: Branch, turnings: Sequence[Branch]) -> int:
    return len({each.metres for each in turnings if each.metres < branch.metres})


def _misfit(branch: Branch, fitting: Sequence[Branch], order: Order) -> float:
    """Of several ways to one side, the open one at about the angle that was said is meant."""
    rivals = [each for each in fitting if not order.spot.count or each.metres == branch.metres]
    errors = {each: abs(abs(each.angle) - order.angle) * 1.5 + 2 * each.closed for each in rivals}
    return errors[branch] - min(errors.values())


def _is_held(traveller: Traveller) -> bool:
    return traveller.tied or traveller.at is not None
