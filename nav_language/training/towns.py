"""Generated street directions that only counting can follow.

People's directions also name shops, and from those alone the reader never learns to count.
"""

import itertools
import math
import random

import numpy as np

from nav_language.language.numbers import ORDINAL_WORDS, UNITS_WORDS
from nav_language.training.corpora import Example, Streets
from nav_language.training.templates import draw
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import Floats, unit
from nav_language.world.streets import Mark, ways_along

_TOWNS, _SIZE = 30, 7
_LONGEST_ROUTE = 440.0
_COUNTS = (1, 1, 1, 2, 2, 2, 3, 3, 4)
_JOINERS = ('. ', ', then ', ' and ', ' and then ', '. Then ', ', ')


class TownGenerator:
    """Grids with uneven blocks, missing streets and scattered lights, and routes through them."""

    def __init__(self, rng: random.Random) -> None:
        self._towns = [_town(rng) for _ in range(_TOWNS)]

    def sample(self, rng: random.Random) -> Example:
        town = rng.choice(self._towns)
        graph = town.graph
        turns = rng.choice((0, 1, 1, 1, 2, 2, 3))
        kinds = ['turn'] * turns + ['stop'] * (not turns or rng.random() < 0.75)
        while True:
            route = [rng.randrange(len(graph))]
            clauses = list(itertools.takewhile(bool, (_leg(graph, route, k, rng) for k in kinds)))
            short = graph.step[route].sum() < _LONGEST_ROUTE
            if len(clauses) == len(kinds) and short and not graph.junction[route[0]]:
                text = clauses[0] + ''.join(rng.choice(_JOINERS) + each for each in clauses[1:])
                start = Pose.at(graph.points[route[0]], graph.yaws[route[0]])
                return Example(town, text, start, np.array(route))


def _town(rng: random.Random) -> Streets:
    xs, ys = (np.cumsum([rng.uniform(40, 130) for _ in range(_SIZE)]) for _ in range(2))
    east, north = unit(rng.uniform(0, math.tau) + np.array([0, math.pi / 2]))
    crossings: Floats = np.array([x * east + y * north for x in xs for y in ys])
    grid = np.arange(_SIZE**2).reshape(_SIZE, _SIZE)
    blocks = [pair for line in (*grid, *grid.T) for pair in itertools.pairwise(line.tolist())]
    lines = [(crossings[list(ends)], ends, -1) for ends in blocks if rng.random() < 0.85]
    share = rng.uniform(0.3, 1)
    lights = crossings[[rng.random() < share for _ in crossings]]
    return Streets.of(World(StreetGraph(list(ways_along(lines)), lights)))


def _leg(graph: StreetGraph, route: list[int], kind: str, rng: random.Random) -> str:
    """Extend a route to a counted place and say so, or say nothing if there is no such place."""
    way = rng.choice(('left', 'right'))
    turning: Mark = 'left turning' if way == 'left' else 'right turning'
    marks: list[Mark] = ['junction', 'light', 'end', turning]
    mark = rng.choices(marks, (4, 3, 1, 2 * (kind == 'turn')))[0]
    count = 1 if mark == 'end' else rng.choice(_COUNTS)
    for _ in range(count):
        target = graph.next_marked[mark][0][route[-1]]
        if target < 0:
            return ''
        route.append(int(graph.ahead[route[-1]]))
        while route[-1] != target:
            route.append(int(graph.ahead[route[-1]]))
    if kind == 'turn':
        turns = graph.turns_from(np.array(route[-1:]))
        wanted = math.pi / 2 if way == 'left' else -math.pi / 2
        turns = turns[np.abs(graph.turn_angle[turns] - wanted) < 0.1]
        if not len(turns) or not graph.junction[route[-1]]:
            return ''
        route.append(int(graph.turn_to[turns[0]]))
    wording = draw(f'streets/{mark.split()[-1]}_{kind}', rng)
    if ('{passed}' in wording and count < 2) or ('{passed_nth}' in wording and count != 2):
        return ''
    return wording.format(
        way=way,
        nth=rng.choice(('first', 'next')) if count == 1 else ORDINAL_WORDS[count],
        count=UNITS_WORDS[count],
        s='s' * (count > 1),
        passed=UNITS_WORDS[count - 1],
        passed_nth=rng.choice(('first', 'next')),
        ps='s' * (count > 2),
    )
