"""A fragment applied to the step that it corrects or narrows."""

from dataclasses import replace

from nav_language.indoor.labels import AGAIN, ANCHORS, AT_THE_END, HANDED, PARTS, PICKS
from nav_language.indoor.steps import Span, Step, Words
from nav_language.indoor.words import (
    LEFT,
    PRONOUNS,
    RIGHT,
    quantity_in,
    relabelled,
    side_in,
    unit_of,
    unlabelled,
)

_OPPOSITES = {LEFT: ('right',), RIGHT: ('left',)}
_WHICH_ONE = (*ANCHORS, *PICKS)


def corrected(step: Step, fix: Step, *, exactly: bool) -> Step | None:
    """The step with a fragment's values, or None if the fragment is about something else.

    Args:
        exactly: A left or right, or a number, must take the place of one.
    """
    if fix.has('place'):
        return _with_place(step, fix) if step.has('place') else None
    picks_anew = fix.has(*_WHICH_ONE) and not fix.has('other')
    kept = step.without(*_WHICH_ONE) if picks_anew else step
    spans = [_as_part_of(step, span, exactly) for span in fix.spans]
    fitting = [span for span in spans if span]
    if len(fitting) < len(spans):
        return None
    kept = kept.without(*(role for role, _ in fitting))
    return replace(kept.adding(*fitting), said=f'{step.said}, {fix.said}')


def _with_place(step: Step, fix: Step) -> Step:
    name = fix.words('place')
    if name[-1] in PRONOUNS and unlabelled(step.words('place')) != name[:-1]:  # "the staff one"
        name = (*name[:-1], unlabelled(step.words('place'))[-1])
    stale = ('place', AGAIN, AT_THE_END, 'nth', *_WHICH_ONE, *PARTS, *dict(fix.spans))
    spans = (*fix.without('place', 'label').spans, ('place', (*name, *fix.words('label'))))
    return replace(step.without(*stale).adding(*spans), said=fix.said)


def _as_part_of(step: Step, span: Span, exactly: bool) -> Span | None:
    role, words = span
    handed = [each for each in HANDED if step.has(each)]
    if role in HANDED:
        if not handed and ((exactly and step.act != 'pass') or not step.has('place')):
            return None
        return role if role in handed else (*handed, 'side')[0], words
    if role == 'other' and handed:
        return handed[0], _OPPOSITES.get(side_in(step.words(handed[0])), ())
    if role in ('amount', 'label', 'count'):
        return _with_number(step, words, exactly)
    fits = step.has('place', role) or (role == 'nth' and step.act == 'turn')
    return span if fits else None


def _with_number(step: Step, words: Words, exactly: bool) -> Span | None:
    quantity, old = quantity_in(words), step.words('amount')
    if not quantity and unit_of(words) and unit_of(old):
        return 'amount', tuple(unit_of(words)[0] if each in unit_of(old) else each for each in old)
    if quantity and quantity.kind in ('distance', 'angle'):
        suits = step.act == ('turn' if quantity.kind == 'angle' else 'walk')
        return ('amount', words) if suits and (old or not exactly) else None
    if quantity and old:
        return 'amount', (*words, *unit_of(old))
    if step.has('count'):
        return 'count', words
    name = step.words('place')
    if name and (unlabelled(name) != name or not exactly):
        return 'place', relabelled(name, words)
    return None
