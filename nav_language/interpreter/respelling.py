"""Foreign names as an English recogniser writes them, and house numbers, found before reading."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np

from nav_language.interpreter.plain.vocabulary import is_cue
from nav_language.language.names import NameIndex
from nav_language.language.tokens import NAME, Link, Token, tokenize
from nav_language.language.words import PUNCTUATION, spoken_words
from nav_language.route.route import NoRouteError
from nav_language.world import Landmark
from nav_language.world.addresses import address, is_house
from nav_language.world.geometry import Floats

_SOUNDS = tuple(
    (re.compile(spelling), sound)
    for spelling, sound in (
        ('ph', 'f'),
        ('sch|sh|ch|c(?=[eiy])|z', 's'),
        ('x', 'ks'),
        ('[cq]', 'k'),
        ('(?<![aeious])w', 'v'),
        ('gh|h', ''),
        ('[aeiouyjw]+', 'a'),
        (r'(.)\1+', r'\1'),
    )
)
_SILENT_ENDING = re.compile(r'(?<=\w\w)(?:ue?s?|e?s|e|x)$|(?<=^[dl]e)s$')
MOST_WORDS = 7
_SHORTEST, _SHORTEST_INEXACT = 6, 10
_LEAST_ALIKE = (0.55, 0.72)  # In spelling: with the same sound, and with one slip.
_SLIP, _SPELLING = 2, 3  # What each counts for, in sounds.
_IN_REACH = 3000.0
_COUNTED = re.compile(r'more|block|junction|intersection|cross|light|street|road|turn|set')


class Respeller:
    """Finds names by their consonants, which survive being misheard better than vowels do.

    Args:
        english: Words that need no respelling.
    """

    def __init__(
        self, landmarks: Sequence[Landmark], names: NameIndex, english: Container[str]
    ) -> None:
        self._landmarks = landmarks
        self._names = names
        self._english = english
        self._houses = {each.name: i for i, each in enumerate(landmarks) if is_house(each)}

    def tokens(self, text: str, here: Floats) -> list[Token]:
        """Tokens with the names spelt as on the map, and each address as one.

        Raises:
            NoRouteError: A street has house numbers, but not that one.
        """
        tokens = tokenize(text)
        taken: set[int] = set()
        chosen = []
        for _, first, end, name in sorted(self._heard(tokens, here)):
            if taken.isdisjoint(range(first, end)):
                taken.update(range(first, end))
                chosen.append((first, end, name))
        for first, end, name in sorted(chosen, reverse=True):
            tokens[first:end] = tokenize(name)
        return self.with_addresses(tokens)

    def with_addresses(self, tokens: list[Token]) -> list[Token]:
        numbered = self._houses and any(map(_house_number, tokens))
        return list(self._addresses_joined(tokens)) if numbered else tokens

    @cached_property
    def _by_sound(self) -> dict[str, list[tuple[str, str, int]]]:
        """Slow to make, and not needed until a foreign word is heard."""
        table = defaultdict(list)
        for index, landmark in enumerate(self._landmarks):
            for name in () if is_house(landmark) else (landmark.name, *landmark.aliases):
                words = spoken_words(name)
                for sound in sounds_of(words):
                    entry = sound, ' '.join(words), index
                    for key in _near(sound):
                        table[key].append(entry)
        return table

    def _heard(
        self, tokens: list[Token], here: Floats
    ) -> Iterator[tuple[tuple[float, ...], int, int, str]]:
        """Runs of tokens that sound like a name, each after a key that sorts the best first."""
        words = [token.said for token in tokens]
        foreign = {t.said for t in tokens if not t.quantity and not self._is_english(t.said)}
        for first in range(len(words)):
            for end in range(first + 1, min(first + MOST_WORDS, len(words)) + 1):
                if words[end - 1] in PUNCTUATION or ' ' in words[end - 1]:
                    break
                if strange := foreign.intersection(words[first:end]):
                    for rank, name in self._matches(words[first:end], strange, here):
                        yield rank, first, end, name

    def _is_english(self, word: str) -> bool:
        return word in self._english or is_cue(word)

    def _matches(
        self, words: list[str], foreign: set[str], here: Floats
    ) -> Iterator[tuple[tuple[float, ...], str]]:
        said, sounds = ' '.join(words), sounds_of(words)
        if sounds and self._names.called(said):
            yield (-max(map(len, sounds)) - 2 * _SPELLING, 0.0), said
            return
        similar = {m for s in sounds for key in _near(s) for m in self._by_sound.get(key, ())}
        for sound, name, index in similar:
            spelt = name.replace(' ', '')
            alike = SequenceMatcher(None, ''.join(words), spelt).ratio()
            gap = np.hypot(*(self._landmarks[index].points - here).T).min()
            # Words that are on the map as they stand were heard rightly.
            overrules = all(map(self._names.containing, foreign)) and any(
                word not in spelt for word in foreign
            )
            slipped = sound not in sounds
            if alike > _LEAST_ALIKE[slipped] and gap < _IN_REACH and not overrules:
                yield (-len(sound) + _SLIP * slipped - _SPELLING * alike, gap), name

    def _addresses_joined(self, tokens: list[Token]) -> Iterator[Token]:
        linked, index, street = list(map(_number_freed, self._names.link(tokens))), 0, None
        while index < len(linked):
            size, house = self._address_at(linked[index : index + 4])
            if street and linked[index].said == 'number':
                size, house = self._number_on(street, linked[index : index + 5])
            street = linked[index] if linked[index].link == Link.STREET else street
            houses: tuple[int, ...] = () if house is None else (house,)
            if not street and (anywhere := self._number_anywhere(linked[index : index + 5])):
                size, houses = 2, anywhere
            said = ' '.join(token.said for token in linked[index : index + size])
            if houses:
                yield Token(NAME, said, link=Link.THING, landmarks=houses)
            else:
                yield from tokenize(said) if linked[index].landmarks else [linked[index]]
            index += size

    def _number_anywhere(self, tokens: list[Token]) -> tuple[int, ...]:
        """With no street named, "number 12" is on whichever one the robot is told to take."""
        number = tokens[0].said == 'number' and len(tokens) > 1 and _house_number(tokens[1])
        if not number or any(token.link == Link.STREET for token in tokens):
            return ()
        return tuple(i for name, i in self._houses.items() if name.endswith(address('', number)))

    def _number_on(self, street: Token, tokens: list[Token]) -> tuple[int, int | None]:
        """Read "number 12" as on the street last named, unless one follows."""
        if self._address_at(tokens[1:])[1] is not None:
            return 1, None
        size, house = self._address_at([street, *tokens[1:2]])
        return size, house

    def _address_at(self, tokens: list[Token]) -> tuple[int, int | None]:
        """How many tokens make "High Street 12" or "12 on High Street", and its landmark."""
        for size in (2, 3):
            ends, between = tokens[: size : size - 1], [t.said for t in tokens[1 : size - 1]]
            if len(ends) < 2 or between not in (
                [],
                ['number'],
                ['on'],
                [','],
                ['a'],
                ['b'],
                ['bis'],
            ):
                continue
            for street, token in (ends, ends[::-1]):
                number = _house_number(token)
                names = [self._landmarks[index].name for index in street.landmarks]
                counts = token is ends[1] and any(_COUNTED.match(t.said) for t in tokens[size:][:1])
                if street.link != Link.STREET or not number or counts:
                    continue
                houses = [self._houses.get(address(name, number)) for name in names]
                found = [house for house in houses if house is not None]
                if len(found) == 1 and (between != [','] or token is ends[0]):
                    return size, found[0]
                if token.said != 'one' and between in ([], ['number']):
                    raise NoRouteError(f'My map has no number {number} on {names[0]}.')
        return 1, None


def _number_freed(token: Token) -> Token:
    """A number stays one, though a name such as "Route 7" has it too."""
    first, *rest = tokenize(token.said) or [token]
    return first if first.quantity and not rest else token


def _house_number(token: Token) -> int:
    quantity = token.quantity
    return int(quantity.value) if quantity and quantity.kind == 'number' else 0


def sounds_of(words: Sequence[str]) -> set[str]:
    """With every letter spoken, and with endings silent as in French and English."""
    sounds = set()
    for spelt in {''.join(words), ''.join(_SILENT_ENDING.sub('', word) for word in words)}:
        for spelling, sound in _SOUNDS:
            spelt = spelling.sub(sound, spelt)
        sounds.add(spelt)
    return {sound for sound in sounds if len(sound) >= _SHORTEST}


def _near(sound: str) -> set[str]:
    """Two sounds that are one slip apart share one of these."""
    slips = range(len(sound)) if len(sound) >= _SHORTEST_INEXACT else ()
    return {sound, *(sound[:i] + sound[i + 1 :] for i in slips)}
