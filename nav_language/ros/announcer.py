"""Everything that the interpreter node publishes."""

from geometry_msgs.msg import PoseArray
from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from nav_language.dialogue.echoes import Echoes
from nav_language.driving import MODES, motions_of
from nav_language.output.records import route_record
from nav_language.ros import messages
from nav_language.ros.markers import markers_of
from nav_language.ros.messages import COMMAND_TOPIC, LATCHED, QUEUE, json_message
from nav_language.ros.requests import RequestId
from nav_language.route import Route
from nav_language.world import World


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
        self._command = node.create_publisher(String, COMMAND_TOPIC, QUEUE)

    @property
    def has_navigator(self) -> bool:
        return bool(self._command.get_subscription_count())

    def command(self, serial: int, route: Route | None) -> None:
        """Have the navigator drive a route or, with none, stop. This is never latched."""
        motions = route and {
            mode: [messages.motion_record(motion) for motion in motions_of(route, mode)]
            for mode in MODES
        }
        self._command.publish(json_message(serial=serial, motions=motions))

    def route(
        self, name: RequestId, route: Route | None, world: World, *, preview: bool = False
    ) -> None:
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame)
        self._route.publish(json_message(id=name, preview=preview, **route_record(route, world)))
        self._path.publish(messages.path_message(route, header))
        self._waypoints.publish(messages.waypoints_message(route, header))
        self.markers(route, world)

    def markers(self, route: Route | None, world: World) -> None:
        self._markers.publish(markers_of(world, route, Header(frame_id=self._frame)))

    def status(
        self, name: RequestId, state: str, *, progress: float = 0.0, cause: str | None = None
    ) -> None:
        self._status.publish(
            json_message(id=name, state=state, progress=round(progress, 3), cause=cause)
        )

    def say(self, sentence: str) -> None:
        self.echoes.said(sentence)
        self._reply.publish(String(data=sentence))
        self._node.get_logger().info(sentence)
