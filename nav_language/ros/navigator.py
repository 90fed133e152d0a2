"""Drives the interpreter's routes on a mover, and reports how it goes."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import String

from nav_language.driving import Driver, Mover, Progress
from nav_language.errors import NavLanguageError
from nav_language.language.keywords import after_wake_word, is_stop
from nav_language.ros import messages
from nav_language.ros.messages import COMMAND_TOPIC, PROGRESS_TOPIC, QUEUE
from nav_language.ros.settings import NavigatorSettings
from nav_language.world import Pose

TICK_SECONDS = 0.05


class Navigator:
    """The navigator's topics and timer, on a node that supplies the mover and the pose."""

    def __init__(
        self, node: Node, settings: NavigatorSettings, mover: Mover, locate: Callable[[], Pose]
    ) -> None:
        self._node = node
        self._mode = settings.mode
        self._wake_word = settings.wake_word
        self._mover = mover
        self._locate = locate
        self._driver = Driver(mover, settings.arrival_tolerance)
        self._serial: Any = None
        self._reported: Progress | None = None
        self._progress = node.create_publisher(String, PROGRESS_TOPIC, QUEUE)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = node.create_timer(TICK_SECONDS, self._tick, clock=steady)
        node.create_subscription(String, COMMAND_TOPIC, self._on_command, QUEUE)
        for topic in dict.fromkeys(settings.speech_topics):
            node.create_subscription(String, topic, self._on_speech, QUEUE)

    def wind_down(self) -> bool:
        """Stop any drive before the node goes; True once the mover has stopped."""
        self._driver.stop()
        self._report()
        return not self._mover.busy

    def _on_speech(self, message: String) -> None:
        if is_stop(after_wake_word(message.data, self._wake_word) or message.data):
            self._driver.stop()
            self._report()

    def _on_command(self, message: String) -> None:
        self._driver.stop()
        self._report()
        try:
            command = messages.json_content(message)
            if command['motions'] is None:
                return
            motions = [messages.motion_from(record) for record in command['motions'][self._mode]]
            self._serial, self._reported = command['serial'], None
        except (NavLanguageError, KeyError, TypeError, ValueError) as error:
            self._node.get_logger().error(f'Stopped by a malformed command: {error}')
            return
        self._driver.start(motions)
        self._timer.reset()
        self._tick()

    def _tick(self) -> None:
        if not self._driver.driving:
            self._timer.cancel()
            return
        try:
            self._driver.tick(self._locate())
        except NavLanguageError as error:
            self._driver.fail(str(error))
        self._report()

    def _report(self) -> None:
        progress = self._driver.progress
        if self._serial is not None and progress != self._reported:
            self._reported = progress
            self._progress.publish(messages.json_message(serial=self._serial, **asdict(progress)))
