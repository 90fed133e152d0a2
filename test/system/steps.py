"""Steps that the system tests share."""

import math
import time

from .rig.waiting import wait_for
from .room import SOUTH_WEST


def arrive(stack, text, seconds=150):
    """Give an order, and return the track once the robot has arrived without a collision."""
    return arrival(stack, stack.user.request(text), seconds)


def arrival(stack, name, seconds=150):
    status = stack.user.outcome(name, seconds)
    assert status['state'] == 'arrived', status
    stack.wait_until_still()
    assert stack.robot.collisions == 0
    return stack.robot.track


def set_off(stack):
    """Start the straight 7 m to the plant, and return the order's id once under way."""
    stack.reset(SOUTH_WEST)
    name = stack.user.request('go to the plant')
    wait_for(lambda: stack.robot.track.length > 0.7, 'the robot to set off')
    return name


def metres_to_halt(stack):
    before = stack.robot.track.length
    stack.wait_until_still(30)
    return stack.robot.track.length - before


def stays_still(stack, seconds=4.0):
    """Whether nothing tells the robot to move for longer than Nav2 takes to replan."""
    time.sleep(seconds)
    return stack.robot.seconds_still >= seconds


def takes_a_new_order(stack):
    before = stack.robot.pose
    arrive(stack, 'go to the table')
    return math.dist(before[:2], stack.robot.pose[:2]) > 0.5
