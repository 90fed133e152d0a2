import pytest
from hypothesis import given
from hypothesis import strategies as st
from marked import said, script

from nav_language.indoor.grammar import overruled
from nav_language.indoor.words import LAST, quantity_in, rank_in
from nav_language.route.route import NoRouteError


def shown(steps):
    words = (
        [step.act, *(word for role, span in sorted(step.spans) if role != 'cue' for word in span)]
        for step in steps
    )
    return ', '.join(map(' '.join, words))


@pytest.mark.parametrize(
    ('lines', 'expected'),
    [
        (['{go [place c]} after {go< [place a]} and {go< [place b]}'], 'go a, go b, go c'),
        (['{go [place c]}, but first {go [place a]}'], 'go a, go c'),
        (['{go [place b]} {go [place c]}', '{go< [place a]}'], 'go a, go b, go c'),
        (['{go [place c]} {pass [place a] [side left]}'], 'pass a left, go c'),
        (['{go [place c]} then {pass [place a] [side left]}'], 'go c, pass a left'),
        (['{go [place dock 1]} {go [label 3]}'], 'go dock 1, go dock 3'),
        (['{go [place dock 1]}', '{fix [label three]}'], 'go dock three'),
        (['{walk [amount two metres]}', '{fix [label six]}'], 'walk six metres'),
        (['{walk [amount two metres]}', '{fix [amount feet]}'], 'walk two feet'),
        (['{turn [dir left]} {walk [amount 2 m]} {fix [dir right]}'], 'turn right, walk 2 m'),
        (['{turn [dir left]} {fix [dir right]} {turn [dir right]}'], 'turn right'),
        (['{turn [dir left]}', '{fix [other other] way}'], 'turn right'),
        (['{go [place bin] [near bed]}', '{fix [near desk]}'], 'go desk bin'),
        (['{go [place bin]}', '{fix [place kitchen one]}'], 'go kitchen bin'),
        (['{go [place a]} no {go! [place b]}'], 'go b'),
        (['{go [place a]} and {go! [place b]}'], 'go a, go b'),
        (['{go [place a]} {go [place b]}', '{avoid [place a]}'], 'go b'),
        (['{go [place a]} {stop forget it} {go [place b]}'], 'go b'),
        (['{mention [place a]} {pass [place b]} {go [place there]}'], 'pass b, go a'),
        (['{pass [nth first] [place door] [side left]} {go [nth second]}'], 'go second door left'),
        (['{turn [end end]} {turn [dir left]}'], 'turn left end'),
    ],
)
def test_steps_in_driving_order(lines, expected):
    assert shown(script(*lines)) == expected


def test_a_counter_is_no_direction():
    (step,) = script('{walk as far as the [place fish counter]}')
    assert step.way == 0


@pytest.mark.parametrize(
    ('line', 'act'),
    [
        ('without using {through the [place hall]}', 'avoid'),
        ('no need to go {go to the [place hall]}', 'avoid'),
        ('why not go {go to the [place hall]}', 'go'),
        ("don't forget to go {go to the [place hall]}", 'go'),
        ("it's not far {go to the [place hall]}", 'go'),
    ],
)
def test_a_negation_overrules_the_reader(line, act):
    assert [step.act for step in overruled(said(line), line.split())] == [act]


def test_a_correction_that_fits_nothing_is_not_dropped():
    with pytest.raises(NoRouteError, match='left'):
        script('{walk [amount 2 m]} {fix [nth left]}')


@given(st.lists(st.sampled_from(['', '<']), min_size=1, max_size=8))
def test_reordering_loses_no_stop(timings):
    steps = script(' '.join(f'{{go{mark} [place bay {n}]}}' for n, mark in enumerate(timings)))
    assert sorted(int(step.words('place')[1]) for step in steps) == [*range(len(timings))]


@pytest.mark.parametrize(
    ('words', 'value'),
    [('for metres', 4), ('to meters', 2), ('five feet six inches', 1.6764), ('four paces', 3)],
)
def test_distances_as_heard(words, value):
    assert quantity_in(words.split()).value == pytest.approx(value)


@pytest.mark.parametrize(
    ('words', 'rank'),
    [('next', 1), ('forth', 4), ('very last', LAST), ('second to last', -2), ('next but one', 2)],
)
def test_ranks(words, rank):
    assert rank_in(words.split()) == rank
