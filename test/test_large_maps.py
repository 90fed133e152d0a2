"""A map that is laid out a district at a time answers as it would whole."""

import numpy as np
import pytest
from cities import ROAD, load_city, named
from hypothesis import given
from hypothesis import strategies as st

from nav_language import Interpreter, Pose, follow
from nav_language.world import StreetGraph, region
from nav_language.world.geometry import resample
from nav_language.world.lines import Lines

START = Pose(10, 0, 0)
BLOCKS = range(0, 7001, 250)
SIDE_STREETS = {250: 'Elm Street', 1250: 'Yrjönkatu', 3500: 'Second Street', 5000: '5th Avenue'}
THINGS = {
    (120, 8): {'name': 'Ritz Cleaners', 'shop': 'laundry'},
    (260, 100): {'name': 'Velvet Bean', 'amenity': 'cafe'},
    (4100, 8): {'name': 'Ritz', 'tourism': 'hotel'},
    (3010, 200): {'amenity': 'pharmacy'},
    (2510, 200): {'name': 'Pohjoisesplanadi', 'leisure': 'park'},
    (6010, 90): {'name': 'Hurry Laundry', 'shop': 'laundry'},
    (5600, 10): {'addr:street': 'High Street', 'addr:housenumber': '400'},
    (5680, 10): {'addr:street': 'High Street', 'addr:housenumber': '408'},
    (6400, 10): {'addr:street': 'High Street', 'addr:housenumber': '500'},
    (100, -310): {'name': 'Boathouse Grill', 'amenity': 'restaurant'},
}


@pytest.fixture(scope='module')
def city(tmp_path_factory):
    """High Street runs 7 km east; across the river, a lane is reached only by a far bridge."""
    ways = [([(x, 0), (x + 250, 0)], named('High Street')) for x in BLOCKS[:-1]]
    ways += [([(x, 0), (x, 250)], named(SIDE_STREETS.get(x, ''))) for x in BLOCKS]
    ways += [([(x, -300), (x + 250, -300)], ROAD) for x in BLOCKS[:7]]
    ways += [([(1750, 0), (1750, -300)], ROAD)]
    ways += [([(5680, 10), (6400, 10)], {'addr:interpolation': 'even'})]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(region, '_SMALL', 0)
        patch.setattr(region, '_AFFORDABLE', 0)
        yield load_city(tmp_path_factory.mktemp('city'), ways, THINGS)


@pytest.fixture(scope='module')
def whole(city):
    return Interpreter(city.whole)


@pytest.fixture
def laid_out(monkeypatch):
    """How far east each layout has reached."""
    reaches, lay_out = [], region.laid_out

    def noting(features):
        graph, landmarks = lay_out(features)
        reaches.append(graph.points[:, 0].max())
        return graph, landmarks

    monkeypatch.setattr(region, 'laid_out', noting)
    return reaches


@pytest.mark.parametrize('always_move', [False, True])
@pytest.mark.parametrize(
    ('said', 'end'),
    [
        (['Take me to Velvet Bean.'], (250, 100)),
        (['Take me to the Ritz.'], (4100, 0)),
        (['take me to the chemist'], (3000, 200)),
        (['take me to po hoy sesplanadi'], (2500, 200)),
        (['Go to Fifth Avenue.'], (5000, 0)),
        (['Go to Second Street.'], (3500, 0)),
        (['Take me to 404 High Street.'], (5640, 0)),
        (['Take me to 450 High Street.'], (6010, 0)),
        (['Take me to the Boathouse Grill.'], (100, -300)),
        (['Go straight for 5 kilometres.'], (5010, 0)),
        (['Head east for 5 kilometres, turn left onto 5th Avenue and go to the end.'], (5000, 250)),
        (['Take the fifth left and go to the end.'], (1250, 250)),
        (['Take me to the Ritz.', 'then go to Velvet Bean'], (250, 100)),
    ],
)
def test_the_district_grows_with_what_is_said(city, whole, said, end, always_move):
    one, other = (
        follow(e, said, START, always_move=always_move) for e in (Interpreter(city), whole)
    )
    assert one.route.end.point == pytest.approx(end, abs=12)
    assert one.reply == other.reply


def test_the_edge_of_a_district_is_not_the_end_of_the_road(city, whole):
    one, other = (
        e.interpret('Go to the end of the road.', START) for e in (Interpreter(city), whole)
    )
    assert one.reply == other.reply


@pytest.mark.parametrize('text', ['Hurry to Velvet Bean.', 'I had lunch at the Ritz on Sunday.'])
def test_short_routes_and_chatter_leave_the_rest_of_the_map_alone(city, laid_out, text):
    assert isinstance(city.ground, StreetGraph)
    assert Interpreter(city).interpret(text, START).outcome != 'ask'
    assert max(laid_out) < 1600


def test_a_robot_off_the_map_says_so(city):
    assert 'not on a street' in Interpreter(city).interpret('turn left', Pose(0, 90_000, 0)).reply


def test_too_wide_a_search_is_refused(city, monkeypatch):
    monkeypatch.setattr(region, 'MAX_WEIGHT', 600)
    assert 'too far' in Interpreter(city).interpret('Take me to the Ritz.', START).reply


@given(st.floats(0, 7000), st.floats(1, 900))
def test_all_within_the_margin_is_laid_out(city, x, margin):
    point = np.array([x, 0])
    part, all_of_it = city.around(point, margin).ground, city.ground
    assert np.array_equal(*(each.points[each.near(point, margin)] for each in (part, all_of_it)))


POINTS = st.tuples(st.integers(-40, 40), st.integers(-40, 40))


@given(st.lists(st.lists(POINTS, min_size=1, max_size=5), max_size=5), st.floats(1, 30))
def test_lines_are_resampled_together_as_they_are_alone(shapes, spacing):
    lines = [np.array(shape, float) for shape in shapes]
    together = Lines.of(lines).resampled(spacing).apart()
    np.testing.assert_equal(together, [resample(line, spacing) for line in lines])
