"""Finding the landmarks that words refer to."""

import bisect
import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import cKDTree

from nav_language.language.tokens import NAME, Link, Token, tokenize
from nav_language.language.words import PUNCTUATION
from nav_language.world import Landmark
from nav_language.world.addresses import is_house
from nav_language.world.geometry import Floats

_LONGEST_NAME = 8
_SHORTEST_MISSPELT = 6
_SKIPPED = {'the', 'of', 'and', 'number'}
_ABBREVIATIONS = {
    'st': 'street',
    'saint': 'street',
    'ave': 'avenue',
    'av': 'avenue',
    'rd': 'road',
    'blvd': 'boulevard',
    'dr': 'doctor',
    'theater': 'theatre',
    'center': 'centre',
    **{word: f'#{n}number#' for n, word in enumerate(('premier', 'ii', 'iii', 'iv'), 1)},
}
_COMPASS = {'n': 'north', 'e': 'east', 's': 'south', 'w': 'west'}
_EVERYDAY = {
    *('a', 'an', 'on', 'in', 'at', 'to', 'is', 'it', 'by', 'for', 'with', 'up', 'you', 'your'),
    *('will', 'be', 'go', 'turn', 'stop', 'left', 'right', 'straight', 'next', 'end', 'way'),
    *('street', 'avenue', 'road', 'place', 'corner', 'block', 'light', 'traffic', 'building'),
    *('just', 'half', 'side', 'near', 'middle', 'walk', 'head', 'pass', 'start', 'cross'),
    *('more', 'all', 'may', 'take', 'down', 'no', 'hand', 'little', 'well', 'see', 'bear'),
    *_COMPASS.values(),
}
CATEGORY_WORDS = {
    'place of worship': ('church', 'synagogue', 'temple', 'mosque'),
    'bicycle rental': ('bike', 'bike rental', 'bike share', 'citibike'),
    'bicycle parking': ('bike', 'bike rack', 'bike parking'),
    'cafe': ('coffee', 'coffee shop'),
    'cinema': ('movie', 'theatre'),
    'supermarket': ('grocery', 'grocery store'),
    'fuel': ('gas', 'gas station', 'petrol station'),
    'pharmacy': ('drugstore', 'chemist'),
    'parking': ('garage', 'car park', 'parking lot'),
    'fast food': ('restaurant',),
    'pub': ('bar',),
    'pitch': ('court', 'field', 'ballfield'),
    'park': ('green space', 'green area', 'plaza'),
    'garden': ('green space', 'green area'),
    'square': ('plaza',),
    'grave yard': ('cemetery',),
    'police': ('police station', 'precinct'),
    'laundry': ('laundromat', 'launderette'),
    'dry cleaning': ('laundromat', 'dry cleaner'),
}
_Table = defaultdict[str, set[int]]


class NameIndex:
    """The names on a map, blind to case, accents, spacing, plurals and how numbers are spelt."""

    def __init__(self, landmarks: Sequence[Landmark], *, indoors: bool) -> None:
        self._landmarks = landmarks
        self._indoors = indoors
        self._whole: _Table = defaultdict(set)
        self._parts: _Table = defaultdict(set)
        self._categories: _Table = defaultdict(set)
        self._streets: _Table = defaultdict(set)
        self._whole_streets: _Table = defaultdict(set)
        for index, landmark in enumerate(landmarks):
            if is_house(landmark):
                continue
            for name in (landmark.name, *landmark.aliases):
                self._add_name(index, self._keys(name), landmark.kind == 'street')
            for category in landmark.categories:
                for words in (category, *CATEGORY_WORDS.get(category, ())):
                    for part in _runs(self._keys(words)):
                        if _distinctive(part):
                            self._categories[''.join(part)].add(index)
        self._sorted_keys = sorted({*self._whole, *self._parts, *self._categories, *self._streets})

    def link(self, tokens: Sequence[Token], among: set[int] | None = None) -> list[Token]:
        """Make each name one token that lists its landmarks, out of `among` if that is given.

        Indoors only whole names count. On streets so do parts of names, kinds of place and slight
        misspellings, since the lattice weighs them against the rest of the route.
        """
        keys = [_key(token, self._indoors) for token in tokens]
        if not self._indoors:
            keys = _spell_out_compass(keys)
        linked: list[Token] = []
        start = 0
        while start < len(tokens):
            end, link, found = self._longest_match(keys, start, among)
            token = tokens[start]
            if found:
                plain = not self._indoors and (end == start + 1 or token.quantity)
                token = Token(
                    token.word if plain or link == Link.CATEGORY else NAME,
                    ' '.join(part.said for part in tokens[start:end]),
                    link=link,
                    landmarks=tuple(sorted(found)),
                )
            merged = _same_name(linked[-1], token) if linked else None
            linked[len(linked) - bool(merged) :] = [merged or token]
            start = end
        return linked

    def around(self, point: Floats, radius: float) -> set[int]:
        """The landmarks that come within a radius of a point."""
        tree, owners = self._positions
        return set(owners[tree.query_ball_point(point, radius)].tolist())

    def called(self, words: str) -> tuple[int, ...]:
        """The streets and things that have the words for a whole name."""
        key = ''.join(self._keys(words))
        return tuple(sorted({*self._whole.get(key, ()), *self._whole_streets.get(key, ())}))

    def containing(self, words: str) -> set[int]:
        """Every street and thing that has the words in a name, or is of that kind."""
        key = ''.join(self._keys(words))
        tables = (self._whole, self._parts, self._categories, self._streets)
        return set().union(*(table.get(key, ()) for table in tables))

    def of_kind(self, words: str) -> tuple[int, ...]:
        """Landmarks that are such a thing, rather than having it in their names."""
        return tuple(sorted(self._categories.get(''.join(self._keys(words)), ())))

    def ending_with(self, words: str) -> tuple[int, ...]:
        """Landmarks that the words are short for, as "table" is for "coffee table"."""
        key = ''.join(self._keys(words))
        return tuple(
            index
            for index in sorted(self._parts.get(key, ()))
            if any(
                ''.join(unnumbered(self._keys(name))).endswith(key)
                for name in self._names_of(index)
            )
        )

    def resembling(self, words: str) -> tuple[int, ...]:
        """Landmarks that may have been meant by an unknown name; never one of another number."""
        keys = self._keys(words)
        for size in range(1, len(keys)):
            if found := self._whole.get(''.join(keys[size:])):
                return tuple(sorted(found))
        for match in difflib.get_close_matches(''.join(keys), self._whole, cutoff=0.8):
            found = {
                index
                for index in self._whole[match]
                if any(
                    labels_in(self._keys(name)) == labels_in(keys) for name in self._names_of(index)
                )
            }
            if found:
                return tuple(sorted(found))
        return ()

    def _keys(self, name: str) -> tuple[str, ...]:
        return keys_of(name, self._indoors)

    def _names_of(self, index: int) -> tuple[str, ...]:
        landmark = self._landmarks[index]
        return (landmark.name, *landmark.aliases)

    def _add_name(self, index: int, keys: Sequence[str], is_street: bool) -> None:
        if is_street:
            self._whole_streets[''.join(keys)].add(index)
            for part in _runs(keys):
                if len(part) == len(keys) or any(key not in _EVERYDAY for key in part):
                    self._streets[''.join(part)].add(index)
            return
        if keys and (self._indoors or _distinctive(keys) or len(keys) > 1):
            self._whole[''.join(keys)].add(index)
        for part in _runs(keys):
            if _distinctive(part):
                self._parts[''.join(part)].add(index)

    def _longest_match(
        self, keys: list[str], start: int, among: set[int] | None
    ) -> tuple[int, Link, set[int]]:
        longest = start + 1
        while longest < min(start + _LONGEST_NAME, len(keys)) and self._may_go_on(
            keys[start:longest]
        ):
            longest += 1
        for end in range(longest, start, -1):
            span = keys[start:end]
            if not span[0] or not span[-1]:
                continue
            for link, found in self._matches(span):
                found = found if among is None else found & among
                if found:
                    return end, link, found
        return start + 1, Link.NONE, set()

    def _may_go_on(self, span: list[str]) -> bool:
        """Whether any name begins with these words."""
        key = ''.join(span)
        following = bisect.bisect(self._sorted_keys, key)
        return bool(key) and ''.join(self._sorted_keys[following : following + 1]).startswith(key)

    def _matches(self, span: list[str]) -> Iterator[tuple[Link, set[int]]]:
        """What a run of words may refer to, the likeliest reading first."""
        key = ''.join(span)
        whole = self._whole.get(key, set())
        if self._indoors:
            regions = whole and all(self._landmarks[index].is_region for index in whole)
            yield Link.REGION if regions else Link.THING, whole
            return
        parts = self._parts.get(key, set())
        yield Link.STREET, self._streets.get(key, set())
        if key in self._categories:
            yield Link.CATEGORY, self._categories[key] | parts
        yield Link.THING, whole
        if _distinctive(span):
            yield Link.PART_OF_NAME, parts
            if len(key) >= _SHORTEST_MISSPELT and len(span) == 1:
                similar = (self._misspelt.get(typo, ()) for typo in _with_a_letter_less(key))
                yield Link.PART_OF_NAME, set().union(*similar)

    @cached_property
    def _misspelt(self) -> _Table:
        table: _Table = defaultdict(set)
        for key, found in self._parts.items():
            if _SHORTEST_MISSPELT <= len(key) <= 2 * _SHORTEST_MISSPELT:
                for typo in _with_a_letter_less(key):
                    table[typo] |= found
        return table

    @cached_property
    def _positions(self) -> tuple[cKDTree, np.ndarray]:
        shapes = [landmark.points for landmark in self._landmarks]
        owners = np.repeat(np.arange(len(shapes)), [len(shape) for shape in shapes])
        return cKDTree(np.vstack([np.empty((0, 2)), *shapes])), owners


def _same_name(first: Token, second: Token) -> Token | None:
    """One token for two that name the same place, as in "Kaufman Hall Technology"."""
    partial = Link.PART_OF_NAME in (first.link, second.link)
    shared = tuple(sorted(set(first.landmarks) & set(second.landmarks))) if partial else ()
    if not shared:
        return None
    said = f'{first.said} {second.said}'
    return replace(first, word=NAME, said=said, link=Link.THING, landmarks=shared)


def _key(token: Token, indoors: bool) -> str:
    if token.quantity:
        # People say "33 Street" for "33rd Street", but "first" never means the room called "1".
        loose = token.quantity.kind == 'ordinal' and not indoors
        return f'#{token.quantity.value:.12g}{"number" if loose else token.quantity.kind}#'
    word = token.said
    if word in _SKIPPED:
        return ''
    word = _ABBREVIATIONS.get(word, word)
    return word[:-1] if len(word) > 3 and word.endswith('s') and word[-2] != 's' else word


@lru_cache(maxsize=4096)
def keys_of(name: str, indoors: bool) -> tuple[str, ...]:
    keys = (_key(token, indoors) for token in tokenize(name) if token.word not in PUNCTUATION)
    return tuple(key for key in keys if key)


def _spell_out_compass(keys: list[str]) -> list[str]:
    """Read "W 33rd" as "West 33rd"."""
    pairs = zip(keys, [*keys[1:], ''], strict=False)
    return [_COMPASS.get(key, key) if after.startswith('#') else key for key, after in pairs]


def _runs(keys: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(len(keys)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(keys)) + 1):
            yield keys[start:end]


def is_label(key: str) -> bool:
    """Whether it is a number or a letter, as tells "ward B" from "ward C"."""
    return key.startswith('#') or (len(key) == 1 and key.isascii())


def labels_in(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if is_label(key)]


def unnumbered(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if not is_label(key)]


def _distinctive(keys: Iterable[str]) -> bool:
    return any(key and key not in _EVERYDAY and not is_label(key) for key in keys)


def _with_a_letter_less(key: str) -> set[str]:
    return {key, *(key[:i] + key[i + 1 :] for i in range(len(key)))}
