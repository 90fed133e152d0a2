"""The cheapest way to take a script, and whether to trust it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from nav_language.interpreter.plain.costs import PASSED_OVER
from nav_language.interpreter.plain.grammar import Script
from nav_language.interpreter.plain.orders import Order
from nav_language.interpreter.plain.stepping import Stepper
from nav_language.interpreter.plain.traveller import Traveller
from nav_language.interpreter.plain.walker import Walker
from nav_language.language.numbers import ORDINAL_WORDS
from nav_language.route import Route, wording
from nav_language.route.route import NoRouteError, Tie
from nav_language.route.street import locate, metres_along, street_route
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.junctions import Junctions
from nav_language.world.roads import as_spoken_of

_BEAM = 8
_HORIZON, _LONGEST_HORIZON = 1500.0, 12_000.0
_TRUSTED, _TRUSTED_AT_A_NAME, _WORTH_OFFERING = 1.15, 2.3, 4.5
_CLEARLY_CHEAPER = 0.35
_SAME_PLACE = 30.0
_SUREST, _STRAIN_A_COST, _STRAIN_A_WORD = 0.97, 0.05, 0.02
_NOUNS = {'light': 'traffic light', 'mainroad': 'main road', 'end': 'end of the street'}


class MisfitError(NoRouteError):
    """The streets do not have what an order calls for."""


@dataclass(frozen=True)
class Found:
    """A route and reasons to doubt it; it is anchored if it ends at something that was named."""

    route: Route
    doubts: list[str]
    anchored: bool


class PlainFollower:
    """Carries out scripts on one map."""

    def __init__(self, world: World, ground: StreetGraph) -> None:
        self._world = world
        self._ground = ground
        self.roads = as_spoken_of(ground)
        self._junctions = Junctions(self.roads)

    def follow(self, script: Script, start: Pose) -> Found:
        """Raises NoRouteError if an order cannot be carried out, and says which."""
        measured = sum(abs(each.spot.metres) for each in script.orders)
        with suppress(MisfitError):
            return self._within(min(_HORIZON + measured, _LONGEST_HORIZON), script, start)
        return self._within(_LONGEST_HORIZON, script, start)

    def _within(self, horizon: float, script: Script, start: Pose) -> Found:
        orders = script.orders
        stepper = Stepper(self.roads, self._junctions, horizon)
        walker = Walker(self._ground, self.roads, stepper, self._world.landmarks)
        beam = [stepper.starting(pose) for pose in locate(self.roads, start).tolist()]
        for number, order in enumerate(orders, 1):
            last = number == len(orders)
            unknown = [name.said for name in order.spot.names if not name.landmarks]
            if unknown and (last or order.verb not in ('pass', 'note', 'towards')):
                raise NoRouteError(f'I do not know a place called "{unknown[0]}".')
            options = [(one, each) for one in beam for each in walker.obey(one, order, last=last)]
            only_describes = not last and order.verb in ('before', 'pass')
            if not options and only_describes and _names_one_thing(orders[number]):
                options = [(one, one.charged(PASSED_OVER)) for one in beam]
            beam = _cheapest(
                [replace(each, done=(*one.done, len(each.poses))) for one, each in options]
            )
            if not beam:
                raise MisfitError(f'I cannot find {self._missing(order)} on my way.')
        best, *rivals = beam
        sights = {min(at, len(best.poses) - 1): place for at, place in best.sights}
        anchored = _names_one_thing(orders[-1])
        strain = math.exp(-_STRAIN_A_COST * best.cost - _STRAIN_A_WORD * script.unread)
        confidence = _SUREST * strain / (1 + sum(self._doubt_from(each, best) for each in rivals))
        route = street_route(self._world, self.roads, start, best.poses, sights, confidence)
        vital = [each for each in orders if each.verb not in ('pass', 'note')]
        guessed = [n.said for each in vital for n in each.spot.names if n.sort == 'guess']
        doubts = [f'I do not know a place called "{said}".' for said in guessed]
        if best.cost > (_TRUSTED_AT_A_NAME if anchored else _TRUSTED):
            doubts.append('That does not quite fit my map.')
        elif any(e.cost < best.cost + _CLEARLY_CHEAPER for e in rivals if self._differ(e, best)):
            doubts.append('I can take that in more than one way.')
        elif _is_open_ended(orders):
            doubts.append('I did not catch how far to go.')
        return Found(replace(route, ties=tuple(self._ties(orders, best))), doubts, anchored)

    def _ties(self, orders: Sequence[Order], traveller: Traveller) -> Iterator[Tie]:
        for order, count in zip(orders, traveller.done, strict=True):
            named = (self._world.landmarks[i] for name in order.spot.names for i in name.landmarks)
            yield Tie(order.said, metres_along(self.roads, traveller.poses[:count]), tuple(named))

    def _differ(self, one: Traveller, other: Traveller) -> bool:
        ends = [each.poses[-1] for each in (one, other)]
        facing = self.roads.forward[ends[0]] @ self.roads.forward[ends[1]]
        turned = not one.index and not other.index and facing < 0.9
        return bool(math.dist(*self.roads.points[ends]) > _SAME_PLACE or turned)

    def _doubt_from(self, rival: Traveller, best: Traveller) -> float:
        return math.exp(4 * (best.cost - rival.cost)) if self._differ(rival, best) else 0.0

    def _missing(self, order: Order) -> str:
        spot = order.spot
        names = [
            self._world.landmarks[name.landmarks[0]].name
            if name.sort == 'street'
            else f'"{name.said}"'
            for name in spot.names
        ]
        nth = f'{ORDINAL_WORDS[spot.count]} ' if spot.count else ''
        onto = f' onto {names[0]}' if names else ''
        side = {1: 'left ', -1: 'right '}.get(spot.side, '')
        if order.verb == 'exit':
            return f'a roundabout with a {nth}exit{onto}'
        if order.verb == 'turn':
            return f'a {nth}{side}turning{onto}'
        if order.verb in ('head', 'straight'):
            return 'a street that goes on in that direction'
        if spot.noun == 'distance':
            return f'{wording.metres(spot.metres)} of street'
        if spot.noun in ('street', 'place'):
            return names[0]
        noun = _NOUNS.get(spot.noun, spot.noun)
        return f'the {nth}{side}{noun}' + (f' at {wording.listing(names, "and")}' if names else '')


def _cheapest(options: Sequence[Traveller]) -> list[Traveller]:
    distinct: dict[tuple[object, ...], Traveller] = {}
    for each in sorted(options, key=lambda each: each.cost):
        if each.cost < _WORTH_OFFERING:
            distinct.setdefault((each.run.poses[each.index], each.at is None, each.tied), each)
    return list(distinct.values())[:_BEAM]


def _is_open_ended(orders: Sequence[Order]) -> bool:
    """ "Follow High Street" is; "at the lights take High Street" ends there, as any turn does."""
    placed = len(orders) > 1 and orders[-2].verb == 'reach'
    return orders[-1].verb in ('head', 'follow', 'straight') and not placed


def _names_one_thing(order: Order) -> bool:
    return any(name.sort in ('street', 'place') for name in order.spot.names)
