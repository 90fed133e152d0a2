"""Speaking to a robot that is driving."""

import numpy as np

from .rig.waiting import wait_for
from .room import is_at
from .steps import arrival, arrive, metres_to_halt, set_off, stays_still

# Half a second and braking take 0.3 m; a replan that Nav2 gets round to by itself, up to 1.5 m.
PROMPTLY = 0.75


def test_stop_halts_the_drive(stack):
    name = set_off(stack)
    stack.user.say('stop')
    assert metres_to_halt(stack) < PROMPTLY
    assert stack.user.outcome(name)['state'] == 'stopped'
    assert stays_still(stack)


def test_stop_straight_after_an_order_wins(stack):
    stack.user.say('go to the fridge')
    stack.user.say('stop')
    stack.user.status(states=['stopped'])
    stack.wait_until_still()
    assert stays_still(stack)
    assert stack.robot.track.length < PROMPTLY


def test_stop_after_a_preview_halts_the_drive(stack):
    set_off(stack)
    preview = stack.user.request('go to the sink', preview=True)
    assert stack.user.outcome(preview)['state'] == 'previewed'
    stack.user.say('stop')
    assert metres_to_halt(stack) < PROMPTLY


def test_a_correction_takes_effect_at_once(stack):
    set_off(stack)
    x = stack.robot.pose[0]
    track = arrive(stack, 'no, make that the sink')
    assert track.points[:, 0].max() < x + PROMPTLY
    assert is_at('sink', stack.robot.pose)


def test_carry_on_drives_the_rest_without_going_back(stack):
    name = stack.user.request('visit the table, the sink and the piano')
    table, sink, _ = (each['pose'][:2] for each in stack.user.plan(name)[0]['waypoints'])
    wait_for(lambda: stack.robot.pose[1] > table[1] + 0.7, 'the robot to leave the table')
    stack.user.say('wait')
    assert metres_to_halt(stack) < PROMPTLY
    assert stays_still(stack)
    before = len(stack.robot.track.points)
    rest = arrive(stack, 'carry on').points[before:]
    assert np.hypot(*(rest - table).T).min() > 0.5
    assert np.hypot(*(rest - sink).T).min() < 0.5
    assert is_at('piano', stack.robot.pose)


def test_noise_changes_nothing(stack):
    name = set_off(stack)
    replies = len(stack.user.replies)
    for noise in ('[BLANK_AUDIO]', 'the', '', 'Thank you.'):
        stack.user.say(noise)
    assert arrival(stack, name).halts(shortest=1.0) == []
    assert len(stack.user.replies) == replies + 1


def test_another_programs_goal_is_left_alone_until_somebody_says_stop(stack):
    from nav2_msgs.action import NavigateThroughPoses
    from rclpy.action import ActionClient
    from std_msgs.msg import Header

    from nav_language import Pose
    from nav_language.ros.messages import stamped

    client = ActionClient(stack.user.node, NavigateThroughPoses, 'navigate_through_poses')
    wait_for(client.server_is_ready, 'Nav2')
    name = set_off(stack)
    goal = NavigateThroughPoses.Goal()
    getattr(goal.poses, 'goals', goal.poses).append(stamped(Pose(8, 5, 0), Header(frame_id='map')))
    client.send_goal_async(goal)
    assert stack.user.outcome(name)['cause'] == 'another program has given Nav2 a goal'
    wait_for(lambda: stack.robot.pose[1] > 2, "the other program's drive")
    stack.user.say('stop')
    assert metres_to_halt(stack) < PROMPTLY
