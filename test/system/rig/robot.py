"""The body on ROS: `cmd_vel` in; `odom`, TF, `scan` and optionally `gps/fix` out."""

import itertools
import math
import threading
import time
from array import array

from geometry_msgs.msg import Quaternion, TransformStamped, Twist, TwistStamped, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan, NavSatFix
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from nav_language.world.projection import Projection

from .body import BEAMS, LASER_RANGE, Body
from .spinning import LATCHED, Spinning
from .track import Track
from .waiting import wait_for

_TICK = 0.05
_TICKS_A_SCAN = 4
_COMMAND_LIFE = 0.5
_COMMANDS = {'geometry_msgs/msg/Twist': Twist, 'geometry_msgs/msg/TwistStamped': TwistStamped}


class Robot(Spinning):
    """It moves by wall time, so a busy machine does not slow it. While `held`, it stands."""

    def __init__(self, layout, grid):
        super().__init__('robot', layout.topic(''))
        self.held = False
        self._body = Body(grid, layout.start, layout.radius, layout.footprint)
        self._odom_origin = self._body.pose  # As on a real robot, odom is not the map frame.
        self._lock = threading.Lock()
        self._command = (0.0, 0.0)
        self._commanded_at = self._moved_at = self._updated_at = time.monotonic()
        self._rows = [(self._updated_at, *self.pose)]
        self._ticks = itertools.count()
        self._projection = Projection(*layout.datum) if layout.fixes else None
        publisher = self.node.create_publisher
        self._tf, self._odom = publisher(TFMessage, 'tf', 100), publisher(Odometry, 'odom', 10)
        self._scan = publisher(LaserScan, 'scan', 10)
        self._fix = publisher(NavSatFix, 'gps/fix', 10) if layout.fixes else None
        fixed = [
            _transform(Header(frame_id='map'), 'odom', *self._odom_origin),
            _transform(Header(frame_id='base_link'), 'base_scan', 0.0, 0.0, 0.0, z=0.12),
        ]
        publisher(TFMessage, 'tf_static', LATCHED).publish(TFMessage(transforms=fixed))
        self.node.create_timer(_TICK, self._tick)

    @property
    def pose(self):
        return self._body.pose

    @property
    def collisions(self):
        return self._body.collisions

    @property
    def track(self):
        """Since it was last placed."""
        with self._lock:
            return Track(self._rows)

    @property
    def seconds_still(self):
        """Since it was last told to move, even if it was held."""
        return time.monotonic() - self._moved_at

    def listen(self):
        """Obey `cmd_vel`, whose type depends on Nav2's release and parameters."""
        topic = self.node.resolve_topic_name('cmd_vel')
        found = wait_for(lambda: self.node.get_publishers_info_by_topic(topic), topic)
        self.node.create_subscription(_COMMANDS[found[0].topic_type], topic, self._on_command, 1)

    def place(self, pose):
        """Begin anew, with no obstacles."""
        with self._lock:
            self._body.pose = tuple(map(float, pose))
            self._body.obstacles, self._body.collisions = (), 0
            self._rows = [(self._updated_at, *self.pose)]

    def add_obstacle(self, shape):
        """Only the laser sees it."""
        self._body.obstacles += (shape,)

    def _on_command(self, message):
        twist = getattr(message, 'twist', message)
        with self._lock:
            self._advance()
            self._command, self._commanded_at = (twist.linear.x, twist.angular.z), self._updated_at
            if any(self._command):
                self._moved_at = self._updated_at

    def _advance(self):
        now = time.monotonic()
        obeyed = min(now, self._commanded_at + _COMMAND_LIFE) - self._updated_at
        velocity = self._command if obeyed > 0 and not self.held else (0.0, 0.0)
        self._body.move(*velocity, obeyed)
        self._updated_at = now
        return velocity

    def _tick(self):
        tick = next(self._ticks)
        with self._lock:
            speed, turn = self._advance()
            stamp = self.node.get_clock().now().to_msg()
            self._rows.append((self._updated_at, *self.pose))
            # Every listener pays for every message, and only a turn on the spot needs them all.
            if tick % (2 if speed else 1 if turn else _TICKS_A_SCAN) == 0:
                self._publish_odometry(stamp, speed, turn)
            if tick % _TICKS_A_SCAN == 0:
                self._publish_senses(stamp)

    def _publish_odometry(self, stamp, speed, turn):
        x, y, yaw = (now - then for now, then in zip(self.pose, self._odom_origin, strict=True))
        cos, sin = math.cos(self._odom_origin[2]), math.sin(self._odom_origin[2])
        x, y = cos * x + sin * y, cos * y - sin * x
        header = Header(stamp=stamp, frame_id='odom')
        link = _transform(header, 'base_link', x, y, yaw)
        self._tf.publish(TFMessage(transforms=[link]))
        odometry = Odometry(header=header, child_frame_id='base_link')
        odometry.pose.pose.position.x, odometry.pose.pose.position.y = x, y
        odometry.pose.pose.orientation = link.transform.rotation
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = speed, turn
        self._odom.publish(odometry)

    def _publish_senses(self, stamp):
        scan = LaserScan(
            header=Header(stamp=stamp, frame_id='base_scan'),
            angle_min=float(BEAMS[0]),
            angle_max=float(BEAMS[-1]),
            angle_increment=float(BEAMS[1] - BEAMS[0]),
            range_max=LASER_RANGE,
            ranges=array('f', self._body.scan().tolist()),
        )
        self._scan.publish(scan)
        if self._fix:
            latitude, longitude = self._projection.to_degrees(self.pose[:2])[0].tolist()
            fix = NavSatFix(latitude=latitude, longitude=longitude)
            fix.header = Header(stamp=stamp, frame_id='base_link')
            fix.status.status = fix.status.STATUS_FIX
            self._fix.publish(fix)


def quaternion(yaw):
    return Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def _transform(header, child, x, y, yaw, z=0.0):
    link = TransformStamped(header=header, child_frame_id=child)
    link.transform.translation, link.transform.rotation = Vector3(x=x, y=y, z=z), quaternion(yaw)
    return link
