"""Nav2 as a mover, through the action clients of nav2_simple_commander's BasicNavigator.

Its blocking methods would freeze the node, and they share one goal handle; so we keep our own.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header

from nav_language.ros.cancelling import CONTROLLER, EVERY_DRIVE, Canceller
from nav_language.ros.footprint import Footprint
from nav_language.ros.messages import stamped
from nav_language.ros.nav2_view import Nav2View
from nav_language.ros.settings import NavigatorSettings
from nav_language.world import OccupancyGrid, Pose
from nav_language.world.geometry import Floats

_ANSWER_SECONDS = 5.0
_SILENT_SECONDS = 2.5
_SLOWEST_SPIN = 0.2
_REMEMBERED_GOALS = 100
_NOT_RUNNING, _GAVE_UP = 'Nav2 is not running', 'Nav2 gave up'
_CAUSES = {
    code: cause
    for codes, cause in (
        ((101, 301, 9101), 'a plugin or behaviour tree that Nav2 needs is missing'),
        ((102, 302, 702, 712, 722, 9102), 'Nav2 does not know where I am'),
        ((104, 105, 106), 'I am stuck'),
        ((303,), "I am off Nav2's map"),
        ((304,), "the goal is off Nav2's map"),
        ((305,), 'Nav2 thinks that I stand in an obstacle'),
        ((306,), 'the goal is blocked'),
        ((103, 307, 308), 'Nav2 found no path'),
        ((107,), "Nav2's sensors have fallen silent"),
        ((701, 711, 721, 9103), 'the move took too long'),
        ((703, 714, 723), 'something is in my way'),
    )
    for code in codes
}


@dataclass(frozen=True)
class Clients:
    """The module `nav2_msgs.action`, and clients that the node's own executor spins."""

    actions: Any
    travel: Any
    spin: Any
    back: Any
    forward: Any


@dataclass(eq=False)
class _Goal:
    client: Any
    deadline: float = field(default_factory=lambda: time.monotonic() + _ANSWER_SECONDS)
    handle: Any = None
    cancelled: bool = False


class Nav2Mover:
    """See `driving.Mover`. It calls `on_news` when a goal has ended."""

    def __init__(self, node: Node, clients: Clients, settings: NavigatorSettings) -> None:
        self._failure: str | None = None
        self._tells_causes = False
        self.on_news: Callable[[], None] = lambda: None
        self._clients, self._actions, self._settings = clients, clients.actions, settings
        self._view = Nav2View(node, settings.map_frame)
        self._footprint = Footprint(node, settings.robot_radius)
        self._canceller = Canceller(node, (*EVERY_DRIVE, CONTROLLER))
        self._clock = node.get_clock()
        self._open: list[_Goal] = []
        self._ours: deque[bytes] = deque(maxlen=_REMEMBERED_GOALS)
        self._wanted: _Goal | None = None
        self._feedback_at: tuple[float, Time] | None = None

    @property
    def busy(self) -> bool:
        for goal in list(self._open):
            if time.monotonic() > goal.deadline or self._has_fallen_silent(goal):
                self._cancel(goal)
                if goal is self._wanted or not self._wanted:
                    self._canceller.cancel(
                        [CONTROLLER]
                    )  # It would follow its last path to the end.
                self._close(goal, 'Nav2 stopped answering')
        return bool(self._open) or self._canceller.busy

    @property
    def failure(self) -> str | None:
        # A goal's result can come while Nav2's list still shows it as under way.
        taken_over = self._failure == _GAVE_UP and self._view.goals_under_way - set(self._ours)
        return 'another program has given Nav2 a goal' if taken_over else self._failure

    @property
    def may_retry(self) -> bool:
        return self._tells_causes and self.failure == _GAVE_UP

    @property
    def plan(self) -> Floats | None:
        return self._view.plan

    @property
    def costmap(self) -> OccupancyGrid | None:
        return self._view.costmap

    @property
    def radius(self) -> float:
        return self._footprint.radius

    def problem(self) -> str | None:
        return None if self._clients.travel.server_is_ready() else _NOT_RUNNING

    def stop_everything(self) -> None:
        self._canceller.cancel(EVERY_DRIVE)

    def travel(self, poses: Sequence[Pose]) -> None:
        header = Header(frame_id=self._settings.map_frame)
        targets = [stamped(pose, header) for pose in poses]
        goal = self._actions.NavigateThroughPoses.Goal()
        if hasattr(goal.poses, 'goals'):  # From Kilted on.
            goal.poses.header, goal.poses.goals = header, targets
        else:
            goal.poses = targets
        self._send(self._clients.travel, goal)

    def spin(self, angle: float) -> None:
        allowance = _allowance(angle, _SLOWEST_SPIN)
        goal = self._actions.Spin.Goal(target_yaw=float(angle), time_allowance=allowance)
        self._send(self._clients.spin, goal)

    def drive(self, distance: float) -> None:
        speed = self._settings.walk_speed
        action = self._actions.BackUp if distance < 0 else self._actions.DriveOnHeading
        goal = action.Goal(
            target=Point(x=float(abs(distance))),
            speed=speed,
            time_allowance=_allowance(distance, speed),
        )
        self._send(self._clients.back if distance < 0 else self._clients.forward, goal)

    def cancel(self) -> None:
        self._wanted = None
        for goal in self._open:
            self._cancel(goal)

    def _send(self, client: Any, request: Any) -> None:
        self._failure = None
        if not client.server_is_ready():
            self.cancel()
            self._failure = _NOT_RUNNING
            return
        if not self._open:
            self._feedback_at = None
        self._wanted = goal = _Goal(client)
        self._open.append(goal)
        client.send_goal_async(request, self._on_feedback).add_done_callback(
            lambda f: self._on_answer(goal, f.result())
        )

    def _on_feedback(self, _: Any) -> None:
        self._feedback_at = time.monotonic(), self._clock.now()

    def _has_fallen_silent(self, goal: _Goal) -> bool:
        """A killed server stays in the graph for many seconds, but its feedback ends at once."""
        if self._feedback_at is None:
            return not goal.client.server_is_ready()
        steady, simulated = self._feedback_at
        lapse = min(time.monotonic() - steady, (self._clock.now() - simulated).nanoseconds / 1e9)
        return bool(lapse > _SILENT_SECONDS)

    def _on_answer(self, goal: _Goal, handle: Any) -> None:
        if not handle.accepted:
            self._close(goal, 'Nav2 refused')
            self.on_news()
            return
        goal.handle = handle
        self._ours.append(bytes(handle.goal_id.uuid))
        handle.get_result_async().add_done_callback(lambda f: self._on_result(goal, f.result()))
        if goal.cancelled:
            handle.cancel_goal_async()
        else:
            goal.deadline = math.inf

    def _on_result(self, goal: _Goal, response: Any) -> None:
        self._tells_causes = hasattr(response.result, 'error_code')  # Humble does not.
        code = response.result.error_code if self._tells_causes else 0
        unexplained = f'{_GAVE_UP} with error {code}' if code else _GAVE_UP
        causes = {
            GoalStatus.STATUS_SUCCEEDED: None,
            GoalStatus.STATUS_CANCELED: 'another program cancelled the drive',
        }
        self._close(goal, causes.get(response.status, _CAUSES.get(code, unexplained)))
        self.on_news()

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
            self._failure = failure
            self.cancel()


def _allowance(amount: float, speed: float) -> Duration:
    return Duration(sec=math.ceil(2 * abs(amount) / speed) + 10)
