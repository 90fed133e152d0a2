"""The navigator node for a robot that runs Nav2."""

from typing import Any

from rclpy.node import Node

from nav_language.errors import require
from nav_language.ros.localisation import locator_for
from nav_language.ros.nav2_mover import Nav2Mover
from nav_language.ros.navigator import Navigator
from nav_language.ros.settings import NavigatorSettings, declare

_INSTALL = 'install ros-$ROS_DISTRO-nav2-simple-commander, or use the embedded robot'


class Nav2NavigatorNode(Node):
    """`commander` is a node too, and must be spun by the same single-threaded executor."""

    def __init__(self, **options: Any) -> None:
        simple_commander = require('nav2_simple_commander.robot_navigator', _INSTALL)
        super().__init__('nav_language_navigator', **options)
        settings = declare(self, NavigatorSettings)
        self.commander = simple_commander.BasicNavigator()
        mover = Nav2Mover(self.commander, require('nav2_msgs.action', _INSTALL), settings)
        self.wind_down = Navigator(
            self, settings, mover, locator_for(self, settings).pose
        ).wind_down
