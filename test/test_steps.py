import pytest

from nav_language.interpreter.steps import assemble
from nav_language.language.tokens import tokenize


def read(marked):
    """Assemble words that are written as `word/tag`."""
    pairs = [word.replace('_m', ' m').partition('/') for word in marked.split()]
    tokens = [tokenize(f'{word} x')[0] for word, _, _ in pairs]
    return assemble(tokens, [tag or 'none' for _, _, tag in pairs], 1.0)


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
