"""What Nav2 plans and what it sees."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from nav_msgs import msg as navigation
from rclpy.node import Node
from rclpy.serialization import deserialize_message

from nav_language.errors import NavLanguageError, require
from nav_language.ros.messages import LATCHED, QUEUE, grid_from
from nav_language.world import OccupancyGrid
from nav_language.world.geometry import Floats

_COSTMAP = 'global_costmap/costmap'
_GOALS = 'navigate_through_poses/_action/status'
_UNDER_WAY = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING)


class Nav2View:
    """The latest plan and global costmap, if they are in the map's frame."""

    def __init__(self, node: Node, frame: str) -> None:
        self.plan: Floats | None = None
        self.costmap: OccupancyGrid | None = None
        self._frame = frame
        self._goals = b''
        node.create_subscription(GoalStatusArray, _GOALS, self._on_goals, LATCHED, raw=True)
        self._reader = ThreadPoolExecutor(1)
        update = require('map_msgs.msg', 'install ros-$ROS_DISTRO-map-msgs').OccupancyGridUpdate
        node.create_subscription(navigation.Path, 'plan', self._on_plan, 1, raw=True)
        node.create_subscription(navigation.OccupancyGrid, _COSTMAP, self._on_costmap, LATCHED)
        node.create_subscription(update, f'{_COSTMAP}_updates', self._on_update, QUEUE)

    @property
    def goals_under_way(self) -> set[bytes]:
        """Their ids, whoever sent them. Nav2's list holds a quarter of an hour's goals."""
        listed = (
            deserialize_message(self._goals, GoalStatusArray).status_list if self._goals else []
        )
        return {bytes(each.goal_info.goal_id.uuid) for each in listed if each.status in _UNDER_WAY}

    def _on_goals(self, serialised: bytes) -> None:
        self._goals = serialised

    def _on_plan(self, serialised: bytes) -> None:
        """Unpacking a long plan takes tens of milliseconds, for which no stop may wait."""
        self._reader.submit(self._read_plan, serialised)

    def _read_plan(self, serialised: bytes) -> None:
        message = deserialize_message(serialised, navigation.Path)
        if message.header.frame_id == self._frame:
            positions = (each.pose.position for each in message.poses)
            self.plan = np.array([(position.x, position.y) for position in positions])

    def _on_costmap(self, message: navigation.OccupancyGrid) -> None:
        try:
            self.costmap = grid_from(message) if message.header.frame_id == self._frame else None
        except NavLanguageError:
            self.costmap = None

    def _on_update(self, message: Any) -> None:
        if self.costmap is not None:
            patch = self.costmap.cells[message.y :, message.x :][: message.height, : message.width]
            if patch.size == len(message.data):
                patch[:] = np.reshape(message.data, patch.shape)
