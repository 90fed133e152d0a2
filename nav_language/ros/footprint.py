"""The robot's width, as Nav2's costmap has it."""

from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import PolygonStamped
from rclpy.node import Node

from nav_language.world import Landmark

_PADDING = 0.02  # Nav2 adds a centimetre of its own, which is no reason to plan anew.


class Footprint:
    """`radius` is half the footprint's width, or the given radius if that is more."""

    def __init__(
        self, node: Node, radius: float, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self.radius = self._least = radius
        self._on_change = on_change
        node.create_subscription(
            PolygonStamped, 'global_costmap/published_footprint', self._on_outline, 1
        )

    def _on_outline(self, message: PolygonStamped) -> None:
        corners = np.array([(point.x, point.y) for point in message.polygon.points])
        if len(corners) < 3 or not np.isfinite(corners).all():
            return
        radius = max(round(Landmark('', corners).axis[2] / 2, 2), self._least)
        if abs(radius - self.radius) > _PADDING + 1e-6:
            self.radius = radius
            self._on_change()
