import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import DATUM, crossings, write_town

from nav_language import Interpreter, Pose, load_world
from nav_language.demo import START
from nav_language.indoor.reader import WordLabeller
from nav_language.language.words import spoken_words
from nav_language.world.geometry import resample, wrap

SPOKEN = pytest.mark.parametrize(
    'say', [str, lambda text: ' '.join(spoken_words(text))], ids=['typed', 'spoken']
)


def named(route):
    return [waypoint.landmark.name for waypoint in route.waypoints if waypoint.landmark]


@SPOKEN
@pytest.mark.parametrize(
    ('text', 'stops'),
    [
        ('Go to the fridge.', ['fridge']),
        ('Would you pop over to the couch, please?', ['sofa']),
        ('Stop at the stove.', ['stove']),
        ('Go to\nthe fridge', ['fridge']),
        ('Go to the sink and stop at the fridge.', ['sink', 'fridge']),
        ('Bedroom.', ['bedroom']),
        ('Visit the desk, the sink and then the bed.', ['desk', 'sink', 'bed']),
        ('Go to the kitchen, but first go to the bedroom.', ['bedroom', 'kitchen']),
        ('Head for the fridge via the study.', ['study', 'fridge']),
        ('The battery is low. Go to the charger.', ['charging dock']),
        ('Go to the dock.', ['charging dock']),
        ('Go to the fridge and stop at the fridge.', ['fridge']),
    ],
)
def test_destinations(interpreter, say, text, stops):
    route = interpreter.interpret(say(text), START).route
    assert named(route) == stops
    assert route.waypoints[-1].landmark.distance_to(route.end.point) < 1


@SPOKEN
@pytest.mark.parametrize(
    ('text', 'side'),
    [
        ('Past the sofa on its left, then to the fridge.', 'left'),
        ('Pass the sofa on its right and stop at the fridge.', 'right'),
        ('Go to the fridge, keeping the sofa on your right.', 'left'),
        ('Keep the sofa on your left and go to the fridge.', 'right'),
    ],
)
def test_sides(interpreter, say, text, side):
    route = interpreter.interpret(say(text), START).route
    assert route.description == f'Past the sofa on its {side}, then to the fridge'
    (y,) = crossings(route.path, 4)
    assert y > 2.8 if side == 'left' else y < 1.9


@SPOKEN
@pytest.mark.parametrize(
    ('text', 'end'),
    [
        ('Turn left.', (1, 2.6, 90)),
        ('Turn around.', (1, 2.6, 180)),
        ('Rotate thirty degrees clockwise.', (1, 2.6, -30)),
        ('Go forward three feet.', (1.9144, 2.6, 0)),
        ('Back up half a metre.', (0.5, 2.6, 0)),
        ('Drive one metre, turn right, then go two metres.', (2, 0.6, -90)),
    ],
)
def test_turns_and_distances(interpreter, say, text, end):
    pose = interpreter.interpret(say(text), START).route.end
    assert (pose.x, pose.y) == pytest.approx(end[:2])
    assert wrap(pose.yaw - math.radians(end[2])) == pytest.approx(0, abs=1e-9)


@SPOKEN
def test_a_place_that_is_only_mentioned_is_no_stop(interpreter, say):
    answer = interpreter.interpret(say('I left my keys on the table. Go to the wardrobe.'), START)
    assert named(answer.route or answer.guess) == ['wardrobe']


def test_out_and_back(interpreter):
    route = interpreter.interpret('Go to the desk and come back here', START).route
    assert named(route) == ['desk']
    assert route.end.distance_to(START) < 0.01


@pytest.mark.parametrize(('words', 'y'), [('by the desk', 7.55), ('in the kitchen', 4.55)])
def test_one_of_two_is_picked_by_its_neighbour(interpreter, words, y):
    route = interpreter.interpret(f'Go to the chair {words}', START).route
    assert route.waypoints[-1].landmark.centre[1] == pytest.approx(y)


@SPOKEN
@pytest.mark.parametrize(
    ('text', 'mentioned'),
    [
        ('Go to the piano.', 'piano'),
        ('Go to the fridge and then to the garage.', 'garage'),
        ('Go to the chair.', '2 places'),
        ('Go to the guest bedroom.', 'guest bedroom'),
        ('Go forward five metres.', 'blocked'),
        ('Take the sixth door on the left.', 'sixth door'),
        ('Go to the fridge without going into the kitchen.', 'kitchen'),
        ('Follow me.', 'follow me'),
        ("Don't go to the kitchen.", 'kitchen'),
        ('Go to the sofa. ' * 200, 'too long'),
    ],
    ids=lambda value: value[:30],
)
def test_a_question_names_the_problem_and_moves_nothing(interpreter, say, text, mentioned):
    answer = interpreter.interpret(say(text), START)
    assert (answer.outcome, answer.route) == ('ask', None)
    assert mentioned in answer.reply
    assert answer.reply.endswith('?')


@pytest.mark.parametrize(
    'text',
    [
        '',
        '[BLANK_AUDIO]',
        'Thank you.',
        'the',
        'grazie mille',
        'I went to the kitchen earlier',
        'Turn on the TV',
    ],
)
def test_chatter_changes_nothing(interpreter, text):
    answer = interpreter.interpret(text, START)
    assert (answer.outcome, answer.reply) == ('stay', '')


def test_stop_never_runs_the_model(interpreter, monkeypatch):
    monkeypatch.delattr(WordLabeller, 'label')
    assert interpreter.interpret('Stop!', START).outcome == 'stop'


def test_an_unknown_heading_allows_places_but_no_turns(interpreter):
    assert interpreter.interpret('go to the sink', Pose(1, 2.6)).outcome == 'move'
    assert 'facing' in interpreter.interpret('turn left', Pose(1, 2.6)).reply


@pytest.mark.parametrize('start', [Pose(4, 2.3, 0), Pose(1e12, 0, 0)])
def test_a_start_off_the_floor_gets_a_question(interpreter, start):
    assert 'not standing on open floor' in interpreter.interpret('go to the sink', start).reply


WORDS = st.sampled_from(
    ['go to', 'the sofa', 'the bed', 'kitchen', 'chair', 'past', 'on its left', 'turn', 'right',
     'then', 'back', '1 m', '0 m', '99999 km', '45 degrees', 'face', 'via', 'by',
     'nearest', 'keep', ',', 'second door', 'to the end', 'avoid', 'round', 'between', 'and',
     'no I mean', 'it', 'leave', 'halfway', 'other', 'behind', 'corridor', 'two', 'opposite']
)  # fmt: skip


@settings(max_examples=150)
@given(st.lists(WORDS | st.text(max_size=6), max_size=10).map(' '.join))
def test_any_text_is_answered_alike_twice_and_keeps_to_the_floor(flat, interpreter, text):
    first, second = (interpreter.interpret(text, START, always_move=True) for _ in range(2))
    assert (first.outcome, first.reply) == (second.outcome, second.reply)
    if first.route:
        assert np.all(flat.ground.sample(flat.ground.free(), resample(first.route.path, 0.02)))


@pytest.fixture(scope='module')
def outdoors(town):
    return Interpreter(town)


CORNER_OF_PINE = Pose(30, 100, 0)


@SPOKEN
@pytest.mark.parametrize(
    ('text', 'end'),
    [
        (
            'Turn left at the second light. Stop at the next light.',
            (200, 200),
        ),
        ('Walk to Dogwood Avenue and turn left. Stop at Harlow Savings on your left.', (300, 240)),
        ('Go two blocks, turn left and go one block.', (200, 200)),
        ('Take the third right and stop at the end of the street.', (300, 0)),
        ('Take me to the pharmacy.', (100, 340)),
        ('Drive forward 150 metres.', (180, 100)),
    ],
)
def test_street_directions(outdoors, say, text, end):
    route = outdoors.interpret(say(text), CORNER_OF_PINE).route
    assert math.dist(route.end.point, end) < 20


@pytest.mark.parametrize(
    ('text', 'end'),
    [
        ('Go three blocks, turn left and stop at the next light.', (780, 520)),
        ('Turn left at the third light.', (780, 260)),
    ],
)
def test_the_search_grows_for_long_blocks(tmp_path, text, end):
    sprawl = Interpreter(load_world(write_town(tmp_path / 'a.osm', block=260), datum=DATUM))
    assert math.dist(sprawl.interpret(text, Pose(30, 260, 0)).route.end.point, end) < 20


def test_street_routes_name_the_landmarks_that_they_pass(outdoors):
    text = 'Pass Velvet Bean on your left, turn left at the next light and stop at the bank.'
    route = outdoors.interpret(text, CORNER_OF_PINE).route
    assert [(w.landmark.name, w.side) for w in route.waypoints if w.landmark] == [
        ('Velvet Bean', 'right'),
        ('Harlow Savings', 'right'),
    ]


@pytest.mark.parametrize(
    'text', ['Go to the Eiffel Tower', 'Thank you.', "Don't go to the bank", 'nice weather today']
)
def test_streets_move_for_directions_only(outdoors, text):
    assert outdoors.interpret(text, CORNER_OF_PINE).route is None


def test_a_start_off_the_streets_gets_a_question(outdoors):
    assert 'not on a street' in outdoors.interpret('turn left at the light', Pose(900, 0, 0)).reply
