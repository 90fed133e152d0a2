"""A process that ends once a part of the simulation is up, so that the next may start."""

import argparse
import math
import signal
import sys
import time
from collections.abc import Callable

import rclpy
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from std_srvs.srv import Trigger
from tf2_ros import Buffer, TransformListener

_PATIENCE_SECONDS = 300.0
_POLL_SECONDS = 0.5
_Check = Callable[[], bool]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('part', choices=('map', 'robot', 'nav2'))
    parser.add_argument('--place', type=lambda text: [float(each) for each in text.split(',')])
    arguments, _ = parser.parse_known_args()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node(f'wait_for_{arguments.part}')
    if arguments.part == 'robot':
        check = _robot_is_placed(node, arguments.place)
    else:
        check = {'map': _map_is_served, 'nav2': _nav2_is_active}[arguments.part](node)
    up = _wait(node, check)
    node.destroy_node()
    rclpy.shutdown()
    if not up:
        print(f'{arguments.part} did not come up in {_PATIENCE_SECONDS:.0f} s', file=sys.stderr)
    return int(not up)


def _wait(node: Node, check: _Check) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        pause = time.monotonic() + _POLL_SECONDS
        while time.monotonic() < pause:
            rclpy.spin_once(node, timeout_sec=0.1)
        if check():
            return True
    return False


def _map_is_served(node: Node) -> _Check:
    maps: list[OccupancyGrid] = []
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(OccupancyGrid, 'map', maps.append, latched)
    return lambda: bool(maps)


def _robot_is_placed(node: Node, place: list[float] | None) -> _Check:
    frames = Buffer()
    TransformListener(frames, node)
    poses = node.create_publisher(PoseWithCovarianceStamped, 'initialpose', 1)

    def check() -> bool:
        if frames.can_transform('map', 'base_link', Time()):
            return True
        # Given a pose before it has sent odometry, the loopback simulator never finds its lidar.
        if place and frames.can_transform('odom', 'base_link', Time()):
            poses.publish(_initial_pose(*place))
        return False

    return check


def _initial_pose(x: float, y: float, yaw: float) -> PoseWithCovarianceStamped:
    message = PoseWithCovarianceStamped()
    message.header.frame_id = 'map'
    pose = message.pose.pose
    pose.position.x, pose.position.y = x, y
    pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    return message


def _nav2_is_active(node: Node) -> _Check:
    client = node.create_client(Trigger, 'lifecycle_manager_navigation/is_active')

    def check() -> bool:
        if not client.service_is_ready():
            return False
        answer = client.call_async(Trigger.Request())
        rclpy.spin_until_future_complete(node, answer, timeout_sec=2.0)
        return bool(answer.done() and answer.result().success)

    return check
