"""The navigator node with the embedded robot, which also stands in for map server and localiser."""

import math
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs import msg as navigation
from rclpy.node import Node
from std_msgs.msg import Header

from nav_language import demo
from nav_language.driving import EmbeddedRobot
from nav_language.errors import NavLanguageError
from nav_language.ros.messages import LATCHED, grid_message, stamped
from nav_language.ros.navigator import TICK_SECONDS, Navigator
from nav_language.ros.settings import EmbeddedSettings, declare, world_from
from nav_language.route.planner import GridPlanner
from nav_language.world import OccupancyGrid


class EmbeddedNavigatorNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__('nav_language_navigator', **options)
        settings = declare(self, EmbeddedSettings)
        self._frame = settings.map_frame
        world = world_from(settings, demo.MAP)
        if settings.map_file and not settings.start:
            raise NavLanguageError('parameter start must say where on the map the robot begins')
        start = world.pose(settings.start) if settings.start else demo.START
        if math.isnan(start.yaw) or not settings.speed > 0:
            raise NavLanguageError('the embedded robot needs a start heading and a speed over 0')
        planner = None
        if isinstance(world.ground, OccupancyGrid):
            planner = GridPlanner(world.ground, world.landmarks, settings.robot_radius)
            maps = self.create_publisher(navigation.OccupancyGrid, 'map', LATCHED)
            maps.publish(grid_message(world.ground, self._header()))
        self._robot = robot = EmbeddedRobot(start, planner, settings.speed)
        self._poses = self.create_publisher(PoseStamped, settings.pose_topic or 'pose', LATCHED)
        self.create_timer(TICK_SECONDS, self._advance)
        self.wind_down = Navigator(self, settings, robot, lambda: robot.pose).wind_down

    def _advance(self) -> None:
        self._robot.advance(TICK_SECONDS)
        self._poses.publish(stamped(self._robot.pose, self._header()))

    def _header(self) -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=self._frame)
