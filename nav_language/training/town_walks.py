"""Generated street directions, for what people's directions teach too seldom.

Those also name shops, so from them alone the reader never learns to count; and few of them give
a point of the compass.
"""

import math
import random
from string import Formatter
from typing import NamedTuple

import numpy as np

from nav_language.interpreter.moves import MOST_COUNTED
from nav_language.interpreter.plain.vocabulary import COMPASS
from nav_language.language.numbers import ORDINAL_WORDS, UNITS_WORDS
from nav_language.training.corpora import Example, Streets
from nav_language.training.templates import draw
from nav_language.training.towns import random_town
from nav_language.world import Pose
from nav_language.world.geometry import ahead_and_left, wrap
from nav_language.world.streets import Mark

_TOWNS = 30
_LONGEST_ROUTE = 440.0
_COUNTS = (1, 1, 2, 2, 3, 3, 4, 4, 5)
_STARTS_TRIED, _WORDINGS_TRIED = 60, 20
_JOINERS = ('. ', ', then ', ' and ', ' and then ', '. Then ', ', ')
_GOALS: dict[str, dict[str, float]] = {
    'turn': {'junction': 4, 'light': 4, 'end': 1, 'turning': 2, 'street': 2, 'shop': 1},
    'stop': {'junction': 4, 'light': 4, 'end': 1, 'street': 2, 'shop': 2, 'half': 1, 'most': 0.5},
}
_SHARES = {'half': 0.5, 'most': 0.75}
_BY_A_SHOP = 12.0


class _Leg(NamedTuple):
    """Go to the `times`-th goal, and there "stop", or "turn" to the side `way`; or just "face"."""

    kind: str
    goal: str
    times: int = 1
    way: str = ''


class _MisfitError(Exception):
    """The streets do not allow a leg."""


class TownGenerator:
    """Walks through random towns, with directions."""

    def __init__(self, rng: random.Random) -> None:
        self._towns = [random_town(rng) for _ in range(_TOWNS)]

    def sample(self, rng: random.Random) -> Example:
        while True:
            turns = rng.choice((0, 0, 0, 1, 1, 1, 1, 2, 2, 3))
            legs = [_Leg('face', 'spot')] * (rng.random() < (0.1 if turns else 0.35))
            legs += [_random_leg('turn', rng) for _ in range(turns)]
            legs += [_random_leg('stop', rng)] * (not legs or rng.random() < 0.5)
            # The legs are kept while the start is sought, or high counts would be rare.
            for _ in range(_STARTS_TRIED):
                try:
                    return _Walk(rng.choice(self._towns), rng).along(legs)
                except _MisfitError:
                    continue


def _random_leg(kind: str, rng: random.Random) -> _Leg:
    way = rng.choice(('left', 'right'))
    goal = rng.choices(list(_GOALS[kind]), list(_GOALS[kind].values()))[0]
    most = MOST_COUNTED[_mark(goal, way)] if goal not in _SHARES else 1
    return _Leg(kind, goal, rng.choice([n for n in _COUNTS if n <= most]), way)


def _mark(goal: str, way: str) -> Mark:
    return next((mark for mark in MOST_COUNTED if mark in (goal, f'{way} {goal}')), 'junction')


class _Walk:
    """One route and its words, from a random start."""

    def __init__(self, town: Streets, rng: random.Random) -> None:
        self._town, self._graph, self._rng = town, town.graph, rng
        poses = np.flatnonzero(town.graph.junction == (rng.random() < 0.3))
        self._route = [int(poses[rng.randrange(len(poses))])]

    def along(self, legs: list[_Leg]) -> Example:
        graph, first = self._graph, self._route[0]
        text = self._clause(legs[0], may_set_off=True)
        text += ''.join(self._rng.choice(_JOINERS) + self._clause(leg) for leg in legs[1:])
        if graph.step[self._route].sum() > _LONGEST_ROUTE:
            raise _MisfitError
        start = Pose.at(graph.points[first], graph.yaws[first])
        return Example(self._town, text, start, np.array(self._route))

    def _clause(self, leg: _Leg, *, may_set_off: bool = False) -> str:
        sets_off = may_set_off and leg.kind != 'face' and self._rng.random() < 0.25
        if sets_off or leg.kind == 'face':
            self._turn(self._rng.uniform(-math.pi, math.pi), math.pi)
        slots = {'way': leg.way, 'on': self._name_of(self._route[-1]), 'compass': self._compass()}
        slots['go'] = draw(f'streets/{"set_off" if sets_off else "go"}', self._rng).format(**slots)
        if leg.kind == 'face' or leg.goal == 'shop':
            slots |= self._shop(leg.times * (leg.kind != 'face'))
        if leg.goal in _SHARES:
            self._part_of_a_block(_SHARES[leg.goal])
        elif leg.kind == 'turn' or leg.goal not in ('spot', 'shop'):
            for _ in range(1 if leg.goal == 'shop' else leg.times):
                self._go_to(self._graph.next_marked[_mark(leg.goal, leg.way)][0][self._route[-1]])
        slots |= self._cross_street() | _counting(leg.times, self._rng)
        if leg.kind == 'turn':
            if not self._graph.junction[self._route[-1]]:
                raise _MisfitError
            self._turn(math.pi / 2 if leg.way == 'left' else -math.pi / 2, 0.1)
        for _ in range(_WORDINGS_TRIED):
            wording = draw(f'streets/{leg.goal}_{leg.kind}', self._rng)
            needed = {field for _, field, _, _ in Formatter().parse(wording) if field}
            if needed <= slots.keys() and ('go' in needed or not sets_off):
                return wording.format(**slots)
        raise _MisfitError

    def _go_to(self, target: int) -> None:
        if target < 0:
            raise _MisfitError
        while self._route[-1] != target:
            self._route.append(int(self._graph.ahead[self._route[-1]]))

    def _turn(self, angle: float, tolerance: float) -> None:
        graph, here = self._graph, self._route[-1]
        ways = graph.turn_to[graph.turns_from(np.array([here]))]
        ways = np.append(ways, here) if graph.departs[here] else ways
        misfits = np.abs(wrap(graph.yaws[ways] - graph.yaws[here] - angle))
        if misfits.min() > tolerance:
            raise _MisfitError
        self._route.append(int(ways[misfits.argmin()]))

    def _part_of_a_block(self, share: float) -> None:
        graph, here = self._graph, self._route[-1]
        if not graph.junction[here]:
            raise _MisfitError
        before = len(self._route)
        self._go_to(graph.next_marked['junction'][0][here])
        del self._route[before + round(share * (len(self._route) - before)) :]

    def _shop(self, times: int) -> dict[str, str]:
        """Go on to the `times`-th shop; with 0, name the one that is here, if any."""
        graph, here = self._graph, self._route[-1]
        shops = [each for each in self._town.world.landmarks if each.kind != 'street']
        offsets = np.vstack([each.points for each in shops]) - graph.points[here]
        ahead, left = ahead_and_left(offsets, graph.forward[here])
        lined_up = ahead > _BY_A_SHOP if times else np.abs(ahead) < _BY_A_SHOP
        found = sorted(np.flatnonzero(lined_up & (np.abs(left) < _BY_A_SHOP)), key=ahead.item)
        if not found and times:
            raise _MisfitError
        if not found:
            return {}
        shop = found[:times][-1] if times else found[0]
        while (
            math.dist(graph.points[self._route[-1]], graph.points[here]) < ahead[shop] - 6 and times
        ):
            self._go_to(graph.ahead[self._route[-1]])
        name = self._rng.choice(('the ', '')) + shops[shop].name
        return {'shop': name, 'side': 'left' if left[shop] > 0 else 'right'}

    def _cross_street(self) -> dict[str, str]:
        graph, here = self._graph, self._route[-1]
        ways = graph.turn_to[graph.turns_from(np.array([here]))]
        ways = ways[graph.street[ways] != graph.street[here]]
        return {'cross': self._name_of(ways[0])} if len(ways) else {}

    def _name_of(self, pose: int) -> str:
        return self._town.world.landmarks[self._graph.street[pose]].name

    def _compass(self) -> str:
        eighths = self._graph.yaws[self._route[-1]] / (math.pi / 4)
        cardinal = 2 * round(eighths / 2)
        loosely = abs(eighths - cardinal) < 0.75 and self._rng.random() < 0.5
        point = COMPASS[(cardinal if loosely else round(eighths)) % 8]
        return self._rng.choice((point, f'{point[:5]} {point[5:]}'))


def _counting(count: int, rng: random.Random) -> dict[str, str]:
    slots = {
        'nth': rng.choice(('first', 'next')) if count == 1 else ORDINAL_WORDS[count],
        'count': rng.choice(('one', 'a')) if count == 1 else UNITS_WORDS[count],
        's': 's' * (count > 1),
    }
    if count > 1:
        slots |= {'passed': UNITS_WORDS[count - 1], 'ps': 's' * (count > 2)}
    if count == 2:
        slots['passed_nth'] = rng.choice(('first', 'next'))
    return slots
