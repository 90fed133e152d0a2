"""The Map Task givers' maps, as Levit and Roy digitised them."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from nav_language.importing.download import reading

_WIDTH, _HEIGHT = 765, 990  # The source gives no frame; this one holds all its points.
_ID_AFFIXES = re.compile(r'^m\d+_|_\d+$')
_POSSESSIVES = {'farmers': "farmer's", 'carpenters': "carpenter's"}  # Ids have no apostrophes.


def read_map(path: Path, number: int) -> dict[str, Any]:
    """Convert one map, so that y runs north.

    Raises:
        FileError: The file is no such map.
    """
    with reading(path):
        root = ElementTree.parse(path).getroot()
        marks = {mark.attrib['name']: mark for mark in root.iter('landmark')}
        start, finish = (_spot(marks.pop(f'm{number}_{end}')) for end in ('start', 'finish'))
        route = [_point(stop) for stop in root.iter('stop')]
        if not route:
            raise ValueError('it has no route')
        return {
            'id': number,
            'width': _WIDTH,
            'height': _HEIGHT,
            'units': 'pixels',
            'landmarks': [_landmark(name, mark) for name, mark in marks.items()],
            'start': _point(start),
            'finish': _point(finish),
            'route': route,
        }


def _point(element: ElementTree.Element) -> tuple[int, int]:
    return int(element.attrib['x']), _HEIGHT - int(element.attrib['y'])


def _spot(mark: ElementTree.Element) -> ElementTree.Element:
    spot = mark.find('spot')
    if spot is None:
        raise ValueError(f'{mark.attrib["name"]} has no spot')
    return spot


def _landmark(identifier: str, mark: ElementTree.Element) -> dict[str, Any]:
    spot = _spot(mark)
    x, y = _point(spot)
    polygon = [_point(corner) for corner in mark.iter('vertix')]
    if not polygon:
        raise ValueError(f'{identifier} has no outline')
    xs, ys = zip(*polygon, strict=True)
    words = _ID_AFFIXES.sub('', identifier).split('_')
    return {
        'id': identifier,
        'name': ' '.join(_POSSESSIVES.get(word, word) for word in words),
        'x': x,
        'y': y,
        'box': [min(xs), min(ys), max(xs), max(ys)],
        'polygon': polygon,
        'can_cross': spot.attrib['canCross'] == 'true',
    }
