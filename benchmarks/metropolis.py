"""Make a large OpenStreetMap file by tiling small ones, with other ids, places and names.

    python benchmarks/metropolis.py big.osm.pbf helsinki.osm.pbf:70 monaco.osm.pbf:30

Each extract's copies lie side by side, ten to a row. Those of the first are crossed by a grid of
avenues, and joined to them, so that long routes exist. Needs osmium 4.
"""

import itertools
import math
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import osmium

_ROW, _IDS = 10, 10**10
_SYLLABLES = [a + b for a in 'BDFGKLMNPRSTV' for b in ('al', 'en', 'ir', 'os', 'um', 'ay', 'ov')]
_ID = re.compile(r'(?:^|(?<= [NM])|(?<=,))([nwr])(\d+)', re.M)
_NAME = re.compile(r'((?:(?<= T)|(?<=,))(?:name|name:en|alt_name|addr:street)=)')
_POSITION = re.compile(r' x(\S+) y(\S+)$', re.M)


def as_text(path: str, folder: Path) -> dict[str, str]:
    """The nodes, ways and relations of a file, in osmium's format of one object a line."""
    with osmium.SimpleWriter(folder / 'tile.opl', overwrite=True) as writer:
        osmium.apply(path, writer)
    lines = (folder / 'tile.opl').read_text('utf-8').splitlines(keepends=True)
    return {kind: ''.join(group) for kind, group in itertools.groupby(lines, lambda line: line[0])}


def copied(text: str, number: int, east: float, north: float) -> str:
    text = _ID.sub(lambda m: f'{m[1]}{int(m[2]) + number * _IDS}', text)
    text = _NAME.sub(rf'\1{_SYLLABLES[number % len(_SYLLABLES)]}', text) if number else text
    return _POSITION.sub(lambda m: f' x{float(m[1]) + east:.7f} y{float(m[2]) + north:.7f}', text)


def avenues(text: dict[str, str], shifts: list[tuple[float, float]]) -> Iterator[str]:
    """Straight roads through the same junction of every copy, on a layer above all walls."""
    junction = int(re.findall(r'highway=secondary,.* Nn(\d+)', text['w'])[0])
    nodes = [f'n{junction + number * _IDS}' for number in range(len(shifts))]
    lines = [(nodes[first : first + _ROW], 'Street') for first in range(0, len(nodes), _ROW)]
    lines += [(nodes[column::_ROW], 'Avenue') for column in range(_ROW)]
    for number, (line, kind) in enumerate(lines):
        tags = f'highway=secondary,layer=1,name={_SYLLABLES[number]}ton%20%{kind}'
        yield f'w{1000 * _IDS + number} T{tags} N{",".join(line)}\n'


def tile(target: str, sources: list[str], folder: Path) -> None:
    copies, roads, corner = [], [], None
    for path, count in (source.rsplit(':', 1) for source in sources):
        text = as_text(path, folder)
        positions = np.array(_POSITION.findall(text['n']), float)
        low, size = positions.min(axis=0), np.ptp(positions, axis=0)
        corner = low if corner is None else corner
        shifts = [corner - low + size * divmod(n, _ROW)[::-1] for n in range(int(count))]
        roads = roads or list(avenues(text, shifts))
        copies += [(text, shift) for shift in shifts]
        corner = corner + size * (0, math.ceil(int(count) / _ROW))
    with osmium.SimpleWriter(target, overwrite=True) as writer:
        for kind in 'nwr':
            parts = (copied(text[kind], n, *shift) for n, (text, shift) in enumerate(copies))
            for part in itertools.chain(parts, roads if kind == 'w' else ()):
                osmium.apply(osmium.io.Reader(osmium.io.FileBuffer(part.encode(), 'opl')), writer)


if __name__ == '__main__':
    with tempfile.TemporaryDirectory() as scratch:
        tile(sys.argv[1], sys.argv[2:], Path(scratch))
