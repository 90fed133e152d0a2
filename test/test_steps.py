import pytest

from nav_language.interpreter.order import obey_conjunctions
from nav_language.interpreter.steps import assemble
from nav_language.language.tokens import tokenize


def read(marked):
    """Assemble words that are written as `word/tag`."""
    pairs = [word.replace('_m', ' m').partition('/') for word in marked.split()]
    tokens = [tokenize(f'{word} x')[0] for word, _, _ in pairs]
    return assemble(tokens, obey_conjunctions(tokens, [tag or 'none' for *_, tag in pairs]), 1.0)


@pytest.mark.parametrize(
    ('marked', 'order'),
    [
        ('bed/go before you go to the sink/go<', ['bed', 'sink']),
        ('bed/go before visiting sink/go<', ['bed', 'sink']),
        ('bed/go before that sink/go<', ['sink', 'bed']),
        ('before you go to bed/go go to sink/go<', ['sink', 'bed']),
        ('bed/go but first turn around/turn_around', ['around', 'bed']),
        ('spin round/turn_around to face the other/turn_around way', ['round']),
        ('turn round/turn_around then turn around/turn_around', ['round', 'around']),
    ],
)
def test_grammar_overrules_the_reader(marked, order):
    assert [step.token.said for step in read(marked).steps] == order


def test_earlier_steps_go_before_the_last_plain_one_in_their_own_order():
    reading = read('bed/go then sink/go after desk/go< and sofa/pass< then left/turn_left')
    assert [step.token.said for step in reading.steps] == ['bed', 'desk', 'sofa', 'sink', 'left']
    assert not reading.leftover


@pytest.mark.parametrize(
    ('marked', 'leftover'),
    [
        ('sink/go without going through the study/pass<', ['without going through the study']),
        ('dont mind go to sink/go', []),
        ('go two_metres/forward fifty', ['fifty']),
        ('go two_metres/forward and 3_metres', ['3 metres']),
        ('pass it on the left/side to sink/go', ['left']),
        ('go ahead/forward', ['ahead']),
    ],
)
def test_words_that_change_a_route_are_never_passed_over(marked, leftover):
    assert read(marked).leftover == leftover
