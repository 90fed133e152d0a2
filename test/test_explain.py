import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nav_language import Interpreter, Pose, demo
from nav_language.cli.main import main
from nav_language.output.explanation import explain

PROSE = (
    'Go straight through the first light and keep going to the next one, where you turn left. '
    'Go one block and turn right, then turn left at the next light and stop in front of Harlow '
    'Savings, about halfway down the block.'
)


def rows(answer):
    stretches = explain(answer.route or answer.guess)
    return [(s.words, round(s.metres, -1), s.landmark and s.landmark.name) for s in stretches]


def test_each_order_on_streets_has_its_words_and_its_stretch(town):
    text = 'Turn left onto Cedar Avenue, then go north for two blocks.'
    found = rows(Interpreter(town).interpret(text, Pose(30, 100, 0)))
    assert found[0] == ('turn left onto cedar avenue', 170, 'Cedar Avenue')
    assert found[-1] == ('for two blocks', 200, None)


def test_prose_is_cut_into_clauses_and_loses_no_word(town):
    found = rows(Interpreter(town).interpret(PROSE, Pose(30, 100, 0), always_move=True))
    assert ' '.join(words for words, *_ in found) == PROSE.lower().replace(',', '').replace('.', '')
    assert [name for *_, name in found if name] == ['Harlow Savings']


@settings(max_examples=8)
@given(st.lists(st.sampled_from(['fridge', 'desk', 'sink', 'bed']), min_size=1, unique=True))
def test_the_stretches_on_a_floor_make_up_the_route(interpreter, places):
    text = ', then '.join(f'go to the {place}' for place in places)
    route = interpreter.interpret(text, demo.START).route
    stretches = explain(route)
    assert [each.landmark.name for each in stretches] == places
    assert sum(each.metres for each in stretches) == pytest.approx(route.length)
    for stretch in stretches:
        assert stretch.landmark.distance_to(stretch.path[-1]) < 1


def test_the_command_lists_and_draws(tmp_path, capsys):
    picture, start = tmp_path / 'why.svg', f'{demo.START.x},{demo.START.y},0'
    text = 'pass the sofa on its left and stop at the fridge'
    options = ['--map', str(demo.MAP), '--start', start, '--picture', str(picture)]
    assert main(['explain', text, *options]) == 0
    assert '1. "pass the sofa on its left"' in capsys.readouterr().out
    assert 'fridge' in picture.read_text('utf-8')
