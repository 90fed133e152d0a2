"""Where a few plain words overrule the reader, because to miss them would be a wrong move."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from nav_language.indoor.labels import EARLIER, PICKS
from nav_language.indoor.steps import Step
from nav_language.language.words import PUNCTUATION

_NEGATIONS = {
    'not',
    'dont',
    'never',
    'without',
    'mustnt',
    'shouldnt',
    'except',
    'avoid',
    'avoiding',
}
_SCOPE = 6
_SCOPE_ENDS = {
    *(*PUNCTUATION, 'then', 'and', 'but', 'so', 'just', 'till', 'until', 'before', 'please'),
    *('forget', 'mind', 'worry', 'stop', 'stopping', 'far', 'delay', 'fail', 'know', 'miss'),
}
_ORDERING = {
    *('after', 'before', 'beforehand', 'first', 'once', 'until', 'till', 'prior', 'having', 'when'),
    *('way', 'route', 'via', 'last', 'lastly', 'finish', 'end', 'final', 'finally', 'start', 'but'),
    *('begin', 'eventually', 'ultimately', 'meanwhile', 'earlier', 'later', 'though', 'ahead'),
}
_INVITING = {'why', 'if', 'whether'}
_PLAIN_MOVES = {'go', 'going', 'use', 'using', 'enter', 'entering', 'cut', 'cutting', 'through'}


def overruled(steps: Sequence[Step], words: Sequence[str]) -> tuple[Step, ...]:
    """The steps of an utterance, less those that its words rule out."""
    reordered = not _ORDERING.isdisjoint(words)
    kept = (_overruled(step, reordered) for step in steps)
    return tuple(step for step in kept if step)


def _overruled(step: Step, reordered: bool) -> Step | None:
    before = {*step.lead[-4:], *step.said.split()}
    if step.act in ('go', 'avoid') and step.has(*PICKS) and {'not', 'one'} <= before:
        return replace(step.without('nth'), act='go')  # "Not that pillar, the one behind you."
    if step.act in ('go', 'through', 'pass', 'return') and _is_negated(step.lead):
        return replace(step, act='avoid', timing='') if step.has('place') else None
    if step.act == 'go' and step.timing == EARLIER and not reordered:
        return replace(step, timing='')
    if step.act == 'walk' and {'looking', 'facing'} & {*step.lead[-3:]}:
        return replace(step, act='face')
    if step.act == 'face' and 'go and' in ' '.join(step.lead[-5:]):
        return replace(step, act='go')
    if step.has('about') and {'those', 'them', 'order'} & {*step.lead}:
        return replace(step, act='cannot')  # "Do those the other way round" is no turn.
    return step


def _is_negated(lead: Sequence[str]) -> bool:
    clause = [*takewhile(lambda word: word not in _SCOPE_ENDS, reversed(lead))][::-1]
    if not _INVITING.isdisjoint(clause):
        return False
    scope = clause[-_SCOPE:]
    for index, word in enumerate(scope):
        governed = scope[index + 1 :]
        if word in _NEGATIONS or (word == 'no' and governed[:1] == ['need']):
            # With no comma, "it's not very urgent today go to the lab" must stay an order.
            return len(governed) <= 2 or not _PLAIN_MOVES.isdisjoint(governed[:3])
    return False
