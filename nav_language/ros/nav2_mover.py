"""Nav2 as a mover, through the action clients of nav2_simple_commander's BasicNavigator.

Its blocking methods would freeze the node, and they share one goal handle; so we keep our own.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point
from rclpy.action import ActionClient
from std_msgs.msg import Header

from nav_language.ros.messages import stamped
from nav_language.ros.settings import NavigatorSettings
from nav_language.world import Pose

_ANSWER_SECONDS = 5.0
_SLOWEST_SPIN = 0.2
_CAUSES = {
    code: cause
    for codes, cause in (
        ((104, 105, 106), 'I am stuck'),
        ((304,), "the goal is off Nav2's map"),
        ((305,), 'Nav2 thinks that I stand in an obstacle'),
        ((306,), 'the goal is blocked'),
        ((307, 308), 'Nav2 found no path'),
        ((701, 711, 721), 'the move took too long'),
        ((703, 714, 723), 'something is in my way'),
    )
    for code in codes
}


@dataclass(eq=False)
class _Goal:
    client: Any
    deadline: float = field(default_factory=lambda: time.monotonic() + _ANSWER_SECONDS)
    handle: Any = None
    cancelled: bool = False


class Nav2Mover:
    """See `driving.Mover`.

    Args:
        commander: A `BasicNavigator` that is spun by the same executor as the caller.
        actions: The module `nav2_msgs.action`.
    """

    def __init__(self, commander: Any, actions: Any, settings: NavigatorSettings) -> None:
        self.failure: str | None = None
        self._commander = commander
        self._actions = actions
        self._settings = settings
        # Humble's BasicNavigator has no client for this action.
        self._forward_client = ActionClient(commander, actions.DriveOnHeading, 'drive_on_heading')
        self._open: list[_Goal] = []
        self._wanted: _Goal | None = None

    @property
    def busy(self) -> bool:
        for goal in list(self._open):
            if time.monotonic() > goal.deadline or not goal.client.server_is_ready():
                self._cancel(goal)
                self._close(goal, 'Nav2 stopped answering')
        return bool(self._open)

    def travel(self, poses: Sequence[Pose]) -> None:
        header = Header(frame_id=self._settings.map_frame)
        targets = [stamped(pose, header) for pose in poses]
        goal = self._actions.NavigateThroughPoses.Goal()
        if hasattr(goal.poses, 'goals'):  # From Kilted on.
            goal.poses.header, goal.poses.goals = header, targets
        else:
            goal.poses = targets
        self._send(self._commander.nav_through_poses_client, goal)

    def spin(self, angle: float) -> None:
        allowance = _allowance(angle, _SLOWEST_SPIN)
        goal = self._actions.Spin.Goal(target_yaw=float(angle), time_allowance=allowance)
        self._send(self._commander.spin_client, goal)

    def drive(self, distance: float) -> None:
        speed = self._settings.walk_speed
        action = self._actions.BackUp if distance < 0 else self._actions.DriveOnHeading
        goal = action.Goal(
            target=Point(x=float(abs(distance))),
            speed=speed,
            time_allowance=_allowance(distance, speed),
        )
        self._send(self._commander.backup_client if distance < 0 else self._forward_client, goal)

    def cancel(self) -> None:
        self._wanted = None
        for goal in self._open:
            self._cancel(goal)

    def _send(self, client: Any, request: Any) -> None:
        self.failure = None
        if not client.server_is_ready():
            self.cancel()
            self.failure = 'Nav2 is not running'
            return
        self._wanted = goal = _Goal(client)
        self._open.append(goal)
        client.send_goal_async(request).add_done_callback(
            lambda f: self._on_answer(goal, f.result())
        )

    def _on_answer(self, goal: _Goal, handle: Any) -> None:
        if not handle.accepted:
            self._close(goal, 'Nav2 refused')
            return
        goal.handle = handle
        handle.get_result_async().add_done_callback(lambda f: self._on_result(goal, f.result()))
        if goal.cancelled:
            handle.cancel_goal_async()
        else:
            goal.deadline = math.inf

    def _on_result(self, goal: _Goal, response: Any) -> None:
        code = getattr(response.result, 'error_code', 0)  # Humble has none.
        unexplained = f'Nav2 gave up with error {code}' if code else 'Nav2 gave up'
        causes = {
            GoalStatus.STATUS_SUCCEEDED: None,
            GoalStatus.STATUS_CANCELED: 'another program cancelled the drive',
        }
        self._close(goal, causes.get(response.status, _CAUSES.get(code, unexplained)))

    def _cancel(self, goal: _Goal) -> None:
        if not goal.cancelled:
            goal.cancelled, goal.deadline = True, time.monotonic() + _ANSWER_SECONDS
            if goal.handle:
                goal.handle.cancel_goal_async()

    def _close(self, goal: _Goal, failure: str | None) -> None:
        """Only the latest goal's outcome counts: Nav2 aborts those that it replaces."""
        if goal in self._open:
            self._open.remove(goal)
        if goal is self._wanted:
            self.failure = failure
            self.cancel()


def _allowance(amount: float, speed: float) -> Duration:
    return Duration(sec=math.ceil(2 * abs(amount) / speed) + 10)
