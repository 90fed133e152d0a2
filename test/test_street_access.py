"""Routes keep to the ways that a ground robot may use."""

import math

import numpy as np
import pytest
from cities import ROAD, load_city
from hypothesis import given
from hypothesis import strategies as st

from nav_language import FileError, Interpreter, Pose
from nav_language.world.walls import Walls

PRIVATE = ROAD | {'access': 'private'}
START = Pose(0, 0, 0)
CAFE = {(300, 8): {'name': 'Velvet Bean', 'amenity': 'cafe'}}
TO_THE_CAFE = 'take me to Velvet Bean'
WAY_ROUND = ([(100, 0), (100, 80), (200, 80), (200, 0)], ROAD)


@pytest.fixture
def drive(tmp_path):
    """Follow directions among ways, each a list of points with its tags, and tagged points."""

    def follow(text, ways, nodes=None, start=START):
        return Interpreter(load_city(tmp_path, ways, CAFE | (nodes or {}))).interpret(text, start)

    return follow


def street(middle=ROAD):
    """300 m east to the cafe; the middle third has tags of its own."""
    return [
        ([(0, 0), (100, 0)], ROAD),
        ([(100, 0), (150, 0), (200, 0)], middle),
        ([(200, 0), (300, 0)], ROAD),
    ]


def path_of(answer):
    assert answer.outcome == 'move', answer.reply
    return np.vstack([leg.path for leg in answer.route.legs])


def assert_refused(answer, cause):
    assert (answer.outcome, answer.route, answer.guess) == ('ask', None, None), answer.reply
    assert cause in answer.reply


@pytest.mark.parametrize(
    ('way', 'node', 'cause'),
    [
        ({'highway': 'motorway', 'foot': 'yes'}, {}, 'a motorway'),
        ({'highway': 'motorway_link'}, {}, 'a motorway'),
        ({'highway': 'trunk_link'}, {}, 'a trunk road'),
        ({'highway': 'primary', 'motorroad': 'yes'}, {}, 'a motor road'),
        ({'highway': 'steps'}, {}, 'steps'),
        ({'highway': 'construction'}, {}, 'roadworks'),
        ({'highway': 'proposed'}, {}, 'no way'),
        ({'highway': 'path', 'sac_scale': 'alpine_hiking'}, {}, 'a mountain path'),
        ({'highway': 'footway', 'wheelchair': 'no'}, {}, 'unfit for wheels'),
        (ROAD | {'access': 'private'}, {}, 'private'),
        (ROAD | {'access': 'yes', 'foot': 'no'}, {}, 'closed'),
        (ROAD | {'foot': 'use_sidepath'}, {}, 'closed'),
        (ROAD, {'barrier': 'stile', 'foot': 'yes'}, 'a stile'),
        (ROAD, {'barrier': 'turnstile'}, 'a turnstile'),
        (ROAD, {'barrier': 'kissing_gate'}, 'a kissing gate'),
        (ROAD, {'barrier': 'wall'}, 'a wall'),
        (ROAD, {'barrier': 'gate', 'access': 'private'}, 'an impassable gate'),
        (ROAD, {'barrier': 'gate', 'locked': 'yes'}, 'an impassable gate'),
        (ROAD, {'barrier': 'kerb', 'kerb': 'raised'}, 'a raised kerb'),
        (ROAD, {'ford': 'yes'}, 'a ford'),
    ],
)
def test_what_is_forbidden_is_gone_round_or_else_named(drive, way, node, cause):
    assert_refused(drive(TO_THE_CAFE, street(way), {(150, 0): node}), cause)
    path = path_of(drive(TO_THE_CAFE, [*street(way), WAY_ROUND], {(150, 0): node}))
    assert path[:, 1].max() == pytest.approx(80, abs=1)
    assert path[-1] == pytest.approx([300, 0], abs=1)


@pytest.mark.parametrize(
    ('way', 'node'),
    [
        (ROAD | {'access': 'no', 'foot': 'yes'}, {}),
        (ROAD | {'motor_vehicle': 'no', 'oneway': '-1'}, {}),
        (ROAD, {'barrier': 'bollard'}),
        (ROAD, {'barrier': 'gate', 'access': 'private', 'foot': 'yes'}),
        (ROAD, {'amenity': 'parking_entrance', 'access': 'private'}),
    ],
)
def test_what_bars_only_others_is_driven(drive, way, node):
    path = path_of(drive(TO_THE_CAFE, [*street(way), WAY_ROUND], {(150, 0): node}))
    assert np.abs(path[:, 1]).max() < 1


@pytest.mark.parametrize(
    'text', ['go forward 250 metres', 'Go straight through two junctions to the end of the road.']
)
def test_directions_along_a_forbidden_way_get_no_substitute(drive, text):
    assert path_of(drive(text, [*street(), WAY_ROUND]))[-1, 0] > 240
    assert_refused(drive(text, [*street(PRIVATE), WAY_ROUND]), 'private')


def test_a_robot_that_faces_steps_is_not_sent_another_way(drive):
    ways, start = [*street({'highway': 'steps'}), WAY_ROUND], Pose(100, 0, 0)
    assert_refused(drive('go forward 50 metres', ways, start=start), 'steps')
    assert path_of(drive(TO_THE_CAFE, ways, start=start))[:, 1].max() > 70


def test_forbidden_turnings_are_counted_but_not_taken(drive):
    ways = [
        *street(),
        ([(100, 0), (100, 100)], PRIVATE),
        ([(200, 0), (200, 100)], ROAD),
    ]
    text = 'Take the {} left.'
    assert path_of(drive(text.format('second'), ways))[-1] == pytest.approx([200, 0], abs=12)
    assert_refused(drive(text.format('first'), ways), 'private')
    assert_refused(drive('turn left', ways), 'private')


@pytest.mark.parametrize('text', ['turn left', 'Take the first left.'])
def test_of_two_turnings_to_one_side_the_usable_one_is_meant(drive, text):
    steps, road = ([(100, 0), (100, 100)], {'highway': 'steps'}), ([(100, 0), (130, 100)], ROAD)
    answer = drive(text, [*street(), steps, road])
    assert (answer.route or answer.guess).end.yaw == pytest.approx(math.atan2(100, 30), abs=0.01)


def test_a_place_up_a_flight_of_steps_is_not_reached_from_their_foot(drive):
    ways = [([(0, -40), (300, -40)], ROAD), ([(300, -40), (300, 0)], {'highway': 'steps'})]
    assert_refused(drive(TO_THE_CAFE, ways, start=Pose(0, -40, 0)), 'steps')


def test_a_place_on_the_street_is_reached_though_its_private_drive_is_closer(drive):
    ways = [([(0, -10), (300, -10)], ROAD), ([(300, -10), (300, 7)], ROAD | {'access': 'private'})]
    path = path_of(drive(TO_THE_CAFE, ways, start=Pose(0, -10, 0)))
    assert path[-1] == pytest.approx([300, -10], abs=1)


def test_a_wall_across_a_way_bars_it_unless_it_has_an_opening_or_a_tunnel(drive):
    wall = {'barrier': 'wall'}
    whole, opened = [(130, -30), (130, 30)], [(150, -30), (150, 0), (150, 30)]
    assert_refused(drive(TO_THE_CAFE, [*street(), (whole, wall)]), 'a wall')
    for ways in ([*street(), (opened, wall)], [*street(ROAD | {'tunnel': 'yes'}), (whole, wall)]):
        assert path_of(drive(TO_THE_CAFE, ways))[-1] == pytest.approx([300, 0], abs=1)


@pytest.mark.parametrize('tags', [{'barrier': 'fence'}, {'highway': 'motorway'}])
def test_nothing_forbidden_is_crossed_to_get_onto_a_street(drive, tags):
    line, start = [(-50, -3), (90, -3)], Pose(20, -6, 0)
    assert_refused(drive(TO_THE_CAFE, [*street(), (line, tags)], start=start), 'onto a street')
    overhead = [*street(), (line, tags | {'bridge': 'yes'})]
    assert path_of(drive(TO_THE_CAFE, overhead, start=start))[0] == pytest.approx(start.point)


def test_the_corner_onto_a_street_is_not_cut_through_a_fence(drive):
    fence = ([(22, -1), (22, -20)], {'barrier': 'fence'})
    path = path_of(drive(TO_THE_CAFE, [*street(), fence], start=Pose(20, -5, 0)))
    assert path[1] == pytest.approx([20, 0], abs=0.1)


def test_a_robot_just_before_a_stile_does_not_start_beyond_it(drive):
    ways = [([(0, 0), (100, 0), (103, 0)], ROAD), ([(103, 0), (300, 0)], ROAD)]
    stile = {(100, 0): {'barrier': 'stile'}}
    assert_refused(drive(TO_THE_CAFE, ways, stile, Pose(99, 0, 0)), 'a stile')


def test_a_robot_on_a_forbidden_way_says_so(drive):
    answer = drive(TO_THE_CAFE, street({'highway': 'motorway'}), start=Pose(170, 0, 0))
    assert_refused(answer, 'a motorway')


def test_a_map_with_only_forbidden_ways_is_refused(drive):
    with pytest.raises(FileError, match='may use'):
        drive(TO_THE_CAFE, [([(0, 0), (100, 0)], {'highway': 'motorway'})])


@given(st.floats(0, math.tau), st.floats(1, 300), st.floats(0.1, 0.9))
def test_a_ring_wall_hides_just_what_is_outside_it(angle, radius, share):
    corners = np.linspace(0, math.tau, 9) + angle
    ring = (radius + 9) * np.column_stack([np.cos(corners), np.sin(corners)])
    points = np.array([[share * radius, 0], [0, -radius - 10], [radius + 100, 5], [0, 0]])
    assert Walls([ring]).hide(points, np.zeros(2)).tolist() == [False, True, True, False]
