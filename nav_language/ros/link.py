"""The interpreter's hold on the navigator."""

import math
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from rclpy.node import Node
from std_msgs.msg import String

from nav_language.driving import Progress
from nav_language.errors import NavLanguageError
from nav_language.ros.cancelling import EVERY_DRIVE, OURS, Canceller
from nav_language.ros.commands import (
    BEAT_SECONDS,
    COMMAND_TOPIC,
    HEARD_CHARACTERS,
    PROGRESS_TOPIC,
    route_content,
)
from nav_language.ros.messages import QUEUE, json_content, json_message, steady_timer
from nav_language.route import Route

_BEATS_TO_CONFIRM_A_STOP = 3


@dataclass
class _Drive:
    """It is watched until the navigator says that it is over, after a stop too."""

    token: str
    beats_left: int
    stopping: bool = False


class Link:
    """Sends commands, none of them latched, and cancels Nav2's goals if the navigator falls silent.

    Beats are counted, not timed, so that a hitch on this side is not blamed on the other.

    Args:
        lock: Held while `on_progress` runs; the caller holds it to send.
    """

    def __init__(
        self,
        node: Node,
        timeout: float,
        lock: threading.RLock,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._node, self._lock, self._on_progress = node, lock, on_progress
        self._beats = math.ceil(timeout / BEAT_SECONDS)
        self._drive: _Drive | None = None
        self._canceller = Canceller(node, EVERY_DRIVE)
        self._command = node.create_publisher(String, COMMAND_TOPIC, QUEUE)
        node.create_subscription(String, PROGRESS_TOPIC, self._on_report, QUEUE)
        self._timer = steady_timer(node, BEAT_SECONDS, self._beat)

    @property
    def has_navigator(self) -> bool:
        return bool(self._command.get_subscription_count())

    @property
    def settled(self) -> bool:
        return self._drive is None and not self._canceller.busy

    def drive(self, route: Route) -> None:
        self._drive = _Drive(uuid.uuid4().hex, self._beats)
        self._command.publish(
            json_message(do='drive', token=self._drive.token, route=route_content(route))
        )
        self._timer.reset()

    def stop(self, heard: str | None = None) -> None:
        """End our drive; for a stop that was `heard`, those of other programs too."""
        self._command.publish(json_message(do='stop', heard=heard and heard[:HEARD_CHARACTERS]))
        if self._drive and not self._drive.stopping:
            beats = min(self._drive.beats_left, _BEATS_TO_CONFIRM_A_STOP)
            self._drive = _Drive(self._drive.token, beats, stopping=True)
        if heard and not self.has_navigator:
            self._canceller.cancel(EVERY_DRIVE)

    def _beat(self) -> None:
        with self._lock:
            if (drive := self._drive) is None:
                self._timer.cancel()
                return
            drive.beats_left -= 1
            if drive.beats_left >= 0:
                self._command.publish(json_message(do='beat', token=drive.token))
                return
            self._canceller.cancel(OURS)
            self._command.publish(json_message(do='stop', heard=None))
            self._drive = None
            if not drive.stopping:
                self._on_progress(Progress('failed', cause='my navigator stopped answering'))

    def _on_report(self, message: String) -> None:
        try:
            report = json_content(message)
            token, progress = (
                report['token'],
                Progress(report['state'], float(report['done']), report['cause']),
            )
        except (NavLanguageError, KeyError, TypeError, ValueError) as error:
            self._node.get_logger().warning(f'Ignoring a progress message: {error}')
            return
        with self._lock:
            drive = self._drive
            if drive is None or drive.token != token:
                return
            if progress.state != 'driving':
                self._drive = None
            if not drive.stopping:
                drive.beats_left = self._beats
                self._on_progress(progress)
