"""Generated utterances with an exact tag for every token."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from nav_language.interpreter.reader import UNKNOWN
from nav_language.language.names import NameIndex
from nav_language.language.tokens import NAME, Link, Token, tokens_of
from nav_language.language.words import PUNCTUATION
from nav_language.training.slots import SlotFiller, Tagged
from nav_language.training.templates import draw, lines_of
from nav_language.world import Landmark

_CLAUSES = {
    'go': 24,
    'plain': 12,
    'tour': 8,
    'side': 15,
    'past': 3,
    'turn': 12,
    'drive': 12,
    'face': 2,
    'return': 3,
    'wayfinding': 5,
    'caveats': 7,
    'obstacles': 4,
}
_CHATTER = {'chatter': 10, 'chores': 8, 'company': 1, 'remarks': 2}
_INDOOR_SHARE = 0.25  # For the papers' systems, which read floors too.
_STRAY_LINKS = (Link.THING, Link.PART_OF_NAME, Link.PART_OF_NAME, Link.CATEGORY)


@dataclass(frozen=True)
class TaggedUtterance:
    tokens: list[Token]
    tags: list[str]
    indoors: bool


class Generator:
    """Composes the phrase files into directions, chatter and things beyond the robot."""

    def __init__(self) -> None:
        spot = np.zeros((1, 2))
        inside = [Landmark(name, spot) for name in lines_of('places')]
        inside += [Landmark(name, spot, 'room') for name in lines_of('rooms')]
        outside = [
            Landmark(name, spot) if number % 3 else Landmark('', spot, categories=(name,))
            for number, name in enumerate(lines_of('shops'))
        ]
        outside += [Landmark(name, spot, 'street') for name in lines_of('roads')]
        self._names = {
            True: NameIndex(inside, indoors=True),
            False: NameIndex(outside, indoors=False),
        }
        # Each imagined map knows only some of the names; the rest are unknown places.
        rng = random.Random(0)
        self._maps = [
            {index for index in range(len(inside)) if rng.random() < share}
            for share in np.linspace(0.6, 1, 32)
        ]

    def sample(self, rng: random.Random) -> TaggedUtterance:
        indoors = rng.random() < _INDOOR_SHARE
        tagged = _punctuate(_Composer(rng, indoors).utterance(), keep=rng.random() < 0.5)
        tokens = tokens_of([word for word, _ in tagged])
        tokens = self._names[indoors].link(tokens, rng.choice(self._maps))
        word_tags = (tag for _, tag in tagged)
        tags = []
        for token in tokens:
            own = [tag for tag in islice(word_tags, len(token.said.split())) if tag != 'none']
            tags.append(own[-1] if own else 'none')
        tokens = [_disguise(*pair, rng, indoors) for pair in zip(tokens, tags, strict=True)]
        return TaggedUtterance(tokens, tags, indoors)


class _Composer:
    def __init__(self, rng: random.Random, indoors: bool) -> None:
        self._rng = rng
        self._indoors = indoors

    def utterance(self) -> Tagged:
        shares: dict[Callable[[], Tagged], float] = {
            self._directions: 43,
            self._request: 20,
            self._chatter: 21,
            self._stop: 4,
            self._amended: 3,
            self._bare_place: 2.5,
            self._unfinished: 2,
            self._fragment: 1.5,
            self._second_thoughts: 1.5,
            self._junk: 1.5,
        }
        return self._rng.choices(list(shares), list(shares.values()))[0]()

    def _request(self) -> Tagged:
        request = self._any('requests', 'requests', 'side_requests')
        return self._maybe(0.1, 'remarks') + _STOP + request + self._maybe(0.1, 'closers')

    def _stop(self) -> Tagged:
        return self._after_directions(0.3) + self._phrase('stop', 'stop')

    def _amended(self) -> Tagged:
        ending = self._any('additions', 'additions', 'answers')
        return (
            self._phrase('go')
            + _STOP
            + [(w, 'none' if tag == 'more' else tag) for w, tag in ending]
        )

    def _bare_place(self) -> Tagged:
        return self._fill('{go} (please|||)')

    def _unfinished(self) -> Tagged:
        *words, (last, _) = self._phrase('unfinished')
        return [*self._after_directions(0.3), *words, (last, 'unfinished')]

    def _fragment(self) -> Tagged:
        return self._any('additions', 'answers', 'continuations')

    def _second_thoughts(self) -> Tagged:
        name = self._rng.choice(('second_thoughts', 'corrections'))
        return self._after_directions(0.5) + self._phrase(name, self._caveat)

    def _junk(self) -> Tagged:
        return self._phrase('junk') + self._maybe(0.4, 'junk')

    def _chatter(self) -> Tagged:
        words = self._maybe(0.15, 'openers')
        for _ in range(self._rng.choice((1, 1, 1, 2))):
            words += (
                self._phrase(self._rng.choices(list(_CHATTER), list(_CHATTER.values()))[0]) + _STOP
            )
        return words + self._maybe(0.1, 'closers')

    def _directions(self) -> Tagged:
        words = self._maybe(0.05, 'continuations') or self._aside() + _STOP
        words += self._maybe(0.3, 'openers')
        for number in range(self._rng.choice((*[1] * 11, *[2] * 6, 3, 3, 5))):
            name = self._rng.choices(list(_CLAUSES), list(_CLAUSES.values()))[0]
            beyond = {'wayfinding': 'other', 'caveats': self._caveat, 'obstacles': self._caveat}
            tag = beyond.get(name, 'none')
            clause = self._phrase(name, tag)
            if number and tag != 'none' and self._rng.random() < 0.7:
                words += self._fill('(||||,|,|.|but|, but|and)')
            elif number:
                words += self._joiner(clause)
            words += clause
            if self._rng.random() < 0.01:
                words += [(',', 'none'), *self._phrase('corrections', self._caveat)]
        return words + self._maybe(0.3, 'closers') + _STOP + self._aside()

    def _aside(self) -> Tagged:
        return self._maybe(0.1, 'remarks') or self._maybe(0.06, 'chatter')

    def _joiner(self, clause: Tagged) -> Tagged:
        """ "Go to A and keep B on your left" passes B first, so a later pass needs a "then"."""
        kinds = {tag.split('_')[0].rstrip('<') for _, tag in clause}
        if 'pass' in kinds and 'go' not in kinds:
            return self._fill('(, then|and then|. then|, after that|. after that|. next,)')
        if self._rng.random() < 0.2:
            return _STOP + self._maybe(0.2, 'remarks') + _STOP
        if self._rng.random() < 0.4:
            return self._fill('(and|and|then|and then|,|, then)')
        return self._phrase('joiners')

    @property
    def _caveat(self) -> str:
        return 'other' if self._indoors else 'caveat'

    def _after_directions(self, share: float) -> Tagged:
        return self._directions() + _STOP if self._rng.random() < share else []

    def _any(self, *names: str) -> Tagged:
        return self._phrase(self._rng.choice(names))

    def _maybe(self, share: float, name: str) -> Tagged:
        return self._phrase(name) if self._rng.random() < share else []

    def _phrase(self, name: str, tag: str = 'none') -> Tagged:
        return self._fill(draw(name, self._rng), tag)

    def _fill(self, template: str, tag: str = 'none') -> Tagged:
        return SlotFiller(self._rng, indoors=self._indoors).fill(template, tag)


_STOP: Tagged = [('.', 'none')]


def _punctuate(tagged: Tagged, *, keep: bool) -> Tagged:
    """Drop all punctuation, as speech does, or only what `split_words` would."""
    kept: Tagged = []
    for word, tag in tagged:
        if word not in PUNCTUATION or (keep and kept and kept[-1][0] not in PUNCTUATION):
            kept.append((word, tag))
    return kept[:-1] if kept and kept[-1][0] in PUNCTUATION else kept


def _disguise(token: Token, tag: str, rng: random.Random, indoors: bool) -> Token:
    """Real maps have names that we never saw, and city names borrow everyday words."""
    if token.word == NAME or token.quantity or token.word in PUNCTUATION:
        return token
    if tag.startswith(('go', 'pass', 'face', 'near')) and tag != 'nearest' and rng.random() < 0.4:
        return replace(token, word=UNKNOWN)
    if not indoors and len(token.word) > 3 and rng.random() < 0.08:
        return replace(token, link=rng.choice(_STRAY_LINKS))
    return token
