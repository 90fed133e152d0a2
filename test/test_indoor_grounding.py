import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marked import script
from places import box, hall, office

from nav_language import Pose
from nav_language.indoor.building import Building
from nav_language.indoor.grounding import Grounding
from nav_language.indoor.naming import PlaceNames
from nav_language.route.floor import Floor
from nav_language.route.route import NoRouteError
from nav_language.world.geometry import resample, winding

ANGLES = pytest.mark.parametrize(('angle', 'noise'), [(0, 0), (0.4, 1), (1.1, 2)])
TABLE, SHELF = box('table', 4, 4, 6, 5), box('shelf', 4, 7, 6, 7.5)
RUG, LAMP = box('rug', 2, 0, 3, 3, 'area'), box('lamp', 9, 4.4, 9.3, 4.7)
BINS = [box('bin', 1, 9, 1.3, 9.3), box('bin', 8.5, 5.5, 8.8, 5.8)]


def building_of(grid, landmarks):
    return Building(Floor(grid, tuple(landmarks), 0.2), PlaceNames(landmarks, str.isalpha))


HALL = building_of(hall(10, 10), [TABLE, SHELF, RUG, LAMP, *BINS])
WEST = Pose(1, 4.5, 0)


@cache
def corridor(angle, noise):
    world, placed = office(angle, noise)
    return building_of(world.ground, world.landmarks), placed


def route_for(line, building=HALL, start=WEST):
    route, doubts = Grounding(building, script(line), start).route()
    assert not doubts
    return route


def gap(route, landmark):
    return landmark.distances_to(resample(route.path, 0.05)).min()


@ANGLES
def test_doors_are_found_at_any_angle(angle, noise):
    building, placed = corridor(angle, noise)
    expected = placed([(3, 8), (9, 8), (15, 8), (21, 8), (6, 5.6), (19, 5.6)])
    found = np.array([door.centre for door in building.layout.doors])
    assert len(found) == len(expected)
    assert np.linalg.norm(found[:, None] - expected, axis=2).min(axis=0).max() < 0.35


@ANGLES
@pytest.mark.parametrize(
    ('line', 'end'),
    [
        ('{through [nth second] [place door] [side left]}', (9, 9)),
        ('{through [nth last] [place door] [side left]}', (21, 9)),
        ('{through [nth second] [place door] [side right]}', (19, 4.6)),
        ('{turn [nth first] [dir right]} {walk [end end]}', (11.5, 0.6)),
        ('{walk [end end] [place corridor]}', (23.3, 6.8)),
        ('{walk [middle halfway]}', (12, 6.8)),
        ('{pass [place printer]} {through [nth next] [place door] [side left]}', (21, 9)),
        ('{go [place room 2]} {leave out} {turn [dir right]} {walk [end end]}', (0.6, 6.8)),
        ('{through [place door] [side left]} {go [place room 3]}', (15, 9)),
        ('{pass [place mural]} {through [nth first] [place door] [side right]}', (6, 4.6)),
    ],
)
def test_directions_by_doors_and_turnings(angle, noise, line, end):
    building, placed = corridor(angle, noise)
    route = route_for(line, building, Pose.at(placed((1, 6.8)), angle))
    assert math.dist(route.end.point, placed(end)) < 1.5


def test_a_door_that_is_not_there_is_doubted():
    line = '{through the [nth sixth] [place door] on the [side left]}'
    _, doubts = Grounding(corridor(0, 0)[0], script(line), Pose(1, 6.8, 0)).route()
    assert 'sixth door on the left' in next(iter(doubts))


@pytest.mark.parametrize(('way', 'turns'), [('clockwise', -2), ('anticlockwise', 2)])
def test_laps(way, turns):
    route = route_for(f'{{circle [count two] [place table] [dir {way}]}} {{return back}}')
    assert winding(route.path, TABLE.centre) == pytest.approx(turns * math.tau, abs=0.01)


def test_between():
    route = route_for(
        '{between [place table] [place shelf]} {go [place lamp]}', start=Pose(1, 3, 0)
    )
    assert np.hypot(*(resample(route.path, 0.05) - (5, 6)).T).min() < 0.7


def test_the_far_side_is_beyond_the_thing():
    route = route_for('{go [rear far side] [place table]}')
    assert route.end.x > 6


@pytest.mark.parametrize(
    ('line', 'index'),
    [
        ('{go [nearest nearest] [place bin]}', 0),
        ('{go [farthest farthest] [place bin]}', 1),
        ('{go [place bin] [near lamp]}', 1),
        ('{go [place bin] [far lamp]}', 0),
        ('{go [place bin] [ahead ahead]}', 1),
        ('{go [place bin] [near lamp]} {fix [other other]}', 0),
    ],
)
def test_one_of_several(line, index):
    assert route_for(line).waypoints[-1].landmark is BINS[index]


@settings(max_examples=25)
@given(st.floats(0.5, 1.5), st.floats(0.5, 8.5))
def test_what_is_avoided_is_never_entered(x, y):
    line = '{go [place lamp]} {avoid [place rug]} {avoid [place table]}'
    route = route_for(line, start=Pose(x, y, 0))
    assert gap(route, RUG) > 0
    assert gap(route, TABLE) > 1
    assert all(leg.pinned for leg in route.legs)


def test_a_goal_inside_what_is_avoided_is_refused():
    building, _ = corridor(0, 0)
    with pytest.raises(NoRouteError, match='keep away from room 2'):
        route_for('{go [place room 2]} {avoid [place room 2]}', building, Pose(1, 6.8, 0))


def test_an_exact_move_does_not_cross_what_is_avoided():
    with pytest.raises(NoRouteError, match='keep away from the rug'):
        route_for('{walk [amount 4 m]} {avoid [place rug]}', start=Pose(0.5, 1, 0))


def test_a_sign_across_a_corridor_shuts_nothing_off():
    sign, goal = box('sign', 9.5, 0, 10.5, 3), box('desk', 18, 1, 19, 2)
    route = route_for('{go [place desk]}', building_of(hall(20, 3), [sign, goal]), Pose(1, 1.5, 0))
    assert route.end.x > 17
