"""A running `gazebo.launch.py` as the venue of the drives."""

import math
import subprocess
import time
from contextlib import ExitStack

from geometry_msgs.msg import Point, PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter
from system.rig.robot import quaternion
from system.rig.spinning import LATCHED, Spinning
from system.rig.track import Track
from system.rig.user import User
from system.rig.waiting import wait_for

_WORLD, _ROBOT, _OBSTACLE = 'building', 'robot', 'unmapped_box'
_LIMITS = ['max_velocity', 'min_velocity']
_STILL = 0.01


class Gazebo(ExitStack):
    def __enter__(self):
        self.robot = GazeboRobot()
        self.callback(self.robot.close)
        self.user = User('/')
        self.callback(self.user.close)
        self.user.wait_until_heard()
        return self

    def reset(self, start):
        self.user.cancel()
        self.wait_until_still()
        self.robot.place(start)
        self.user.clear_costmaps()
        time.sleep(2)  # The global costmap is drawn again.
        self.user.forget()

    def wait_until_still(self):
        wait_for(lambda: self.robot.seconds_still > 0.7, 'the robot to halt')


class GazeboRobot(Spinning):
    """Its pose and times are the simulator's own. Gazebo does not report collisions."""

    collisions = None

    def __init__(self):
        super().__init__('observer', '/')
        self._rows, self._estimates = [], []
        self._moved_at = 0.0
        self._has_obstacle = self._held = False
        self.node.create_subscription(Odometry, 'ground_truth', self._on_truth, 10)
        self.node.create_subscription(
            PoseWithCovarianceStamped, 'amcl_pose', self._estimates.append, LATCHED
        )
        self._guesses = self.node.create_publisher(PoseWithCovarianceStamped, 'initialpose', 1)
        wait_for(lambda: self._rows, 'a running gazebo.launch.py')
        limits = self.call(GetParameters, 'velocity_smoother/get_parameters', names=_LIMITS)
        self._limits = [list(each.double_array_value) for each in limits.values]

    @property
    def pose(self):
        return self._rows[-1][1:]

    @property
    def track(self):
        return Track(self._rows[:])

    @property
    def seconds_still(self):
        return self._rows[-1][0] - self._moved_at

    @property
    def held(self):
        return self._held

    @held.setter
    def held(self, held):
        parameters = [
            Parameter(name, value=[0.0] * 3 if held else limit).to_parameter_msg()
            for name, limit in zip(_LIMITS, self._limits, strict=True)
        ]
        self.call(SetParameters, 'velocity_smoother/set_parameters', parameters=parameters)
        self._held = held

    def place(self, pose):
        x, y, yaw = map(float, pose)
        self._remove_obstacle()
        turn = quaternion(yaw)
        where = f'position {{x: {x} y: {y}}} orientation {{z: {turn.z} w: {turn.w}}}'
        _ask('set_pose', 'Pose', f'name: "{_ROBOT}" {where}')
        wait_for(lambda: math.dist(self.pose[:2], (x, y)) < 0.05, 'the robot to be moved')
        time.sleep(1)  # AMCL must not match a scan from the old place.
        guess = PoseWithCovarianceStamped()
        guess.header.frame_id = 'map'
        guess.pose.pose.position, guess.pose.pose.orientation = Point(x=x, y=y), turn
        guess.pose.covariance[[0, 7, 35]] = 0.001
        self._estimates.clear()
        self._guesses.publish(guess)
        wait_for(lambda: self._estimates, 'AMCL')
        time.sleep(2)  # AMCL dates its transform a second ahead.
        del self._rows[:-1]

    def add_obstacle(self, box):
        size = f'{box.right - box.left} {box.top - box.bottom} 0.6'
        shape = f'<geometry><box><size>{size}</size></box></geometry>'
        model = (
            f"<sdf version='1.10'><model name='{_OBSTACLE}'><static>true</static>"
            f'<pose>{(box.left + box.right) / 2} {(box.bottom + box.top) / 2} 0.3 0 0 0</pose>'
            f"<link name='link'><collision name='solid'>{shape}</collision>"
            f"<visual name='seen'>{shape}</visual></link></model></sdf>"
        )
        _ask('create', 'EntityFactory', f'sdf: "{model}"')
        self._has_obstacle = True

    def close(self):
        if self.held:
            self.held = False
        self._remove_obstacle()
        super().close()

    def _remove_obstacle(self):
        if self._has_obstacle:
            _ask('remove', 'Entity', f'name: "{_OBSTACLE}" type: MODEL')
            self._has_obstacle = False

    def _on_truth(self, message):
        seconds = message.header.stamp.sec + message.header.stamp.nanosec / 1e9
        at, turn = message.pose.pose.position, message.pose.pose.orientation
        yaw = math.remainder(2 * math.atan2(turn.z, turn.w), math.tau)
        twist = message.twist.twist
        if max(abs(twist.linear.x), abs(twist.angular.z)) > _STILL:
            self._moved_at = seconds
        self._rows.append((seconds, at.x, at.y, yaw))


def _ask(service, kind, request):
    command = ['gz', 'service', '-s', f'/world/{_WORLD}/{service}', '--timeout', '20000']
    command += ['--reqtype', f'gz.msgs.{kind}', '--reptype', 'gz.msgs.Boolean', '--req', request]
    reply = subprocess.run(command, capture_output=True, text=True, check=True)
    if 'data: true' not in reply.stdout:
        raise RuntimeError(f'Gazebo refused {service}: {reply.stdout}{reply.stderr}')
