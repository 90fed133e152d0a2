"""A `map.yaml` and its image, read by the rules of Nav2's map_server."""

import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from nav_language.errors import NavLanguageError
from nav_language.files import blaming, finite_number, finite_numbers, read_yaml
from nav_language.world.geometry import Floats
from nav_language.world.grid import FREE, MAX_CELLS, OCCUPIED, UNKNOWN, OccupancyGrid

_MODES = ('trinary', 'scale', 'raw')
_TRUTHS = {'0': False, 'false': False, 'no': False, '1': True, 'true': True, 'yes': True}
_UNEXPLORED_GREY = 205
_log = logging.getLogger(__name__)


def read_ros_map(path: Path) -> OccupancyGrid:
    """Read a map; unlike map_server, never take unexplored grey for floor.

    Raises:
        FileError: The YAML file or its image is unreadable or malformed.
    """
    meta = read_yaml(path)
    with blaming(path, NavLanguageError):
        resolution = finite_number(meta['resolution'], 'resolution')
        x, y, yaw = finite_numbers(meta['origin'], 3, 'origin')
        free = finite_number(meta['free_thresh'], 'free_thresh')
        occupied = finite_number(meta['occupied_thresh'], 'occupied_thresh')
        if not 0 <= free < occupied <= 1:
            raise ValueError('expected 0 <= free_thresh < occupied_thresh <= 1')
        negate = _TRUTHS.get(str(meta['negate']).lower())
        if negate is None:
            raise ValueError('negate must be 0, 1, true or false')
        mode = str(meta.get('mode', 'trinary')).lower()
        if mode not in _MODES:
            raise ValueError(f'mode must be one of {", ".join(_MODES)}')
        grey, opaque = _read_image(path.parent / str(meta['image']))
        cells = _occupancies(mode, negate, free, occupied)
        if mode == 'trinary' and cells[_UNEXPLORED_GREY] == FREE and not negate:
            cells[_UNEXPLORED_GREY] = UNKNOWN
            if (grey == _UNEXPLORED_GREY).any():
                _log.warning(
                    '%s: with free_thresh %s, Nav2 takes unexplored space for floor; use 0.196',
                    path,
                    free,
                )
        if yaw:
            _log.warning('%s: the origin has a yaw, which Nav2 ignores; so does this', path)
        return OccupancyGrid(np.where(opaque, cells[grey], UNKNOWN)[::-1], resolution, (x, y))


def _read_image(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    with blaming(path, Image.DecompressionBombError, SyntaxError), Image.open(path) as image:
        if image.width * image.height > MAX_CELLS:
            raise ValueError(f'it is larger than the limit of {MAX_CELLS:,} cells')
        if image.mode.startswith('I'):
            grey = (np.asarray(image) >> 8).astype(np.uint8)
            return grey, np.ones(grey.shape, bool)
        pixels = np.asarray(image.convert('RGBA').convert('LA'))
        return pixels[..., 0], pixels[..., 1] == 255


def _occupancies(mode: str, negate: bool, free: float, occupied: float) -> NDArray[np.int8]:
    """The cell value for each of the 256 greys."""
    greys = np.arange(256)
    if mode == 'raw':
        return np.where(greys <= OCCUPIED, greys, UNKNOWN).astype(np.int8)
    shade: Floats = greys / 255 if negate else 1 - greys / 255
    between = np.rint((shade - free) / (occupied - free) * 100) if mode == 'scale' else UNKNOWN
    cells = np.select([shade >= occupied, shade <= free], [OCCUPIED, FREE], between)
    return cells.astype(np.int8)
