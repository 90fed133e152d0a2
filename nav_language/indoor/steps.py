"""Steps: what an utterance asks for, gathered from the labels of its words."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from nav_language.indoor.labels import (
    ACTS,
    ANCHORS,
    CUE,
    DESCRIPTIONS,
    MOTIONS,
    PARTS,
    ROLES,
    SIGNALS,
    TIMINGS,
)
from nav_language.indoor.reader import Labels
from nav_language.indoor.words import DANGLING, PRONOUNS, settled_role, side_in
from nav_language.language.words import PUNCTUATION
from nav_language.world.geometry import Floats

Words = tuple[str, ...]
Span = tuple[str, Words]
"""A role and its words."""

_ONCE_A_STEP = ('place', 'dir', 'amount', 'nth')
_WEIGHTY = [ROLES.index(role) for role in ('place', 'dir', 'amount', 'side', 'lane', 'nth')]
_BINDING = [ACTS.index(act) for act in (*MOTIONS, 'avoid', 'fix', 'cannot')]
_ALIKE = ('go', 'walk', 'through', 'pass', 'fix')
_A_FEW_WORDS = 6
_LEADING_ON = {'through', 'into', 'near', 'past', 'via', 'to', 'the', 'use', 'enter'}
_NO_NAME = {'the', 'your', 'my', 'in', 'at', 'by', 'of', 'and', 'on'}
_TURNING = {'turn', 'take', 'make', 'hang', 'bear', 'a', 'swing', 'veer', 'head'}
_STRESSED = ('across', 'through', 'down to', 'up to', 'to the')
_SPIN = re.compile(r'(?:anti ?|counter ?)?clock ?wise')


@dataclass(frozen=True)
class Step:
    """One act with the words that fill its roles.

    Attributes:
        said: Its words, to quote in a question.
        lead: The words between the step before and its first role.
    """

    act: str
    spans: tuple[Span, ...] = ()
    timing: str = ''
    said: str = ''
    lead: Words = ()

    def all(self, role: str) -> list[Words]:
        return [words for each, words in self.spans if each == role]

    def words(self, role: str) -> Words:
        return next((words for each, words in self.spans if each == role), ())

    def has(self, *roles: str) -> bool:
        return any(role in roles for role, _ in self.spans)

    def without(self, *roles: str) -> 'Step':
        return replace(self, spans=tuple(span for span in self.spans if span[0] not in roles))

    def adding(self, *spans: Span) -> 'Step':
        return replace(self, spans=(*self.spans, *spans))

    @property
    def way(self) -> int:
        """Left or right, as a way to turn or move."""
        spin = _SPIN.findall(self.said) if self.act in ('turn', 'circle') else []
        return side_in([*''.join(spin[:1]).split(), *self.words('dir')]) or side_in(
            self.words('amount')
        )

    @property
    def side(self) -> int:
        """The side of the traveller that the place is on."""
        return side_in(self.words('side')) or -side_in(self.words('lane'))

    @property
    def part(self) -> str:
        return next((role for role, _ in self.spans if role in PARTS), '')


@dataclass(frozen=True)
class Reading:
    """An utterance's steps in the order of its words.

    Attributes:
        doubted: The words that the reader is least sure of, and `confidence` how sure it is.
    """

    steps: tuple[Step, ...]
    unfinished: bool
    confidence: float
    doubted: str


def read_steps(words: Sequence[str], labels: Labels, on_map: Sequence[bool]) -> Reading:
    """`on_map` marks the words of names on the map, which are the likeliest to be overlooked."""
    roles = _roles(words, labels)
    steps: list[Step] = []
    sureness, previous = [(1.0, ''), *_overlooked(words, roles, labels, on_map)], 0
    for group in _groups(words, roles, labels):
        votes, timings = labels.acts[group].mean(axis=0), labels.timings[group].mean(axis=0)
        act, timing = ACTS[int(votes[:-1].argmax())], TIMINGS[int(timings.argmax())]
        extent = _extent(group, labels.acts[:, ACTS.index(act)] > 0.5, roles)
        said = ' '.join(word for word in words[extent] if word not in PUNCTUATION)
        lead, previous = tuple(words[previous : group[0]]), group[-1] + 1
        step = Step(act, tuple(_spans(words, roles, group, on_map)), timing, said, lead)
        if not step.spans or _only_stresses(step, words[previous : previous + 2]):
            continue
        if act == 'stop' and step.part:
            step = replace(step, act='walk')
        elif act in ('stop', 'pause') and steps and {'and', 'then'} & {*lead[-2:], words[group[0]]}:
            continue  # The "and stop" that ends directions cancels nothing.
        if step.without(CUE).spans or len(words) < _A_FEW_WORDS:
            order = timings.max() if act == 'go' and steps else 1.0
            sure = min(_sureness(step, votes), order)
            # The steps round it bear out one that is part of longer directions.
            sureness.append((math.sqrt(sure) if steps or act == 'through' else sure, said))
        steps.append(step)
    confidence, doubted = min(sureness)
    unfinished = labels.unfinished > (0.5 if words[-1] in DANGLING else 0.97)
    unfinished |= words[-1] in _LEADING_ON and not {'dont', 'not'}.isdisjoint(words[-4:])
    return Reading(tuple(steps), unfinished, float(confidence), doubted)


def _sureness(step: Step, votes: Floats) -> float:
    """The probability that a step is its act, or one that leads the same way."""
    if step.act in DESCRIPTIONS:
        return 1 - votes[_BINDING].sum()
    if step.act in ('yes', 'resume'):
        return float(votes[[ACTS.index('yes'), ACTS.index('resume'), ACTS.index('more')]].sum())
    if step.act in SIGNALS:
        return 1.0
    if step.act == 'avoid':  # To keep away from a place needlessly does no harm.
        return 1 - float(votes[[ACTS.index(each) for each in _ALIKE]].sum())
    alike = {*_ALIKE, *['turn'] * step.has('dir')} if step.act in _ALIKE else {step.act, 'fix'}
    return float(votes[[ACTS.index(each) for each in alike]].sum())


def _overlooked(
    words: Sequence[str], roles: Sequence[str], labels: Labels, on_map: Sequence[bool]
) -> Iterator[tuple[float, str]]:
    """For each word away from any step, the probability that it belongs to none."""
    chances = labels.roles[:, _WEIGHTY].sum(axis=1) * labels.acts[:, _BINDING].sum(axis=1)
    for index, chance in enumerate(np.where(on_map, np.sqrt(chances), chances)):
        if words[index] not in PRONOUNS and not any(roles[max(index - 1, 0) : index + 2]):
            yield 1 - chance, ' '.join(words[max(index - 2, 0) : index + 1]).strip(',. ')


def _roles(words: Sequence[str], labels: Labels) -> list[str]:
    """A word has a role only if it is likelier in a step than not."""
    inside = labels.acts[:, -1] < 0.6
    scores = labels.roles.copy()
    scores[:, 0] = 0
    has_role = inside & (labels.roles[:, 0] < 0.5)
    roles = [
        ROLES[best] if has and word not in PUNCTUATION else ''
        for word, best, has in zip(words, scores.argmax(axis=1), has_role, strict=True)
    ]
    for index, word in enumerate(words[1:], 1):
        if word == 'one' and roles[index - 1] == 'place' and not roles[index]:
            roles[index], labels.breaks[index] = 'place', 0  # "the kitchen one"
            labels.acts[index] = labels.acts[index - 1]
    return roles


def _groups(words: Sequence[str], roles: Sequence[str], labels: Labels) -> Iterator[list[int]]:
    """The words with a role, step by step."""
    group: list[int] = []
    for index in (index for index, role in enumerate(roles) if role):
        walks_on = roles[index] == 'end' and 'and' in words[group[-1] if group else index : index]
        if group and (walks_on or _begins_step(index, group, roles, labels)):
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def _begins_step(index: int, group: list[int], roles: Sequence[str], labels: Labels) -> bool:
    role, last = roles[index], group[-1]
    agreement = float(np.minimum(labels.acts[index], labels.acts[last]).sum())
    if last == index - 1 and role == roles[last]:
        return bool(labels.breaks[index] > 0.5)
    if ACTS[int(labels.acts[index, :-1].argmax())] == 'between' and agreement > 0.5:
        return False
    repeats = role in _ONCE_A_STEP and any(roles[each] == role for each in group)
    return repeats or labels.breaks[index] > min(0.5 + agreement / 4, 2 * agreement)


def _spans(
    words: Sequence[str], roles: Sequence[str], group: list[int], on_map: Sequence[bool]
) -> Iterator[Span]:
    covered = range(group[0], group[-1] + 1)
    for role, run in groupby(covered, roles.__getitem__):
        indices = list(run)
        span = tuple(words[index] for index in indices)
        if role in ('place', *ANCHORS) and not all(on_map[index] for index in indices):
            span = _trimmed(span)
        if span and (role := settled_role(role, span)):
            yield role, span


def _trimmed(name: Words) -> Words:
    while name and name[0] in _NO_NAME:
        name = name[1:]
    while name and name[-1] in _NO_NAME:
        name = name[:-1]
    return name


def _only_stresses(step: Step, following: Sequence[str]) -> bool:
    """Whether its "right" is that of "right across" or "right up to"."""
    turns = not _TURNING.isdisjoint(step.lead[-2:]) or step.spans != (('dir', ('right',)),)
    return not turns and ' '.join(following).startswith(_STRESSED)


def _extent(group: list[int], belongs: Sequence[bool] | np.ndarray, roles: Sequence[str]) -> slice:
    first = group[0]
    while first and belongs[first - 1] and not roles[first - 1]:
        first -= 1
    return slice(first, group[-1] + 1)
