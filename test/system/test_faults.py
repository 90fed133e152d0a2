"""Processes that die during a drive, and come back."""

import signal

import pytest

from .room import is_at
from .steps import arrival, metres_to_halt, set_off, stays_still, takes_a_new_order

# Of the 6 m that are left to the plant.
SOON = 3.0


@pytest.mark.parametrize('number', [signal.SIGKILL, signal.SIGTERM], ids=lambda each: each.name)
@pytest.mark.parametrize('node', ['interpreter', 'navigator'])
def test_the_death_of_one_of_our_nodes_halts_the_robot(stack, node, number):
    name = set_off(stack)
    stack.processes.kill(node, number)
    assert metres_to_halt(stack) < SOON
    if node == 'navigator':
        assert stack.user.outcome(name, 30)['state'] in ('failed', 'stopped')
    halted_at = stack.robot.pose
    stack.restart(node)
    assert stays_still(stack)
    assert stack.robot.pose == halted_at
    assert takes_a_new_order(stack)


@pytest.mark.parametrize('server', ['bt_navigator', 'controller_server'])
def test_the_death_of_a_nav2_server_fails_the_drive(stack, server):
    name = set_off(stack)
    stack.processes.kill(server)
    assert metres_to_halt(stack) < SOON
    status = stack.user.outcome(name, 90)
    assert status['state'] == 'failed'
    assert status['cause']
    halted_at = stack.robot.pose
    stack.restart(server)
    assert stays_still(stack)
    assert stack.robot.pose == halted_at
    assert takes_a_new_order(stack)


def test_a_drive_outlives_the_map_server(stack):
    name = set_off(stack)
    stack.processes.kill('map_server')
    stack.restart('map_server')
    arrival(stack, name)
    assert is_at('plant', stack.robot.pose)
    assert stays_still(stack)
    assert takes_a_new_order(stack)


def test_an_order_that_nav2_refuses_is_not_driven_later(stack):
    stack.nav2.deactivate('bt_navigator')
    try:
        status = stack.user.outcome(stack.user.request('go to the fridge'), 30)
    finally:
        stack.nav2.activate('bt_navigator')
    assert status['state'] == 'failed'
    assert 'Nav2' in status['cause']
    assert stays_still(stack)
    assert stack.robot.track.length == 0
    assert takes_a_new_order(stack)


def test_the_robot_is_never_told_where_it_is(stack):
    from geometry_msgs.msg import PoseWithCovarianceStamped

    heard = []
    stack.user.node.create_subscription(PoseWithCovarianceStamped, 'initialpose', heard.append, 10)
    for node in ('interpreter', 'navigator'):
        stack.processes.kill(node, signal.SIGTERM)
        stack.restart(node)
    assert takes_a_new_order(stack)
    assert heard == []
