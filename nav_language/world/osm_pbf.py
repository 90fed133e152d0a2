"""OpenStreetMap's binary format."""

import os
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import osmium

from nav_language.world.gathering import ABSENT, CUT_OFF, CUT_OUT, Gatherer, Node, Pairs
from nav_language.world.tagging import TELLING_KEYS

MAX_UNPACKED_BYTES = 1_000_000_000
_BLOCK_SIZE, _UNPACKED_SIZE = 3, 2  # Field numbers in a block's header, and in the block.


def read_pbf(path: Path, gatherer: Gatherer) -> None:
    """Raises ValueError if the file is malformed or too large."""
    with path.open('rb') as stream:
        total = 0
        for size in _unpacked_sizes(stream):
            if (total := total + size) > MAX_UNPACKED_BYTES:
                raise ValueError(f'it unpacks to over {MAX_UNPACKED_BYTES:,} bytes; {CUT_OUT}')
    # Osmium knows formats by lower-case endings, and would download a name that begins like a URL.
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, 'map.osm.pbf')
        link.symlink_to(path.absolute())
        try:
            _read(str(link), _Handler(gatherer))
        except RuntimeError as error:
            raise ValueError(f'it is damaged ({error})') from error


def _read(name: str, handler: '_Handler') -> None:
    """A pass for each kind of object, so that their order in the file does not matter."""
    locations = osmium.NodeLocationsForWays(index := osmium.index.create_map('flex_mem'))
    locations.ignore_errors()
    # From osmium 4 on, the nine nodes in ten that say nothing need not come through Python.
    sieve = [osmium.filter.KeyFilter(*TELLING_KEYS)] if hasattr(osmium, 'filter') else []
    passes: tuple[tuple[Any, list[Any]], ...] = (
        (osmium.osm.RELATION, []),
        (osmium.osm.NODE, [locations, *sieve]),
        (osmium.osm.WAY, [locations]),
    )
    for kind, before in passes:
        reader = osmium.io.Reader(name, kind)
        try:
            if reader.header().has_multiple_object_versions:
                raise ValueError('it holds a history; take one date with "osmium time-filter"')
            osmium.apply(reader, *before, handler)
        finally:
            reader.close()
    index.clear()


class _Handler(osmium.SimpleHandler):
    def __init__(self, gatherer: Gatherer) -> None:
        super().__init__()
        self._gatherer = gatherer

    def relation(self, relation: Any) -> None:
        members = ((each.type, each.ref, each.role) for each in relation.members)
        self._gatherer.relation(_pairs(relation.tags), members)

    def node(self, node: Any) -> None:
        if len(tags := node.tags):
            self._gatherer.node(_pairs(tags), _located(node.id, node.location))

    def way(self, way: Any) -> None:
        self._gatherer.way(way.id, _pairs(way.tags), _nodes(way))


def _pairs(tags: Any) -> Pairs:
    """Stops short of the end, which osmium marks with a slow exception."""
    return ((tag.k, tag.v) for tag in islice(tags, len(tags)))


def _nodes(way: Any) -> Iterator[Node]:
    for node in way.nodes:
        if node.ref < 0:  # Osmium keeps no positions for these.
            raise ValueError('it has negative ids; save it as .osm, or use "osmium renumber"')
        yield _located(node.ref, node.location)


def _located(number: int, location: Any) -> Node:
    return (number, location.y, location.x) if location.valid() else (number, ABSENT, ABSENT)


def _unpacked_sizes(stream: BinaryIO) -> Iterator[int]:
    """What each block says of itself; osmium holds it to that, but tells nobody beforehand."""
    end = os.fstat(stream.fileno()).st_size
    while stream.tell() < end:
        start = int.from_bytes(stream.read(4), 'big') + stream.tell()
        size = _field(stream, start, _BLOCK_SIZE)
        if not size or start + size > end:
            raise ValueError(CUT_OFF)
        stream.seek(start)
        yield max(_field(stream, start + size, _UNPACKED_SIZE), size)
        stream.seek(start + size)


def _field(stream: BinaryIO, end: int, wanted: int) -> int:
    """A whole number in a Protocol Buffers message of numbers and strings, or 0."""
    while stream.tell() < end:
        number, is_string = divmod(_varint(stream), 8)
        value = _varint(stream)
        if is_string:
            stream.seek(min(stream.tell() + value, end))
        elif number == wanted:
            return value
    return 0


def _varint(stream: BinaryIO) -> int:
    value = 0
    for shift in range(0, 64, 7):
        if not (byte := stream.read(1)):
            raise ValueError(CUT_OFF)
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
    return value
