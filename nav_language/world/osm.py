"""OpenStreetMap files: the ways that a ground robot may use, and the things beside them."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import osmium

from nav_language.files import blaming
from nav_language.world.geometry import Floats, resample
from nav_language.world.landmark import Landmark
from nav_language.world.projection import Projection
from nav_language.world.streets import StreetGraph, ways_along
from nav_language.world.world import World

_ROADS = ('primary', 'secondary', 'tertiary')
_USABLE = {
    *_ROADS,
    *(f'{road}_link' for road in _ROADS),
    *('unclassified', 'residential', 'living_street', 'service', 'road', 'track'),
    *('pedestrian', 'footway', 'path', 'cycleway'),
}
_CATEGORY_KEYS = (
    *('amenity', 'shop', 'leisure', 'tourism', 'historic', 'cuisine', 'sport', 'railway'),
    'highway',
)
_ALIAS_KEYS = ('name:en', 'short_name', 'alt_name', 'brand')
_UNREMARKABLE = {
    *('yes', 'no', 'crossing', 'street_lamp', 'give_way', 'stop', 'turning_circle', 'switch'),
    *('signal', 'traffic_signals', 'waste_basket', 'bench', 'level_crossing'),
}
_OUTLINE_STEP = 12.0
_Position = tuple[float, float]


@dataclass
class _Street:
    name: str
    nodes: list[int]
    positions: list[_Position]


class _Collector(osmium.SimpleHandler):
    def __init__(self) -> None:
        super().__init__()
        self.streets: list[_Street] = []
        self.things: list[tuple[dict[str, str], list[_Position]]] = []
        self.lights: list[_Position] = []

    def node(self, node: Any) -> None:
        if len(node.tags) and node.location.valid():
            position = (node.location.lat, node.location.lon)
            if node.tags.get('highway') == 'traffic_signals':
                self.lights.append(position)
            else:
                self._add_thing(node, [position])

    def way(self, way: Any) -> None:
        tags = way.tags
        if 'highway' not in tags:
            if way.is_closed():
                self._add_thing(way, [(n.lat, n.lon) for n in way.nodes if n.location.valid()])
            return
        access = tags.get('foot', tags.get('access'))
        if tags['highway'] not in _USABLE or access in ('no', 'private'):
            return
        # An extract cuts ways at its edge; the pieces must not be joined across the gaps.
        for present, run in itertools.groupby(way.nodes, lambda node: node.location.valid()):
            nodes = [(node.ref, (node.lat, node.lon)) for node in run] if present else []
            if len(nodes) > 1:
                ids, positions = map(list, zip(*nodes, strict=True))
                self.streets.append(_Street(tags.get('name', ''), ids, positions))

    def _add_thing(self, thing: Any, positions: list[_Position]) -> None:
        tags = {tag.k: tag.v for tag in thing.tags}
        if positions and (tags.get('name') or _categories(tags)):
            self.things.append((tags, positions))


def read_osm(path: Path, datum: _Position | None = None) -> World:
    """Read a `.osm`, `.osm.gz` or `.osm.pbf` file.

    Args:
        datum: The latitude and longitude of the map frame's origin; by default the middle.

    Raises:
        FileError: The file is unreadable, malformed or has no usable way.
    """
    found = _Collector()
    with blaming(path, RuntimeError, osmium.InvalidLocationError):
        path.stat()
        # An absolute path, because osmium would download a name that begins like a URL.
        found.apply_file(str(path.absolute()), locations=True)
        if not found.streets:
            raise ValueError('it has no street or path that a ground robot may use')
    middle = np.median([street.positions[0] for street in found.streets], axis=0)
    projection = Projection(*(datum or middle.tolist()))

    names = sorted({street.name for street in found.streets} - {''})
    index_of = {name: index for index, name in enumerate(names)}
    ways = list(
        ways_along(
            [
                (
                    projection.to_metres(street.positions),
                    street.nodes,
                    index_of.get(street.name, -1),
                )
                for street in found.streets
            ]
        )
    )
    lines = defaultdict(list)
    for way in ways:
        lines[way.street].append(way.points)
    landmarks = [Landmark(name, np.vstack(lines[i]), 'street') for i, name in enumerate(names)]
    landmarks += [
        _landmark(tags, projection.to_metres(positions)) for tags, positions in found.things
    ]
    return World(StreetGraph(ways, projection.to_metres(found.lights)), (*landmarks,), projection)


def _categories(tags: dict[str, str]) -> tuple[str, ...]:
    values = (value for key in _CATEGORY_KEYS for value in tags.get(key, '').split(';'))
    return tuple(v.replace('_', ' ') for v in values if v and v not in _UNREMARKABLE)


def _landmark(tags: dict[str, str], points: Floats) -> Landmark:
    return Landmark(
        name=tags.get('name', ''),
        points=resample(points, _OUTLINE_STEP) if len(points) > 1 else points,
        aliases=tuple(tags[key] for key in _ALIAS_KEYS if key in tags),
        categories=_categories(tags),
    )
