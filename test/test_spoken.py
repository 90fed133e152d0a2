import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nav_language.output.spoken import speakable


@pytest.mark.parametrize(
    'sentence',
    [
        '',
        'On my way: forward 1.5 metres, then past the sofa on its left.',
        'I do not know a place called "piano". Where should I go?',
        "I understood, but the goal is off Nav2's map.",
        "Is this right: to Dr. Patel's office, Ward 3B, the 1960s room and the U.S. Bank?",
        'On my way: to Café Saint-Jean, 東京駅 and aisle 9.',
    ],
)
def test_a_plain_sentence_is_left_alone(sentence):
    assert speakable(sentence) == sentence


@pytest.mark.parametrize(
    ('sentence', 'spoken'),
    [
        ('No map has come on /robot_1/map.', 'No map has come on robot 1 map.'),
        ('No transform from map to base_link.', 'No transform from map to base link.'),
        ('Set use_sim_time:=true in nav.yaml.', 'Set use sim time equals true in nav dot yaml.'),
        ('I am 1 m short, at 0.5m/s and -30°.',
         'I am 1 metre short, at 0.5 metres per second and minus 30 degrees.'),
        ('It took 3 s for 15 m² (80%).', 'It took 3 seconds for 15 square metres, 80 percent.'),
        ('To the R&D lab (north) and dock #2.', 'To the R and D lab, north, and dock number 2.'),
        ('To **the** <break time="9s"/> `sofa`\n🛋.', 'To the sofa.'),
        ('I cannot measure "1/2 a mile".', 'I cannot measure "1 over 2 a mile".'),
    ],
)  # fmt: skip
def test_names_units_and_markup_become_words(sentence, spoken):
    assert speakable(sentence) == spoken


WORDS = st.sampled_from(['sofa', 'Kitchen', 'café', 'north'])
MARKS = st.text('_/\\[](){}>&*#`~|^$%°=+@-.,:;?!" \n\x00', min_size=1, max_size=4)


@settings(max_examples=200)
@given(st.lists(st.one_of(MARKS, WORDS, st.just('<'), st.text(max_size=5))).map(''.join))
def test_any_text_comes_out_free_of_markup(text):
    spoken = speakable(text)
    assert (ElementTree.fromstring(f'<speak>{spoken}</speak>').text or '') == spoken
    assert not re.search(r'[_/\\\[\](){}<>&*#`~|\n]|  ', spoken)


@given(st.lists(st.tuples(WORDS, MARKS)))
def test_no_word_is_lost_among_symbols(pairs):
    words = [word for word, _ in pairs]
    spoken = speakable(''.join(word + marks for word, marks in pairs))
    assert [word for word in re.findall(r'\w+', spoken) if word in words] == words
