"""Topics, and conversions between ROS messages and the core's types."""

import json
import logging
import math
import traceback
from array import array
from collections.abc import Callable
from typing import Any

import numpy as np
from geometry_msgs import msg as geometry
from nav_msgs import msg as navigation
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header, String

from nav_language.errors import NavLanguageError
from nav_language.output.records import SCHEMA_VERSION, Record
from nav_language.route import Route
from nav_language.world import OccupancyGrid, Pose
from nav_language.world.geometry import yaw_of

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
QUEUE = 50
_log = logging.getLogger(__name__)


def json_message(**content: Any) -> String:
    return String(data=json.dumps({'version': SCHEMA_VERSION, **content}))


def json_content(message: String) -> Record:
    """The object in a JSON message.

    Raises:
        NavLanguageError: It is no JSON object, or is of another version.
    """
    try:
        content = json.loads(message.data)
    except (ValueError, RecursionError) as error:
        raise NavLanguageError(f'the message is not JSON: {error}') from error
    if not isinstance(content, dict) or content.get('version', SCHEMA_VERSION) != SCHEMA_VERSION:
        raise NavLanguageError(f'expected a JSON object of version {SCHEMA_VERSION}')
    return content


def steady_timer(node: Node, seconds: float, callback: Callable[[], None]) -> Any:
    """A timer that runs whether or not a simulated clock does."""
    return node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def guarded(node: Node, job: Callable[[], None]) -> Callable[[], None]:
    """A job for a thread pool, which would swallow its errors."""

    def run() -> None:
        try:
            job()
        except Exception:
            node.get_logger().error(traceback.format_exc())

    return run


def pose_message(pose: Pose) -> geometry.Pose:
    return geometry.Pose(
        position=geometry.Point(x=float(pose.x), y=float(pose.y)),
        orientation=geometry.Quaternion(z=math.sin(pose.yaw / 2), w=math.cos(pose.yaw / 2)),
    )


def stamped(pose: Pose, header: Header) -> geometry.PoseStamped:
    return geometry.PoseStamped(header=header, pose=pose_message(pose))


def pose_from(position: Any, rotation: geometry.Quaternion) -> Pose:
    x, y, z, w = rotation.x, rotation.y, rotation.z, rotation.w
    yaw = math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
    return Pose(position.x, position.y, yaw)


def path_message(route: Route | None, header: Header) -> navigation.Path:
    if route is None:
        return navigation.Path(header=header)
    path = route.path
    yaws = [*(yaw_of(step) for step in np.diff(path, axis=0)), route.end.yaw]
    poses = [stamped(Pose.at(*pair), header) for pair in zip(path, yaws, strict=True)]
    return navigation.Path(header=header, poses=poses)


def waypoints_message(route: Route | None, header: Header) -> geometry.PoseArray:
    poses = [pose_message(waypoint.pose) for waypoint in route.waypoints] if route else []
    return geometry.PoseArray(header=header, poses=poses)


def grid_from(message: navigation.OccupancyGrid) -> OccupancyGrid:
    """The grid in a map message.

    Raises:
        NavLanguageError: The message is inconsistent or too large.
    """
    info = message.info
    if len(message.data) != info.height * info.width:
        raise NavLanguageError('the map has not as many cells as its width and height say')
    origin = pose_from(info.origin.position, info.origin.orientation)
    if abs(origin.yaw) > 1e-6:
        _log.warning("the map's origin has a yaw, which Nav2 ignores; so does this")
    cells = np.array(message.data, np.int8).reshape(info.height, info.width)
    # The message holds the resolution in single precision, which makes 0.05 a little more.
    return OccupancyGrid(cells, float(f'{info.resolution:.7g}'), (origin.x, origin.y))


def grid_message(grid: OccupancyGrid, header: Header) -> navigation.OccupancyGrid:
    height, width = grid.cells.shape
    origin = pose_message(Pose(*grid.origin, 0.0))
    info = navigation.MapMetaData(
        resolution=grid.resolution, width=width, height=height, origin=origin
    )
    data = array('b', grid.cells.astype(np.int8).tobytes())
    return navigation.OccupancyGrid(header=header, info=info, data=data)
