"""OpenStreetMap files: the ways, what bars a ground robot from them, and the things beside them."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import osmium

from nav_language.files import blaming
from nav_language.world import access
from nav_language.world.addresses import house
from nav_language.world.geometry import Floats, points_along, resample
from nav_language.world.landmark import Landmark
from nav_language.world.projection import Projection
from nav_language.world.streets import StreetGraph, ways_along
from nav_language.world.traits import Trait, is_square, traits_of
from nav_language.world.walls import Walls
from nav_language.world.world import World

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
_BARRIER_ARMS = 1.5 * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])
_Position = tuple[float, float]


@dataclass
class _Street:
    name: str
    nodes: list[int]
    positions: list[_Position]
    closure: str
    on_the_ground: bool
    traits: Trait


class _Relations(osmium.SimpleHandler):
    """A pass of its own, because a file lists relations after their members."""

    def __init__(self) -> None:
        super().__init__()
        self.areas: list[tuple[dict[str, str], list[int]]] = []
        self.street_of: dict[tuple[str, int], str] = {}

    def relation(self, relation: Any) -> None:
        tags = _tags(relation)
        if tags.get('type') == 'multipolygon':
            outer = [m.ref for m in relation.members if m.type == 'w' and m.role != 'inner']
            self.areas.append((tags, outer))
        elif tags.get('type') == 'associatedStreet' and 'name' in tags:
            self.street_of |= {(m.type, m.ref): tags['name'] for m in relation.members}


class _Collector(osmium.SimpleHandler):
    def __init__(self, relations: _Relations) -> None:
        super().__init__()
        self._relations = relations
        self._outlines: dict[int, list[_Position]] = {
            way: [] for _, ways in relations.areas for way in ways
        }
        self.houses: defaultdict[tuple[str, int], list[_Position]] = defaultdict(list)
        self.street_aliases: defaultdict[str, set[str]] = defaultdict(set)
        self.mini_roundabouts: dict[int, bool] = {}
        self.streets: list[_Street] = []
        self.things: list[tuple[dict[str, str], list[_Position]]] = []
        self.lights: list[_Position] = []
        self.barriers: dict[int, str] = {}
        self.walls: list[list[_Position]] = []

    def node(self, node: Any) -> None:
        if len(node.tags) and node.location.valid():
            tags, position = _tags(node), (node.location.lat, node.location.lon)
            if closure := access.node_closure(tags):
                self.barriers[node.id] = closure
            if tags.get('highway') == 'mini_roundabout':
                self.mini_roundabouts[node.id] = tags.get('direction') == 'clockwise'
            if tags.get('highway') == 'traffic_signals':
                self.lights.append(position)
            else:
                self._add_thing(tags, [position], ('n', node.id))

    def way(self, way: Any) -> None:
        tags = _tags(way)
        on_the_ground = access.is_on_the_ground(tags)
        if access.is_street(tags):
            name, closure = tags.get('name', ''), access.way_closure(tags)
            order, traits = -1 if tags.get('oneway') == '-1' else 1, traits_of(tags)
            self.streets += [
                _Street(name, nodes[::order], positions[::order], closure, on_the_ground, traits)
                for nodes, positions in _runs(way)
            ]
            self.street_aliases[name].update(_aliases(tags))
        elif access.is_wall(tags) and on_the_ground:
            self.walls += [positions for _, positions in _runs(way)]
        if way.id in self._outlines:
            self._outlines[way.id] = _positions(way)
        if ('highway' not in tags or is_square(tags)) and way.is_closed() and _is_notable(tags):
            self._add_thing(tags, _positions(way), ('w', way.id))

    def add_areas(self) -> None:
        for tags, ways in self._relations.areas:
            if 'highway' not in tags or is_square(tags):
                self._add_thing(tags, _chained([self._outlines[way] for way in ways]))

    def _add_thing(
        self, tags: dict[str, str], positions: list[_Position], key: tuple[str, int] = ('', 0)
    ) -> None:
        if not positions:
            return
        if tags.get('name') or _categories(tags):
            self.things.append((tags, positions))
        street = tags.get('addr:street') or self._relations.street_of.get(key, '')
        for number in re.findall(r'(?:^|[-;,])\s*(\d{1,5})', tags.get('addr:housenumber', '')):
            self.houses[street, int(number)] += positions


def _is_notable(tags: dict[str, str]) -> bool:
    return bool(tags.get('name') or 'addr:housenumber' in tags or _categories(tags))


def _positions(way: Any) -> list[_Position]:
    return [(node.lat, node.lon) for node in way.nodes if node.location.valid()]


def _chained(lines: list[list[_Position]]) -> list[_Position]:
    """The longest outline that some lines make, end to end."""
    lines = [line for line in lines if line]
    outlines = []
    while lines:
        outline = lines.pop()
        while joined := next((each for each in lines if outline[-1] in (each[0], each[-1])), None):
            lines.remove(joined)
            outline = outline + (joined if joined[0] == outline[-1] else joined[::-1])[1:]
        outlines.append(outline)
    return max(outlines, key=len, default=[])


def _tags(thing: Any) -> dict[str, str]:
    return {tag.k: tag.v for tag in thing.tags}


def _runs(way: Any) -> Iterator[tuple[list[int], list[_Position]]]:
    """An extract cuts ways at its edge; the pieces must not be joined across the gaps."""
    for present, run in itertools.groupby(way.nodes, lambda node: node.location.valid()):
        nodes = [(node.ref, (node.lat, node.lon)) for node in run] if present else []
        if len(nodes) > 1:
            yield [number for number, _ in nodes], [position for _, position in nodes]


def read_osm(path: Path, datum: _Position | None = None) -> World:
    """Read a `.osm`, `.osm.gz` or `.osm.pbf` file.

    Args:
        datum: The latitude and longitude of the map frame's origin; by default the middle.

    Raises:
        FileError: The file is unreadable, malformed or has no usable way.
    """
    relations = _Relations()
    with blaming(path, RuntimeError, osmium.InvalidLocationError):
        path.stat()
        # An absolute path, because osmium would download a name that begins like a URL.
        relations.apply_file(str(path.absolute()))
        found = _Collector(relations)
        found.apply_file(str(path.absolute()), locations=True)
        found.add_areas()
        usable = [street for street in found.streets if not street.closure]
        if all(node in found.barriers for street in usable for node in street.nodes):
            raise ValueError('it has no street or path that a ground robot may use')
    middle = np.median([street.positions[0] for street in usable], axis=0)
    projection = Projection(*(datum or middle.tolist()))

    names = sorted({street.name for street in found.streets} - {''})
    graph = _graph(found, projection, {name: index for index, name in enumerate(names)})
    lines = defaultdict(list)
    for way in graph.ways:
        lines[way.street].append(way.points)
    landmarks = [
        Landmark(name, np.vstack(lines[i]), 'street', tuple(sorted(found.street_aliases[name])))
        for i, name in enumerate(names)
    ]
    landmarks += [
        _landmark(tags, projection.to_metres(positions)) for tags, positions in found.things
    ]
    landmarks += [
        house(street, number, projection.to_metres(positions))
        for (street, number), positions in found.houses.items()
        if street and street in found.street_aliases
    ]
    return World(graph, (*landmarks,), projection)


def _graph(found: _Collector, projection: Projection, index_of: dict[str, int]) -> StreetGraph:
    outlines = [projection.to_metres(wall) for wall in found.walls]
    walls, barriers = Walls(outlines), dict(found.barriers)
    new_nodes = itertools.count(max(*barriers, *(max(s.nodes) for s in found.streets), 0) + 1)
    lines = []
    for street in found.streets:
        points, nodes = projection.to_metres(street.positions), list(street.nodes)
        if street.on_the_ground and street.closure:
            outlines.append(points)
        elif street.on_the_ground and found.walls:
            # A wall that shares a node with the street has an opening there, or a tagged barrier.
            crossings = zip(*walls.crossings(points[:-1], points[1:]), strict=True)
            for segment, along in sorted(crossings, reverse=True):
                crossing = points_along(points[segment : segment + 2], along)
                points = np.insert(points, segment + 1, crossing, axis=0)
                nodes.insert(segment + 1, next(new_nodes))
                barriers[nodes[segment + 1]] = 'a wall or fence'
        for point, node in zip(points, nodes, strict=True):
            if node in barriers:  # So that the robot does not start on its far side.
                outlines.extend(point + _BARRIER_ARMS)
        lines.append((points, nodes, index_of.get(street.name, -1)))
    closures = [street.closure for street in found.streets]
    ways = list(ways_along(lines, closures, barriers, [street.traits for street in found.streets]))
    lights = projection.to_metres(found.lights)
    return StreetGraph(ways, lights, barriers, Walls(outlines), found.mini_roundabouts)


def _categories(tags: dict[str, str]) -> tuple[str, ...]:
    if is_square(tags):
        return ('square',)
    values = (value for key in _CATEGORY_KEYS for value in tags.get(key, '').split(';'))
    return tuple(v.replace('_', ' ') for v in values if v and v not in _UNREMARKABLE)


def _aliases(tags: dict[str, str]) -> tuple[str, ...]:
    return tuple(tags[key] for key in _ALIAS_KEYS if key in tags)


def _landmark(tags: dict[str, str], points: Floats) -> Landmark:
    return Landmark(
        name=tags.get('name', ''),
        points=resample(points, _OUTLINE_STEP) if len(points) > 1 else points,
        aliases=_aliases(tags),
        categories=_categories(tags),
    )
