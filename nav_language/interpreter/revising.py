"""The words in force on streets, revised by what the indoor reader makes of an utterance.

That reader knows how people correct, forbid and chat, whatever the map; the street reader then
needs to follow only the words that are left.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nav_language.indoor.grammar import overruled
from nav_language.indoor.labels import CUE, INSTEAD, MOTIONS, SIGNALS
from nav_language.indoor.model import shipped_indoor_model
from nav_language.indoor.steps import Reading, Step, read_steps
from nav_language.interpreter.plain.naming import Name
from nav_language.interpreter.plain.vocabulary import COMPASS, CUES
from nav_language.interpreter.steps import NEGATIONS
from nav_language.language.tokens import Token
from nav_language.language.words import PUNCTUATION, split_words, spoken_words
from nav_language.route.route import NoRouteError, Route

Splitter = Callable[[str], Sequence[Token | Name]]
"""Cuts a text into names and other tokens."""

_ARTICLES = ('the', 'a', 'an', 'your')
_RETRACTION = re.compile(r'(?: (?:[,.]|no|nope|sorry|oops|wait|actually|or|rather|i|mean|meant))+$')
_MISTAKE = re.compile(r'(?: ,)? (?:(?:not|instead of) [^,.]*|instead)')
_SWAP = re.compile('not X (?:but )?X|X (?:not|instead of) X')
_PADDING = (*_ARTICLES, *PUNCTUATION, 'no', 'sorry', 'i', 'mean', 'meant', 'said', 'go', 'to')
_VALUES = ('place', 'dir', 'side', 'amount', 'count', 'nth', 'label')
_SORTS = {
    **{'left': 'side', 'right': 'side', 'next': 'ordinal'},
    **dict.fromkeys(COMPASS, 'point'),
    **dict.fromkeys(('junction', 'crossroads', 'light', 'roundabout', 'bridge', 'end'), 'feature'),
}


@dataclass(frozen=True)
class Wish:
    """Directions, and the places that they must keep away from.

    Attributes:
        after: A route that was asked for first, and at whose end they start.
    """

    text: str = ''
    avoided: tuple[str, ...] = ()
    after: Route | None = None


class Reviser:
    def __init__(self, split: Splitter) -> None:
        self._split = split
        self._labeller = shipped_indoor_model().labeller

    def read(self, text: str) -> Reading:
        """Raises NoRouteError if it is too long."""
        words = split_words(text)
        named = {word for name in self._names_in(text) for word in name.said.split()}
        on_map = [word in named for word in words]
        labels = self._labeller.label(words, on_map)
        if labels is None:
            raise NoRouteError('That is too long for me.')
        reading = read_steps(words, labels, on_map)
        return replace(reading, steps=overruled(reading.steps, words))

    def revised(self, text: str, steps: Sequence[Step], earlier: Wish | None) -> tuple[Wish, bool]:
        """What is asked for now, and whether that builds on what was asked for earlier.

        Raises:
            NoRouteError: A correction fits nothing that was said.
        """
        if earlier and (
            renamed := self._swapped(earlier.text, text) or self._narrowed(earlier.text, text)
        ):
            return replace(earlier, text=renamed), True
        own, rest = Wish(), f' {" ".join(split_words(text))} '
        moved = amended = False
        steps = self._with_retraction(rest, steps, earlier.text if earlier else '')
        for step in steps:
            before, after = _around(step, rest)
            if step.act == 'avoid' and (names := self._avoided_by(step)):
                own, rest = Wish(own.text + before * moved, own.avoided + names), f' {after}'
            elif _corrects(step):
                amended |= not moved and earlier is not None
                old = _RETRACTION.sub('', own.text + before) if moved else (earlier or own).text
                new = self._corrected(old, step.said) or self._afresh(old, step, before)
                own, rest, moved = replace(own, text=new), _MISTAKE.sub('', f' {after}'), True
            moved |= step.act in MOTIONS
        if own == Wish():
            return Wish(text), False
        for step in steps:
            if (
                step.act == 'avoid'
                and not any(map(_corrects, steps))
                and not self._avoided_by(step)
            ):
                raise NoRouteError(f'I cannot place "{step.said}".')
        amended |= not moved and earlier is not None
        words = f'{own.text} {rest}'.strip() if moved else earlier.text if earlier else ''
        base = earlier if earlier and amended else Wish()
        return replace(base, text=words, avoided=base.avoided + own.avoided), amended

    def _avoided_by(self, step: Step) -> tuple[str, ...]:
        """None unless all of its places are on the map."""
        found = [self._names_in(' '.join(('the', *words))) for words in step.all('place')]
        known = all(found) and not _keeps_to(step)
        return tuple(name.said for names in found for name in names) if known else ()

    def _swapped(self, earlier: str, text: str) -> str:
        """For "not the bank, the library": the earlier words with the one name for the other."""
        new, old = self._split(text), self._split(earlier)
        values = [part for part in new if _sort_of(part)]
        frame = ' '.join('X' if _sort_of(p) else p.said for p in new if p.said not in _PADDING)
        if not _SWAP.fullmatch(frame) or _sort_of(values[0]) != _sort_of(values[1]):
            return ''
        wrong, right = values if frame.startswith('not') else values[::-1]
        if [part.said for part in old].count(wrong.said) != 1:
            return ''
        return ' '.join((right if part.said == wrong.said else part).said for part in old)

    def _narrowed(self, earlier: str, text: str) -> str:
        """For "the maritime one": the earlier words with that before their last place."""
        picked = re.fullmatch(r'(?:no |i meant? )*the (.+) one', ' '.join(spoken_words(text)))
        parts = self._split(earlier)
        places = [index for index, part in enumerate(parts) if _sort_of(part) == 'place']
        if not (picked and places and self._names_in(picked[1])):
            return ''
        words = [part.said for part in parts]
        return ' '.join([*words[: places[-1]], picked[1], *words[places[-1] :]])

    def _with_retraction(self, text: str, steps: Sequence[Step], earlier: str) -> Sequence[Step]:
        """After "no" or "sorry", a lone move that fits the earlier words corrects them."""
        moves = [step for step in steps if step.act in MOTIONS]
        retracts = len(moves) == 1 and _RETRACTION.fullmatch(_around(moves[0], text)[0])
        if not retracts or not self._corrected(earlier, moves[0].said):
            return steps
        return [replace(step, timing=INSTEAD) if step is moves[0] else step for step in steps]

    def _corrected(self, text: str, fragment: str) -> str:
        """Put a fragment's values where most of its words agree; of equals, at the latest."""
        parts = self._split(text)
        slots = [index for index, part in enumerate(parts) if part.said not in _ARTICLES]
        new = [part for part in self._split(fragment) if part.said not in _ARTICLES]
        choices = []
        for shift in range(-len(new), len(slots)):
            at = {i: slots[i + shift] for i in range(len(new)) if 0 <= i + shift < len(slots)}
            beyond = new[len(slots) - shift :]
            values = [i for i, part in enumerate(new[: len(slots) - shift]) if _sort_of(part)]
            if all(i in at and _sort_of(parts[at[i]]) == _sort_of(new[i]) for i in values):
                changes = {at[i]: new[i] for i in values if parts[at[i]].said != new[i].said}
                agreeing = sum(parts[at[i]].said == new[i].said for i in at)
                choices += [((agreeing, shift), changes, beyond)] * bool(changes)
        if not choices:
            return ''
        _, changes, beyond = max(choices, key=lambda choice: choice[0])
        return ' '.join(
            part.said for part in (*(dict(enumerate(parts)) | changes).values(), *beyond)
        )

    def _afresh(self, text: str, step: Step, lead: str) -> str:
        """A correction that fits nothing is a new destination, unless a way was described."""
        described = any(_sort_of(part) not in ('', 'street', 'place') for part in self._split(text))
        goes = any(CUES.get(word) == 'go' for word in (*lead.split(), *step.said.split()))
        errand = errand_of([replace(step, act='go', timing='')])
        if not errand or (described and not goes):
            raise NoRouteError('I did not catch what to change.')
        return errand

    def _names_in(self, text: str) -> list[Name]:
        return [part for part in self._split(text) if isinstance(part, Name) and part.landmarks]


def errand_of(steps: Sequence[Step]) -> str:
    """Plain words for steps that only name places to go to; for any others, none."""
    moves = [step for step in steps if step.act not in (*SIGNALS, 'mention')]
    roles = ('place', 'label', 'nearest', CUE)
    if any(
        s.act != 'go' or s.timing or not s.has('place') or s.without(*roles).spans for s in moves
    ):
        return ''
    places = (' '.join(w for role, span in s.spans if role != CUE for w in span) for s in moves)
    return ', then '.join(f'go to the {place}' for place in places)


def _around(step: Step, text: str) -> tuple[str, str]:
    """The words before a step's own, and those after them."""
    pattern = '(?: [,.])? '.join(map(re.escape, step.said.split()))
    before, *after = re.split(f' {pattern} ', text, maxsplit=1)
    return before, ''.join(after)


def _keeps_to(step: Step) -> bool:
    """Indoors "staying" nearly always leads to "out of", so the reader takes it for that."""
    words = ' '.join((*step.lead[-3:], step.said))
    keeps = re.search(r'\b(?:stay|keep|stick|remain)\w* (?:on|to)\b', words)
    return bool(keeps) and NEGATIONS.isdisjoint(words.split())


def _corrects(step: Step) -> bool:
    return step.timing == INSTEAD or (step.act == 'fix' and step.has(*_VALUES))


def _sort_of(part: Token | Name) -> str:
    """What kind of thing a correction can put in its place, if any."""
    if isinstance(part, Name):
        return '' if not part.landmarks else 'street' if part.sort == 'street' else 'place'
    return part.quantity.kind if part.quantity else _SORTS.get(CUES.get(part.said, ''), '')
