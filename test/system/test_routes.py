"""The driven track has the shape that was asked for."""

import math

import numpy as np
import pytest

from .room import BY_THE_NORTH_LANE, BY_THE_SOUTH_LANE, PIANO, TABLE, WEST, is_at, lanes
from .steps import arrive


@pytest.mark.parametrize(
    ('text', 'y', 'lane'), [(BY_THE_NORTH_LANE, 1.8, 'north'), (BY_THE_SOUTH_LANE, 4.2, 'south')]
)
def test_the_longer_side_is_kept_without_a_halt(stack, text, y, lane):
    stack.reset((1.5, y, 0.0))
    track = arrive(stack, text)
    assert lanes(track.points) == [lane]
    assert is_at('piano', stack.robot.pose)
    assert track.halts(shortest=1.0) == []


def test_round_the_table_and_back_visits_the_far_side(stack):
    track = arrive(stack, 'go round the table and come back here')
    assert abs(track.laps_round(TABLE)[-1]) == pytest.approx(1, abs=0.1)
    assert math.dist(track.points[-1], WEST[:2]) < 0.5


def test_every_lap_is_driven(stack):
    track = arrive(stack, 'go twice round the table, clockwise')
    assert track.laps_round(TABLE)[-1] == pytest.approx(-2, abs=0.15)


def test_a_figure_of_eight_is_driven_in_order(stack):
    passes = ['table on its left', *['piano on its right'] * 2, 'table on its left']
    track = arrive(stack, ', then '.join(f'pass the {each}' for each in passes))
    assert lanes(track.points, TABLE) == ['north', 'south']
    assert lanes(track.points, PIANO) == ['south', 'north']
    shares = [each['progress'] for each in stack.user.statuses if each['state'] == 'driving']
    assert len(set(shares)) > 1
    assert shares == sorted(shares)


def test_out_and_back_reaches_the_turning_point(stack):
    stack.reset((1.0, 1.0, 0.0))
    track = arrive(stack, 'go to the table and come back')
    turning_point = stack.user.routes[0]['waypoints'][0]['pose'][:2]
    assert np.hypot(*(track.points - turning_point).T).min() < 0.4
    assert math.dist(track.points[-1], (1.0, 1.0)) < 0.5


def test_a_place_that_is_named_twice_is_reached(stack):
    arrive(stack, 'go to the sink and stop at the sink')
    assert is_at('sink', stack.robot.pose)


@pytest.mark.parametrize(
    ('text', 'degrees'), [('turn left', 90), ('rotate 45 degrees clockwise', -45)]
)
def test_a_turn_is_exact_and_on_the_spot(stack, text, degrees):
    track = arrive(stack, text)
    assert math.degrees(track.turned) == pytest.approx(degrees, abs=10)
    assert track.length < 0.05


@pytest.mark.parametrize(
    ('text', 'metres'), [('go forward 30 centimetres', 0.3), ('back up half a metre', -0.5)]
)
def test_a_short_move_is_exact_and_straight(stack, text, metres):
    track = arrive(stack, text)
    assert track.points[-1] - WEST[:2] == pytest.approx([metres, 0], abs=0.1)
    assert np.abs(track.yaws).max() < 0.15


def test_actions_mode_keeps_the_side(new_stack):
    with new_stack(start=(1.5, 1.8, 0.0), parameters={'mode': 'actions'}) as stack:
        track = arrive(stack, BY_THE_NORTH_LANE)
        assert lanes(track.points) == ['north']
        assert is_at('piano', stack.robot.pose)
