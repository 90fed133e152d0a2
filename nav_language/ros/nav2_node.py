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
    """It spins those clients of a `BasicNavigator` that it uses. The dozen others would read
    every status and feedback that Nav2's servers send each other, and slow a stop.
    """

    def __init__(self, **options: Any) -> None:
        simple_commander = require('nav2_simple_commander.robot_navigator', _INSTALL)
        self._commander = commander = simple_commander.BasicNavigator()
        for service in list(commander.services):  # Nobody would answer them.
            commander.destroy_service(service)
        super().__init__('nav_language_navigator', NavigatorSettings, **options)

    def build(self, settings: NavigatorSettings) -> Navigator:
        mover = Nav2Mover(self, self._clients_of_nav2, settings)
        locate = locator_for(self, settings).pose
        navigator = Navigator(self, settings, mover, locate, mover.stop_everything, mover.problem)
        mover.on_news = navigator.tick
        return navigator

    def destroy_node(self) -> Any:
        self._commander.destroy_node()
        return super().destroy_node()

    @cached_property
    def _clients_of_nav2(self) -> Clients:
        """They outlast a clean-up, so that a goal accepted after it is still cancelled."""
        actions, commander = require('nav2_msgs.action', _INSTALL), self._commander
        borrowed = (
            commander.nav_through_poses_client,
            commander.spin_client,
            commander.backup_client,
        )
        for client in borrowed:
            self.add_waitable(client)
        # Humble's BasicNavigator has no client for this action.
        forward = ActionClient(self, actions.DriveOnHeading, 'drive_on_heading')
        return Clients(actions, *borrowed, forward)
