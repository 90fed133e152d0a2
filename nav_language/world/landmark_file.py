"""The `landmarks.yaml` format."""

from pathlib import Path
from typing import Any

import numpy as np

from nav_language.errors import FileError
from nav_language.files import finite_number, finite_numbers, read_yaml
from nav_language.world.geometry import Floats
from nav_language.world.landmark import Landmark

KINDS = ('object', 'room', 'door', 'area')
MAX_SIZE = 2000.0
_FIELDS = ('name', 'aliases', 'kind', 'polygon', 'point', 'front')
_EMPTY = ('', '~', 'null')


def read_landmarks(path: Path | str) -> tuple[Landmark, ...]:
    """Read a landmark file.

    Raises:
        FileError: The file is unreadable or malformed; the message names the landmark.
    """
    document = read_yaml(Path(path))
    entries = [] if document.get('landmarks') in _EMPTY else document.get('landmarks')
    if not isinstance(entries, list):
        raise FileError(path, 'expected a list under "landmarks:"')
    landmarks = []
    for number, entry in enumerate(entries, 1):
        try:
            landmarks.append(_landmark(entry))
        except ValueError as error:
            name = entry.get('name') if isinstance(entry, dict) else None
            called = f' ("{name}")' if isinstance(name, str) and name else ''
            raise FileError(path, f'landmark {number}{called}: {error}') from error
    return tuple(landmarks)


def _landmark(entry: Any) -> Landmark:
    if not isinstance(entry, dict):
        raise ValueError('expected a name and a point or polygon')
    for field in entry:
        if field not in _FIELDS:
            raise ValueError(f'unknown field "{field}"; the fields are {", ".join(_FIELDS)}')
    given = {field: value for field, value in entry.items() if value not in _EMPTY}
    aliases = given.get('aliases', [])
    if isinstance(aliases, str):
        aliases = aliases.split(',')
    if not isinstance(aliases, list):
        raise ValueError('aliases must be a list of names')
    kind: Any = _text(given.get('kind', 'object'), 'kind').lower()
    if kind not in KINDS:
        raise ValueError(f'kind "{kind}" is not one of {", ".join(KINDS)}')
    return Landmark(
        name=_text(entry.get('name'), 'name'),
        points=_points(given),
        kind=kind,
        aliases=tuple(_text(alias, 'an alias') for alias in aliases),
        front=finite_number(given['front'], 'front') if 'front' in given else None,
    )


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str) or not any(letter.isalnum() for letter in value):
        raise ValueError(f'{what} must be text with a letter or digit')
    return ' '.join(value.split())


def _points(entry: dict[str, Any]) -> Floats:
    if ('point' in entry) == ('polygon' in entry):
        raise ValueError('give either a point or a polygon')
    if 'point' in entry:
        return np.array([finite_numbers(entry['point'], 2, 'point')])
    polygon = entry['polygon']
    if not isinstance(polygon, list) or len(polygon) < 3:
        raise ValueError('polygon must be a list of at least 3 corners')
    points = np.array([finite_numbers(corner, 2, 'a polygon corner') for corner in polygon])
    if np.ptp(points, axis=0).max() > MAX_SIZE:
        raise ValueError(f'polygon is wider than the limit of {MAX_SIZE:.0f} m')
    return points
