"""Nodes on a computer that is busy, or has an unexpected clock, or lacks a package."""

import os
import time
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip('rclpy')

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TransformStamped
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from nav_language.ros.embedded_node import EmbeddedNavigatorNode
from nav_language.ros.interpreter_node import InterpreterNode
from nav_language.ros.localisation import TfLocator


@pytest.mark.parametrize(
    ('simulated', 'named'), [(True, 'use_sim_time is false'), (False, 'use_sim_time is true')]
)
def test_a_clock_that_does_not_match_is_named(robot, simulated, named):
    broadcaster = pytest.importorskip('tf2_ros').TransformBroadcaster(robot.user)
    clock = robot.user.create_publisher(Clock, '/clock', 1) if simulated else None

    def tick():
        now = (Time(seconds=100) if simulated else robot.user.get_clock().now()).to_msg()
        transform = TransformStamped(child_frame_id='base_link')
        transform.header.frame_id, transform.header.stamp = 'map', now
        broadcaster.sendTransform(transform)
        if clock:
            clock.publish(Clock(clock=now))

    reports = []
    robot.user.create_timer(0.05, tick)
    robot.user.create_subscription(
        DiagnosticArray, '/diagnostics', lambda array: reports.extend(array.status), 10
    )
    robot.add(EmbeddedNavigatorNode)
    robot.add(InterpreterNode, pose_topic='', use_sim_time=not simulated)
    robot.wait_for_state('idle')
    robot.wait(lambda: any(named in each.message for each in reports))
    robot.say('go to the fridge')
    assert named in robot.wait_for_state('failed')['cause']
    assert len(robot.watch(8)) == 1


def test_a_node_that_has_fallen_behind_soon_has_the_latest_pose(robot):
    broadcaster = pytest.importorskip('tf2_ros').TransformBroadcaster(robot.user)
    locator = TfLocator(robot.user, SimpleNamespace(map_frame='map', base_frame='base_link'))
    robot.wait(broadcaster.pub_tf.get_subscription_count)
    for age in np.linspace(4, 0, 100):
        transform = TransformStamped(child_frame_id='base_link')
        transform.header.frame_id = 'map'
        transform.header.stamp = Time(seconds=time.time() - age).to_msg()
        transform.transform.translation.x = float(age)
        broadcaster.sendTransform(transform)
    for _ in range(25):
        robot.executor.spin_once(timeout_sec=0.02)
    assert locator.pose().x == 0


def test_the_nodes_drive_without_torch(robot, tmp_path, monkeypatch):
    (tmp_path / 'torch.py').write_text("raise ModuleNotFoundError('torch', name='torch')")
    monkeypatch.setenv('PYTHONPATH', str(tmp_path), prepend=os.pathsep)
    with (
        robot.process('interpreter', heartbeat_timeout=20),
        robot.process('embedded_navigator', speed=4, heartbeat_timeout=20),
    ):
        robot.wait_until_ready()
        robot.say('go to the fridge')
        robot.wait_for_state('arrived')
