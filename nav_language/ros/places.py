"""The landmark file and RViz's clicks, as they change while the node runs."""

import math
import threading
import time
from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import PointStamped
from rclpy.node import Node

from nav_language.dialogue.teacher import Teacher
from nav_language.errors import FileError
from nav_language.places.place_file import PlaceFile
from nav_language.ros.announcer import Announcer
from nav_language.ros.messages import QUEUE, steady_timer
from nav_language.ros.settings import InterpreterSettings
from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.landmark import belonging_on

_WATCH_SECONDS = 0.25


class Places:
    """A broken edit leaves the last good places in use.

    Args:
        on_change: Called when the file has been written; `on` then reads it.

    Attributes:
        problem: What is wrong with the file now.

    Raises:
        FileError: The file is broken from the start.
    """

    def __init__(
        self,
        node: Node,
        settings: InterpreterSettings,
        out: Announcer,
        on_change: Callable[[], None],
    ) -> None:
        self._log, self._out, self._on_change = node.get_logger(), out, on_change
        self._frame = settings.map_frame
        self._file = PlaceFile(settings.landmarks_file, settings.map_file)
        self._noticed = self._read = self._file.stamp()
        self._file.reload()
        self._lock = threading.Lock()
        self._elsewhere: set[str] = set()
        self.problem: str | None = None
        self.teacher = Teacher(self._file, time.monotonic, settings.answer_timeout)
        node.create_subscription(PointStamped, settings.click_topic, self._on_click, QUEUE)
        steady_timer(node, _WATCH_SECONDS, self.watch)
        self._log.info(
            f'Places are kept in {self._file.path}, which has {len(self._file.landmarks)}. '
            'To name one, say "this is the kitchen" there, or after a click in RViz.'
        )
        try:
            self._file.check_libraries()
        except FileError as error:
            self._log.error(str(error))

    def watch(self) -> None:
        with self._lock:
            self._out.show_clicks(self.teacher.clicks)
            if (stamp := self._file.stamp()) != self._noticed:
                self._noticed = stamp
                self._on_change()

    def on(self, grid: OccupancyGrid) -> tuple[Landmark, ...]:
        """The places that belong on a map. This may read the file, so it is not for a callback."""
        if (stamp := self._file.stamp()) != self._read:
            self._read = stamp
            self._reload()
        here = belonging_on(grid, self._file.landmarks)
        elsewhere = {each.name for each in set(self._file.landmarks).difference(here)}
        if elsewhere and elsewhere != self._elsewhere:
            names = ', '.join(sorted(elsewhere))
            self._log.warning(f'Not using what belongs to a different map: {names:.300}')
        self._elsewhere = elsewhere
        return here

    def _reload(self) -> None:
        try:
            self._file.reload()
        except FileError as error:
            if self.problem is None:
                self._out.say('My landmark file has a fault, so I keep the places that I had.')
            self.problem = f'{error}; the last good places stay in use'
            self._log.error(self.problem)
        else:
            self.problem = None
            self._log.info(f'Read {self._file.path} again')

    def _on_click(self, message: PointStamped) -> None:
        x, y = message.point.x, message.point.y
        if message.header.frame_id in ('', self._frame) and math.isfinite(x + y):
            self.teacher.click(np.array([x, y]))
        else:
            self._log.warning(f"Ignoring a click; RViz's fixed frame must be {self._frame}")
