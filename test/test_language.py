import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import box

from nav_language.language.keywords import is_stop, partial_stops
from nav_language.language.names import NameIndex
from nav_language.language.numbers import UNITS_WORDS
from nav_language.language.tokens import Link, tokenize
from nav_language.language.words import split_words

TENS = ('twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety')


def spell(number):
    if number >= 100:
        rest = f' and {spell(number % 100)}' if number % 100 else ''
        return f'{UNITS_WORDS[number // 100]} hundred{rest}'
    if number >= 20:
        return TENS[number // 10 - 2] + (f'-{UNITS_WORDS[number % 10]}' if number % 10 else '')
    return UNITS_WORDS[number]


@pytest.mark.parametrize(
    ('text', 'value'),
    [
        ('2m', 2),
        ('1,5 m', 1.5),
        ('1,500 m', 1500),
        ('.5 metres', 0.5),
        ('1½ m', 1.5),
        ('half a meter', 0.5),
        ('a metre and a half', 1.5),
        ('two and three quarters metres', 2.75),
        ('zero point two five meters', 0.25),
        ('ten feet', 3.048),
        ('a couple of yards', 1.8288),
        ('90°', math.pi / 2),
        ('one eighty degrees', math.pi),
        ('three quarters of a turn', 1.5 * math.pi),
    ],
)
def test_measures(text, value):
    (token,) = tokenize(text)
    assert token.quantity.value == pytest.approx(value)


@given(st.integers(0, 999))
def test_spoken_and_written_numbers_agree(number):
    for text in (spell(number), str(number)):
        (token,) = tokenize(f'{text} centimetres')
        assert token.quantity.value == pytest.approx(number / 100)


def test_a_number_before_a_turn_is_no_angle():
    assert [token.word for token in tokenize('dock two turn left')] == [
        'dock',
        'two',
        'turn',
        'left',
    ]


@given(st.text(max_size=200))
def test_tokens_account_for_every_word(text):
    assert ' '.join(token.said for token in tokenize(text)) == ' '.join(split_words(text))


def test_noises_are_dropped_but_asides_are_kept():
    assert split_words('[BLANK_AUDIO] (cough) Um, go (not the Café)!') == [
        'go',
        'not',
        'the',
        'cafe',
    ]


@pytest.mark.parametrize(
    'text',
    ['stop', 'STOP!!', 'no no, stop', 'Robot, halt now', 'stop at once', 'stop right there',
     'wait', 'could you stop', 'stop going to the fridge', 'stop. At the door is a cat',
     "don't move"],
)  # fmt: skip
def test_stop(text):
    assert is_stop(text)


@pytest.mark.parametrize(
    'text',
    ['stop at the fridge', 'Wait for me in the kitchen', 'stop just by the sofa',
     'go left and stop', "don't stop", 'stopwatch', ''],
)  # fmt: skip
def test_not_stop(text):
    assert not is_stop(text)


@pytest.mark.parametrize(
    ('text', 'first_halt'),
    [('stop at the fridge', 'stop'),
     ('hey Rosie hold on a moment', 'hey Rosie hold on'),
     ('not that way stop stop stop', 'not that way stop stop'),
     ('look out no no wait', 'look out no no wait'),
     ('and then he said Rosie stop it', 'and then he said Rosie stop'),
     ('Rosie go past the sofa and stop', None),
     ('at the bus stop wait for me', None),
     ("don't stop until the door then wait", None),
     ('there is no stop sign', None)],
)  # fmt: skip
def test_a_growing_transcript_halts_the_robot_at(text, first_halt):
    partials = [' '.join(text.split()[:count]) for count in range(len(text.split()) + 1)]
    assert next((each for each in partials if partial_stops(each, 'Rosie')), None) == first_halt


def test_a_partial_that_is_already_a_direction_halts_nothing():
    assert not partial_stops('stop at the fridge', '')
    assert partial_stops('so ' + 'on and ' * 200 + 'stop stop', '')


NAMES = ['aisle 9', 'sunroom', "Dr. Patel's office", 'coffee table', 'Ward B', 'exam room 2']
INDEX = NameIndex([box(name, 0, 0, 1, 1) for name in NAMES], indoors=True)


@pytest.mark.parametrize(
    ('text', 'named'),
    [
        ('aisle number nine', ['aisle 9']),
        ('aisle 19', []),
        ('the sun room then ward b', ['sunroom', 'Ward B']),
        ('doctor patels office', ["Dr. Patel's office"]),
        ('COFFEE-TABLES', ['coffee table']),
        ('coffee, table', []),
    ],
)
def test_whole_names_are_linked(text, named):
    assert [NAMES[i] for token in INDEX.link(tokenize(text)) for i in token.landmarks] == named


def test_measures_and_ordinals_are_not_rooms_called_by_a_number():
    index = NameIndex([box(name, 0, 0, 1, 1) for name in ('1', '205')], indoors=True)
    tokens = index.link(tokenize('first go one metre, then to one and to two oh five'))
    assert [token.said for token in tokens if token.landmarks] == ['one', 'two oh five']


def test_short_and_misspelt_names_never_change_a_number():
    assert INDEX.ending_with('table') == (3,)
    assert INDEX.ending_with('exam room') == (5,)
    assert INDEX.resembling('cofee tabel') == (3,)
    assert INDEX.resembling('aisle 19') == INDEX.resembling('ward f') == ()


def test_street_maps_link_streets_kinds_and_parts_of_names(town):
    tokens = NameIndex(town.landmarks, indoors=False).link(tokenize('Oak St, coffee shop, Harlow'))
    found = [(t.link, town.landmarks[t.landmarks[0]].name) for t in tokens if t.landmarks]
    assert found == [
        (Link.STREET, 'Oak Street'),
        (Link.CATEGORY, 'Velvet Bean'),
        (Link.PART_OF_NAME, 'Harlow Savings'),
    ]
