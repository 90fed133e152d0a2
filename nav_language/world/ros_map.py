"""A `map.yaml` and its image, read by the rules of Nav2's map_server."""

import logging
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from nav_language.errors import NavLanguageError
from nav_language.files import blaming, finite_number, finite_numbers, read_yaml
from nav_language.world.geometry import Flags
from nav_language.world.grid import FREE, MAX_CELLS, OCCUPIED, UNKNOWN, OccupancyGrid

_MODES = ('trinary', 'scale', 'raw')
_TRUTHS = {
    **dict.fromkeys(('0', 'false', 'no', 'n', 'off'), False),
    **dict.fromkeys(('1', 'true', 'yes', 'y', 'on'), True),
}
# Pillow would also hand PostScript, which is a program, to Ghostscript.
_FORMATS = ('PPM', 'PNG', 'BMP', 'JPEG', 'GIF', 'TIFF')
_LUMA = (0.299, 0.587, 0.114, -0.4985)  # The offset rounds down, as map_server does.
_UNEXPLORED_GREY = 205
_TOO_LARGE = f'it is larger than the limit of {MAX_CELLS:,} cells'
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
        if not 0 <= free <= occupied <= 1:
            raise ValueError('expected 0 <= free_thresh <= occupied_thresh <= 1')
        negate = _TRUTHS.get(str(meta['negate']).lower())
        if negate is None:
            raise ValueError('negate must be 0, 1, true or false')
        mode = str(meta.get('mode', 'trinary')).lower()
        if mode not in _MODES:
            raise ValueError(f'mode must be one of {", ".join(_MODES)}')
        if not (meta['image'] and isinstance(meta['image'], str)):
            raise ValueError('image must be the name of a file')
        grey, opaque = _read_image(path.parent / meta['image'])
        occupancies = _occupancies(mode, negate, free, occupied)
        if occupancies[_UNEXPLORED_GREY] == FREE and not negate:
            occupancies[_UNEXPLORED_GREY] = UNKNOWN
            if (opaque & (grey == _UNEXPLORED_GREY)).any():
                _log.warning(
                    '%s: with free_thresh %s in mode %s, Nav2 takes unexplored space for floor; '
                    'use free_thresh 0.196 in mode trinary',
                    *(path, free, mode),
                )
        if yaw:
            _log.warning('%s: the origin has a yaw, which Nav2 ignores; so does this', path)
        cells = np.where(opaque | (mode == 'raw'), occupancies[grey], UNKNOWN)
        return OccupancyGrid(cells[::-1], resolution, (x, y))


def _read_image(path: Path) -> tuple[NDArray[np.uint8], Flags]:
    """The grey of each pixel, and whether it is opaque."""
    with blaming(path, SyntaxError), _opened(path) as image:
        if image.width * image.height > MAX_CELLS:
            raise ValueError(_TOO_LARGE)
        try:
            image.load()
        except (OSError, ValueError) as error:
            raise ValueError(f'it is damaged or cut short ({error})') from error
        if image.mode.startswith('I'):
            deep = np.asarray(image)
            return (deep // 257).astype(np.uint8), deep != image.info.get('transparency', -1)
        pixels = image.convert('RGBA')
        grey = pixels.convert('RGB').convert('L', _LUMA)
        return np.asarray(grey), np.asarray(pixels.getchannel('A')) == 255


def _opened(path: Path) -> Image.Image:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter('error', Image.DecompressionBombWarning)
            return Image.open(path, formats=_FORMATS)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise ValueError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise ValueError('it is no PGM, PNG, BMP, JPEG, GIF or TIFF image') from error


def _occupancies(mode: str, negate: bool, free: float, occupied: float) -> NDArray[np.int8]:
    """The cell value for each of the 256 greys; in single precision, as map_server has it."""
    greys = np.arange(256, dtype=np.float32)
    if mode == 'raw':
        return np.where(greys <= OCCUPIED, greys, UNKNOWN).astype(np.int8)
    shade = greys / 255 if negate else 1 - greys / 255
    scaled = np.floor((shade - free) / (occupied - free or 1) * 100 + 0.5)
    between = scaled if mode == 'scale' else UNKNOWN
    return np.select([shade <= free, shade >= occupied], [FREE, OCCUPIED], between).astype(np.int8)
