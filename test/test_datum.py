"""Placing the map frame from satellite fixes."""

import math
import time
import uuid

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import DATUM

rclpy = pytest.importorskip('rclpy')

from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import NavSatFix, NavSatStatus

from nav_language import NavLanguageError, Pose
from nav_language.ros.datum import DatumFinder
from nav_language.world.projection import Projection, datum_of, middle_of

PLANE = Projection(*DATUM)
METRES = st.floats(-20_000, 20_000)


class Rover:
    def __init__(self, context):
        self.node = rclpy.create_node('rover', namespace=f'/t{uuid.uuid4().hex}', context=context)
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(self.node)
        self.pose, self.datums, self.sent = Pose(300, -400), [], []
        self.finder = DatumFinder(self.node, 'fix', self.locate, self.datums.append)
        self.node.create_subscription(NavSatFix, 'fix', self.sent.append, qos_profile_sensor_data)
        self.receiver = self.node.create_publisher(NavSatFix, 'fix', qos_profile_sensor_data)
        self.wait(lambda: self.receiver.get_subscription_count() == 2)

    def locate(self):
        if self.pose is None:
            raise NavLanguageError('TF is silent')
        return self.pose

    def fix(self, point=(300, -400), status=NavSatStatus.STATUS_FIX, **fields):
        latitude, longitude = PLANE.to_degrees(point)[0].tolist()
        fields = {'latitude': latitude, 'longitude': longitude} | fields
        self.sent.clear()
        self.receiver.publish(NavSatFix(status=NavSatStatus(status=status), **fields))
        self.wait(lambda: self.sent)
        self.executor.spin_once(timeout_sec=0)

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.finder.problem
            self.executor.spin_once(timeout_sec=0.02)


@pytest.fixture
def rover():
    context = rclpy.Context()
    context.init()
    rover = Rover(context)
    yield rover
    rover.executor.shutdown()
    rover.node.destroy_node()
    context.shutdown()


@given(st.floats(-75, 75), st.floats(-180, 180), METRES, METRES)
def test_the_datum_is_found_again_from_any_point(latitude, longitude, x, y):
    plane = Projection(latitude, longitude)
    datum = datum_of(plane.to_degrees([x, y])[0], np.array([x, y]))
    assert plane.to_metres(datum)[0] == pytest.approx([0, 0], abs=0.01)


def test_positions_across_the_date_line_are_close():
    (_, longitude), spread = middle_of(np.array([[0, 179.99999], [0, -179.99999]]))
    assert (abs(longitude), spread) == pytest.approx((180, 1.11), abs=0.01)


def test_noisy_fixes_of_a_moving_robot_give_the_datum_once(rover):
    assert rover.finder.problem.endswith(f'{rover.node.get_namespace()}/fix')
    for step, noise in enumerate([2, -2, 0.1, -1, 1, 5, 5, 5]):
        assert bool(rover.finder.problem) == (step < 5)
        rover.pose = Pose(300 + 20 * step, -400)
        rover.fix(rover.pose.point + noise)
    assert PLANE.to_metres(rover.datums).tolist() == [pytest.approx([0.1, 0.1], abs=0.01)]


@pytest.mark.parametrize(
    ('fields', 'problem'),
    [
        ({'status': NavSatStatus.STATUS_NO_FIX}, 'has no fix'),
        ({'latitude': math.nan}, 'has no fix'),
        ({'latitude': 0.0, 'longitude': 0.0}, 'has no fix'),
        ({'position_covariance': [900.0] * 9, 'position_covariance_type': 1}, 'uncertain'),
        ({'position_covariance': [math.nan] * 9, 'position_covariance_type': 2}, 'uncertain'),
    ],
)
def test_useless_fixes_are_passed_over(rover, fields, problem):
    for _ in range(6):
        rover.fix(**fields)
    assert (rover.datums, problem in rover.finder.problem) == ([], True)


@pytest.mark.parametrize(
    ('pose', 'problem'),
    [(None, 'TF is silent'), (Pose(5e5, 5e6), 'too far'), (Pose(math.nan, 0), 'too far')],
)
def test_fixes_wait_for_a_usable_pose(rover, pose, problem):
    rover.pose = pose
    for _ in range(6):
        rover.fix()
    assert (rover.datums, problem in rover.finder.problem) == ([], True)


def test_a_wild_fix_delays_the_datum_and_does_not_move_it(rover):
    for point in [(380, -400), *[(300, -400)] * 4]:
        rover.fix(point)
    assert 'disagree' in rover.finder.problem
    rover.fix()
    assert PLANE.to_metres(rover.datums).tolist() == [pytest.approx([0, 0], abs=0.01)]
