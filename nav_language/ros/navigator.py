"""Drives the interpreter's routes on a mover, and reports how it goes."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from rclpy.node import Node
from std_msgs.msg import String

from nav_language.driving import Driver, Limits, Mover, motions_of
from nav_language.errors import NavLanguageError
from nav_language.language.keywords import after_wake_word, is_stop, partial_stops
from nav_language.output.records import Record
from nav_language.ros.commands import (
    COMMAND_TOPIC,
    HEARD_CHARACTERS,
    HEARD_TOPIC,
    PROGRESS_TOPIC,
    route_from,
)
from nav_language.ros.hearings import Hearings
from nav_language.ros.managed import Health
from nav_language.ros.messages import QUEUE, json_content, json_message, steady_timer
from nav_language.ros.settings import NavigatorSettings
from nav_language.ros.speech import Ears
from nav_language.world import Pose

TICK_SECONDS = 0.05
_FIRST_POSE_SECONDS = 5.0


class Navigator:
    """It hears "stop" for itself, and ends a drive that the interpreter no longer asks after.

    Args:
        stop_everything: Ends the drives that other programs gave to the mover.
        problem: Says why the mover could not drive now.
    """

    def __init__(
        self,
        node: Node,
        settings: NavigatorSettings,
        mover: Mover,
        locate: Callable[[], Pose],
        stop_everything: Callable[[], None] = lambda: None,
        problem: Callable[[], str | None] = lambda: None,
    ) -> None:
        self._node, self._settings, self._mover, self._locate = node, settings, mover, locate
        self._stop_everything, self._problem = stop_everything, problem
        self._searcher = ThreadPoolExecutor(1)
        limits = Limits(settings.arrival_tolerance, settings.stall_timeout)
        self._driver = Driver(mover, limits, self._searcher.submit)
        self._is_active, self._configured_at = False, time.monotonic()
        self._token: str | None = None
        self._reported: str | None = None
        self._silent_ticks = 0
        self._stops = Hearings()
        self._progress = node.create_publisher(String, PROGRESS_TOPIC, QUEUE)
        self._relay = node.create_publisher(String, HEARD_TOPIC, QUEUE)
        self._timer = steady_timer(node, TICK_SECONDS, self._on_timer)
        self._ears = Ears(node, settings.speech_topics, self._on_speech, self._on_partial)
        node.create_subscription(String, COMMAND_TOPIC, self._on_command, QUEUE)

    def activate(self) -> None:
        self._is_active = True

    def deactivate(self) -> bool:
        self._is_active = False
        self._stop()
        return not self._mover.busy

    def close(self) -> None:
        self._searcher.shutdown(wait=False, cancel_futures=True)

    def health(self) -> Health:
        problems = list(filter(None, [self._problem(), *self._ears.problems]))
        try:
            self._locate()
        except NavLanguageError as error:
            problems.append(str(error))
        progress = self._driver.progress
        return Health(': '.join(filter(None, [progress.state, progress.cause])), problems)

    def tick(self) -> None:
        """Go on with the drive; besides the timer, a mover calls this when it has news."""
        if not self._driver.driving or self._stops.await_relay(time.monotonic()):
            return
        try:
            self._driver.tick(self._locate(), self._node.get_clock().now().nanoseconds / 1e9)
        except NavLanguageError as error:
            # A node that has only just started may not have heard TF yet.
            if self._mover.busy or time.monotonic() > self._configured_at + _FIRST_POSE_SECONDS:
                self._driver.fail(str(error))
        self._report()

    def _on_timer(self) -> None:
        self._silent_ticks += 1
        if not self._driver.driving:
            if not self._mover.busy:
                self._timer.cancel()
        elif self._silent_ticks * TICK_SECONDS > self._settings.heartbeat_timeout:
            self._driver.fail('my interpreter stopped answering')
            self._node.get_logger().error('Stopped, because the interpreter does not answer')
            self._report()
        else:
            self.tick()

    def _on_speech(self, text: str) -> None:
        if is_stop(after_wake_word(text, self._settings.wake_word) or text):
            self._hear_stop(text)
        self._relay.publish(json_message(text=text, topics=self._settings.speech_topics))

    def _on_partial(self, text: str) -> None:
        if partial_stops(text, self._settings.wake_word):
            self._hear_stop(text)

    def _hear_stop(self, text: str, *, relayed: bool = False) -> None:
        """Once for both hearings, or the second would end the drive that follows the stop."""
        text, now = text[:HEARD_CHARACTERS], time.monotonic()
        if not self._stops.pairs(text, now, relayed=relayed):
            self._stops.note(text, now, relayed=relayed)
            self._driver.stop()
            self._stop_everything()
            self._report()

    def _stop(self) -> None:
        self._driver.stop()
        self._report()

    def _on_command(self, message: String) -> None:
        try:
            self._obey(json_content(message))
        except (NavLanguageError, KeyError, TypeError, ValueError) as error:
            self._driver.fail('the route came to me garbled')
            self._node.get_logger().error(f'Stopped by a malformed command: {error}')
            self._report()

    def _obey(self, command: Record) -> None:
        if command['do'] == 'beat':
            if command['token'] == self._token:
                self._silent_ticks = 0
                self._report(anyway=True)
        elif command['do'] == 'drive':
            self._stop()
            self._token, self._reported, self._silent_ticks = command['token'], None, 0
            self._driver.start(motions_of(route_from(command['route']), self._settings.mode))
            if not self._is_active:
                self._driver.fail('my navigator is not active')
            self._timer.reset()
            self.tick()
            self._report()
        else:
            self._stop()
            if command['heard'] is not None:
                self._hear_stop(command['heard'], relayed=True)

    def _report(self, *, anyway: bool = False) -> None:
        progress = self._driver.progress
        if self._token and (anyway or progress.state != self._reported):
            self._reported = progress.state
            self._progress.publish(json_message(token=self._token, **asdict(progress)))
