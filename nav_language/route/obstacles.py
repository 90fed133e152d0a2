"""What is in a robot's way: the grid's obstacles, outlined objects, and a keepout mask."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.geometry import Flags, Floats, unit
from nav_language.world.grid import OCCUPIED

_A_WING = 15.0  # Square metres.
_UNSEEN = 0.75


def masked_on(grid: OccupancyGrid, mask: OccupancyGrid) -> Flags:
    """The cells of a grid that a mask, of any size and resolution, forbids."""
    return grid.sample_grid(mask) == OCCUPIED


def obstacles_on(
    grid: OccupancyGrid, landmarks: Iterable[Landmark], radius: float, masked: Flags | None = None
) -> tuple[list[Landmark], Floats]:
    """The objects that are in the way, and each cell's metres to the nearest obstacle.

    Outlined objects count, since a laser sees only a table's legs. One that the laser did not see
    and that would shut off a wing of the building is rather a sign or a curtain.
    """
    objects = [each for each in landmarks if each.kind == 'object' and len(each.points) > 2]
    clearance = _clearance(grid, objects)
    pieces, _ = ndimage.label(clearance >= radius)
    wings = (np.bincount(pieces.ravel()) * grid.resolution**2 > _A_WING)[pieces] * pieces
    solid = [each for each in objects if not _parts_wings(grid, each, wings, radius)]
    return solid, clearance if solid == objects and masked is None else _clearance(
        grid, solid, masked
    )


def _clearance(
    grid: OccupancyGrid, objects: Sequence[Landmark], masked: Flags | None = None
) -> Floats:
    floor = grid.free() if masked is None else grid.free() & ~masked
    for landmark in objects:
        floor[grid.cover(landmark.points)] = False
    cells = ndimage.distance_transform_edt(np.pad(floor, 1))[1:-1, 1:-1]
    return (np.maximum(cells - 0.5, 0) * grid.resolution).astype(np.float32)


def _parts_wings(grid: OccupancyGrid, thing: Landmark, wings: NDArray, radius: float) -> bool:
    around = thing.outline(radius)[:, None] + 1.5 * radius * unit(np.arange(6))
    touched = set(grid.sample(wings, around).ravel().tolist()) - {0}
    return len(touched) > 1 and np.mean(grid.cells[grid.cover(thing.points)] == 0) > _UNSEEN
