"""Corrections, additions, prohibitions and chatter, on the town's grid of 100 m blocks."""

import math

import numpy as np
import pytest
from places import DATUM, write_town

from nav_language import Conversation, Interpreter, Pose, load_world
from nav_language.dialogue import follow
from nav_language.world.geometry import resample

START = Pose(30, 100, 0)
CAFE, BANK = (250, 100), (300, 240)


@pytest.fixture(scope='module')
def streets(town):
    return Interpreter(town)


def end_of(answer):
    assert answer.outcome == 'move', answer.reply
    return answer.route.end.point


def about(point):
    return pytest.approx(point, abs=12)


def metres_on_pine_street(route):
    points = resample(route.path, 1.0)
    return int((np.abs(points[:, 1] - 100) < 1).sum())


@pytest.mark.parametrize(
    ('utterances', 'end'),
    [
        (['take the first left and go to the end', 'no, I meant the second left'], (200, 400)),
        (['take the first left and go to the end', 'sorry, right'], (100, 0)),
        (['take the first left and go to the end', 'no, turn right'], (100, 0)),
        (['go forward 70 metres', 'make that 170 metres'], (200, 100)),
        (['go to the Velvet Bean', 'actually go to Harlow Savings instead'], BANK),
        (['take the first left and go to the end', 'actually, go to the bank instead'], BANK),
        (['turn left onto Birch Avenue and go one block', 'I meant Cedar Avenue'], (200, 200)),
        (['turn left onto Birch Avenue and stop at the bank', 'I meant Dogwood Avenue'], BANK),
        (['turn left, no sorry, right at the lights and go one block'], (100, 0)),
        (['take the first left and go one block', 'then turn right and go two blocks'], (300, 200)),
        (['take the first left and go one block', 'and then go to the Velvet Bean'], CAFE),
        (
            ['turn left onto Birch Avenue, go to Rowan Street', 'not Rowan Street, Quince Street'],
            (100, 200),
        ),
        (['go to the cafe', 'not the cafe but the bank'], BANK),
        (['go to the bank', 'and then come back here'], (30, 100)),
        (['take the first left and go one block', 'then come back'], (30, 100)),
        (['take the first left and go one block', 'right thanks'], (100, 200)),
        (['go past the lights, staying on Pine Street, and stop at the cafe'], CAFE),
        (['take the road going west and stop after 30 metres'], (0, 100)),
        (['go to the harlow'], BANK),
        (['go to the bank', 'the harlow one'], BANK),
        (['two blocks east'], (200, 100)),
        (['I need a pharmacy'], (100, 340)),
        (['go to the Dogwood Avenue bank'], BANK),
    ],
)
def test_the_route_ends_where_the_last_word_puts_it(streets, utterances, end):
    assert end_of(follow(streets, utterances, START)) == about(end)


@pytest.mark.parametrize('text', ['not the bank or the cafe', 'not the bank, not the cafe'])
def test_a_place_that_is_ruled_out_too_does_not_become_the_destination(streets, text):
    assert follow(streets, ['go to the bank', text], START).route is None


def test_no_street_to_avoid_is_passed_over(streets):
    route = follow(streets, ['go to the bank', 'avoid Cedar Avenue and Pine Street'], START).route
    assert metres_on_pine_street(route) < 75
    unknown = follow(streets, ['go to the bank', 'avoid Cedar Avenue and avoid Flurb Lane'], START)
    assert unknown.outcome == 'ask'


def test_a_correction_that_fits_nothing_gets_a_question(streets):
    answer = follow(streets, ['go to the bank', 'no, the second left'], START)
    assert (answer.outcome, answer.guess) == ('ask', None)


@pytest.mark.parametrize(
    'text',
    [
        'We lost a fortune at Harlow Savings last night.',
        'my sister works at the Velvet Bean',
        'I turned left at the bank yesterday',
        'the lights on Birch Avenue are broken',
        'right, thanks',
        'remind me to go to the pharmacy',
    ],
)
def test_remarks_move_nothing(streets, text):
    assert follow(streets, [text], START).route is None


@pytest.mark.parametrize(
    'utterances',
    [
        ['go to the bank but stay off Pine Street'],
        ['go to the bank', "avoid Pine Street, it's being dug up"],
        ["don't go down Pine Street", 'go to the bank'],
    ],
)
def test_a_street_to_avoid_is_left_at_the_first_corner(streets, utterances):
    answer = follow(streets, utterances, START)
    assert end_of(answer) == about(BANK)
    assert metres_on_pine_street(answer.route) < 75


def test_a_described_way_along_a_street_to_avoid_gets_a_question(streets):
    answer = follow(streets, ['take the first left and go to the end', 'avoid Birch Avenue'], START)
    assert answer.outcome == 'ask'
    assert 'keep away from Birch Avenue' in answer.reply


def test_a_new_destination_under_way_is_reached_from_where_the_robot_is(streets):
    conversation, there = Conversation(streets), Pose(100, 260, math.pi / 2)
    conversation.hear('go to the pharmacy', START)
    answer = conversation.hear('no, I meant the bank', there)
    assert end_of(answer) == about(BANK)
    assert answer.route.path[0] == pytest.approx(there.point)
    assert answer.route.length < 320


def test_come_back_leads_to_where_the_last_route_began(streets):
    conversation = Conversation(streets)
    arrival = conversation.hear('go to the bank', START).route.end
    conversation.forget()
    assert end_of(conversation.hear('come back', arrival)) == about(START.point)


def test_a_route_past_the_limit_is_refused(tmp_path):
    interpreter = Interpreter(load_world(write_town(tmp_path / 'wide.osm', 2000), datum=DATUM))
    text = 'go to the end, turn left, go to the end, turn left and go to the end'
    assert '20 kilometres' in interpreter.interpret(text, Pose(30, 0, 0)).reply
