"""House numbers that the map implies."""

import pytest
from cities import load_city, named
from hypothesis import given
from hypothesis import strategies as st

from nav_language import Interpreter, Pose

STREET = ([(0, 0), (900, 0)], named('Oak Street'))


def house(number, street='Oak Street'):
    return {'addr:housenumber': number} | ({'addr:street': street} if street else {})


def numbers_of(world):
    return {int(each.name.split()[-1]): each.centre for each in world.landmarks[1:]}


@pytest.fixture(scope='module')
def street(tmp_path_factory):
    numbers = {(100, 10): 10, (180, 10): 18, (400, 10): 30, (20, -10): 11, (60, -10): 15}
    nodes = {point: house(number) for point, number in numbers.items()}
    return Interpreter(load_city(tmp_path_factory.mktemp('street'), [STREET], nodes))


@pytest.mark.parametrize(('number', 'x'), [(10, 100), (12, 120), (16, 160), (13, 40)])
def test_a_number_lies_between_its_neighbours_on_its_own_side(street, number, x):
    answer = street.interpret(f'Take me to {number} Oak Street.', Pose(0, 0, 0))
    assert answer.route.end.point == pytest.approx([x, 0], abs=8)
    assert f'Oak Street {number}' in answer.reply


@pytest.mark.parametrize('number', [8, 17, 24, 32])
def test_a_number_beyond_the_known_or_in_a_wide_gap_is_not_guessed(street, number):
    answer = street.interpret(f'Take me to {number} Oak Street.', Pose(0, 0, 0))
    assert answer.outcome == 'ask'
    assert f'no number {number}' in answer.reply


@given(
    st.sampled_from([('all', 1), ('odd', 2), ('even', 2), ('4', 4)]),
    st.integers(1, 40),
    st.sampled_from([1, -1]),
    st.booleans(),
)
def test_an_interpolation_line_is_followed_round_its_bend(tmp_path, rule, half, way, on_line):
    (kind, step), street = rule, 'Oak Street'
    tags = {'addr:interpolation': kind} | ({'addr:street': street} if on_line else {})
    first = 10 + (kind == 'odd')
    last = first + 2 * half * step
    ends = {(0, 10): first, (300, 310): last}
    nodes = {point: house(number, '' if on_line else street) for point, number in ends.items()}
    line = [(0, 10), (300, 10), (300, 310)][::way]
    found = numbers_of(load_city(tmp_path, [STREET, (line, tags)], nodes))
    assert found.keys() >= set(range(first, last + 1, step))
    assert (min(found), max(found)) == (first, last)
    assert found[first + half * step] == pytest.approx([300, 10], abs=0.1)


@pytest.mark.parametrize(('kind', 'last'), [('even', 21), ('alphabetic', 20), ('all', 99999)])
def test_an_interpolation_line_that_makes_no_sense_adds_nothing(tmp_path, kind, last):
    line = ([(0, 10), (300, 10)], {'addr:interpolation': kind})
    world = load_city(tmp_path, [STREET, line], {(0, 10): house(10), (300, 10): house(last)})
    assert numbers_of(world).keys() == {10, last}
