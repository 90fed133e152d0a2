"""House numbers as landmarks: those on the map, and those that must lie between them."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

import numpy as np

from nav_language.world.access import Tags
from nav_language.world.extract import THINGS, Feature, Role
from nav_language.world.geometry import Floats, distances_along, points_along
from nav_language.world.landmark import Landmark

_HOUSE = ('house number',)
_NUMBER = re.compile(r'(?:^|[-;,])\s*(\d{1,5})')
_STEPS = {'all': 1, 'odd': 2, 'even': 2} | {str(step): step for step in range(1, 101)}
_WIDEST_GAP, _MOST_SKIPPED = 100.0, 100  # Between neighbours, in metres and in numbers.
_MOST_A_METRE = 5
_Address = tuple[str, int]


def address(street: str, number: int) -> str:
    return f'{street} {number}'


def is_house(landmark: Landmark) -> bool:
    return landmark.categories == _HOUSE


def houses(features: Sequence[Feature], streets: Container[str]) -> list[Landmark]:
    """A landmark for all that has one number on a street, whatever letters follow it."""
    numbered = [f for f in features if f.role in THINGS and _numbers(f.tags)]
    outlines = defaultdict(list)
    for each in numbered:
        for number in _numbers(each.tags):
            outlines[each.tags.get('addr:street', ''), number].append(each.points)
    known = {key: np.concatenate(points) for key, points in outlines.items()}
    nodes = {int(each.ids[0]): each.tags for each in numbered if each.role == Role.POINT}
    lines = (each for each in features if each.role == Role.NUMBERING)
    for key, points in (house for line in lines for house in _along(line, nodes)):
        known.setdefault(key, points)
    known = {key: points for key, points in known.items() if key[0] in streets}
    for key, points in list(_between_neighbours(known)):
        known.setdefault(key, points)
    return [Landmark(address(*key), points, categories=_HOUSE) for key, points in known.items()]


def _numbers(tags: Tags) -> list[int]:
    return [int(each) for each in _NUMBER.findall(tags.get('addr:housenumber', ''))]


def _along(line: Feature, nodes: dict[int, Tags]) -> Iterator[tuple[_Address, Floats]]:
    """The houses that an `addr:interpolation` way stands for."""
    step = _STEPS.get(line.tags['addr:interpolation'])
    ends = [(at, nodes[node]) for at, node in enumerate(line.ids.tolist()) if node in nodes]
    for (first, one), (last, other) in pairwise(ends):
        streets = {tags.get('addr:street', '') for tags in (line.tags, one, other)} - {''}
        numbers = _numbers(one)[0], _numbers(other)[0]
        if step and len(streets) == 1:
            yield from _spread(streets.pop(), *numbers, step, line.points[first : last + 1])


def _between_neighbours(known: dict[_Address, Floats]) -> Iterator[tuple[_Address, Floats]]:
    """Odd numbers between odd ones, and even between even, where those are close together."""
    for (street, low), (same, high) in pairwise(sorted(known, key=lambda k: (k[0], k[1] % 2, k))):
        if street == same and 2 < high - low <= _MOST_SKIPPED:
            line = np.array([known[street, number].mean(axis=0) for number in (low, high)])
            if distances_along(line)[-1] <= _WIDEST_GAP:
                yield from _spread(street, low, high, 2, line)


def _spread(
    street: str, first: int, last: int, step: int, line: Floats
) -> Iterator[tuple[_Address, Floats]]:
    """Numbers evenly along a line, if the step leads from the first to the last."""
    count, rest = divmod(abs(last - first), step)
    length = distances_along(line)[-1]
    if not rest and count <= _MOST_A_METRE * length:
        numbers = np.linspace(first, last, count + 1).round().astype(int).tolist()
        points = points_along(line, np.linspace(0, length, count + 1))
        yield from (((street, n), point[None]) for n, point in zip(numbers, points, strict=True))
