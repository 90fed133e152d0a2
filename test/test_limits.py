"""Input past a limit, input of any characters, and input ten times the usual size."""

import json
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest
from buildings import LARGE_DIRECTIONS, START, offices
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib import rc_context
from PIL import Image
from places import hall

from nav_language import (
    Conversation,
    FileError,
    Interpreter,
    Landmark,
    NavLanguageError,
    Pose,
    World,
    demo,
    follow,
)
from nav_language.answer import TOO_LONG
from nav_language.files import MAX_NESTING, MAX_YAML_BYTES, read_yaml
from nav_language.language.words import MAX_CHARACTERS
from nav_language.output.picture import draw_route
from nav_language.output.records import answer_record, route_record
from nav_language.output.spoken import speakable
from nav_language.ros.requests import MAX_UTTERANCES, WITHIN_SECONDS, Request, Throttle
from nav_language.world.geometry import resample

DOUBLINGS = ''.join(f'a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n' for n in range(60))
ANY_CHARACTER = st.characters() | st.characters(categories=['Nd', 'No', 'Nl', 'Cs', 'Mn', 'Cf'])
FRAMES = st.sampled_from(
    ['{}', 'go to {}', 'go forward {} metres', 'turn left {} degrees', 'take the {} left',
     'go round the table {} times', 'past the sofa {} then to the bank', 'avoid {}', 'no, the {}']
)  # fmt: skip
UTTERANCES = st.builds(str.format, FRAMES, st.text(ANY_CHARACTER, max_size=8))


@pytest.mark.parametrize(
    ('text', 'cause'),
    [
        (
            'a: ' + '[' * 100 + ']' * 100,
            f'line 1: it is nested deeper than the limit of {MAX_NESTING}',
        ),
        ('a0: &a0 x\n' + DOUBLINGS, r'line \d+: its aliases unfold to over'),
        ('a: &a [*a]', 'recursive'),
        ('a: [' + '1, ' * 2000 + ']', 'more than the limit of 1,000 values'),
        ('#' * (MAX_YAML_BYTES + 1), 'larger than the limit'),
    ],
    ids=['deep', 'doubling', 'endless', 'dense', 'large'],
)
def test_yaml_past_a_limit_is_refused(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr('nav_language.files.MAX_YAML_VALUES', 1000)
    (tmp_path / 'a.yaml').write_text(text)
    with pytest.raises(FileError, match=rf'a\.yaml: .*{cause}'):
        read_yaml(tmp_path / 'a.yaml')


def test_yaml_tags_run_nothing_and_aliases_are_read(tmp_path):
    (tmp_path / 'a.yaml').write_text('a: &x !!python/object/apply:os.getcwd [1]\nb: *x')
    assert read_yaml(tmp_path / 'a.yaml') == {'a': ['1'], 'b': ['1']}


@pytest.mark.parametrize(('side', 'resolution', 'radius'), [(500, 5, 0.2), (250, 0.05, 0.05)])
def test_too_much_floor_is_refused_before_it_is_prepared(side, resolution, radius):
    with pytest.raises(NavLanguageError, match=r'limit of (160|40),000 square metres'):
        Interpreter(World(hall(side, side, resolution=resolution)), radius=radius)


@pytest.mark.parametrize('wake_word', ['', 'robbie'])
@pytest.mark.parametrize('size', [MAX_CHARACTERS, 1000 * MAX_CHARACTERS])
def test_no_part_of_an_overlong_transcript_is_obeyed_but_a_stop(interpreter, wake_word, size):
    conversation, rest = Conversation(interpreter, wake_word=wake_word), '.' * size + ' or not'
    assert conversation.hear(f'{wake_word} go to the sofa{rest}', demo.START) == TOO_LONG
    assert conversation.hear(f'{wake_word} stop{rest}', demo.START).outcome == 'stop'


@pytest.mark.parametrize(
    ('utterances', 'limit'),
    [
        (['go to the sofa', *['then to the bed, then to the sofa'] * 15], '30 steps'),
        (['go round the dining table 11 times'], '10 laps'),
        (['turn left 2000 degrees'], '3 times'),
        (['go forward 99999 km'], 'blocked'),
    ],
)
def test_an_overlong_route_is_refused(interpreter, utterances, limit):
    assert limit in follow(interpreter, utterances, demo.START).reply


@given(st.lists(st.sampled_from([0, 0.01, 0.2]), min_size=3, max_size=8))
def test_a_flood_is_held_to_the_rate_but_for_its_stops(pauses):
    throttle, times = Throttle(), np.cumsum(pauses * MAX_UTTERANCES)
    admitted = []
    for time in times:
        if throttle.admits(Request(0, None, 'turn left', heard_at=time)):
            admitted.append(time)
        else:
            assert time - admitted[-MAX_UTTERANCES] < WITHIN_SECONDS
            assert throttle.admits(Request(0, None, 'stop', heard_at=time))
    spans = np.subtract(admitted[MAX_UTTERANCES:], admitted[:-MAX_UTTERANCES])
    assert np.all(spans >= WITHIN_SECONDS)


def answered_twice(interpreter, utterances, start):
    world, records = interpreter.world, []
    for _ in range(2):
        answer = follow(interpreter, utterances, start, always_move=True)
        record = [answer_record(answer, start, world), route_record(answer.route, world)]
        records.append(json.dumps([*record, speakable(answer.reply)], allow_nan=False))
    assert records[0] == records[1]
    return answer


@given(st.lists(UTTERANCES, min_size=1, max_size=2))
def test_any_unicode_keeps_to_the_floor(flat, interpreter, utterances):
    if route := answered_twice(interpreter, utterances, demo.START).route:
        assert flat.ground.sample(flat.ground.free(), resample(route.path, 0.02)).all()


@pytest.fixture(scope='module')
def outdoors(town):
    return Interpreter(town)


@given(st.lists(UTTERANCES, min_size=1, max_size=2))
def test_any_unicode_keeps_to_the_streets(outdoors, utterances):
    if route := answered_twice(outdoors, utterances, Pose(30, 100, 0)).route:
        off_the_grid = np.abs((resample(route.path, 2) + 50) % 100 - 50).min(axis=1)
        assert off_the_grid.max() < 1


@settings(max_examples=6)
@given(st.text(st.sampled_from('$\\{}^_<>&"\'%x机\x07') | ANY_CHARACTER, max_size=12))
@example('$\\frac{$ <b>"Bob\'s" &amp; --')
def test_a_name_stays_text_in_a_picture(tmp_path, name):
    world = World(hall(2, 2), (Landmark(f'a{name}z', np.ones((1, 2))),))
    with rc_context({'svg.fonttype': 'none'}):
        draw_route(tmp_path / 'a.svg', world, Pose(1, 1), None, title=name)
    shown = ''.join(each if each.isprintable() else ' ' for each in name)
    assert f'a{shown}z' in ElementTree.parse(tmp_path / 'a.svg').getroot().itertext()


def test_a_place_far_off_the_map_does_not_stretch_the_picture(tmp_path):
    world = World(hall(2, 2), (Landmark('moon', np.array([[1e6, 1.0]])),))
    draw_route(tmp_path / 'a.png', world, Pose(1, 1), None)
    assert Image.open(tmp_path / 'a.png').width < 1200


def test_a_name_stays_text_in_a_reply():
    name = '<b>Bob\'s "$HOME" {0} %s'
    interpreter = Interpreter(World(hall(4, 2), (Landmark(name, np.array([[3.5, 1]])),)))
    answer = interpreter.interpret(name, Pose(1, 1, 0))
    assert answer.reply == f'On my way: to the {name}.'
    assert not set('<>${}') & set(speakable(answer.reply))


def test_work_and_memory_grow_no_faster_than_the_building(monkeypatch):
    """Counts the calls that measure a distance, which once grew with the square."""
    calls, measure, costs = [], Landmark.distances_to, []
    monkeypatch.setattr(Landmark, 'distances_to', lambda *both: calls.append(1) or measure(*both))
    for world in (offices(4, 1, 0.1), offices(4, 1, 0.1), offices(10, 4, 0.1)):  # One warms up.
        calls.clear()
        tracemalloc.start()
        interpreter = Interpreter(world)
        replies = [interpreter.interpret(text, START).reply for text in LARGE_DIRECTIONS]
        costs.append((len(calls), tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
        assert all(replies)
    assert np.all(np.divide(costs[2], costs[1]) < 12)
