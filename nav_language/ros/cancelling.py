"""Cancelling Nav2's goals without their handles, whoever sent them."""

import time
from collections.abc import Iterable
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.node import Node

OURS = ('navigate_through_poses', 'spin', 'backup', 'drive_on_heading')
EVERY_DRIVE = ('follow_waypoints', 'follow_gps_waypoints', 'navigate_to_pose', *OURS)
# Only for a behaviour tree that has died: a live one would report the cancelled path as a success.
CONTROLLER = 'follow_path'
_ANSWER_SECONDS = 0.3


class Canceller:
    def __init__(self, node: Node, actions: Iterable[str]) -> None:
        self._clients = {
            action: node.create_client(CancelGoal, f'{action}/_action/cancel_goal')
            for action in actions
        }
        self._unanswered: dict[str, Any] = {}
        self._deadline = 0.0

    @property
    def busy(self) -> bool:
        """Whether a goal that is sent now might still be hit."""
        waiting = any(not answer.done() for answer in self._unanswered.values())
        return waiting and time.monotonic() < self._deadline

    def cancel(self, actions: Iterable[str]) -> None:
        for action in actions:
            client = self._clients[action]
            if earlier := self._unanswered.pop(action, None):
                client.remove_pending_request(earlier)
            if client.service_is_ready():
                self._unanswered[action] = client.call_async(CancelGoal.Request())
        self._deadline = time.monotonic() + _ANSWER_SECONDS
