"""The sketch maps of the Map Task corpus."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from nav_language.files import blaming
from nav_language.world.geometry import Floats
from nav_language.world.grid import FREE, OCCUPIED, OccupancyGrid
from nav_language.world.landmark import Landmark
from nav_language.world.world import World

PIXEL = 0.02
"""Metres; it makes a sketch the size of a floor, and its landmarks the size of furniture."""
NEAR = 70 * PIXEL
"""A route goes by a landmark if it comes this close to its marked point."""
_CELL = 0.1


@dataclass(frozen=True, eq=False)
class Sketch(OccupancyGrid):
    """An empty page, with the marked point of each landmark on it. The finish comes last."""

    marks: Floats


class SketchMap:
    """A Map Task map as an open floor, with the route that its giver describes if it holds that.

    Attributes:
        ids, marks: For each landmark, the corpus's id and marked point. The finish comes last.

    Raises:
        FileError: The file is unreadable or is no Map Task map.
    """

    def __init__(self, path: Path) -> None:
        with blaming(path, TypeError, IndexError):
            source = json.loads(path.read_bytes())
            drawn = source['landmarks']
            self.ids: list[str] = [*(each['id'] for each in drawn), 'finish']
            self.marks = _metres([*([each['x'], each['y']] for each in drawn), source['finish']])
            self.start = _metres(source['start'])[0]
            self.route = _metres(source.get('route', []))
            landmarks = [
                Landmark(
                    each['name'],
                    _metres(each['polygon']),
                    'area' if each['can_cross'] else 'object',
                )
                for each in drawn
            ]
            shape = np.ceil(_metres([source['height'], source['width']])[0] / _CELL).astype(int)
            self.grid = Sketch(np.full(shape, FREE, np.int8), _CELL, (0.0, 0.0), self.marks)
        drawing = replace(self.grid, cells=self.grid.cells.copy())
        for landmark in landmarks:  # Or the planner would take a large bay for a curtain.
            if not landmark.is_region:
                drawing.cells[drawing.cover(landmark.points)] = OCCUPIED
        finish = Landmark('finish', self.marks[-1:])
        self.world = World(self.grid, (*landmarks, finish), keepout_mask=drawing)


def is_sketch(path: Path) -> bool:
    with blaming(path, TypeError):
        return 'finish' in json.loads(path.read_bytes())


def _metres(pixels: ArrayLike) -> Floats:
    return np.asarray(pixels, float).reshape(-1, 2) * PIXEL
