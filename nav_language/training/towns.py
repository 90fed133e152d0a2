"""Random towns, in which directions can be generated."""

import itertools
import math
import random

import numpy as np

from nav_language.training.corpora import Streets
from nav_language.training.templates import lines_of
from nav_language.world import Landmark, StreetGraph, World
from nav_language.world.geometry import Floats, resample, unit
from nav_language.world.streets import ways_along

_SIZE = 7
_SHOPS = 70


def random_town(rng: random.Random) -> Streets:
    """A grid with uneven blocks, missing streets, scattered lights and shops."""
    longest = rng.choice((50, 60, 80, 130)), rng.choice((60, 80, 130, 300))
    xs, ys = (np.cumsum([rng.uniform(34, most) for _ in range(_SIZE)]) for most in longest)
    east, north = unit(rng.uniform(0, math.tau) + np.array([0, math.pi / 2]))
    crossings: Floats = np.array([x * east + y * north for x in xs for y in ys])
    grid = np.arange(_SIZE**2).reshape(_SIZE, _SIZE)
    streets = [*grid, *grid.T]
    names = [
        *lines_of('roads'),
        *(f'{n}th {rng.choice(("street", "avenue"))}' for n in range(6, 20)),
    ]
    landmarks = [
        Landmark(name, resample(crossings[street], 10.0), 'street')
        for name, street in zip(rng.sample(names, len(streets)), streets, strict=True)
    ]
    blocks = [
        (crossings[list(ends)], ends, number)
        for number, street in enumerate(streets)
        for ends in itertools.pairwise(street.tolist())
        if rng.random() < 0.9
    ]
    for name in rng.sample(lines_of('shops'), _SHOPS):
        first, last = rng.choice(blocks)[0]
        across = (last - first)[::-1] * [1, -1] / math.dist(first, last) * rng.choice((-1, 1))
        door = first + rng.uniform(0.3, 0.7) * (last - first) + rng.uniform(6, 10) * across
        landmarks.append(Landmark(name, door[None]))
    share = rng.uniform(0.4, 1.2)
    lights = crossings[[rng.random() < share for _ in crossings]]
    return Streets.of(World(StreetGraph(list(ways_along(blocks)), lights), tuple(landmarks)))
