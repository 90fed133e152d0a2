"""The check beside running nodes, over real ROS."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip('rclpy')
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Int32

from nav_language.cli.main import main
from nav_language.ros.requests import MAX_UTTERANCES, TOO_MANY


@pytest.fixture
def check(robot, capsys, tmp_path):
    def check(*more):
        options = ['--namespace', robot.namespace, '--picture', str(tmp_path / 'a.png'), *more]
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(main, ['check', *options])
            robot.wait(running.done)
        return running.result(), ''.join(capsys.readouterr())

    return check


def test_a_running_robot_is_checked_with_its_own_settings_and_left_alone(robot, check):
    robot.start(robot_radius=0.25)
    status, out = check('--wait', '30')
    assert (status, out.splitlines()[-1]) == (0, 'Nothing is wrong.')
    assert all(words in out for words in ('20 places', 'radius of 0.25 m'))
    assert len(set(robot.track)) == 1
    assert not robot.heard['reply']


def test_what_is_missing_or_mismatched_is_named(robot, check):
    clock, seconds = robot.user.create_publisher(Clock, '/clock', 1), itertools.count()
    tick = Clock()
    robot.user.create_timer(
        0.05, lambda: setattr(tick.clock, 'sec', next(seconds)) or clock.publish(tick)
    )
    robot.user.create_publisher(Int32, 'numbers', 1)
    parameters = ('-p', 'pose_topic:=pose', '-p', 'speech_topics:=[numbers]')
    status, out = check('--wait', '0', '--ros-args', *parameters)
    assert status == 1
    for words in ('start Nav2', 'no pose has come', 'start map_server', 'speech must be one of'):
        assert words in out
    assert 'stands still' not in out


def test_a_bad_namespace_gets_one_line(check):
    status, out = check('--namespace', 'no good')
    assert (status, len(out.splitlines())) == (1, 1)


def test_a_request_past_the_rate_fails_with_the_limit(robot, monkeypatch):
    robot.start()
    monkeypatch.setattr('nav_language.ros.requests.WITHIN_SECONDS', 600)
    for number in range(MAX_UTTERANCES + 1):
        robot.request(id=number, text='')
        robot.wait(lambda: robot.heard['status'])
    assert robot.wait_for_state('failed')['cause'] == TOO_MANY
