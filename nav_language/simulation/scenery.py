"""What stands and lies on a floor, in three dimensions."""

import colorsys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from nav_language.simulation.lettering import lettering
from nav_language.simulation.meshes import blocks, rectangles_of, sheets
from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.geometry import Flags, Floats, Indices
from nav_language.world.grid import OCCUPIED

HEIGHT = 0.5
_FILM = 0.004  # Between flat layers, so that they do not flicker.
_POINT_RADIUS = 0.12
_GOLDEN_TURN = 0.382
Colour = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Piece:
    """Triangles of one colour; the robot and its lidar meet only the `solid` ones."""

    name: str
    colour: Colour
    solid: Floats
    paint: Floats


def scenery_of(grid: OccupancyGrid, landmarks: Sequence[Landmark]) -> Iterator[Piece]:
    """The walls, the labels, and a piece for each landmark on the map.

    Every occupied cell is in one solid, and no other cell is in any.
    """
    nothing: Floats = np.empty((0, 3, 3))
    unclaimed, unpainted = grid.cells == OCCUPIED, grid.cells != OCCUPIED
    pieces, labels = [], [nothing]
    # Where landmarks overlap, objects go before regions, and small ones before large ones.
    ordered = sorted(landmarks, key=lambda each: (each.is_region, np.ptp(each.points, 0).prod()))
    for number, landmark in enumerate(ordered):
        rows, columns = _cells_of(grid, landmark)
        if not len(rows):
            continue
        window = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        corner = np.array([columns.min(), rows.min()])
        inside = np.zeros(grid.cells[window].shape, bool)
        inside[rows - corner[1], columns - corner[0]] = True
        free = grid.cells[window] == 0
        hue = number * _GOLDEN_TURN % 1
        floor = inside & unpainted[window] & free
        paint = sheets(_metres(grid, floor, corner), _FILM)
        if landmark.is_region:
            row, column = np.add(_middle(floor), corner[::-1])
            labels.append(sheets(lettering(landmark.name, grid.centres(row, column)), 2 * _FILM))
            piece = Piece(landmark.name, colorsys.hsv_to_rgb(hue, 0.13, 0.95), nothing, paint)
        else:
            solid = blocks(_metres(grid, inside & unclaimed[window], corner), HEIGHT)
            # A map shows only the rim of furniture, so what is unknown within gets a lid.
            lid = sheets(_metres(grid, inside & unpainted[window] & ~free, corner), HEIGHT)
            labels.append(sheets(lettering(landmark.name, landmark.centre), HEIGHT + _FILM))
            colour = colorsys.hsv_to_rgb(hue, 0.5, 0.9)
            piece = Piece(landmark.name, colour, solid, np.concatenate([paint, lid]))
            unclaimed[window] &= ~inside
        unpainted[window] &= ~inside
        pieces.append(piece)
    walls = blocks(_metres(grid, unclaimed, np.zeros(2, int)), HEIGHT)
    yield Piece('walls', (0.5, 0.52, 0.56), walls, nothing)
    yield Piece('labels', (0.02, 0.02, 0.02), nothing, np.concatenate(labels))
    yield from pieces


def _cells_of(grid: OccupancyGrid, landmark: Landmark) -> tuple[Indices, Indices]:
    if len(landmark.points) == 1:
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * _POINT_RADIUS
        return grid.cover(landmark.points + square)
    rows, columns = grid.cover(landmark.points)
    if landmark.is_region:
        return rows, columns
    # Cells that merely touch the outline may be the wall behind it.
    within = landmark.distances_to(grid.centres(rows, columns)) < 0.49 * grid.resolution
    return rows[within], columns[within]


def _middle(mask: Flags) -> tuple[int, int]:
    """The row and column that lie deepest within a mask."""
    depth = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    deepest = np.argwhere(depth == depth.max())
    row, column = deepest[len(deepest) // 2]
    return row, column


def _metres(grid: OccupancyGrid, mask: Flags, corner: Indices) -> Floats:
    return (rectangles_of(mask) + np.tile(corner, 2)) * grid.resolution + np.tile(grid.origin, 2)
