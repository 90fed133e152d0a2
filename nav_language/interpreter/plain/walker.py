"""The ways in which a traveller can carry out an order."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from nav_language.interpreter.plain.costs import (
    AGAINST_THE_WORDS,
    AN_UNSAID_TURN,
    NOT_THE_FIRST,
    OFF_THE_ROUTE,
    ONLY_A_BEND,
    SAME_STREET,
    UNSEEN,
)
from nav_language.interpreter.plain.orders import Order, Spot
from nav_language.interpreter.plain.spots import Spotter
from nav_language.interpreter.plain.stepping import Stepper
from nav_language.interpreter.plain.traveller import LOOK_AHEAD, Traveller
from nav_language.interpreter.plain.turning import Turner
from nav_language.route.route import NoRouteError
from nav_language.route.street import shortest, stretches, way_to_nearest
from nav_language.world import Landmark, StreetGraph
from nav_language.world.geometry import wrap, yaw_of
from nav_language.world.traits import Trait

_COMPASS_TOLERANCE = math.radians(55)
_JUST_SHORT, _JUST_PAST, _BESIDE = 12.0, 10.0, 35.0


class Walker:
    """Each method yields the traveller as an order may leave them, charged for any stretch."""

    def __init__(
        self,
        ground: StreetGraph,
        roads: StreetGraph,
        stepper: Stepper,
        landmarks: Sequence[Landmark],
    ) -> None:
        self._ground = ground
        self._roads = roads
        self._stepper = stepper
        self._landmarks = landmarks
        self._spotter = Spotter(roads, landmarks)
        self._turner = Turner(ground, stepper, self._spotter)

    def obey(self, traveller: Traveller, order: Order, *, last: bool) -> Iterator[Traveller]:
        options = list(self._straight_on(traveller, order, last))
        yield from options
        if all(each.cost > traveller.cost + SAME_STREET + UNSEEN for each in options):
            for nearer in self._along_the_street(traveller, order):
                yield from self._straight_on(nearer, order, last)

    def _along_the_street(self, traveller: Traveller, order: Order) -> Iterator[Traveller]:
        """To just short of what is named, by a street that splits, jogs or crosses a square."""
        roads, spot = self._roads, order.spot
        here, ahead = (traveller.run.poses[traveller.index_after(m)] for m in (0, LOOK_AHEAD))
        named = [self._landmarks[i].points for name in spot.names[:1] for i in name.landmarks]
        if not named or spot.count or traveller.tied or traveller.at or roads.street[ahead] < 0:
            return
        own = roads.street == roads.street[ahead]
        linking = roads.has(Trait.ROUNDABOUT) | ((roads.street < 0) & ~roads.has(Trait.MINOR))
        poses = np.union1d(np.flatnonzero((own | linking) & ~roads.closed), [here])
        gaps = cKDTree(np.vstack(named)).query(roads.points[poses], distance_upper_bound=_BESIDE)[0]
        targets = np.flatnonzero(own[poses] & np.isfinite(gaps))
        links = roads.links[poses][:, poses]
        way = poses[shortest(links, int(np.searchsorted(poses, here)), targets)][:-1].tolist()
        if way and not self._strays(traveller, way) and way[-1] not in traveller.run.poses:
            yield self._stepper.onto(traveller.charged(SAME_STREET), way, (roads.street[ahead],))

    def _strays(self, traveller: Traveller, way: list[int]) -> bool:
        """Whether a way does not set off as the traveller was going."""
        points, ahead = self._roads.points, traveller.run.poses[traveller.index_after(LOOK_AHEAD)]
        return bool(np.hypot(*(points[way] - points[ahead]).T).min() > LOOK_AHEAD / 2)

    def _straight_on(self, traveller: Traveller, order: Order, last: bool) -> Iterator[Traveller]:
        spot = order.spot
        if order.verb == 'reach':
            yield from self._reach(traveller, order, last)
        elif order.verb in ('pass', 'note'):
            yield from self._pass(traveller, order, last)
        elif order.verb == 'before':
            for there in self._spotter.find(traveller, spot, past=False):
                short = max(there.index_after(-_JUST_SHORT), traveller.index)
                index = short if last else traveller.index
                yield replace(there.moved(index), limit=there.index, sights=traveller.sights)
        elif order.verb == 'turn':
            curves = order.optional and order.angle == math.pi / 2
            yield from self._turner.turn(traveller.charged(UNSEEN * curves), order)
            if order.optional:
                yield traveller.charged(UNSEEN * (not curves))
        elif order.verb == 'exit':
            yield from self._turner.exit(traveller, spot)
        elif order.verb == 'head':
            yield from self._head(traveller, order.angle)
        elif order.verb == 'follow':
            yield from self._follow(traveller, spot.names[0].landmarks)
        elif order.verb == 'towards':
            yield from self._towards(traveller, spot)
        elif order.verb == 'around':
            yield self._stepper.turned_around(traveller)
        elif traveller.at is None:
            yield traveller
        elif traveller.at.onward:
            yield traveller.moved(traveller.at.last)

    def _reach(self, traveller: Traveller, order: Order, last: bool) -> Iterator[Traveller]:
        spot = order.spot
        further = order.freely or (last and spot.noun == 'place')
        if not further and self._spotter.describes(traveller, spot):
            yield traveller
            return
        errand = last and order.freely and spot.noun == 'place' and not traveller.done
        found = [] if errand else list(self._spotter.find(traveller, spot, past=False))
        if last and not order.freely and spot.noun in ('bridge', 'tunnel'):
            ends = self._spotter.find(traveller, spot, past=True)
            found = [a.moved((a.index + b.index) // 2) for a, b in zip(found, ends, strict=False)]
        yield from found
        if (last or order.freely) and all(each.cost > traveller.cost + 1 for each in found):
            yield from self._by_any_way(traveller, order, last)

    def _by_any_way(self, traveller: Traveller, order: Order, last: bool) -> Iterator[Traveller]:
        """The shortest way to what is not straight ahead, if it sets off as the words did."""
        places = self._destinations(order.spot)
        if not places:
            return
        try:
            way, place = way_to_nearest(self._ground, traveller.poses[-1], places)
        except NoRouteError:
            return
        directed = bool(traveller.behind or traveller.index or not order.freely)
        unsaid = len(stretches(self._ground, way)) - 1
        cost = OFF_THE_ROUTE * 0.5 if order.freely else 1.5 + AN_UNSAID_TURN * unsaid
        if not last or (self._strays(traveller, way) and directed and not traveller.tied):
            cost = AGAINST_THE_WORDS
        yield self._stepper.onto(traveller.charged(cost), way).seeing(place)

    def _destinations(self, spot: Spot) -> list[Landmark]:
        named = [[self._landmarks[index] for index in name.landmarks] for name in spot.names]
        if spot.metres or spot.count:
            return []
        if spot.noun in ('place', 'street'):
            return named[0]
        if [name.sort for name in spot.names] != ['street', 'street']:
            return []
        one, other = (np.vstack([street.points for street in streets]) for streets in named)
        shared = one[cKDTree(other).query(one)[0] < 1]
        label = f'corner of {named[0][0].name} and {named[1][0].name}'
        return [Landmark(label, shared)] if len(shared) else []

    def _pass(self, traveller: Traveller, order: Order, last: bool) -> Iterator[Traveller]:
        spot, at = order.spot, traveller.at
        found = self._spotter.find(traveller, spot, past=order.verb == 'pass')
        if at and at.onward and spot.noun != 'place' and self._spotter.describes(traveller, spot):
            found = iter([traveller.moved(at.last)])  # "At the lights, cross the junction."
        for there in found:
            if last:
                yield there.moved(max(there.index, there.index_after(_JUST_PAST)))
            elif order.verb == 'pass':
                yield there
            else:
                yield replace(traveller, cost=there.cost, sights=there.sights)
                yield there.charged(UNSEEN)
        if spot.noun == 'place' and not last:
            # "Go through two junctions, past the bank": it may lie before either.
            for there in self._spotter.find(traveller.moved(0), spot, past=False):
                if there.index < traveller.index:
                    yield replace(traveller, cost=there.cost + UNSEEN / 2)
        if spot.noun in ('place', 'unknown') and not last:
            yield traveller.charged(
                UNSEEN
                if order.verb == 'note' or order.optional or spot.noun == 'unknown'
                else 2 * ONLY_A_BEND
            )

    def _head(self, traveller: Traveller, yaw: float) -> Iterator[Traveller]:
        """Keep on, turn round or turn off, whichever leads that way soonest."""
        fresh = len(traveller.poses) == 1
        options = [] if traveller.at else [traveller]
        options += [self._stepper.turned_around(traveller).charged(ONLY_A_BEND * (not fresh))]
        for rank, (passage, cost) in enumerate(traveller.turning_places(counting=False)[:8]):
            here = passage in (traveller.at, traveller.underfoot) or traveller.tied
            cost += 0 if here else ONLY_A_BEND + rank * ONLY_A_BEND / 2
            options += [
                self._stepper.take(traveller, passage, branch, cost, Spot(''))
                for branch in passage.junction.branches
                if branch is not passage.onward or traveller.at
            ]
        for option in options:
            points = self._roads.points[option.run.poses]
            offset = points[option.index_after(LOOK_AHEAD)] - points[option.index]
            misfit = abs(wrap(yaw_of(offset) - yaw)) / _COMPASS_TOLERANCE
            if offset.any() and misfit < 1.3:
                yield replace(option.charged(0.8 * misfit**2), tied=False)

    def _follow(self, traveller: Traveller, streets: Collection[int]) -> Iterator[Traveller]:
        run, street = traveller.run, self._roads.street
        soon = run.poses[traveller.index : traveller.index_after(_JUST_PAST) + 1]
        if not traveller.at and np.isin(street[soon], list(streets)).any():
            leaving = bool(traveller.behind) and not traveller.index
            again = self._stepper.run(run.poses[traveller.index], streets, leaving=leaving)
            yield replace(traveller, run=again, behind=tuple(traveller.poses[:-1]), index=0)
            return
        rank = 0
        for passage, cost in replace(traveller, tied=False).turning_places(counting=False):
            branches = [each for each in passage.junction.branches if each.street in streets]
            for branch in branches if rank < 2 else ():
                sharper = abs(branch.angle) - min(abs(each.angle) for each in branches)
                charge = cost + NOT_THE_FIRST * rank + sharper / 4
                there = traveller.moved(passage.first, charge)
                yield self._stepper.onto(there, branch.poses, streets)
            rank += bool(branches)
        if not rank:
            later = np.flatnonzero(np.isin(street[run.poses[traveller.index :]], list(streets)))
            if len(later):
                yield self._stepper.onto(
                    traveller.moved(traveller.index + int(later[0])),
                    [run.poses[traveller.index + int(later[0])]],
                    streets,
                )
            else:
                yield from self._turner.across_to(traveller, streets, 0)

    def _towards(self, traveller: Traveller, spot: Spot) -> Iterator[Traveller]:
        if not spot.names or not spot.names[0].landmarks:
            yield traveller
            return
        goals = np.vstack([self._landmarks[index].points for index in spot.names[0].landmarks])
        options = [traveller]
        if len(traveller.poses) == 1:
            options.append(self._stepper.turned_around(traveller))
        for option in options:
            ends = [option.run.poses[i] for i in (option.index, option.index_after(LOOK_AHEAD))]
            before, after = (np.hypot(*(goals - self._roads.points[e]).T).min() for e in ends)
            yield option.charged(AGAINST_THE_WORDS * (after >= before))
