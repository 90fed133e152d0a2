"""Directions on streets that are no plain grid."""

import math

import numpy as np
import pytest
from cities import ROAD, load_city, named, ring
from hypothesis import given
from hypothesis import strategies as st

from nav_language import Interpreter, Pose
from nav_language.language.numbers import ORDINAL_WORDS
from nav_language.world.geometry import resample, winding

START = Pose(10, 0, 0)
FOOTWAY = {'highway': 'footway'}


def end_of(city, text, start=START):
    answer = city.interpret(text, start)
    assert answer.outcome == 'move', answer.reply
    return answer.route.end.point


def about(*point, within=12):
    return pytest.approx(point, abs=within)


@pytest.fixture(scope='module')
def suburb(tmp_path_factory):
    """A street east, with dead ends at 100, 300 and 500 m, a pavement, a bridge and lights."""
    before = [(0, 0), (40, 0), (70, 0), (100, 0), (160, 0), (200, 0), (280, 0), (300, 0), (380, 0)]
    ways = [
        (before, named('Mannerheimintie')),
        ([(380, 0), (440, 0)], named('Mannerheimintie', bridge='yes')),
        ([(440, 0), (500, 0), (600, 0)], named('Mannerheimintie')),
        ([(100, 0), (100, 120)], named('Yrjönkatu')),
        ([(200, 0), (200, -120)], named('Boulevard des Moulins')),
        ([(300, -90), (300, 0), (300, 150)], named('Pohjoisesplanadi')),
        ([(500, 0), (500, 80)], ROAD),
        ([(40, 0), (40, 40)], {'highway': 'service', 'service': 'driveway'}),
        ([(70, -9), (70, 0), (70, 9)], FOOTWAY | {'footway': 'crossing'}),
        ([(0, -9), (70, -9), (190, -9)], FOOTWAY | {'footway': 'sidewalk'}),
        ([(160, 0), (160, 60), (160, 110)], FOOTWAY | {'name': 'Lovers Walk'}),
        ([(160, 60), (220, 60)], FOOTWAY),
        ([(520, 10), (560, 10), (560, 50)], {}),
        ([(520, 10), (520, 50), (560, 50)], {}),
    ]
    nodes = {
        (280, 0): {'highway': 'traffic_signals'},
        (250, 10): {'addr:street': 'Mannerheimintie', 'addr:housenumber': '12 B'},
        (110, 110): {'amenity': 'pharmacy'},
        (192, -115): {'amenity': 'pharmacy'},
        (306, 100): {'name': 'Café Ekberg', 'amenity': 'cafe'},
    }
    square = ([12, 13], {'type': 'multipolygon', 'place': 'square', 'name': 'Senaatintori'})
    return Interpreter(load_city(tmp_path_factory.mktemp('suburb'), ways, nodes, [square]))


@pytest.mark.parametrize(
    ('text', 'end'),
    [
        ('Take the first left and go to the end of the road', (100, 120)),
        ('Take the second left and go to the end.', (300, 150)),
        ('turn left', (100, 0)),
        ('Stop at the second junction.', (200, 0)),
        ('Go past two turnings on the left and take the third, then go 50 metres.', (500, 50)),
        ('Turn right at the lights and follow the road to its end.', (300, -90)),
        ('Turn right at the crossroads and go on for sixty metres.', (300, -60)),
        ('After 300 metres turn left and stop at the cafe.', (300, 100)),
        ('Go east for 90 metres, then north for a tenth of a kilometre.', (100, 100)),
        ('Cross the bridge and take the next left. Go to the end.', (500, 80)),
        ('Turn left just before the bridge and go to the end.', (300, 150)),
        ('Stop at the junction before the bridge.', (300, 0)),
        ('Walk 90 metres to the east and then 100 to the north.', (100, 100)),
        ('First, go to the lights. Next, turn left and stop at the far end.', (300, 150)),
        ('Take the next left, Yrjönkatu, and go as far as you can.', (100, 120)),
        ('Take me to the Ekberg cafe.', (300, 100)),
        ('Stop on the bridge.', (410, 0)),
        ('Turn left onto Lovers Walk and follow it to the end.', (160, 110)),
        ('Take me to Mannerheimintie 12.', (250, 0)),
        ('go to twelve mannerheimintie', (250, 0)),
        ('Follow Mannerheimintie to number 12.', (250, 0)),
        ('Go straight on and stop at number 12.', (250, 0)),
        ('Go over the crossroads, take the next left after it and go to the end.', (500, 80)),
        ('Cross the Mannerheimintie bridge, turn left and go to the end.', (500, 80)),
        ('Follow Mannerheimintie two blocks.', (200, 0)),
        ('Take me to Senaatintori.', (520, 0)),
        ('turn left on po hoy sesplanadi and stop at cafe eckberg', (300, 100)),
        ('turn right on to boulevard day moo lan and go to the end', (200, -120)),
        ('take me to manner hime in tea twelve', (250, 0)),
    ],
)
def test_directions_end_where_they_say(suburb, text, end):
    assert end_of(suburb, text) == about(*end)


def test_a_compass_point_turns_the_robot_round(suburb):
    text = 'Head west on Mannerheimintie and take the first right. Go to the end.'
    assert end_of(suburb, text, Pose(250, 0, 0)) == about(100, 120)
    assert end_of(suburb, text, Pose(250, 0)) == about(100, 120)


def test_a_corner_is_found_from_anywhere(suburb):
    text = 'Go to the corner of Mannerheimintie and Pohjoisesplanadi.'
    assert end_of(suburb, text, Pose(100, 100, math.pi / 2)) == about(300, 0)


@pytest.mark.parametrize(
    ('text', 'reason'),
    [
        ('Take me to Mannerheimintie 14.', 'no number 14'),
        ('Turn left onto Wellington Crescent.', 'wellington crescent'),
        ('Turn right onto Yrjönkatu.', 'Yrjönkatu'),
        ('Take the fifth left.', 'fifth left'),
        ('Take the fourth left.', 'Is this right'),
        ('Take the second exit at the roundabout.', 'roundabout'),
        ('Go through the tunnel and turn left.', 'tunnel'),
        ('Head east on Mannerheimintie.', 'how far'),
        ('Head east for two kilometres.', '2000 metres'),
    ],
)
def test_what_does_not_fit_the_map_gets_a_question(suburb, text, reason):
    answer = suburb.interpret(text, START)
    assert answer.outcome == 'ask'
    assert reason in answer.reply


@pytest.mark.parametrize(
    'text',
    [
        'You are right.',
        'In case the way is blocked, turn back.',
        'The cafe is on the left.',
        'I went north yesterday.',
        'Take the first left in ten minutes.',
        "Don't take the first left.",
    ],
)
def test_talk_of_directions_moves_nothing(suburb, text):
    assert suburb.interpret(text, START).route is None


def test_a_robot_on_the_pavement_counts_the_roads_turnings_and_uses_the_crossing(suburb):
    route = suburb.interpret('Take the first left and go to the end.', Pose(10, -9, 0)).route
    assert route.end.point == about(100, 120)
    path = resample(route.path, 1.0)
    assert path[path[:, 0] < 65, 1] == pytest.approx(-9, abs=1)


def test_on_a_path_other_paths_count(suburb):
    text = 'Take the first right and go to the end.'
    assert end_of(suburb, text, Pose(160, 25, math.pi / 2)) == about(220, 60)


def test_the_nearest_of_a_kind_is_nearest_by_way(suburb):
    start = Pose(215, 60, math.pi)  # The other is closer as the crow flies.
    assert end_of(suburb, 'Take me to the pharmacy.', start) == about(200, -115)


def test_a_dual_carriageway_is_one_junction(tmp_path):
    avenue = named('Grand Avenue', oneway='yes')
    ways = [
        ([(0, 0), (100, 0), (130, 0), (250, 0), (400, 0)], named('Oak Street')),
        ([(100, 200), (100, 0), (100, -200)], avenue),
        ([(130, -200), (130, 0), (130, 200)], avenue),
        ([(250, -100), (250, 0), (250, 100)], ROAD),
    ]
    city = Interpreter(load_city(tmp_path, ways))
    assert end_of(city, 'Take the second left and go to the end.') == about(250, 100)
    assert end_of(city, 'Stop at the second junction.') == about(250, 0)


def test_a_large_place_is_reached_where_the_street_first_comes_by_it(tmp_path):
    street = [(0, 0), (100, 0), (130, 0), (160, -30), (190, 0), (190, 100), (190, 200)]
    outline = [(100, 15), (130, 15), (130, 30), (186, 130), (100, 130), (100, 15)]
    ways = [(street, ROAD), (outline, {'name': 'Grand Harlow', 'tourism': 'hotel'})]
    city = Interpreter(load_city(tmp_path, ways))
    text = 'Follow this road for 50 metres and stop at the Grand Harlow.'
    assert end_of(city, text) == about(115, 0, within=20)


def test_straight_on_keeps_to_a_curving_street(tmp_path):
    ways = [
        ([(0, 0), (100, 0), (160, 80), (160, 200)], named('Hill Road')),
        ([(100, 0), (300, -20)], named('Oak Street')),
    ]
    city = Interpreter(load_city(tmp_path, ways))
    assert end_of(city, 'Follow this road to the end.') == about(160, 200)
    assert end_of(city, 'Keep right at the fork and go to the end.') == about(300, -20)


@pytest.mark.parametrize('clockwise', [False, True])
@pytest.mark.parametrize('mini', [False, True])
def test_exits_are_counted_with_the_traffic(tmp_path, clockwise, mini):
    radius = 0 if mini else 15
    ways = [
        ([(0, 0), (100 - radius, 0)], ROAD),
        ([(100 + radius, 0), (200, 0)], ROAD),
        ([(100, radius), (100, 100)], ROAD),
        ([(100, -radius), (100, -100)], ROAD),
        *([] if mini else [ring((100, 0), radius, clockwise=clockwise)]),
    ]
    marked = {'highway': 'mini_roundabout'} | ({'direction': 'clockwise'} if clockwise else {})
    city = Interpreter(load_city(tmp_path, ways, {(100, 0): marked} if mini else {}))
    first = 100 if clockwise else -100
    for words, end in {
        'take the first exit': (100, first),
        'take the second exit': (200, 0),
        'take the third exit': (100, -first),
        'go straight on': (200, 0),
        'turn left': (100, 100),
        'go straight on, the second exit': (200, 0),
    }.items():
        route = city.interpret(f'At the roundabout {words}, then go to the end.', START).route
        assert route.end.point == about(*end), words
        if not mini:
            assert (winding(resample(route.path, 1.0), np.array([100, 0])) < 0) == clockwise
    text = 'Go straight over the roundabout and on for 50 metres.'
    assert end_of(city, text) == about(150 + radius, 0)


@given(
    st.lists(st.tuples(st.sampled_from('LRXdc'), st.integers(45, 120)), min_size=2, max_size=7),
    st.integers(1, 4),
    st.floats(-0.002, 0.002),
)
def test_only_roads_are_counted_however_the_street_curves(tmp_path_factory, sides, count, curve):
    """Roads go left, right or across; driveways and crossings lie among them."""
    street, ways, lefts, yaw = [(0.0, 0.0)], [], [], 0.0
    for kind, gap in [*sides, ('', 50)]:
        x, y = street[-1]
        street.append((x + gap * math.cos(yaw), y + gap * math.sin(yaw)))
        (x, y), yaw = street[-1], yaw + curve * gap
        left, right = ((x - m * math.sin(yaw), y + m * math.cos(yaw)) for m in (35, -35))
        line = [left] * (kind in 'LXdc') + [(x, y)] + [right] * (kind in 'RXc')
        tags = {'d': {'highway': 'service'}, 'c': FOOTWAY}.get(kind, ROAD)
        ways += [(line, tags)] * bool(kind)
        lefts += [left] * (kind in ('L', 'X'))
    world = load_city(tmp_path_factory.mktemp('street'), [(street, named('Hill Road')), *ways])
    text = f'Take the {ORDINAL_WORDS[count]} left and go to the end of the road.'
    route = Interpreter(world).interpret(text, START).route
    if count > len(lefts):
        assert route is None
    else:
        assert route.end.point == about(*lefts[count - 1], within=1)
