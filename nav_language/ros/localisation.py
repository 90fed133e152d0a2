"""Where the robot is, from TF or from a pose topic."""

import math
from typing import Any, Protocol

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.time import Time

from nav_language.errors import NavLanguageError, require
from nav_language.ros.messages import pose_from, steady_timer
from nav_language.ros.settings import Shared
from nav_language.world import Pose

_POSE_TYPES = {
    'geometry_msgs/msg/PoseStamped': PoseStamped,
    'geometry_msgs/msg/PoseWithCovarianceStamped': PoseWithCovarianceStamped,
    'nav_msgs/msg/Odometry': Odometry,
}
_STALE_SECONDS = 3.0
_TF_BACKLOG = 10  # With tf2's 100, a node that is short of time sees a pose that is seconds old.


class Locator(Protocol):
    def pose(self) -> Pose:
        """The robot's pose in the map frame.

        Raises:
            NavLanguageError: It is not known; the message says why.
        """


def locator_for(node: Node, settings: Shared) -> Locator:
    return TopicLocator(node, settings) if settings.pose_topic else TfLocator(node, settings)


class TfLocator:
    def __init__(self, node: Node, settings: Shared) -> None:
        self._tf2 = require('tf2_ros', 'install ros-$ROS_DISTRO-tf2-ros-py, or set pose_topic')
        self._frames = (settings.map_frame, settings.base_frame)
        self._node, self._clock = node, node.get_clock()
        self._buffer = self._tf2.Buffer()
        self._listener = self._tf2.TransformListener(
            self._buffer, node, qos=QoSProfile(depth=_TF_BACKLOG)
        )

    def pose(self) -> Pose:
        link = ' to '.join(self._frames)
        try:
            found = self._buffer.lookup_transform(*self._frames, Time())
        except self._tf2.TransformException as error:
            raise NavLanguageError(f'TF has no transform from {link}') from error
        stamp = Time.from_msg(found.header.stamp).nanoseconds
        if stamp and abs(self._clock.now().nanoseconds - stamp) > _STALE_SECONDS * 1e9:
            raise NavLanguageError(
                self._clock_mismatch() or f'the transform from {link} is out of date'
            )
        return pose_from(found.transform.translation, found.transform.rotation)

    def _clock_mismatch(self) -> str | None:
        simulated = bool(self._node.count_publishers('/clock'))
        if simulated == self._node.get_parameter('use_sim_time').value:
            return None
        if simulated:
            return 'a simulated clock is running, but my use_sim_time is false'
        return 'my use_sim_time is true, but no simulated clock is running'


class TopicLocator:
    """Takes the message type and the quality of service from the topic's publisher."""

    def __init__(self, node: Node, settings: Shared) -> None:
        self._node = node
        self._topic = node.resolve_topic_name(settings.pose_topic)
        self._frame = settings.map_frame
        self._latest: Any = None
        self._search = steady_timer(node, 0.1, self._subscribe)

    def pose(self) -> Pose:
        if self._latest is None:
            raise NavLanguageError(f'no pose has come on {self._topic}')
        if self._latest.header.frame_id not in ('', self._frame):
            raise NavLanguageError(f'the poses on {self._topic} are not in the frame {self._frame}')
        inner = getattr(self._latest.pose, 'pose', self._latest.pose)
        pose = pose_from(inner.position, inner.orientation)
        if not math.isfinite(pose.x + pose.y + pose.yaw):
            raise NavLanguageError(f'the pose on {self._topic} is not a number')
        return pose

    def _subscribe(self) -> None:
        for publisher in self._node.get_publishers_info_by_topic(self._topic):
            if kind := _POSE_TYPES.get(publisher.topic_type):
                offered = publisher.qos_profile
                qos = QoSProfile(
                    depth=1, reliability=offered.reliability, durability=offered.durability
                )
                self._node.create_subscription(kind, self._topic, self._on_pose, qos)
                self._search.cancel()
                return

    def _on_pose(self, message: Any) -> None:
        self._latest = message
