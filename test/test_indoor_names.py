import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import box

from nav_language.indoor.model import shipped_indoor_model
from nav_language.indoor.naming import PlaceNames

NAMES = ('sofa', 'garbage', 'pharmacy', 'aisle 4', 'aisle 9', 'Ward B', 'Ward C', 'fish counter')
INDEX = PlaceNames(
    [box(name, 0, 0, 1, 1) for name in NAMES], shipped_indoor_model().labeller.pieces.knows
)


def match(text):
    found = INDEX.match(tuple(text.split()))
    return [NAMES[index] for index in found.landmarks], found.sure


@pytest.mark.parametrize(
    ('text', 'names'),
    [
        ('settee', ['sofa']),
        ('big red sofa', ['sofa']),
        ('farmacy', ['pharmacy']),
        ('isle for', ['aisle 4']),
        ('aisle number nine', ['aisle 9']),
        ('ward bee', ['Ward B']),
        ('ward', ['Ward B', 'Ward C']),
        ('fish', ['fish counter']),
    ],
)
def test_names_as_people_say_them(text, names):
    assert match(text) == (names, True)


@pytest.mark.parametrize('text', ['garage', 'ward f', 'aisle nineteen', 'piano'])
def test_another_place_is_never_taken_for_a_misheard_one(text):
    names, sure = match(text)
    assert not (names and sure)


@given(st.integers(0, 999), st.sampled_from(['aisle', 'isle', 'aisel', 'big aisle']))
def test_a_number_is_never_swapped(number, word):
    assert set(match(f'{word} {number}')[0]) <= {f'aisle {number}'}
