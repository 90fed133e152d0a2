"""The `landmarks.yaml` format."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from nav_language.files import blaming, finite_number, read_yaml
from nav_language.world.geometry import Floats
from nav_language.world.grid import OccupancyGrid
from nav_language.world.landmark import Landmark, belonging_on
from nav_language.world.map_mark import MARK_POINTS, MapMark

VERSION = '1'
KINDS = ('object', 'room', 'door', 'area')
MAX_LANDMARKS, MAX_ALIASES, MAX_NAME, MAX_MAPS = 5000, 50, 100, 200
MAX_CORNERS, MAX_ALL_CORNERS = 1000, 100_000
MAX_SIZE, MAX_COORDINATE = 2000.0, 1e8
_FIELDS = ('name', 'aliases', 'kind', 'polygon', 'point', 'front', 'map')
_EMPTY = ('', '~', 'null')
_log = logging.getLogger(__name__)


def read_landmarks(path: Path | str, grid: OccupancyGrid | None = None) -> tuple[Landmark, ...]:
    """Read a landmark file; with a grid, leave out the places of other maps, and warn of them.

    Raises:
        FileError: The file is unreadable or malformed; the message names the landmark.
    """
    with blaming(path):
        landmarks = _landmarks(_lowered(read_yaml(Path(path))))
    here = belonging_on(grid, landmarks) if grid else landmarks
    if names := sorted({each.name for each in set(landmarks).difference(here)}):
        _log.warning('%s: left out what belongs to a different map: %.300s', path, ', '.join(names))
    return here


def landmark_from(entry: Any, marks: Mapping[str, MapMark] | None = None) -> Landmark:
    """The landmark that an entry of the file describes.

    Raises:
        ValueError: It is malformed.
    """
    if not isinstance(entry, dict):
        raise ValueError('expected a name and a point or polygon')
    entry = _lowered(entry)
    for field in entry:
        if field not in _FIELDS:
            raise ValueError(f'unknown field "{field}"; the fields are {", ".join(_FIELDS)}')
    given = {field: value for field, value in entry.items() if value not in (*_EMPTY, None)}
    aliases = given.get('aliases', [])
    if isinstance(aliases, str):
        aliases = [alias for alias in re.split('[,;|]', aliases) if alias.strip()]
    if not isinstance(aliases, list) or len(aliases) > MAX_ALIASES:
        raise ValueError(f'aliases must be a list of at most {MAX_ALIASES} names')
    kind: Any = _text(given.get('kind', 'object'), 'kind').lower()
    if kind not in KINDS:
        raise ValueError(f'kind "{kind}" is not one of {", ".join(KINDS)}')
    mark = (marks or {}).get(_text(given['map'], 'map')) if 'map' in given else None
    if 'map' in given and mark is None:
        raise ValueError(f'map "{given["map"]}" is not listed under "maps:"')
    return Landmark(
        name=_text(entry.get('name'), 'name'),
        points=_points(given),
        kind=kind,
        aliases=tuple(_text(alias, 'an alias') for alias in aliases),
        front=decimal(given['front'], 'front') if 'front' in given else None,
        map_mark=mark,
    )


def shape_of(points: Floats) -> dict[str, list[Any]]:
    """An entry's point or polygon, to the millimetre; a door's line goes there and back."""
    corners = (points.round(3) + 0.0).tolist()
    if len(corners) == 1:
        return {'point': corners[0]}
    return {'polygon': corners if len(corners) > 2 else [*corners, corners[0]]}


def marks_in(maps: Any) -> dict[str, MapMark]:
    """The section "maps:", which has the "x y" of some walls under each map's label."""
    maps = {} if maps in _EMPTY else maps
    if not isinstance(maps, dict) or len(maps) > MAX_MAPS:
        raise ValueError(f'expected at most {MAX_MAPS} lines "label: walls" under "maps:"')
    marks = {}
    for label, walls in maps.items():
        pairs = walls.split(',') if isinstance(walls, str) else []
        if not 0 < len(pairs) <= MARK_POINTS:
            raise ValueError(f'map "{label}": expected up to {MARK_POINTS} points "x y, x y"')
        marks[label] = MapMark(tuple(_point(pair, f'a wall of map "{label}"') for pair in pairs))
    return marks


def decimal(value: Any, what: str) -> float:
    """A number as people type it: with a decimal point or comma, and any kind of minus."""
    if isinstance(value, str):
        value = re.sub('[\u2212\u2013]', '-', value if '.' in value else value.replace(',', '.', 1))
    return finite_number(value, what)


@contextmanager
def faults_at(place: str) -> Iterator[None]:
    """Say where in a file a bad value is."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f'{place:.150}: {error}') from error


def _landmarks(document: dict[str, Any]) -> tuple[Landmark, ...]:
    if document.get('version', VERSION) not in (VERSION, f'{VERSION}.0'):
        raise ValueError(f'this nav_language reads only version {VERSION} of the format')
    entries = [] if document.get('landmarks') in _EMPTY else document.get('landmarks')
    if not isinstance(entries, list):
        raise ValueError('expected a list under "landmarks:"')
    if len(entries) > MAX_LANDMARKS:
        raise ValueError(f'it has more than the limit of {MAX_LANDMARKS:,} landmarks')
    marks, landmarks, corners = marks_in(document.get('maps', {})), [], 0
    for number, entry in enumerate(entries, 1):
        name = entry.get('name') if isinstance(entry, dict) else None
        called = f' ("{name:.{MAX_NAME}}")' if isinstance(name, str) and name else ''
        with faults_at(f'landmark {number}{called}'):
            landmarks.append(landmark_from(entry, marks))
        corners += len(landmarks[-1].points)
        if corners > MAX_ALL_CORNERS:
            raise ValueError(f'it has more than the limit of {MAX_ALL_CORNERS:,} corners in all')
    return tuple(landmarks)


def _lowered(mapping: dict[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in mapping.items():
        if key.lower() in lowered:
            raise ValueError(f'"{key.lower()}" is given twice')
        lowered[key.lower()] = value
    return lowered


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str) or not any(letter.isalnum() for letter in value):
        raise ValueError(f'{what} must be text with a letter or digit')
    text = unicodedata.normalize('NFC', ' '.join(value.split()))
    if len(text) > MAX_NAME:
        raise ValueError(f'{what} is longer than the limit of {MAX_NAME} characters')
    if re.search('[\x00-\x1f\x7f-\x9f\ud800-\udfff]', text):
        raise ValueError(f'{what} has a character that cannot be shown')
    return text


def _points(entry: dict[str, Any]) -> Floats:
    if ('point' in entry) == ('polygon' in entry):
        raise ValueError('give either a point or a polygon')
    if 'point' in entry:
        return np.array([_point(entry['point'], 'point')])
    polygon = entry['polygon']
    if not isinstance(polygon, list) or len(polygon) < 3:
        raise ValueError('polygon must be a list of at least 3 corners')
    if len(polygon) > MAX_CORNERS:
        raise ValueError(f'polygon has more than the limit of {MAX_CORNERS:,} corners')
    points = np.array([_point(corner, 'a polygon corner') for corner in polygon])
    if np.ptp(points, axis=0).max() > MAX_SIZE:
        raise ValueError(f'polygon is wider than the limit of {MAX_SIZE:.0f} m')
    repeated = (points == np.roll(points, -1, axis=0)).all(axis=1)
    return points[:1] if repeated.all() else _untangled(points[~repeated])


def _point(value: Any, what: str) -> tuple[float, float]:
    """From `[x, y]`, `{x: …, y: …}`, or text such as "1.5, 2" and "(1,5; 2)"."""
    if isinstance(value, dict) and {'x', 'y'} <= set(value) <= {'x', 'y', 'z'}:
        value = [value['x'], value['y']]
    if isinstance(value, str):
        text = value.strip('()[] ')
        value = re.split(r'\s*;\s*|,?\s+' if re.search(r'[;\s]', text) else ',', text)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f'{what} must be a list of 2 numbers, with decimal points: [1.5, 2.0]')
    x, y = (decimal(each, f'each value of {what}') for each in value)
    if max(abs(x), abs(y)) > MAX_COORDINATE:
        raise ValueError(f'{what} is farther out than the limit of {MAX_COORDINATE:g} m')
    return x, y


def _untangled(points: Floats) -> Floats:
    """An outline that crosses itself is put in order, if its corners leave only one way."""
    if len(points) < 4:
        return points
    from shapely.geometry import Polygon
    from shapely.validation import explain_validity, make_valid

    outline = Polygon(points)
    if outline.is_valid or np.isclose(outline.area, make_valid(outline).area, rtol=0.01):
        return points
    hull = np.array(outline.convex_hull.exterior.coords[:-1])
    if len(hull) < len(points):
        raise ValueError(f'polygon crosses itself: {explain_validity(outline)}')
    return hull
