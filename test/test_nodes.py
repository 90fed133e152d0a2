"""The interpreter and the embedded navigator, over real ROS topics."""

import json
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

rclpy = pytest.importorskip('rclpy')

from geometry_msgs.msg import PoseArray, PoseStamped
from nav_msgs.msg import Path as PathMessage
from places import DATUM, crossings
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from nav_language import Interpreter, NavLanguageError, demo
from nav_language.ros import messages
from nav_language.ros.embedded_node import EmbeddedNavigatorNode
from nav_language.ros.interpreter_node import InterpreterNode
from nav_language.ros.settings import EmbeddedSettings, InterpreterSettings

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
        given = {'pose_topic': 'pose', 'landmarks_file': LANDMARKS, 'speed': 4} | parameters
        overrides = [Parameter(name, value=value) for name, value in given.items()]
        node = kind(namespace=self.namespace, parameter_overrides=overrides)
        self.executor.add_node(node)
        return node

    def start(self, **parameters):
        self.add(EmbeddedNavigatorNode, **parameters)
        self.add(InterpreterNode, **parameters)
        self.wait_until_ready()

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


@pytest.fixture
def robot():
    rclpy.init()
    robot = Robot()
    yield robot
    for node in robot.executor.get_nodes():
        if node is not robot.user:
            node.wind_down()
    for node in robot.executor.get_nodes():
        node.destroy_node()
    robot.executor.shutdown()
    rclpy.shutdown()


@pytest.mark.parametrize(('mode', 'side'), [('waypoints', 'right'), ('actions', 'left')])
def test_a_transcript_drives_the_robot_past_the_side_asked_for(robot, flat, mode, side):
    robot.start(mode=mode, speech_topics=['speech', 'radio'])
    robot.say(f'go past the sofa on its {side} and stop at the fridge', 'radio')
    status = robot.wait_for_state('arrived')
    robot.watch(3)
    (y,) = crossings(robot.track, 4)
    assert y > 2.8 if side == 'left' else y < 1.9
    route = robot.json('route')[-1]
    assert robot.track[-1] == pytest.approx(route['waypoints'][-1]['pose'][:2], abs=0.1)
    assert [(w['landmark'], w['side']) for w in route['waypoints']] == [
        ('sofa', side),
        ('fridge', None),
    ]
    assert {action['action'] for action in route['actions']} == {'TURN', 'WALK', 'END'}
    assert (status['version'], status['id'], status['progress']) == (1, route['id'], 1)
    assert len(robot.heard['waypoints'][-1].poses) == 2
    assert robot.heard['path'][-1].header.frame_id == 'map'
    assert {'sofa', 'kitchen'} < {marker.text for marker in robot.heard['markers'][-1].markers}
    assert robot.heard['reply'][-1].data == 'I have arrived.'


@pytest.mark.parametrize(('text', 'state'), [('stop', 'stopped'), ('go to the piano', 'asking')])
def test_a_drive_is_ended_by(robot, text, state):
    robot.start(speed=0.3)
    robot.say('go to the fridge')
    robot.wait(lambda: robot.track[-1][0] > 1.1)
    robot.say('Thank you.')
    assert len(robot.watch(8)) == 8
    robot.say(text)
    robot.wait_for_state(state)
    robot.watch(5)
    assert len(robot.watch(8)) == 1
    assert robot.json('status')[-1]['state'] == state
    assert robot.json('route')[-1]['waypoints'] == []


def test_stop_does_not_wait_for_the_model_and_its_late_result_starts_nothing(robot, monkeypatch):
    thinking, may_finish, finished = (threading.Event() for _ in range(3))
    interpret = Interpreter.interpret

    def slowly(*arguments, **options):
        thinking.set()
        may_finish.wait(60)
        answer = interpret(*arguments, **options)
        finished.set()
        return answer

    monkeypatch.setattr(Interpreter, 'interpret', slowly)
    robot.start()
    robot.say('go to the fridge')
    robot.wait(thinking.is_set)
    robot.say('stop')
    robot.wait_for_state('stopped')
    may_finish.set()
    robot.wait(finished.is_set)
    assert robot.watch(12) == {(demo.START.x, demo.START.y)}


def test_a_program_previews_runs_and_learns_the_outcome(robot):
    robot.start()
    robot.request(id='look', text='go to the bed', preview=True)
    assert robot.wait_for_state('previewed')['id'] == 'look'
    assert len(robot.watch(8)) == 1
    assert robot.json('route')[-1]['description'] == 'To the bed'
    robot.request(id='typo', text='go to the bed', preveiw=True)
    assert robot.wait_for_state('failed')['id'] == 'typo'
    robot.say('{not json', 'nav_language/request')
    assert 'not JSON' in robot.wait_for_state('failed')['cause']
    robot.request(id=7, text='go forward one metre')
    assert robot.wait_for_state('arrived')['id'] == 7


def test_a_missing_map_is_named_and_a_late_navigator_starts_nothing(robot):
    robot.add(InterpreterNode)
    robot.say('go to the bed')
    assert f'{robot.namespace}/map' in robot.wait_for_state('failed')['cause']
    robot.add(EmbeddedNavigatorNode)
    robot.wait_until_ready()
    assert len(robot.watch(8)) == 1


def test_streets_are_driven_too(robot, town, town_file):
    robot.start(**in_town(town, town_file, [200, 100]))
    robot.say('take me to Velvet Bean')
    robot.wait_for_state('arrived')
    robot.watch(3)
    assert robot.track[-1] == pytest.approx((250, 100), abs=6)


def test_a_drive_is_paused_corrected_and_resumed(robot):
    robot.start(speed=0.5, wake_word='Rosie')
    robot.say('go to the sink')
    assert len(robot.watch(8)) == 1
    robot.say('Rosie, go forward half a metre and then go to the fridge')
    robot.wait(lambda: robot.track[-1][0] > 1.1)
    robot.say('wait')
    robot.wait_for_state('stopped')
    robot.watch(5)
    assert len(robot.watch(8)) == 1
    robot.say('Rosie, where are you going?')
    robot.wait(lambda: 'fridge' in robot.heard['reply'][-1].data)
    robot.say('Rosie, carry on')
    robot.wait_for_state('driving')
    robot.say('Rosie, I meant the plant')
    robot.wait(lambda: robot.json('route')[-1]['waypoints'][-1]['landmark'] == 'plant')


def test_a_papers_system_is_chosen_by_a_parameter(robot):
    robot.start(system='sarsa')
    robot.say('go above the sofa')
    robot.wait_for_state('arrived')
    assert robot.json('route')[-1]['description'].endswith(' side of the sofa')


def test_cgaews_actions_drive_on_streets(robot, town, town_file):
    pytest.importorskip('torch')
    robot.start(system='cgaew', mode='actions', **in_town(town, town_file, [150, 100]))
    robot.say('Walk until you reach Cedar Avenue.')
    robot.wait_for_state('arrived')
    robot.watch(3)
    assert robot.track[-1] == pytest.approx((200, 100), abs=10)


def test_ending_the_interpreter_ends_the_drive(robot):
    robot.add(EmbeddedNavigatorNode, speed=0.3)
    program = 'import sys; from nav_language.ros.main import interpreter; sys.exit(interpreter())'
    arguments = [
        '-r',
        f'__ns:={robot.namespace}',
        '-p',
        'pose_topic:=pose',
        '-p',
        f'landmarks_file:={LANDMARKS}',
    ]
    with subprocess.Popen([sys.executable, '-c', program, '--ros-args', *arguments]) as process:
        try:
            robot.wait_until_ready()
            robot.say('go to the fridge')
            robot.wait(lambda: robot.track[-1][0] > 1.1)
        finally:
            process.send_signal(signal.SIGINT)
        robot.wait(lambda: process.poll() is not None)
    robot.watch(5)
    assert (process.returncode, len(robot.watch(8))) == (0, 1)


@pytest.mark.parametrize('parameters', [{'mode': 'fly'}, {'robot_radius': 'wide'}])
def test_a_bad_parameter_is_named(robot, parameters):
    with pytest.raises(NavLanguageError, match=next(iter(parameters))):
        robot.add(EmbeddedNavigatorNode, **parameters)


def test_the_parameter_file_shows_every_default():
    path = Path(__file__).parents[1] / 'config' / 'nav_language.yaml'
    listed = yaml.safe_load(path.read_text())['/**']['ros__parameters']
    defaults = {
        f.name: f.default for kind in (InterpreterSettings, EmbeddedSettings) for f in fields(kind)
    }
    assert listed == defaults | {'speech_topics': list(defaults['speech_topics'])}


def test_a_map_survives_its_message(flat):
    grid = messages.grid_from(messages.grid_message(flat.ground, Header()))
    assert (grid.resolution, grid.origin) == (flat.ground.resolution, flat.ground.origin)
    assert (grid.cells == flat.ground.cells).all()
