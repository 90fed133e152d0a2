"""The navigator node for a robot that runs Nav2."""

from functools import cached_property
from typing import Any

from rclpy.action import ActionClient

from nav_language.errors import require
from nav_language.ros.localisation import locator_for
from nav_language.ros.managed import ManagedNode
from nav_language.ros.nav2_mover import Clients, Nav2Mover
from nav_language.ros.navigator import Navigator
from nav_language.ros.settings import NavigatorSettings

_INSTALL = 'install ros-$ROS_DISTRO-nav2-simple-commander, or use the embedded robot'


class Nav2NavigatorNode(ManagedNode):
    """`commander` is a node too, and must be spun by the same single-threaded executor."""

    def __init__(self, **options: Any) -> None:
        simple_commander = require('nav2_simple_commander.robot_navigator', _INSTALL)
        self.commander = simple_commander.BasicNavigator()
        super().__init__('nav_language_navigator', NavigatorSettings, **options)

    def build(self, settings: NavigatorSettings) -> Navigator:
        mover = Nav2Mover(self, self._clients_of_nav2, settings)
        locate = locator_for(self, settings).pose
        navigator = Navigator(self, settings, mover, locate, mover.stop_everything, mover.problem)
        mover.on_news = navigator.tick
        return navigator

    @cached_property
    def _clients_of_nav2(self) -> Clients:
        """They outlast a clean-up, so that a goal accepted after it is still cancelled."""
        actions, commander = require('nav2_msgs.action', _INSTALL), self.commander
        # Humble's BasicNavigator has no client for this action.
        forward = ActionClient(commander, actions.DriveOnHeading, 'drive_on_heading')
        return Clients(
            actions,
            commander.nav_through_poses_client,
            commander.spin_client,
            forward,
            commander.backup_client,
        )
