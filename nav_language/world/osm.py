"""OpenStreetMap files, told apart by their content and read only once."""

import bz2
import gzip
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nav_language.files import blaming
from nav_language.world.cache import Arrays, cached, fingerprint
from nav_language.world.extract import Extract
from nav_language.world.gathering import CUT_OFF, NO_STREET, Gatherer
from nav_language.world.osm_xml import MAX_XML_BYTES, read_xml
from nav_language.world.projection import Projection
from nav_language.world.region import Region
from nav_language.world.world import World

_OPENERS: dict[bytes, Callable[[Path, str], Any]] = {b'\x1f\x8b': gzip.open, b'BZ': bz2.open}
_MISTAKES = {b'': 'it is empty', b'PK': 'it is a zip archive; unpack it first'}


def read_osm(path: Path, datum: tuple[float, float] | None = None) -> World:
    """Read PBF or XML, which may be packed with gzip or bzip2; a large map comes as a `Region`.

    Args:
        datum: The latitude and longitude of the map frame's origin; by default the middle.

    Raises:
        FileError: The file is unreadable, malformed, too large or has no usable way.
    """
    with blaming(path, zlib.error):
        # With the code in the key, no change to it meets arrays of an older form.
        key = fingerprint([path, *Path(__file__).parent.glob('*.py')])
        extract = Extract(**cached(key, lambda: _gathered(path)))
        region = Region(extract, Projection(*datum) if datum else extract.plane, key)
        if not region.is_small:
            return region
        if region.ground.closed.all():
            raise ValueError(NO_STREET)
        return region.whole


def _gathered(path: Path) -> Arrays:
    gatherer = Gatherer()
    with path.open('rb') as stream:
        head = stream.read(32)
    if b'\tOSMHeader' in head:
        from nav_language.world.osm_pbf import read_pbf  # Later starts need not load osmium.

        read_pbf(path, gatherer)
    elif head[:2] in _MISTAKES:
        raise ValueError(_MISTAKES[head[:2]])
    else:
        try:
            with _OPENERS.get(head[:2], open)(path, 'rb') as stream:
                read_xml(stream.read(MAX_XML_BYTES + 1), gatherer)
        except EOFError as error:
            raise ValueError(CUT_OFF) from error
    return gatherer.finish()
