"""Where a robot stands to be at, in or beside a landmark."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import ndimage

from nav_language.route.planner import GridPlanner, Target
from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats, Indices, unit

PASSING_REACH = 2.2
_STOPPING_REACHES = (1.0, PASSING_REACH)
_STANDOFF = 0.3
_ROOM_DEPTH = 1.0
_FARTHEST_EDGE = 1.5
_ROUND_THE_EDGE = 0.6
_BEHIND_PENALTY = 4.0
_A_WALL_ITSELF = 5.0  # So long a thing is a wall itself, and has floor on both sides.


class Surroundings:
    """The floor round each landmark, leaving out what is close but behind a wall."""

    def __init__(self, planner: GridPlanner, landmarks: Sequence[Landmark]) -> None:
        self._planner = planner
        # Slivers of free cells between double walls or inside furniture are no floor.
        pieces, _ = ndimage.label(planner.free)
        self._floor = np.isin(pieces, np.unique(pieces[planner.grid.index(planner.points)]))
        self._rooms = [each for each in landmarks if each.kind == 'room' and len(each.points) > 2]
        boxes = [(room.points.min(axis=0), room.points.max(axis=0)) for room in self._rooms]
        self._room_boxes = np.reshape(boxes, (-1, 2, 2)).swapaxes(0, 1)
        self.target = lru_cache(maxsize=1024)(self._target)
        self.beside = lru_cache(maxsize=1024)(self._beside)

    def touching(self, landmark: Landmark) -> Indices:
        """The nodes in a region, or the best to stop at beside a thing."""
        target = self.target(landmark)
        if landmark.is_region and len(landmark.points) > 2:
            return target.nodes
        return target.nodes[target.penalties <= target.penalties.min(initial=math.inf) + 4]

    def _target(self, landmark: Landmark) -> Target:
        """Well inside a room or area, or just short of a thing and preferably at its front."""
        planner = self._planner
        if landmark.is_region and len(landmark.points) > 2:
            inside = self._inside(landmark)
            if len(inside.nodes):
                return inside
        for reach in _STOPPING_REACHES:
            nodes, gaps = self.beside(landmark, reach + planner.radius)
            if len(nodes):
                break
        standoff = planner.radius + _STANDOFF if landmark.kind == 'object' else 0
        penalties = 5 * np.abs(gaps - standoff) + planner.crowding[nodes]
        if landmark.front is not None:
            facing = unit(landmark.front)
            behind = planner.points[nodes] @ facing < (landmark.points @ facing).max()
            penalties += _BEHIND_PENALTY * behind
        return Target(nodes, penalties)

    def _inside(self, region: Landmark) -> Target:
        covered, corner = self._crop(region, 0.2)
        rows, columns = np.nonzero(covered)
        nodes, cells = self._planner.nodes_on(rows + corner[0], columns + corner[1])
        depths = ndimage.distance_transform_edt(covered)[rows, columns][cells]
        depths *= self._planner.grid.resolution
        wanted = min(_ROOM_DEPTH, 0.8 * depths.max(initial=0))
        deep = depths >= wanted / 2
        penalties = 6 * np.maximum(wanted - depths, 0) + 2 * self._planner.crowding[nodes]
        return Target(nodes[deep], penalties[deep])

    def _beside(self, landmark: Landmark, reach: float) -> tuple[Indices, Floats]:
        """The nodes within a short drive of a landmark's outline, and their distances from it."""
        resolution = self._planner.grid.resolution
        covered, corner = self._crop(landmark, reach + _FARTHEST_EDGE)
        if not covered.any():
            return np.array([], int), np.array([])
        gaps = ndimage.distance_transform_edt(~covered) * resolution
        if landmark.is_region and len(landmark.points) > 2:
            close = (gaps > 0) & (gaps <= reach)
        else:
            free = self._floor[corner[0] :, corner[1] :][: len(gaps), : gaps.shape[1]]
            touching = self._touching(landmark, free, gaps, corner)
            steps = math.ceil(reach / resolution)
            close = ndimage.binary_dilation(touching, iterations=steps, mask=free)
        rows, columns = np.nonzero(close)
        nodes, cells = self._planner.nodes_on(rows + corner[0], columns + corner[1])
        return nodes, gaps[rows, columns][cells]

    def _touching(self, landmark: Landmark, free: Flags, gaps: Floats, corner: Indices) -> Flags:
        """The rim of floor along a thing. Floor behind a wall forms a rim that hugs it less."""
        candidates = free & (gaps <= _FARTHEST_EDGE)
        if landmark.kind == 'object':
            # The floor inside a hollow counter is no part of its rim.
            candidates &= ~ndimage.binary_erosion(gaps == 0, iterations=2)
            for room in self._rooms_at(landmark.centre):
                in_room = candidates & self._paint(room, corner, gaps.shape)
                candidates = in_room if in_room.any() else candidates
        if not candidates.any():
            return candidates
        resolution = self._planner.grid.resolution
        beyond = gaps - gaps[candidates].min()
        rims, count = ndimage.label(candidates & (beyond <= max(0.2, 2 * resolution)))
        closeness = np.exp(-np.abs(beyond) / resolution)
        hugging = np.bincount(rims.ravel(), closeness.ravel(), count + 1)
        hugging[0] = 0
        divides = landmark.axis[1] > _A_WALL_ITSELF and landmark.front is None
        best = (hugging >= hugging.max() / (20 if divides else 2))[rims]
        band, _ = ndimage.label(candidates & (beyond <= _ROUND_THE_EDGE))
        return best | (np.isin(band, band[best]) & (beyond <= _ROUND_THE_EDGE / 2))

    def _rooms_at(self, point: Floats) -> list[Landmark]:
        low, high = self._room_boxes
        boxed = np.flatnonzero(((low <= point) & (point <= high)).all(axis=1))
        return [self._rooms[index] for index in boxed if not self._rooms[index].distance_to(point)]

    def _crop(self, landmark: Landmark, margin: float) -> tuple[Flags, Indices]:
        """The cells round a landmark, marked where it covers them, and their lowest corner."""
        grid = self._planner.grid
        box = np.array([landmark.points.min(axis=0) - margin, landmark.points.max(axis=0) + margin])
        low, high = np.clip(np.column_stack(grid.index(box)), 0, grid.cells.shape)
        return self._paint(landmark, low, np.minimum(high + 1, grid.cells.shape) - low), low

    def _paint(self, landmark: Landmark, corner: Indices, shape: Sequence[int] | Indices) -> Flags:
        cells = np.column_stack(self._planner.grid.cover(landmark.points)) - corner
        cells = cells[((cells >= 0) & (cells < shape)).all(axis=1)]
        painted = np.zeros(tuple(shape), bool)
        painted[cells[:, 0], cells[:, 1]] = True
        return painted
