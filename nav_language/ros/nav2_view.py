"""What Nav2 plans and what it sees."""

from collections.abc import Callable
from typing import Any

import numpy as np
from nav_msgs import msg as navigation
from rclpy.node import Node

from nav_language.errors import NavLanguageError, require
from nav_language.ros.messages import LATCHED, QUEUE, grid_from
from nav_language.world import OccupancyGrid
from nav_language.world.geometry import Floats

_COSTMAP = 'global_costmap/costmap'


class Nav2View:
    """The latest plan and global costmap, if they are in the map's frame."""

    def __init__(self, node: Node, frame: str, on_plan: Callable[[], None]) -> None:
        self.plan: Floats | None = None
        self.costmap: OccupancyGrid | None = None
        self._frame, self._on_new_plan = frame, on_plan
        update = require('map_msgs.msg', 'install ros-$ROS_DISTRO-map-msgs').OccupancyGridUpdate
        node.create_subscription(navigation.Path, 'plan', self._on_plan, 1)
        node.create_subscription(navigation.OccupancyGrid, _COSTMAP, self._on_costmap, LATCHED)
        node.create_subscription(update, f'{_COSTMAP}_updates', self._on_update, QUEUE)

    def _on_plan(self, message: navigation.Path) -> None:
        if message.header.frame_id == self._frame:
            positions = (each.pose.position for each in message.poses)
            self.plan = np.array([(position.x, position.y) for position in positions])
            self._on_new_plan()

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
