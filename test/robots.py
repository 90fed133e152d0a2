"""Our nodes on the embedded robot, as a user sees them over real ROS topics."""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from contextlib import contextmanager
from unittest import mock

import rclpy
from geometry_msgs.msg import PoseArray, PoseStamped
from nav_msgs.msg import Path as PathMessage
from places import DATUM
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from nav_language import demo
from nav_language.ros import messages
from nav_language.ros.embedded_node import EmbeddedNavigatorNode
from nav_language.ros.interpreter_node import InterpreterNode

LANDMARKS = str(demo.MAP.with_name('landmarks.yaml'))
OUTPUTS = {
    'route': String,
    'status': String,
    'path': PathMessage,
    'waypoints': PoseArray,
    'markers': MarkerArray,
}


class Robot:
    """Nodes in a namespace of their own, and a user's view of their topics."""

    def __init__(self):
        self.home = tempfile.TemporaryDirectory()  # Taught places stay out of the user's ~/.ros.
        self._environment = mock.patch.dict(os.environ, ROS_HOME=self.home.name)
        self._environment.start()
        self.namespace = f'/test_{uuid.uuid4().hex}'
        self.executor = SingleThreadedExecutor()
        self.heard = defaultdict(list)
        self.user = rclpy.create_node('user', namespace=self.namespace)
        self.executor.add_node(self.user)
        for name, kind in OUTPUTS.items():
            qos = rclpy.qos.QoSProfile(depth=100, durability=messages.LATCHED.durability)
            self.user.create_subscription(
                kind, f'nav_language/{name}', self.heard[name].append, qos
            )
        self.user.create_subscription(String, 'nav_language/reply', self.heard['reply'].append, 100)
        self.user.create_subscription(PoseStamped, 'pose', self.heard['pose'].append, 100)
        topics = ('speech', 'radio', 'nav_language/request')
        self.publishers = {topic: self.user.create_publisher(String, topic, 10) for topic in topics}

    def add(self, kind, **parameters):
        given = {
            'pose_topic': 'pose',
            'landmarks_file': LANDMARKS,
            'speed': 4,
            'heartbeat_timeout': 20,
        } | parameters
        overrides = [Parameter(name, value=value) for name, value in given.items()]
        node = kind(namespace=self.namespace, parameter_overrides=overrides)
        self.executor.add_node(node)
        return node

    @contextmanager
    def process(self, entry_point, **parameters):
        """A node in a process of its own, which can be signalled."""
        program = f'from nav_language.ros import main; raise SystemExit(main.{entry_point}())'
        command = [sys.executable, '-c', program, '--ros-args', '-r', f'__ns:={self.namespace}']
        for name, value in (
            {'pose_topic': 'pose', 'landmarks_file': LANDMARKS} | parameters
        ).items():
            command += ['-p', f'{name}:={value}']
        with subprocess.Popen(command) as process:
            try:
                yield process
            finally:
                process.kill()

    def close(self):
        for node in self.executor.get_nodes():
            if node is not self.user:
                node.wind_down()
        for node in self.executor.get_nodes():
            node.destroy_node()
        self.executor.shutdown()
        self._environment.stop()
        self.home.cleanup()

    def start(self, **parameters):
        nodes = [self.add(kind, **parameters) for kind in (EmbeddedNavigatorNode, InterpreterNode)]
        self.wait_until_ready()
        return nodes

    def set_off(self, text='go to the fridge'):
        self.say(text)
        self.wait(lambda: self.track[-1][0] > 1.1)

    def comes_to_rest(self):
        self.wait(lambda: len(self.watch(8)) == 1)
        return self.track[-1]

    def wait_until_ready(self):
        self.wait_for_state('idle')
        self.wait(lambda: self.user.count_subscribers(f'{self.namespace}/pose') > 1)
        self.wait(lambda: self.publishers['speech'].get_subscription_count() == 2)
        self.watch(8)

    def say(self, text, topic='speech'):
        self.wait(self.publishers[topic].get_subscription_count)
        self.heard['status'].clear()
        self.publishers[topic].publish(String(data=text))

    def request(self, **content):
        self.say(json.dumps(content), 'nav_language/request')

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, (self.json('status'), self.heard['reply'])
            self.executor.spin_once(timeout_sec=0.02)

    def wait_for_state(self, state):
        self.wait(lambda: any(status['state'] == state for status in self.json('status')))
        return next(status for status in self.json('status') if status['state'] == state)

    def watch(self, ticks):
        """The places that the robot is at over its next ticks."""
        first = len(self.track)
        self.wait(lambda: len(self.track) >= first + ticks)
        return set(self.track[first:])

    def json(self, name):
        return [json.loads(message.data) for message in self.heard[name]]

    @property
    def track(self):
        return [(each.pose.position.x, each.pose.position.y) for each in self.heard['pose']]


def in_town(town, town_file, point):
    latitude, longitude = town.projection.to_degrees(point)[0]
    return {
        'map_file': str(town_file),
        'landmarks_file': '',
        'datum': f'{DATUM[0]},{DATUM[1]}',
        'start': f'{latitude},{longitude},90',
        'speed': 40,
    }
