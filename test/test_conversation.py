from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nav_language import Conversation, Interpreter, Pose, follow
from nav_language.demo import START
from nav_language.world.geometry import points_along, resample, yaw_of


@pytest.mark.parametrize(
    ('utterances', 'description'),
    [
        (['go to the bed', 'go to the sink'], 'To the sink'),
        (['go to the bed', 'Thank you.', '[BLANK_AUDIO]'], 'To the bed'),
        (['go to the bed', 'and then go to the sink'], 'To the bed, then to the sink'),
        (['go to the bed', 'and then', 'the sink'], 'To the bed, then to the sink'),
        (['go to the bed', 'but first go to the sink'], 'To the sink, then to the bed'),
        (['go to the bed and then to the', 'um', 'sink'], 'To the bed, then to the sink'),
        (
            ['go to the sink', 'keep the sofa on your left'],
            'Past the sofa on its right, then to the sink',
        ),
        (['go to the chair', 'the one by the desk'], 'To the chair'),
        (
            ['go to the desk then the sink', 'I meant the wardrobe, not the desk'],
            'To the wardrobe, then to the sink',
        ),
        (
            ['go to the fridge', 'swing by the bookcase on the way'],
            'To the bookcase, then to the fridge',
        ),
        (['go to the wardrob', 'yes please'], 'To the wardrobe'),
        (['go to the piano', 'go to the bed'], 'To the bed'),
        (['go to the piano', 'pass the sofa on its left'], 'Past the sofa on its left'),
    ],
)
def test_later_utterances_replace_or_complete_earlier_ones(interpreter, utterances, description):
    assert follow(interpreter, utterances, START).route.description == description


@pytest.mark.parametrize(
    'utterances',
    [
        ['go to the bed', 'stop'],
        ['go to the bed', 'go to the piano'],
        ['go to the chair', 'no'],
        ['go to the chair', 'stop', 'yes'],
        ['go to the chair', 'is it raining', 'yes'],
        ['go to the piano', 'yes'],
        ['go to the chair', 'go forward'],
        ['go to the bed', 'cancel the trip to the bed'],
        ['go to the fridge', 'wait, keep out of the study'],
        ['go to the bed', 'stop! the kitchen!'],
        ['go to the bed', 'cancel go to the bed'],
        ['go to the fridge', 'stop', "don't go in the study"],
        ['when I say go, drive to the stove'],
        ['go to the sink in ten minutes'],
        ['if the phone rings go to the desk'],
        ['go forward -1 metres'],
        ['go to the desk without entering the study'],
        ['take it where you took the last one'],
        ['go to the bed', "oh, here she comes, don't bother"],
    ],
)
def test_nothing_moves_after(interpreter, utterances):
    assert follow(interpreter, utterances, START).route is None


@pytest.mark.parametrize(
    ('answer', 'in_the_study'),
    [
        ('not the one in the kitchen', True),
        ('not the one by the desk', False),
        ('the first one', True),
        ('the second one', False),
    ],
)
def test_an_answer_picks_one_of_two_chairs(interpreter, answer, in_the_study):
    _, y = follow(interpreter, ['go to the chair', answer], START).route.path[-1]
    assert (y > 5.5) == in_the_study


def test_a_side_needs_a_heading(interpreter):
    lost = Pose(START.x, START.y, float('nan'))
    assert interpreter.interpret('take the first door on the left', lost).outcome == 'ask'


@pytest.mark.parametrize(
    'stop',
    ["that's far enough", 'give me a second', "you're going the wrong way, halt", 'no no no'],
)
def test_a_stop_in_other_words_needs_no_wake_word(interpreter, stop):
    conversation = Conversation(interpreter, wake_word='robbie')
    assert conversation.hear('robbie go to the sink', START).outcome == 'move'
    assert conversation.hear('go to the bed', START).outcome == 'stay'
    assert conversation.hear(stop, START).outcome == 'stop'


def hear_along(conversation, route, share, text):
    """Say something when the robot has driven a share of a route."""
    points = resample(route.path, 0.1)
    for point, ahead in pairwise(points[: round(share * len(points)) + 1]):
        pose = Pose.at(point, yaw_of(ahead - point))
        conversation.track(pose)
    return conversation.hear(text, pose), pose


@pytest.mark.parametrize(
    ('text', 'rest'),
    [
        ('and then the sink', 'To the bed, then to the sink'),
        ('but first go to the sink', 'To the sink, then to the bed'),
        ('sorry, I meant the wardrobe', 'To the wardrobe'),
        ('no wait, make that the wardrobe', 'To the wardrobe'),
        ('come back', 'Back to the start'),
    ],
)
def test_a_change_under_way_replays_no_step(interpreter, text, rest):
    conversation = Conversation(interpreter)
    route = conversation.hear('go to the plant and then to the bed', START).route
    answer, pose = hear_along(conversation, route, 0.75, text)
    assert (answer.route.description, answer.route.start) == (rest, pose)


def test_a_new_distance_counts_from_where_it_was_first_said(interpreter):
    conversation = Conversation(interpreter)
    conversation.hear('go forward one metre', START)
    route = conversation.hear('make it a metre and a half', START.advanced(0.5)).route
    assert route.end.distance_to(START) == pytest.approx(1.5)


@pytest.mark.parametrize(
    ('stop', 'resumes'), [('stop', True), ('hang on', True), ('cancel', False)]
)
def test_a_stopped_route_is_resumed_unless_it_was_cancelled(interpreter, stop, resumes):
    conversation = Conversation(interpreter)
    route = conversation.hear('pass the sofa on its left and go to the fridge', START).route
    answer, pose = hear_along(conversation, route, 0.1, stop)
    assert answer.outcome == 'stop'
    assert conversation.hear('yes', pose).outcome == 'stay'
    again = conversation.hear('carry on', pose).route
    assert (again and again.description) == (route.description if resumes else None)


def test_come_back_after_a_drive(interpreter):
    conversation = Conversation(interpreter)
    end = conversation.hear('go to the sink', START).route.end
    conversation.forget()
    assert conversation.hear('come back', end).route.end.distance_to(START) < 0.01


def test_where_are_you_going(interpreter):
    conversation = Conversation(interpreter)
    assert conversation.hear('where are you going?', START).reply == 'I am not going anywhere.'
    conversation.hear('go to the sink', START)
    answer = conversation.hear('Where are you going?', START)
    assert (answer.outcome, answer.reply) == ('stay', 'My route: to the sink.')


def test_a_wake_word_is_needed_for_all_but_stops_and_answers(interpreter):
    conversation = Conversation(interpreter, wake_word='Rosie')
    texts = ('go to the sink', 'Hey Rosie, go to the chair', 'the one by the desk', 'to the bed')
    outcomes = [conversation.hear(text, START).outcome for text in (*texts, 'stop', 'Rosie', 'bed')]
    assert outcomes == ['stay', 'ask', 'move', 'stay', 'stop', 'stay', 'move']


def test_with_confirmation_only_a_yes_drives(interpreter):
    conversation = Conversation(interpreter, confirm=True)
    texts = ('go to the sink', 'no', 'yes', 'go to the bed', 'yes')
    assert [bool(conversation.hear(text, START).route) for text in texts] == [0, 0, 0, 0, 1]


@given(st.lists(st.sampled_from(['yes', 'carry on', 'stop', 'no', 'thanks', 'and then', 'wait'])))
def test_after_a_cancel_nothing_but_directions_drives(interpreter, texts):
    conversation = Conversation(interpreter)
    for text in ('go to the sink', 'cancel'):
        conversation.hear(text, START)
    assert not any(conversation.hear(text, START).route for text in texts)


def test_an_early_addition_counts_from_where_the_directions_were_given(interpreter):
    conversation = Conversation(interpreter)
    conversation.hear('go forward one metre', START)
    route = conversation.hear('and then turn left', START.advanced(0.2)).route
    assert route.end.distance_to(START) == pytest.approx(1)


def test_the_robots_own_replies_are_ignored_but_a_repeated_order_is_not(interpreter):
    conversation = Conversation(interpreter)
    for text in ('turn left', 'turn left', 'go to the chair', 'stop'):
        answer = conversation.hear(text, START)
        assert answer.outcome != 'stay'
        assert conversation.hear(answer.reply.lower(), START).outcome == 'stay'


@pytest.mark.parametrize(
    'text', ['go twice round the sofa', 'go round the sofa and come back here']
)
@pytest.mark.parametrize('share', [0.1, 0.4, 0.7])
def test_a_paused_lap_is_finished(interpreter, text, share):
    conversation = Conversation(interpreter)
    route = conversation.hear(text, START).route
    points = points_along(route.path, np.arange(0, share * route.length, 0.1))
    for last, point in pairwise(points):
        conversation.track(pose := Pose.at(point, yaw_of(point - last)))
    conversation.hear('wait', pose)
    rest = conversation.hear('carry on', pose).route
    assert rest.length == pytest.approx((1 - share) * route.length, abs=0.6)


def test_a_street_route_is_paused_resumed_and_added_to_under_way(town):
    conversation = Conversation(Interpreter(town))
    route = conversation.hear('take me to Harlow Savings', Pose(100, 100, 0)).route
    points = points_along(route.path, np.arange(0, 0.8 * route.length, 0.5))
    for last, point in pairwise(points):
        conversation.track(pose := Pose.at(point, yaw_of(point - last)))
    conversation.hear('wait', pose)
    assert conversation.hear('where were we going?', pose).reply.startswith('I have stopped')
    rest = conversation.hear('okay, try again', pose).route
    assert (rest.end, rest.length) == (route.end, pytest.approx(0.2 * route.length, abs=1))
    longer = conversation.hear('and then go to Green Cross', pose).route
    assert longer.start == pose
    assert [w.landmark.name for w in longer.waypoints if w.landmark] == [
        'Harlow Savings',
        'Green Cross',
    ]
    conversation.hear('wait', pose)
    elsewhere = conversation.hear('carry on', Pose(100, 0, 0)).route
    assert elsewhere.end.point == pytest.approx(longer.end.point, abs=1)
    conversation.hear('take the second left and go to the end', Pose(30, 100, 0))
    conversation.hear('wait', Pose(60, 100, 0))
    assert conversation.hear('carry on', Pose(100, 0, 0)).outcome == 'ask'


NOISES = ('[BLANK_AUDIO]', 'the', 'a', 'huh', '', 'Thank you.', 'you', 'and', '(silence)', 'Bye.')


@given(st.lists(st.sampled_from(NOISES), min_size=2, max_size=5))
def test_noises_in_a_row_change_nothing(interpreter, noises):
    conversation = Conversation(interpreter)
    conversation.hear('go to the fridge', START)
    answers = [conversation.hear(noise, START) for noise in noises]
    assert {(answer.outcome, answer.reply) for answer in answers} == {('stay', '')}


@pytest.mark.parametrize(
    'text',
    [
        'Do a figure of eight round the table and the sofa',
        'go round the table and the sofa in a figure eight',
    ],
)
def test_a_figure_of_eight_goes_once_each_way(interpreter, text):
    description = follow(interpreter, [text], START).route.description
    assert description == 'Once anticlockwise round the table, then once clockwise round the sofa'
    assert follow(interpreter, ['do a figure of eight round the sofa'], START).outcome == 'ask'
