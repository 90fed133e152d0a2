"""Places in a table, as people and spreadsheets save it."""

import csv
import io
import logging
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from nav_language.places.names import kind_of
from nav_language.world import Landmark
from nav_language.world.landmark_file import decimal, faults_at, landmark_from

_UNIT = r'(?: (?:in )?(?P<unit>\S+))?'
_HEADINGS = (  # Of several that would do for a field, the first counts.
    *(('name', each) for each in ('name', r'\w+ name', 'label', 'place|landmark|waypoint')),
    *(('name', each) for each in ('location', 'room', 'title', 'id')),
    *((axis, rf'(?:pos\w* |map )?{axis}(?: coord\w*| pos\w*)?{_UNIT}') for axis in 'xy'),
    *(('kind', 'kind'), ('aliases', 'alias|aliases'), ('front', f'front{_UNIT}')),
)
_LENGTHS = {'m|met(?:re|er)s?': 1.0, 'cm': 0.01, 'mm': 0.001, 'ft|feet': 0.3048}
_ANGLES = {'rad|radians?': 1.0, '°|deg|degrees?': math.pi / 180}
_MOST_TITLE_ROWS = 30
_log = logging.getLogger(__name__)
Columns = dict[str, tuple[int, str]]  # The position and the unit of each field.


def decoded(path: Path, content: bytes, encoding: str | None) -> str:
    from bs4 import UnicodeDammit

    if encoding:
        return content.decode(encoding)
    text = UnicodeDammit(content, user_encodings=['utf-8', 'windows-1252'])
    if text.original_encoding == 'windows-1252':
        _log.warning('%s: read as Windows-1252; if names look wrong, give its encoding', path)
    return text.unicode_markup if content and text.unicode_markup else ''


def rows(text: str) -> Iterator[Landmark]:
    """The separator is the one that gives a header; whatever is above that is a title."""
    for separator in ',;\t|':
        stream = io.StringIO(text, newline=None)
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=separator != '\t')
        try:
            for header in islice(reader, _MOST_TITLE_ROWS):
                if columns := _columns(header):
                    for cells in reader:
                        with faults_at(f'line {reader.line_num}'):
                            yield from _places(cells, header, columns, separator)
                    return
        except csv.Error as error:
            raise ValueError(f'line {reader.line_num}: {error}') from error
    raise ValueError('no row has the headings name, x and y')


def _columns(header: list[str]) -> Columns:
    headings = [' '.join(re.findall(r'[^\W_]+|°', cell.lower())) for cell in header]
    columns: Columns = {}
    for field, pattern in _HEADINGS:
        matches = enumerate(re.fullmatch(pattern, heading) for heading in headings)
        found = [(index, match.groupdict('').get('unit', '')) for index, match in matches if match]
        if found and field not in columns:
            if len(found) > 1:
                raise ValueError(f'there are {len(found)} columns for {field}')
            columns[field] = found[0]
    return columns if columns.keys() >= {'name', 'x', 'y'} else {}


def _places(
    cells: list[str], header: list[str], columns: Columns, separator: str
) -> Iterator[Landmark]:
    """One, or none for an empty row, a comment or the header once more."""
    cells = [cell.strip() for cell in cells]
    if not any(cells) or cells[0].startswith('# ') or cells == [cell.strip() for cell in header]:
        return
    if any(cells[len(header) :]):
        raise ValueError('it has more cells than the header; quote names and decimals with commas')
    given = {field: ''.join(cells[index : index + 1]) for field, (index, _) in columns.items()}
    x, y = (_measure(given.pop(axis), axis, columns[axis][1], separator) for axis in 'xy')
    entry: dict[str, object] = {**given, 'point': [x, y]}
    entry['kind'] = given.get('kind') or kind_of(given['name'][:200])
    if given.get('front'):
        entry['front'] = _measure(given['front'], 'front', columns['front'][1], separator)
    yield landmark_from(entry)


def _measure(cell: str, field: str, unit: str, separator: str) -> float:
    """In metres or radians. A unit in the cell counts before that of the heading."""
    units = _ANGLES if field == 'front' else _LENGTHS
    if own := re.fullmatch(r'(.*\d)\s*([a-zA-Z°]+)', cell):
        cell, unit = own[1], own[2].lower()
    scale = next((scale for name, scale in units.items() if re.fullmatch(name, unit)), None)
    if unit and scale is None:
        raise ValueError(f'{field} has the unknown unit "{unit}"')
    # A comma in a comma-separated file, and either mark in small units, may group thousands.
    mark = '[,.]' if (scale or 1) <= _LENGTHS['cm'] else ',' if separator == ',' else None
    if mark and re.fullmatch(rf'\D?[1-9]\d{{0,2}}{mark}\d{{3}}', cell):
        raise ValueError(f'{field} "{cell}" may be decimals or thousands; write it plainly')
    number = decimal(cell, field)
    if field == 'front' and not unit and abs(number) > math.tau:
        raise ValueError(f'front {cell} is no angle in radians; head the column "front (deg)"')
    return number * (scale or 1)
