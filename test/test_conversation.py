import pytest

from nav_language import Conversation, Pose, follow
from nav_language.demo import START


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
    ],
)
def test_nothing_moves_after(interpreter, utterances):
    assert follow(interpreter, utterances, START).route is None


def test_an_addition_under_way_does_not_replay_or_drop_steps(interpreter):
    conversation = Conversation(interpreter)
    conversation.hear('go to the bed', START)
    assert conversation.hear('and then the sink', Pose(3.5, 4, 1)).outcome == 'ask'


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
