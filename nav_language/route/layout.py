"""The shape of a building, found in its grid: what is wall, how far one sees, where doors are."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.geometry import Flags, Floats, Indices, unit, yaw_of

_RESOLUTION = 0.1
_CLUTTER = 0.9  # Metres; smaller things that stand free are not part of the building.
_SHORTEST_WALL = 2.5
_NARROWEST, _WIDEST = 0.55, 2.1
_DEPTHS = np.array([0.5, 0.8, 1.1])
_SAME_DOOR = 0.9


class Layout:
    """The floor without its clutter.

    Attributes:
        doors: Those that are labelled, and those found: gaps in a wall with room on both sides.
        gaps: Openings like doors, but with furniture on one side.
    """

    def __init__(
        self, grid: OccupancyGrid, landmarks: Sequence[Landmark], obstacles: Sequence[Landmark]
    ) -> None:
        stride = max(1, round(_RESOLUTION / grid.resolution))
        height, width = (size // stride for size in grid.cells.shape)
        fine = grid.free()[: height * stride, : width * stride]
        free = np.pad(fine.reshape(height, stride, width, stride).min(axis=(1, 3)), 1)
        origin = (
            grid.origin[0] - stride * grid.resolution,
            grid.origin[1] - stride * grid.resolution,
        )
        self._grid = OccupancyGrid(free.astype(np.int8), grid.resolution * stride, origin)
        things = np.zeros_like(free)
        for landmark in obstacles:
            things[self._grid.cover(landmark.points)] = True
        sizes = _obstacle_sizes(free & ~things) * self._grid.resolution
        self.open: Flags = sizes < _CLUTTER
        furniture = things | (~self.open & (sizes < _SHORTEST_WALL))
        furnished = ndimage.binary_dilation(furniture, iterations=2)
        labelled = [each for each in landmarks if each.kind == 'door']
        self.doors, self.gaps = [*labelled], []
        for opening in self._openings():
            if self._grid.sample(furnished, opening.points).any() or not self._in_a_wall(opening):
                self.gaps.append(Landmark('gap', opening.points, 'door'))
            elif all(door.distance_to(opening.centre) > _SAME_DOOR / 2 for door in labelled):
                self.doors.append(opening)

    def ranges(self, points: Floats, directions: Floats, limit: float) -> Floats:
        """How far it is from points to the first wall in their directions, up to a limit."""
        points, directions = np.broadcast_arrays(points, directions)
        shape, resolution = points.shape[:-1], self._grid.resolution
        cells = ((points - self._grid.origin) / resolution).reshape(-1, 2)
        steps, corner = 0.8 * directions.reshape(-1, 2), np.array(self.open.shape[::-1]) - 1
        found, flying = np.full(len(cells), limit), np.arange(len(cells))
        for count in range(1, math.ceil(limit / resolution / 0.8)):
            columns, rows = (cells[flying] + count * steps[flying]).astype(int).clip(0, corner).T
            stopped = ~self.open[rows, columns]
            found[flying[stopped]] = 0.8 * count * resolution
            flying = flying[~stopped]
            if not len(flying):
                break
        return found.reshape(shape)

    def _openings(self) -> list[Landmark]:
        """Where the floor is pinched between two walls, and widens before and behind."""
        grid = self._grid
        gaps, nearest = ndimage.distance_transform_edt(self.open, return_indices=True)
        widths = (2 * gaps - 1) * grid.resolution
        rows, columns = np.nonzero((widths >= _NARROWEST - 0.1) & (widths <= _WIDEST))
        points = grid.centres(rows, columns)
        jambs = grid.centres(nearest[0][rows, columns], nearest[1][rows, columns])
        facing = grid.sample(gaps, 2 * points - jambs) <= 1.5
        points, jambs = points[facing], jambs[facing]
        half = np.hypot(*(points - jambs).T)
        across = (points - jambs) / half[:, None]
        along = across[:, ::-1] * [-1, 1]
        pinched = np.ones(len(points), bool)
        for sense in (1, -1):
            beyond = points[:, None] + sense * _DEPTHS[:, None] * along[:, None]
            spread = sum(self.ranges(beyond, way * across[:, None], 4.0) for way in (1, -1))
            pinched &= self.ranges(points, sense * along, 1.3) >= 0.9
            wider = (spread >= np.maximum(3 * half, 2 * half + 0.6)[:, None]).sum(axis=1)
            pinched &= wider >= np.where(half > 0.85, 3, 2)
        found: list[Landmark] = []
        for index in np.flatnonzero(pinched)[np.argsort(half[pinched], kind='stable')]:
            point = points[index]
            if all(
                math.dist(point, each.centre) > max(_SAME_DOOR, 1.6 * half[index]) for each in found
            ):
                found.append(
                    Landmark('door', np.array([jambs[index], 2 * point - jambs[index]]), 'door')
                )
        return found

    def _in_a_wall(self, opening: Landmark) -> bool:
        """Whether a wall runs on in line with it, on one side at least."""
        outwards = opening.points - opening.centre
        outwards /= np.hypot(*outwards.T)[:, None]
        along = opening.points + np.array([0.2, 0.5, 0.8])[:, None, None] * outwards
        beside = along + np.array([-0.2, -0.1, 0, 0.1, 0.2])[:, None, None, None] * outwards[
            :, ::-1
        ] * [-1, 1]
        walled = self._grid.sample(~self.open, beside).any(axis=0).all(axis=0)
        return bool(walled.any())

    def normal_of(self, door: Landmark) -> Floats:
        """The direction through a door; for one that is only a point, that of the most room."""
        direction, length, _ = door.axis
        if length > 0.4:
            return unit(yaw_of(direction) + math.pi / 2)
        directions = unit(np.arange(16) * math.tau / 16)
        free = self._grid.sample(self.open, door.centre + 0.6 * directions).astype(bool)
        doubled = (unit(np.arange(16) * math.tau / 8) * free[:, None]).sum(axis=0)
        inward = (directions * free[:, None]).sum(axis=0)
        return unit(
            yaw_of(inward) if np.hypot(*inward) > np.hypot(*doubled) else yaw_of(doubled) / 2
        )


def _obstacle_sizes(free: Flags) -> Indices:
    """For each cell, how many cells across the obstacle that it is part of is."""
    pieces, _ = ndimage.label(~free, np.ones((3, 3)))
    sizes = [max(part.stop - part.start for part in box) for box in ndimage.find_objects(pieces)]
    return np.array([0, *sizes])[pieces]
