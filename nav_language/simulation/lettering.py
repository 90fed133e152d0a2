"""Text as rectangles, since SDF has no text."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import ImageFont

from nav_language.simulation.meshes import rectangles_of
from nav_language.world.geometry import Floats

_PIXELS = 32
_SIZE = 0.28
_MAX_LETTERS = 40


def lettering(text: str, centre: Floats) -> Floats:
    """Left, bottom, right and top in metres, to be read with x to the right."""
    ink = _font().getmask(text[:_MAX_LETTERS], 'L')
    width, height = ink.size
    mask = np.array(ink).reshape(height, width)[::-1] > 127
    pixels = rectangles_of(mask) - np.tile([width / 2, height / 2], 2)
    return pixels * _SIZE / _PIXELS + np.tile(centre, 2)


@cache
def _font() -> ImageFont.FreeTypeFont:
    import matplotlib  # It is slow to import, and wanted only for its font.

    fonts = Path(matplotlib.get_data_path()) / 'fonts' / 'ttf'
    return ImageFont.truetype(str(fonts / 'DejaVuSans.ttf'), _PIXELS)
