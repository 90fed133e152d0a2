"""What each run of words that are no cues names on the map."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from nav_language.interpreter.plain.vocabulary import is_cue
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Link, Token, tokenize
from nav_language.language.words import spoken_words
from nav_language.route.street import BESIDE
from nav_language.world import Landmark

_MOST_STREETS = 3  # A word that is in more names than this, like "rue", names none of them.


@dataclass(frozen=True)
class Name:
    """Words, and the landmarks that they may mean; a guess fits only some of the words.

    A `certain` name is one wherever it stands; others only after a word like "at".
    """

    said: str
    landmarks: tuple[int, ...] = ()
    sort: Literal['street', 'place', 'kind', 'guess', 'unknown'] = 'unknown'
    certain: bool = False


class Namer:
    """Weighs all the words of a name together.

    Args:
        english: Words that may be part of a name by chance.
    """

    def __init__(
        self, landmarks: Sequence[Landmark], names: NameIndex, english: Container[str]
    ) -> None:
        self._landmarks = landmarks
        self._names = names
        self._english = english

    def split(self, tokens: Sequence[Token]) -> list[Token | Name]:
        """Cues and quantities as they are, and all between them as names."""
        parts: list[Token | Name] = []
        for part in self._split(tokens):
            if len(parts) > 1 and parts[-2].said == 'the' and (both := self._on(parts[-1], part)):
                parts[-1] = both
            else:
                parts.append(part)
        return parts

    def _on(self, street: Token | Name, kind: Token | Name) -> Name | None:
        """One name for "the High Street library", if there is such a thing on that street."""
        if not (isinstance(street, Name) and isinstance(kind, Name)):
            return None
        if (street.sort, kind.sort) != ('street', 'kind'):
            return None
        line = np.vstack([self._landmarks[index].points for index in street.landmarks])
        there = [i for i in kind.landmarks if cdist(self._landmarks[i].points, line).min() < BESIDE]
        return Name(f'{street.said} {kind.said}', tuple(there), 'place', True) if there else None

    def _split(self, tokens: Sequence[Token]) -> Iterator[Token | Name]:
        linked = [part for token in self._names.link(tokens) for part in self._freed(token)]
        for is_name, group in groupby(linked, lambda t: not t.quantity and not is_cue(t.said)):
            if not is_name:
                yield from group
                continue
            for is_street, words in groupby(group, self._is_a_whole_street):
                if is_street:
                    yield from map(self._street, words)
                else:
                    yield self._name(list(words))

    def landmarks_of(self, words: str) -> tuple[int, ...]:
        """What some words mean, if together they are one name and all of them fit it."""
        linked = self._names.link(tokenize(words))
        if not linked or not all(each.landmarks for each in linked):
            return ()
        parts = list(self._split(tokenize(words)))
        if len(parts) > 1 and any(map(self._is_a_whole_street, linked)):
            return (self._on(parts[0], parts[-1]) or Name(words)).landmarks
        name = self._name(linked)
        if len(linked) == 1:  # "The Hilton" is short for "Hilton Strand", but "Strand" is not.
            return tuple(i for i in name.landmarks if self._first_word(i) == words)
        return name.landmarks if name.sort != 'guess' else ()

    def _first_word(self, index: int) -> str:
        return ''.join(spoken_words(self._landmarks[index].name)[:1])

    def _freed(self, token: Token) -> list[Token]:
        """In "the second exit" nobody means the Exit Bar or 2nd Street."""
        if not token.landmarks or self._is_address(token):
            return [token]
        parts = tokenize(token.said)
        if len(parts) > 1 and self._is_a_whole_street(token):
            return [token]
        return parts if all(is_cue(part.said) or part.quantity for part in parts) else [token]

    def _is_address(self, token: Token) -> bool:
        return token.link == Link.THING and not self._names.containing(token.said)

    def _is_a_whole_street(self, token: Token) -> bool:
        called = self._names.called(token.said) if token.landmarks else ()
        return any(self._landmarks[index].kind == 'street' for index in called)

    def _street(self, token: Token) -> Name:
        called = self._names.called(token.said)
        streets = tuple(index for index in called if self._landmarks[index].kind == 'street')
        return Name(token.said, streets, 'street', True)

    def _name(self, words: list[Token]) -> Name:
        said, names = ' '.join(each.said for each in words), self._names
        fits = [{*each.landmarks, *names.containing(each.said)} for each in words]
        shared = set.intersection(*fits)
        whole = [each for each in words if each.link != Link.CATEGORY and self._is_certain(each)]
        if whole:
            return Name(said, self._refined(whole[0], shared, len(words)), 'place', True)
        kinds = [names.of_kind(each.said) for each in words if names.of_kind(each.said)]
        if len(kinds) == len(words):
            return Name(said, tuple(sorted(shared & {*kinds[-1]})) or kinds[-1], 'kind')
        streets = sorted(each for each in shared if self._landmarks[each].kind == 'street')
        foreign = any(word not in self._english for word in said.split())
        if 0 < len(streets) <= _MOST_STREETS and (foreign or shared == {*streets}):
            return Name(said, tuple(streets), 'street')
        if places := sorted(shared - {*streets}):
            return Name(said, tuple(places), 'place', foreign)
        if shared:
            return Name(said)
        rarest = min(filter(None, fits), key=len, default=set())
        places = [each for each in rarest if self._landmarks[each].kind != 'street']
        if kinds or (places and sum(map(bool, fits)) > len(words) / 2):
            return Name(said, kinds[-1] if kinds else tuple(sorted(places)), 'guess')
        return Name(said)

    def _refined(self, whole: Token, shared: set[int], words: int) -> tuple[int, ...]:
        """With more words, a whole name may be part of a longer one: "the Aktia bank"."""
        places = sorted(each for each in shared if self._landmarks[each].kind != 'street')
        return (
            tuple(places)
            if places and words > 1
            else self._names.called(whole.said) or whole.landmarks
        )

    def _is_certain(self, token: Token) -> bool:
        """Whether it is a whole name, and hardly one by chance."""
        remarkable = ' ' in token.said or token.said not in self._english
        return self._is_address(token) or (remarkable and bool(self._names.called(token.said)))
