"""Places that are taught, clicked and edited while the nodes run."""

from pathlib import Path

import pytest

pytest.importorskip('rclpy')

from geometry_msgs.msg import Point, PointStamped
from nav_msgs.msg import OccupancyGrid
from places import hall
from std_msgs.msg import Header

from nav_language import demo
from nav_language.ros.interpreter_node import InterpreterNode
from nav_language.ros.messages import LATCHED, grid_message


def reply_to(robot, text):
    count = len(robot.heard['reply'])
    robot.say(text)
    robot.wait(lambda: len(robot.heard['reply']) > count)
    return robot.heard['reply'][count].data


def drawn(robot, group):
    return [marker for marker in robot.heard['markers'][-1].markers if marker.ns == group]


def test_a_taught_place_outlasts_a_restart_and_knows_its_map(robot):
    _, interpreter = robot.start(landmarks_file='')
    assert 'saved' in reply_to(robot, 'remember this spot as the pantry')
    assert (Path(robot.home.name) / 'nav_language' / 'landmarks.yaml').exists()
    robot.say('go forward one metre')
    robot.wait_for_state('arrived')
    robot.executor.remove_node(interpreter)
    interpreter.destroy_node()
    robot.add(InterpreterNode, landmarks_file='')
    robot.wait_until_ready()
    robot.say('go to the pantry')
    robot.wait_for_state('arrived')
    assert robot.comes_to_rest() == pytest.approx((demo.START.x, demo.START.y), abs=0.15)
    maps = robot.user.create_publisher(OccupancyGrid, 'map', LATCHED)
    maps.publish(grid_message(hall(4, 4), Header()))
    robot.wait(lambda: not drawn(robot, 'landmarks'))
    assert 'pantry on a different map' in reply_to(robot, 'go to the pantry')


def test_a_clicked_outline_is_drawn_named_and_driven_to_at_once(robot):
    robot.start()
    clicks = robot.user.create_publisher(PointStamped, 'clicked_point', 10)
    robot.wait(clicks.get_subscription_count)
    for x, y, frame in ((9, 9, 'odom'), (1, 3.2, 'map'), (2.5, 3.2, 'map'), (2, 4.6, 'map')):
        point = Point(x=float(x), y=float(y))
        clicks.publish(PointStamped(header=Header(frame_id=frame), point=point))
    robot.wait(lambda: [len(marker.points) for marker in drawn(robot, 'clicks')] == [3, 4])
    robot.request(id='teach', text='this is the rug')
    robot.request(id='drive', text='go to the rug')
    robot.wait_for_state('arrived')
    assert robot.wait_for_state('noted')['id'] == 'teach'
    assert robot.comes_to_rest()[1] > 3.2
    assert not drawn(robot, 'clicks')


def test_edits_are_taken_up_during_a_drive_and_a_broken_one_is_told(robot, tmp_path):
    file = tmp_path / 'landmarks.yaml'
    file.write_text('landmarks: [{name: fridge, point: [11.2, 3.3]}]')
    robot.start(landmarks_file=str(file), speed=0.3)
    robot.set_off()
    file.write_text('landmarks: [{name: piano, point: [6, 1]}]')
    robot.wait(lambda: [marker.text for marker in drawn(robot, 'landmarks')] == ['piano'])
    assert drawn(robot, 'route')
    file.write_text('landmarks: [{name: piano}]')
    robot.wait(lambda: 'has a fault' in robot.heard['reply'][-1].data)
    assert len(robot.watch(8)) == 8
    assert reply_to(robot, 'go to the piano') == 'On my way: to the piano.'
