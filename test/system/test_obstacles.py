"""What was asked survives obstacles that are not on the map, or the robot stops."""

import pytest

from nav_language.world.geometry import resample

from .rig.shapes import Box, Disc
from .room import BY_THE_NORTH_LANE, RUG, SOUTH_WEST, is_at, lanes
from .steps import arrival, arrive, stays_still

# With either, the south lane is the shortest way that is left.
MOST_OF_THE_NORTH_LANE = Box(3.3, 3.4, 3.7, 4.7)
THE_NORTH_LANE = Box(3.3, 3.4, 3.7, 5.9)


def order_into(stack, obstacle, text):
    stack.robot.add_obstacle(obstacle)
    name = stack.user.request(text)
    _, path = stack.user.plan(name)
    assert obstacle.covers(resample(path, 0.05)).any()
    return name


@pytest.mark.parametrize('obstacle', [Disc(3.4, 4.1, 0.25), MOST_OF_THE_NORTH_LANE], ids=str)
def test_an_obstacle_is_got_round_on_the_asked_side(stack, obstacle):
    track = arrival(stack, order_into(stack, obstacle, BY_THE_NORTH_LANE))
    assert lanes(track.points) == ['north']
    assert is_at('piano', stack.robot.pose)


def test_a_blocked_side_ends_the_drive(stack):
    status = stack.user.outcome(order_into(stack, THE_NORTH_LANE, BY_THE_NORTH_LANE))
    assert lanes(stack.robot.track.points) == []
    assert status['state'] == 'failed'
    stack.wait_until_still()
    assert stays_still(stack)
    assert any(status['cause'] in reply for reply in stack.user.replies)
    assert stack.robot.collisions == 0


def test_an_area_is_avoided_past_an_obstacle_and_then_forgotten(stack):
    stack.reset(SOUTH_WEST)
    name = order_into(stack, MOST_OF_THE_NORTH_LANE, 'go to the piano but avoid the rug')
    assert not RUG.covers(arrival(stack, name).points).any()
    assert is_at('piano', stack.robot.pose)
    arrive(stack, 'go to the rug')
    assert RUG.covers(stack.robot.track.points[-1])


def test_a_blocked_way_is_no_reason_to_enter_an_avoided_area(stack):
    stack.reset(SOUTH_WEST)
    status = stack.user.outcome(
        order_into(stack, THE_NORTH_LANE, 'go to the piano but avoid the rug')
    )
    assert not RUG.covers(stack.robot.track.points).any()
    assert status['state'] == 'failed'
    assert status['cause']


def test_a_covered_goal_is_not_reported_as_reached(stack):
    status = stack.user.outcome(order_into(stack, Disc(0.9, 5.2, 1.2), 'go to the sink'))
    assert status['state'] == 'failed'
    assert status['cause']
    assert stack.robot.collisions == 0


def test_an_exact_move_stops_short_of_an_obstacle(stack):
    stack.reset(SOUTH_WEST)
    status = stack.user.outcome(order_into(stack, Disc(2.8, 1.0, 0.2), 'go forward two metres'))
    assert status['state'] == 'failed'
    assert status['cause']
    assert stack.robot.collisions == 0
