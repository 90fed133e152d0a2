"""Starting, configuring and losing the nodes."""

import signal

import pytest

pytest.importorskip('rclpy')

from action_msgs.srv import CancelGoal
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rclpy.lifecycle import TransitionCallbackReturn
from rclpy.parameter import Parameter
from robots import Robot

from nav_language.ros.embedded_node import EmbeddedNavigatorNode
from nav_language.ros.interpreter_node import InterpreterNode


def stand_in_for_nav2(robot):
    """The requests to cancel that it gets."""
    requests = []
    robot.user.create_service(
        CancelGoal,
        'navigate_through_poses/_action/cancel_goal',
        lambda request, response: requests.append(request) or response,
    )
    return requests


@pytest.mark.parametrize('number', [signal.SIGINT, signal.SIGKILL])
def test_ending_the_interpreter_ends_the_drive_for_good(robot, number):
    robot.add(EmbeddedNavigatorNode, speed=0.3, heartbeat_timeout=2)
    with robot.process('interpreter', heartbeat_timeout=20) as process:
        robot.wait_until_ready()
        robot.set_off()
        process.send_signal(number)
        robot.wait(lambda: process.poll() is not None)
        assert process.returncode == (0 if number == signal.SIGINT else -number)
    place = robot.comes_to_rest()
    robot.heard['status'].clear()
    robot.add(InterpreterNode)
    robot.wait_for_state('idle')
    assert (place[0] < 5, robot.watch(8)) == (True, {place})


@pytest.mark.parametrize(('then', 'state'), [('', 'failed'), ('stop', 'stopped')])
def test_the_interpreter_cancels_nav2s_goal_for_a_killed_navigator(robot, then, state):
    cancels = stand_in_for_nav2(robot)
    robot.add(InterpreterNode, heartbeat_timeout=2)
    with robot.process('embedded_navigator', speed=0.3, heartbeat_timeout=20):
        robot.wait_until_ready()
        robot.set_off()
        assert not cancels
    robot.say(then)
    robot.wait(lambda: cancels)
    assert not any(cancels[0].goal_info.goal_id.uuid)
    assert robot.wait_for_state(state)['cause'] == (
        None if then else 'my navigator stopped answering'
    )


def test_the_navigator_hears_stop_without_the_interpreter(robot):
    robot.add(EmbeddedNavigatorNode, speed=0.3, heartbeat_timeout=60)
    with robot.process('interpreter', heartbeat_timeout=20) as process:
        robot.wait_until_ready()
        robot.set_off()
        process.send_signal(signal.SIGSTOP)
        robot.say('stop')
        assert robot.comes_to_rest()[0] < 5


def test_a_lifecycle_manager_can_configure_pause_and_clean_up(robot):
    robot.add(EmbeddedNavigatorNode, speed=0.3)
    node = robot.add(InterpreterNode, autostart=False, landmarks_file='missing.yaml')
    assert node.trigger_configure() == TransitionCallbackReturn.FAILURE
    bare = len(list(node.subscriptions))
    assert node.set_parameters([Parameter('landmarks_file', value='')])[0].successful
    assert 'from 0 to 1' in node.set_parameters([Parameter('min_confidence', value=2)])[0].reason
    node.trigger_configure()
    robot.request(id='early', text='go forward 1.7 metres')
    assert robot.wait_for_state('failed')['cause'] == 'the interpreter is not active'
    node.trigger_activate()
    robot.wait_until_ready()
    robot.set_off('go forward 1.7 metres')
    assert not node.set_parameters([Parameter('confirm', value=True)])[0].successful
    node.trigger_deactivate()
    assert robot.comes_to_rest()[0] < 2.5
    node.trigger_cleanup()
    assert len(list(node.subscriptions)) == bare
    assert node.set_parameters([Parameter('confirm', value=True)])[0].successful
    node.trigger_configure()
    node.trigger_activate()
    robot.wait_until_ready()
    robot.say('turn left')
    robot.wait_for_state('asking')


def test_a_transition_that_is_not_open_does_not_end_the_node(robot):
    robot.add(EmbeddedNavigatorNode)
    with robot.process('interpreter', heartbeat_timeout=20):
        robot.wait_until_ready()
        client = robot.user.create_client(ChangeState, 'nav_language_interpreter/change_state')
        robot.wait(client.service_is_ready)
        client.call_async(
            ChangeState.Request(transition=Transition(id=Transition.TRANSITION_CONFIGURE))
        )
        robot.watch(8)
        robot.say('turn left')
        robot.wait_for_state('arrived')


def test_an_inactive_navigator_drives_nothing_then_or_later(robot):
    navigator, _ = robot.start()
    navigator.trigger_deactivate()
    robot.say('go to the bed')
    assert robot.wait_for_state('failed')['cause'] == 'my navigator is not active'
    navigator.trigger_activate()
    assert len(robot.watch(8)) == 1


def test_diagnostics_name_what_is_missing(robot):
    latest = {}
    robot.user.create_subscription(
        DiagnosticArray,
        '/diagnostics',
        lambda array: latest.update({each.name: each for each in array.status}),
        10,
    )
    name = f'{robot.namespace[1:]}/nav_language_interpreter'
    robot.add(InterpreterNode)
    robot.wait(lambda: name in latest)
    assert latest[name].level == DiagnosticStatus.ERROR
    assert all(part in latest[name].message for part in ('no map', 'no pose', 'no navigator'))
    robot.add(EmbeddedNavigatorNode)
    robot.wait(lambda: [each.level for each in latest.values()] == [DiagnosticStatus.OK] * 2)


def test_two_robots_on_one_network_keep_apart(robot):
    other = Robot()
    try:
        other.start()
        robot.start()
        robot.say('go forward one metre')
        robot.wait_for_state('arrived')
        other.watch(8)
        assert (len(set(other.track)), other.heard['reply']) == (1, [])
    finally:
        other.close()
