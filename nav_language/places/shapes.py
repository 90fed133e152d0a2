"""The room round a point, and the thing at one, as the grid shows them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import ndimage

from nav_language.route.layout import Layout
from nav_language.world import Landmark, OccupancyGrid, Pose
from nav_language.world.geometry import Flags, Floats, Indices, ahead_and_left, unit
from nav_language.world.grid import FREE

_ROOM_REACH, _DOOR_REACH = 20.0, 1.5
_FURNITURE = 2.5  # Metres across; larger obstacles are part of the building.
_BULKY_FURNITURE, _THICKEST_WALL = 4.0, 0.6  # Such as a corner sofa.
_OPENINGS = (0.5, 1.0, 1.6, 2.2, 3.0)  # The widths of gap to try shutting.
_SMALLEST_ROOM, _LARGEST_ROOM = 2.0, 100.0  # Square metres.
_IN_SIGHT, _NEIGHBOURS_SHARE = 0.85, 0.03
_SIGHT_WIDTH = 0.15


def room_around(grid: OccupancyGrid, landmarks: Sequence[Landmark], point: Floats) -> Floats | None:
    """The outline of the room at a point; None in a space that is too large or too winding.

    The doors are shut, and then ever wider gaps, until what is left can be seen from its middle.
    """
    near = _cropped(grid, point, _ROOM_REACH)
    floor = _without_furniture(near)
    cleared = OccupancyGrid(np.where(floor, FREE, near.cells), near.resolution, near.origin)
    for door in Layout(cleared, landmarks, ()).doors:
        floor[near.cover(door.points)] = False
    clearance = ndimage.distance_transform_edt(np.pad(floor, 1))[1:-1, 1:-1] * near.resolution
    for width in _OPENINGS:
        cores, _ = ndimage.label(clearance > width / 2)
        rooms = _spread(cores, floor, round(width / near.resolution))
        if not (number := near.sample(rooms, point)):
            break
        cells = np.argwhere(rooms == number)
        is_room_sized = _SMALLEST_ROOM < len(cells) * near.resolution**2 < _LARGEST_ROOM
        if is_room_sized and _share_in_sight(cells, floor, clearance) >= _IN_SIGHT:
            return _plainest_outline(near, rooms == number, (rooms != number) & (rooms > 0))
    return None


def door_near(grid: OccupancyGrid, point: Floats) -> Floats | None:
    """The two jambs of the doorway at a point."""
    doors = Layout(_cropped(grid, point, 6.0), (), ()).doors
    door = min(doors, key=lambda each: each.distance_to(point), default=None)
    return door.points if door and door.distance_to(point) <= _DOOR_REACH else None


def first_obstacle(grid: OccupancyGrid, pose: Pose, reach: float) -> Floats | None:
    """The nearest occupied point straight ahead of a pose."""
    near = _cropped(grid, pose.point, reach)
    points = near.centres(*np.nonzero(near.cells > 0))
    ahead, left = ahead_and_left(points - pose.point, unit(pose.yaw))
    seen = (ahead > 0) & (ahead <= reach) & (np.abs(left) <= max(_SIGHT_WIDTH, grid.resolution))
    return points[seen][(ahead + np.abs(left))[seen].argmin()] if seen.any() else None


def thing_at(grid: OccupancyGrid, point: Floats) -> Floats | None:
    """The outline of the obstacle at a point, if it stands free and is no larger than furniture."""
    near = _cropped(grid, point, _FURNITURE + 1)
    pieces, _ = ndimage.label(~near.free(), np.ones((3, 3)))
    if not (number := near.sample(ndimage.maximum_filter(pieces, 3), point)):
        return None
    hull = _shape_of(near, pieces == number).convex_hull
    corners = _corners(hull.simplify(grid.resolution))
    return corners if np.ptp(corners, axis=0).max() <= _FURNITURE else None


def _cropped(grid: OccupancyGrid, point: Floats, reach: float) -> OccupancyGrid:
    """The part of a grid round a point, so that the work is the same on any size of map."""
    corners = np.column_stack(grid.index(np.array([point - reach, point + reach])))
    (bottom, left), (top, right) = corners.clip(0, np.array(grid.cells.shape) - 1)
    x, y = grid.origin + np.array([left, bottom]) * grid.resolution
    return OccupancyGrid(grid.cells[bottom : top + 1, left : right + 1], grid.resolution, (x, y))


def _without_furniture(grid: OccupancyGrid) -> Flags:
    pieces, _ = ndimage.label(~grid.free(), np.ones((3, 3)))
    sizes = [max(part.stop - part.start for part in box) for box in ndimage.find_objects(pieces)]
    depths = ndimage.maximum(ndimage.distance_transform_edt(pieces), pieces, range(len(sizes) + 1))
    bulky = 2 * np.array(depths) * grid.resolution > _THICKEST_WALL
    largest = np.where(bulky, _BULKY_FURNITURE, _FURNITURE)
    return (np.array([0, *sizes]) * grid.resolution <= largest)[pieces]


def _spread(labels: Indices, floor: Flags, steps: int) -> Indices:
    """Labels grown over the floor, but not through its walls."""
    sides = ndimage.generate_binary_structure(2, 1)
    for _ in range(steps):
        beside = ndimage.grey_dilation(labels, footprint=sides)
        labels = np.where(floor & (labels == 0), beside, labels)
    return labels


def _share_in_sight(cells: Indices, floor: Flags, clearance: Floats) -> float:
    middle = cells[clearance[tuple(cells.T)].argmax()]
    targets = cells[:: len(cells) // 500 + 1]
    lines = np.linspace(middle, targets, 2 * np.ptp(cells, axis=0).max()).round().astype(int)
    return float(floor[lines[..., 0], lines[..., 1]].all(axis=0).mean())


def _plainest_outline(grid: OccupancyGrid, room: Flags, neighbours: Flags) -> Floats:
    """A plain one takes in the furniture along the walls, but must leave out other rooms."""
    shape = _shape_of(grid, room)
    for outline in (shape.minimum_rotated_rectangle, shape.convex_hull.simplify(0.15)):
        if neighbours[grid.cover(_corners(outline))].mean() <= _NEIGHBOURS_SHARE:
            return _corners(outline)
    return _corners(shape.simplify(0.15))


def _shape_of(grid: OccupancyGrid, cells: Flags) -> Any:
    """One polygon round some cells that touch."""
    from shapely.geometry import box
    from shapely.ops import unary_union

    rows, edges = np.nonzero(np.diff(np.pad(cells, ((0, 0), (1, 1))), axis=1))
    runs = np.column_stack([edges[::2], rows[::2], edges[1::2], rows[::2] + 1])
    boxes = runs * grid.resolution + np.tile(grid.origin, 2)
    return unary_union([box(*corners) for corners in boxes + np.array([-1, -1, 1, 1]) * 1e-3])


def _corners(polygon: Any) -> Floats:
    return np.array(polygon.exterior.coords[:-1]).round(2)
