"""Generated street directions that only counting can follow.

People's directions also name shops, and from those alone the reader never learns to count.
"""

import itertools
import math
import random
from typing import NamedTuple

import numpy as np

from nav_language.interpreter.moves import MOST_COUNTED
from nav_language.language.numbers import ORDINAL_WORDS, UNITS_WORDS
from nav_language.training.corpora import Example, Streets
from nav_language.training.templates import draw
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import Floats, unit
from nav_language.world.streets import Mark, ways_along

_TOWNS, _SIZE = 30, 7
_LONGEST_ROUTE = 440.0
_COUNTS = (1, 1, 2, 2, 3, 3, 4, 4, 5)
_STARTS_TRIED = 60
_JOINERS = ('. ', ', then ', ' and ', ' and then ', '. Then ', ', ')


class _Leg(NamedTuple):
    """Go to the `times`-th mark, and there "stop", or "turn" to the side `way`."""

    kind: str
    mark: Mark
    times: int
    way: str


class TownGenerator:
    """Grids with uneven blocks, missing streets and scattered lights, and routes through them."""

    def __init__(self, rng: random.Random) -> None:
        self._towns = [_town(rng) for _ in range(_TOWNS)]

    def sample(self, rng: random.Random) -> Example:
        while True:
            turns = rng.choice((0, 1, 1, 1, 1, 2, 2, 3))
            kinds = ['turn'] * turns + ['stop'] * (not turns or rng.random() < 0.6)
            legs = [_random_leg(kind, rng) for kind in kinds]
            # The legs are kept while the start is sought, or high counts would be rare.
            for _ in range(_STARTS_TRIED):
                town = rng.choice(self._towns)
                graph = town.graph
                route = [rng.randrange(len(graph))]
                if graph.junction[route[0]] or not all(_drive(graph, route, leg) for leg in legs):
                    continue
                if graph.step[route].sum() < _LONGEST_ROUTE:
                    first, *rest = (_wording(leg, rng) for leg in legs)
                    text = first + ''.join(rng.choice(_JOINERS) + clause for clause in rest)
                    start = Pose.at(graph.points[route[0]], graph.yaws[route[0]])
                    return Example(town, text, start, np.array(route))


def _town(rng: random.Random) -> Streets:
    longest_block = rng.choice((50, 60, 80, 130))
    xs, ys = (np.cumsum([rng.uniform(34, longest_block) for _ in range(_SIZE)]) for _ in range(2))
    east, north = unit(rng.uniform(0, math.tau) + np.array([0, math.pi / 2]))
    crossings: Floats = np.array([x * east + y * north for x in xs for y in ys])
    grid = np.arange(_SIZE**2).reshape(_SIZE, _SIZE)
    blocks = [pair for line in (*grid, *grid.T) for pair in itertools.pairwise(line.tolist())]
    lines = [(crossings[list(ends)], ends, -1) for ends in blocks if rng.random() < 0.9]
    share = rng.uniform(0.4, 1.2)
    lights = crossings[[rng.random() < share for _ in crossings]]
    return Streets.of(World(StreetGraph(list(ways_along(lines)), lights)))


def _random_leg(kind: str, rng: random.Random) -> _Leg:
    way = rng.choice(('left', 'right'))
    turning: Mark = 'left turning' if way == 'left' else 'right turning'
    marks: list[Mark] = ['junction', 'light', 'end', turning]
    mark = rng.choices(marks, (4, 4, 1, 2 * (kind == 'turn')))[0]
    return _Leg(kind, mark, rng.choice([n for n in _COUNTS if n <= MOST_COUNTED[mark]]), way)


def _drive(graph: StreetGraph, route: list[int], leg: _Leg) -> bool:
    """Extend a route by a leg, if the streets allow it."""
    for _ in range(leg.times):
        target = graph.next_marked[leg.mark][0][route[-1]]
        if target < 0:
            return False
        route.append(int(graph.ahead[route[-1]]))
        while route[-1] != target:
            route.append(int(graph.ahead[route[-1]]))
    if leg.kind == 'turn':
        turns = graph.turns_from(np.array(route[-1:]))
        wanted = math.pi / 2 if leg.way == 'left' else -math.pi / 2
        turns = turns[np.abs(graph.turn_angle[turns] - wanted) < 0.1]
        if not len(turns) or not graph.junction[route[-1]]:
            return False
        route.append(int(graph.turn_to[turns[0]]))
    return True


def _wording(leg: _Leg, rng: random.Random) -> str:
    count = leg.times
    while True:
        wording = draw(f'streets/{leg.mark.split()[-1]}_{leg.kind}', rng)
        if ('{passed}' not in wording or count > 1) and (
            '{passed_nth}' not in wording or count == 2
        ):
            return wording.format(
                way=leg.way,
                nth=rng.choice(('first', 'next')) if count == 1 else ORDINAL_WORDS[count],
                count=UNITS_WORDS[count],
                s='s' * (count > 1),
                passed=UNITS_WORDS[count - 1],
                passed_nth=rng.choice(('first', 'next')),
                ps='s' * (count > 2),
            )
