"""Where a few plain words overrule the reader, because to miss them would be a wrong move."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import takewhile

from nav_language.indoor.labels import ANCHORS, EARLIER, MOTIONS, PICKS
from nav_language.indoor.steps import Step
from nav_language.indoor.words import feature_in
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
_ORDINALS = ('second', 'third', 'fourth', 'fifth', 'sixth')
_CALLING_IN = re.compile(r'\b(?:swing|stop|drop|call|pop) (?:by|in)\b')
_FIGURE_OF_EIGHT = re.compile(r'\bfigures? (?:of )?(?:eight|8)s?\b')
_ON_THE_WAY = re.compile(r'\b(?:(?:on|along) (?:the|your) way(?! back| to)|en route)\b')
_NOT_THE_ONE = r'\b(?:not|isnt) (?:the \w+ )?(?:thats )?(?:in|by|near|at|beside|next to) (?:the )?'
_RESERVATION = re.compile(
    r'\b(?:(?:when|until|till|once|if|after) (?:i|we) (?:say|tell|ask|call|give)'
    r'|(?:in|after) (?:[\w-]+ ){1,3}(?:second|minute|hour)s|in (?:an|one|half an) hour'
    r'|tomorrow|tonight|[\w:]+ o.?clock|\d+ ?[ap]m|what (?:would happen |happens )?if'
    r'|(?:just|only) (?:kidding|joking)|remind (?:me|us) to'
    r'|(?:minus|negative) \w+|(?:zero|0) (?:times|laps)|0th|zeroth)\b'
    r'|^if (?!you|it|that|possible)\w+ \w+ \w+|(?<!\S)-\d[\d.]*'
)


def reservation_in(text: str) -> str:
    """Words that put an order off, make it a supposition, or give a number that no move has."""
    found = _RESERVATION.search(text.lower().strip())
    return found[0] if found else ''


def overruled(steps: Sequence[Step], words: Sequence[str]) -> tuple[Step, ...]:
    """The steps of an utterance, less those that its words rule out."""
    reordered = not _ORDERING.isdisjoint(words)
    kept, text = [], ' '.join(words)
    steps = [_with_negated_anchors(step, text) for step in steps]
    if figure := _FIGURE_OF_EIGHT.search(text):
        steps = _as_figure_of_eight(steps, figure[0])
    if sum(step.act in MOTIONS for step in steps) == 1 and _ON_THE_WAY.search(text):
        steps = [replace(step, timing=EARLIER) if step.act in MOTIONS else step for step in steps]
    for step, following in zip(steps, (*steps[1:], Step('')), strict=False):
        if (
            following.timing == EARLIER
            and 'until' in following.lead
            and step.act in ('go', 'avoid')
        ):
            kept.append(replace(step, act='go'))  # "Don't go there until" only puts it off.
        elif settled := _overruled(step, reordered):
            kept.append(settled)
    return tuple(kept)


def _as_figure_of_eight(steps: list[Step], said: str) -> list[Step]:
    """Once round each of two things, in opposite senses; the "eight" is no count."""
    loops = [step for step in steps if step.act in ('circle', 'between') or said in step.said]
    places = [words for step in loops for words in step.all('place')]
    counts = {words for step in loops for words in step.all('count')} - {('eight',), ('8',)}
    shape = [Step('cannot', said=said)]
    if len(places) == 2 and places[0] != places[1] and not (counts or _is_negated(loops[0].lead)):
        shape = [
            Step('circle', (('place', place), ('dir', (sense,))), loops[0].timing, said)
            for place, sense in zip(places, ('left', 'right'), strict=True)
        ]
    position = steps.index(loops[0]) if loops else 0
    return [*steps[:position], *shape, *(step for step in steps[position:] if step not in loops)]


def _with_negated_anchors(step: Step, text: str) -> Step:
    """In "not the one in the kitchen", the anchor says which one is not meant."""
    negated = [
        (role, words)
        for role, words in step.spans
        if role == 'near' and re.search(_NOT_THE_ONE + re.escape(' '.join(words)), text)
    ]
    if not negated or step.act not in ('fix', 'go') or step.has('other'):
        return step
    rest = replace(step, spans=tuple(span for span in step.spans if span not in negated))
    return rest if rest.has(*ANCHORS, *PICKS) else step.adding(('other', ()))


def _overruled(step: Step, reordered: bool) -> Step | None:
    before = {*step.lead[-4:], *step.said.split()}
    if step.act in ('go', 'avoid') and step.has(*PICKS) and {'not', 'one'} <= before:
        return replace(step.without('nth'), act='go')  # "Not that pillar, the one behind you."
    if step.act in ('go', 'through', 'pass', 'return') and _is_negated(step.lead):
        return replace(step, act='avoid', timing='') if step.has('place') else None
    calls_in = _CALLING_IN.search(' '.join((*step.lead[-3:], step.said)))
    if step.act in ('through', 'pass') and calls_in and not step.side:
        step = replace(step, act='go')
    if step.has('place') and not step.has('nth') and feature_in(step.words('place')):
        word = ''.join(step.lead[-1:])
        if ordinal := get_close_matches(word, _ORDINALS, n=1, cutoff=0.8):
            step = step.adding(('nth', (ordinal[0],)))  # Misspelt, the reader passes over it.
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
