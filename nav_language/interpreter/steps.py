"""Typed steps: the reader marks the one word or phrase that carries each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile

from nav_language.interpreter.order import favour_word_order, obey_conjunctions
from nav_language.interpreter.plain.vocabulary import is_cue
from nav_language.interpreter.tags import DRIVES, EARLIER, PLACE_KINDS, STEP_KINDS, TAGS, TURNS
from nav_language.language.tokens import NAME, Token
from nav_language.language.words import PUNCTUATION
from nav_language.world.geometry import Floats

NEGATIONS = {'not', 'dont', 'never', 'without', 'avoid', 'avoiding', 'except', 'minus'}
_NEGATION_SCOPE = 4
_SCOPE_ENDS = {*PUNCTUATION, 'then', 'mind', 'forget', 'worry'}
_NOT_FOLLOWED = ('other', 'caveat')


@dataclass
class Step:
    """One thing to do.

    Attributes:
        kind: One of `STEP_KINDS`.
        token: The place or amount.
        near: Places that pick out which landmark is meant.
    """

    kind: str
    token: Token
    near: list[Token] = field(default_factory=list)
    nearest: bool = False

    @property
    def names_a_place(self) -> bool:
        return self.kind in PLACE_KINDS and not is_cue(self.token.said)


@dataclass
class Reading:
    """What an utterance asks for.

    Attributes:
        steps: In the order in which they are driven.
        leftover: Words that bear on the route but are in no step.
    """

    tags: frozenset[str]
    steps: list[Step]
    leftover: list[str]
    confidence: float

    @property
    def continues(self) -> bool:
        """Whether it makes more sense as an addition to the last directions than on its own."""
        cues = ('more',) if self.steps else ('more', 'near', 'nearest')
        return not self.tags.isdisjoint(cues)

    @property
    def is_an_errand(self) -> bool:
        """Whether it only names places to go to or by, so that any way will do."""
        places = all(step.names_a_place and step.kind in ('go', 'pass') for step in self.steps)
        return bool(self.steps) and places and not self.leftover and not self.only_passes

    @property
    def only_passes(self) -> bool:
        return bool(self.steps) and all(step.kind.startswith('pass') for step in self.steps)


def read_steps(tokens: Sequence[Token], probabilities: Floats) -> Reading:
    """The likeliest reading, given each token's probability of each of `TAGS`."""
    probabilities = favour_word_order(tokens, probabilities)
    tags = obey_conjunctions(tokens, [TAGS[index] for index in probabilities.argmax(axis=1)])
    return assemble(tokens, tags, math.prod(probabilities.max(axis=1).tolist()))


def assemble(tokens: Sequence[Token], tags: Sequence[str], confidence: float) -> Reading:
    """Gather tagged tokens into steps."""
    steps: list[Step] = []
    leftover: list[str] = []
    phrases = list(_phrases(tokens, tags))
    waiting = Step('go', Token('', ''))
    latest: Step | None = None
    anchor = 0
    for (tag, token), (next_tag, _) in zip(phrases, [*phrases[1:], ('', None)], strict=False):
        kind = tag.rstrip(EARLIER)
        if tag in ('near', 'nearest'):
            leads = next_tag.rstrip(EARLIER) in PLACE_KINDS
            owner = waiting if leads else latest
            if owner is None or owner.kind not in PLACE_KINDS:
                leftover.append(token.said)
            elif tag == 'near':
                owner.near.append(token)
            else:
                owner.nearest = True
        elif tag in _NOT_FOLLOWED or not _suits(kind, token):
            leftover.append(token.said)
        elif kind in STEP_KINDS:
            latest = Step(kind, token, waiting.near, waiting.nearest)
            waiting = Step('go', Token('', ''))
            if tag.endswith(EARLIER):
                steps.insert(anchor, latest)
                anchor += 1
            else:
                anchor = len(steps)
                steps.append(latest)
    sides = [token.said for tag, token in phrases if tag == 'side']
    leftover += sides[sum(step.kind.endswith(('left', 'right')) for step in steps) :]
    leftover += _overlooked(tokens, tags)
    if {'then', 'again'}.isdisjoint(token.word for token in tokens):
        # Two about-turns in a row are then one that was said in two ways.
        steps = [b for a, b in pairwise([waiting, *steps]) if not a.kind == b.kind == 'turn_around']
    return Reading(frozenset(tags) - {'none'}, steps, leftover, confidence)


def _overlooked(tokens: Sequence[Token], tags: Sequence[str]) -> Iterator[str]:
    """Words that change a step beside them too much to trust a reader that passed them over."""
    for index, (token, tag) in enumerate(zip(tokens, tags, strict=True)):
        if tag != 'none':
            continue
        if token.word in NEGATIONS:
            scope = range(index + 1, min(index + 1 + _NEGATION_SCOPE, len(tokens)))
            for end in takewhile(lambda each: tokens[each].word not in _SCOPE_ENDS, scope):
                if tags[end].rstrip(EARLIER) in STEP_KINDS:
                    yield ' '.join(each.said for each in tokens[index : end + 1])
        elif token.quantity and token.quantity.kind == 'number' and token.word != 'one':
            neighbours = tags[max(index - 1, 0) : index + 2]
            if any(each.rstrip(EARLIER) in DRIVES for each in neighbours):  # "two metres fifty"
                yield token.said


def _phrases(tokens: Sequence[Token], tags: Sequence[str]) -> Iterator[tuple[str, Token]]:
    """Join neighbours with one tag into a phrase, unless each is a name or an amount itself."""
    for tag, pairs in groupby(zip(tokens, tags, strict=True), lambda pair: pair[1]):
        run = [token for token, _ in pairs]
        joins = tag.rstrip(EARLIER) in (*PLACE_KINDS, 'near', *_NOT_FOLLOWED)
        if joins and len(run) > 1 and (tag in _NOT_FOLLOWED or any(t.word != NAME for t in run)):
            said = ' '.join(token.said for token in run if token.word not in PUNCTUATION)
            run = [Token('', said)]
        yield from ((tag, token) for token in run)


def _suits(kind: str, token: Token) -> bool:
    """Whether a token's amount, or lack of one, fits its tag. No measure may go unused."""
    measure = token.quantity.kind if token.quantity else None
    if kind in DRIVES:
        return measure == 'distance'
    if kind in TURNS:
        return measure in (None, 'number', 'angle')
    return measure not in ('distance', 'angle') or kind == 'stop'
