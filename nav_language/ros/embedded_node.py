"""The navigator node with the embedded robot, which also stands in for map server and localiser."""

import math
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs import msg as navigation
from std_msgs.msg import Header

from nav_language import demo
from nav_language.driving import EmbeddedRobot
from nav_language.errors import NavLanguageError
from nav_language.ros.managed import ManagedNode
from nav_language.ros.messages import LATCHED, grid_message, stamped
from nav_language.ros.navigator import TICK_SECONDS, Navigator
from nav_language.ros.settings import EmbeddedSettings, world_from
from nav_language.route.planner import GridPlanner
from nav_language.world import OccupancyGrid


class EmbeddedNavigatorNode(ManagedNode):
    def __init__(self, **options: Any) -> None:
        super().__init__('nav_language_navigator', EmbeddedSettings, **options)

    def build(self, settings: EmbeddedSettings) -> Navigator:
        self._frame = settings.map_frame
        world = world_from(settings, demo.MAP)
        if settings.map_file and not settings.start:
            raise NavLanguageError('parameter start must say where on the map the robot begins')
        start = world.pose(settings.start) if settings.start else demo.START
        if math.isnan(start.yaw):
            raise NavLanguageError('the embedded robot needs a start heading')
        planner = None
        if isinstance(world.ground, OccupancyGrid):
            planner = GridPlanner(world.ground, world.landmarks, settings.robot_radius)
            maps = self.create_publisher(navigation.OccupancyGrid, 'map', LATCHED)
            maps.publish(grid_message(world.ground, self._header()))
        self._robot = robot = EmbeddedRobot(start, planner, settings.speed)
        self._poses = self.create_publisher(PoseStamped, settings.pose_topic or 'pose', LATCHED)
        self.create_timer(TICK_SECONDS, self._advance)
        return Navigator(self, settings, robot, lambda: robot.pose)

    def _advance(self) -> None:
        self._robot.advance(TICK_SECONDS)
        self._poses.publish(stamped(self._robot.pose, self._header()))

    def _header(self) -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=self._frame)
