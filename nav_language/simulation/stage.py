"""A floor to simulate, and where on it the robot begins."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from nav_language.errors import FileError, NavLanguageError
from nav_language.world import Landmark, OccupancyGrid, Pose, World, load_world
from nav_language.world.grid import OCCUPIED

ROBOT_RADIUS = 0.2
_AMPLE_ROOM = 1.5


@dataclass(frozen=True, eq=False)
class Stage:
    grid: OccupancyGrid
    landmarks: tuple[Landmark, ...]
    start: Pose


def load_stage(
    map_file: Path | str, landmarks_file: Path | str | None = None, start: str | None = None
) -> Stage:
    """Read a ROS map and its landmarks.

    Args:
        start: `X,Y,YAW`; by default an open spot near the middle of the largest floor.

    Raises:
        NavLanguageError: A file is unusable, or the robot does not fit at the start.
    """
    if Path(map_file).suffix.lower() not in ('.yaml', '.yml'):
        raise FileError(map_file, 'expected a ROS map.yaml; street maps cannot be simulated')
    world = load_world(map_file, landmarks_file)
    grid = world.ground
    assert isinstance(grid, OccupancyGrid)
    pose = _checked(grid, World(grid).pose(start)) if start else _open_spot(grid)
    return Stage(grid, world.landmarks, pose)


def _checked(grid: OccupancyGrid, start: Pose) -> Pose:
    where = f'the start ({start.x:g}, {start.y:g})'
    if not grid.sample(grid.free(), start.point):
        raise NavLanguageError(f'{where} is not on free floor of the map')
    offsets = np.abs(grid.centres(*np.nonzero(grid.cells == OCCUPIED)) - start.point)
    gap = np.hypot(*(offsets - grid.resolution / 2).clip(0).T).min(initial=math.inf)
    if gap < ROBOT_RADIUS:
        raise NavLanguageError(
            f'{where} is {gap:.2f} m from an obstacle; the robot needs {ROBOT_RADIUS} m'
        )
    return Pose(start.x, start.y, 0.0 if math.isnan(start.yaw) else start.yaw)


def _open_spot(grid: OccupancyGrid) -> Pose:
    cells = ndimage.distance_transform_edt(np.pad(grid.free(), 1))[1:-1, 1:-1]
    room = (cells - math.sqrt(0.5)) * grid.resolution
    floors, count = ndimage.label(room >= ROBOT_RADIUS)
    if not count:
        raise NavLanguageError(f'the map has no room for a robot of radius {ROBOT_RADIUS} m')
    room[floors != np.bincount(floors[floors > 0]).argmax()] = 0
    spots = grid.centres(*np.nonzero(room >= min(room.max(), _AMPLE_ROOM)))
    return Pose.at(spots[np.hypot(*(spots - spots.mean(axis=0)).T).argmin()], 0.0)
