"""Everything that the interpreter node publishes."""

import time

import numpy as np
from geometry_msgs.msg import PoseArray
from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from nav_language.dialogue.echoes import Echoes
from nav_language.output.records import route_record
from nav_language.output.spoken import speakable
from nav_language.ros import messages
from nav_language.ros.markers import markers_of
from nav_language.ros.messages import LATCHED, QUEUE, json_message
from nav_language.ros.requests import RequestId
from nav_language.route import Route
from nav_language.world import World
from nav_language.world.geometry import Floats

_REDRAW_SECONDS = 0.5


class Announcer:
    def __init__(self, node: Node, frame: str) -> None:
        self.echoes = Echoes()
        self._node = node
        self._frame = frame
        self._route = node.create_publisher(String, 'nav_language/route', LATCHED)
        self._path = node.create_publisher(Path, 'nav_language/path', LATCHED)
        self._waypoints = node.create_publisher(PoseArray, 'nav_language/waypoints', LATCHED)
        self._markers = node.create_publisher(MarkerArray, 'nav_language/markers', LATCHED)
        self._status = node.create_publisher(String, 'nav_language/status', LATCHED)
        self._reply = node.create_publisher(String, 'nav_language/reply', QUEUE)
        self._shown: tuple[World, Route | None] | None = None
        self._clicks: Floats = np.empty((0, 2))
        self._done = self._progress_due = 0.0

    def route(
        self, name: RequestId, route: Route | None, world: World, *, preview: bool = False
    ) -> None:
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame)
        self._route.publish(json_message(id=name, preview=preview, **route_record(route, world)))
        self._path.publish(messages.path_message(route, header))
        self._waypoints.publish(messages.waypoints_message(route, header))
        driven = self._shown
        self.show(route, world)
        if preview:
            self._shown = driven

    def show(self, route: Route | None, world: World) -> None:
        self._shown, self._done = (world, route), 0.0
        self._draw()

    def show_places(self, world: World) -> None:
        """Redraw them, if they have changed, under the route that is shown."""
        if self._shown and self._shown[0].landmarks != world.landmarks:
            self._shown = world, self._shown[1]
            self._draw()

    def show_clicks(self, clicks: Floats) -> None:
        if not np.array_equal(clicks, self._clicks):
            self._clicks = clicks
            self._draw()

    def show_progress(self, done: float) -> None:
        """Redraw the route that is driven, now and then, if anybody looks."""
        due = done == 1 or time.monotonic() > self._progress_due
        if due and self._markers.get_subscription_count():
            self._done, self._progress_due = done, time.monotonic() + _REDRAW_SECONDS
            self._draw()

    def status(
        self, name: RequestId, state: str, *, progress: float = 0.0, cause: str | None = None
    ) -> None:
        self._status.publish(
            json_message(id=name, state=state, progress=round(progress, 3), cause=cause)
        )

    def say(self, sentence: str) -> None:
        if spoken := speakable(sentence):
            self.echoes.said(spoken)
            self._reply.publish(String(data=spoken))
            self._node.get_logger().info(sentence)

    def _draw(self) -> None:
        if self._shown:
            header = Header(frame_id=self._frame)
            self._markers.publish(markers_of(*self._shown, header, self._clicks, self._done))
