"""The doors and turnings beside and ahead of each pose."""

from collections.abc import Sequence

import numpy as np

from nav_language.indoor.placing.poses import QUARTER, Poses
from nav_language.indoor.words import LEFT, RIGHT
from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats, Indices, ahead_and_left

_REACH = 4.5
_RECESS = 1.3  # Metres by which a turning is deeper than the wall beside it.
_SHALLOWEST_TURNING = 2.2
_WALL_BY_A_DOOR, _WALL_BY_A_TURNING = 2.0, 5.5


class Openings:
    """Arrays with an entry for each pose, some of them for each side.

    Attributes:
        in_doorway: It stands in a door and faces through it.
        doors: Which door it is level with, or -1.
        turnings: A way without a door leads off there.
        snagged: The way ahead is long, as seen from there or from close beside it.
    """

    def __init__(self, poses: Poses) -> None:
        self._poses = poses
        sides = (LEFT, RIGHT)
        self._walls = {side: self._closest_wall(side, _WALL_BY_A_DOOR) for side in sides}
        self.in_doorway = self.crossing(poses.layout.doors)
        self.doors = {side: self.abeam(poses.layout.doors, side) for side in sides}
        self.turnings = {side: self._turnings(side) for side in sides}
        next_steps = poses.lanes(np.arange(len(poses)), 1.5)[: len(poses)]
        at_a_door = np.append(self.in_doorway, False)[next_steps].any(axis=1)
        onward = np.append(np.where(at_a_door, 0, poses.run), 0)
        beside = np.maximum(*(onward[poses.moved[side * QUARTER]] for side in sides))
        self.snagged: Flags = (poses.sight > 1.8) | (beside > 3)

    def crossing(self, doors: Sequence[Landmark]) -> Flags:
        """The poses that stand in one of some doors and face through it."""
        poses, size = self._poses, self._poses.cells.size
        marked = np.zeros(len(poses), bool)
        for door in doors:
            (_, width, depth), normal = door.axis, poses.layout.normal_of(door)
            near = self._around(door, 0.4 + size)
            along, across = np.abs(ahead_and_left(poses.points[near] - door.centre, normal))
            inside = (along <= max(0.8 * size, depth / 2)) & (across <= max(width / 2, 0.5))
            marked[near[inside & (np.abs(poses.forward[near] @ normal) > 0.8)]] = True
        return marked

    def abeam(self, things: Sequence[Landmark], side: int) -> Indices:
        """For each pose, which of some things is level with it on a side, or -1."""
        poses = self._poses
        found, closest = np.full(len(poses), -1), np.full(len(poses), np.inf)
        for index, thing in enumerate(things):
            near = self._around(thing, _REACH)
            ahead, left = ahead_and_left(thing.centre - poses.points[near], poses.forward[near])
            level = (np.abs(ahead) <= 0.8 * poses.stride[near]) & (side * left > 0.3)
            near, gaps = near[level], (np.abs(ahead) + side * left / 4)[level]
            if thing.kind == 'door':
                better = self._is_in_the_wall(thing, near, side)
            else:
                better = poses.gaps_to(thing)[poses.cell[near]] <= _REACH
            better &= gaps < closest[near]
            found[near[better]], closest[near[better]] = index, gaps[better]
        return found

    def _around(self, landmark: Landmark, metres: float) -> Indices:
        cells = self._poses.cells.tree.query_ball_point(
            landmark.centre, metres + landmark.axis[1] / 2
        )
        return self._poses.on(np.array(cells, int))

    def _is_in_the_wall(self, door: Landmark, near: Indices, side: int) -> Flags:
        """A door that is out of sight, faces another way or is far down a turning is not."""
        poses = self._poses
        offsets = door.centre - poses.points[near]
        gaps = np.hypot(*offsets.T)
        seen = poses.layout.ranges(poses.points[near], offsets / gaps[:, None], _REACH + 1)
        sideways = np.abs(poses.forward[near] @ poses.layout.normal_of(door)) < 0.6
        return sideways & (seen > gaps - 0.5) & (gaps <= self._walls[side][near] + _RECESS)

    def _turnings(self, side: int) -> Flags:
        poses, size = self._poses, self._poses.cells.size
        walls, facing = self._closest_wall(side, _WALL_BY_A_TURNING), poses.turned(side * QUARTER)
        found = poses.beside(side) >= np.maximum(walls + _RECESS, _SHALLOWEST_TURNING)
        level = np.append(self.doors[side] >= 0, False)
        by_a_door = level[:-1] | level[poses.moved[0]]
        by_a_door[poses.moved[0][level[:-1] & (poses.moved[0] >= 0)]] = True
        found &= (poses.run[facing] > walls) & ~by_a_door
        doorway, forward = np.append(self.in_doorway, False), np.append(poses.moved[0], -1)
        for count in range(int(_REACH / size)):
            found &= ~doorway[facing] | ((count - 1) * size > self._walls[side])
            facing = forward[facing]
        return found

    def _closest_wall(self, side: int, metres: float) -> Floats:
        """The least room on a side, in the stretch just behind and just ahead of each pose."""
        poses, here = self._poses, np.arange(len(self._poses))
        about, forward = poses.turned(2 * QUARTER), poses.moved[0]
        backward = np.where(forward[about] < 0, here, about[forward[about]])
        forward = np.where(forward < 0, here, forward)
        ahead = behind = poses.beside(side)
        for _ in range(round(metres / poses.cells.size)):
            ahead, behind = np.minimum(ahead, ahead[forward]), np.minimum(behind, behind[backward])
        return np.minimum(ahead, behind)
