"""Nav2's route graphs and dock databases, and the waypoints that its RViz panel saves."""

import math
import re
from collections.abc import Iterator
from typing import Any

from nav_language.files import finite_numbers
from nav_language.places.names import kind_of
from nav_language.world import Landmark
from nav_language.world.geometry import wrap
from nav_language.world.landmark_file import faults_at, landmark_from

_NAME_KEYS = ('name', 'label', 'title')


def spoken(identifier: str) -> str:
    """ "homeDock_2" as "home dock 2"; what has spaces was written for people, and stays."""
    if ' ' in identifier:
        return identifier
    words = re.sub(r'_+|(?<=[a-z])(?=[A-Z\d])', ' ', identifier).split()
    return ' '.join(word if word.isupper() or len(words) == 1 else word.lower() for word in words)


def docks(database: Any) -> Iterator[Landmark]:
    """A dock's pose is that of the robot as it drives in, so the dock faces the other way."""
    for name, dock in _mapping(database, '"docks"').items():
        with faults_at(f'dock "{name}"'):
            _check_frame(_mapping(dock, 'it'))
            x, y, yaw = finite_numbers(dock.get('pose'), 3, 'pose')
            front = wrap(yaw + math.pi)
            yield landmark_from({'name': spoken(name), 'point': [x, y], 'front': front})


def waypoints(saved: Any) -> Iterator[Landmark]:
    for name, waypoint in _mapping(saved, '"waypoints"').items():
        with faults_at(f'waypoint "{name}"'):
            x, y, _ = finite_numbers(_mapping(waypoint, 'it').get('pose'), 3, 'pose')
            yield landmark_from({'name': spoken(name), 'kind': 'area', 'point': [x, y]})


def route_graph(graph: Any) -> list[Landmark]:
    """The named points and polygons; if none has a name, every node by its id."""
    features = _mapping(graph, 'a route graph').get('features')
    if not isinstance(features, list):
        raise ValueError('expected a GeoJSON FeatureCollection')
    named: list[Landmark] = []
    numbered: list[Landmark] = []
    for number, feature in enumerate(features, 1):
        with faults_at(f'feature {number}'):
            geometry = _mapping(_mapping(feature, 'it').get('geometry') or {}, 'geometry')
            properties = _mapping(feature.get('properties') or {}, 'properties')
            name = _name_in(properties) or _name_in(properties.get('metadata'))
            shape, coordinates = geometry.get('type'), geometry.get('coordinates')
            if name and shape == 'Polygon':
                ring = [_flat(corner) for corner in _list(_list(coordinates)[0])]
                entry = {'kind': kind_of(name) or 'area', 'polygon': ring}
            elif shape == 'Point':
                entry = {'kind': 'area', 'point': _flat(coordinates)}
            else:
                continue
            _check_frame(properties)
            place = landmark_from({'name': name or f'node {properties.get("id", number)}', **entry})
            (named if name else numbered).append(place)
    return named or numbered


def _name_in(properties: Any) -> str:
    items = properties.items() if isinstance(properties, dict) else ()
    names = {key.lower(): value for key, value in items if type(value) in (str, int)}
    return next((spoken(str(names[key])) for key in _NAME_KEYS if key in names), '')


def _check_frame(fields: dict[str, Any]) -> None:
    frame = str(fields.get('frame') or 'map')
    if frame.split('/')[-1] != 'map':
        raise ValueError(f'it is in the frame "{frame}", not in "map"')


def _flat(position: Any) -> list[Any]:
    return _list(position)[:2]


def _list(coordinates: Any) -> list[Any]:
    if not isinstance(coordinates, list) or not coordinates:
        raise ValueError('its coordinates are missing')
    return coordinates


def _mapping(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f'{what} must be a mapping of the form "key: value"')
    return value
