"""The landmarks that a name may mean: as labelled, by a synonym, shortened, or misheard."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property, lru_cache
from itertools import islice, product

from nav_language.language.lexicon import groups, likeliest_spellings, sound_alikes
from nav_language.language.names import is_label, keys_of, labels_in, unnumbered
from nav_language.language.words import spoken_words
from nav_language.world import Landmark

Keys = tuple[str, ...]
_LONGEST_NAME, _LONGEST_MARKED = 8, 4
_MOST_HEARINGS = 60
_SURELY_MISSPELT, _PERHAPS_MISSPELT = 0.88, 0.76
_OMISSIBLE = {'room', 'area', 'office', 'zone', 'section', 'department', 'unit', 'space', 'machine'}
_HOLDERS = {*_OMISSIBLE, 'aisle', 'counter', 'stand', 'shelf', 'corner', 'station', 'point'}
_DESCRIPTIVE = {
    *('red', 'blue', 'green', 'yellow', 'orange', 'purple', 'pink', 'brown', 'black', 'white'),
    *('grey', 'gray', 'dark', 'big', 'large', 'little', 'small', 'tall', 'long', 'short', 'wide'),
    *('narrow', 'round', 'old', 'new', 'wooden', 'wood', 'metal', 'glass', 'plastic', 'leather'),
    *(
        'double',
        'single',
        'open',
        'heavy',
        'huge',
        'comfy',
        'nice',
        'lovely',
        'main',
        'own',
        'same',
        'set',
    ),
    *('my', 'your', 'our', 'his', 'her', 'their', 'this', 'that', 'those', 'these', 'a', 'wee'),
}
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ('ph|gh$', 'f'),
        ('^[kg]n', 'n'),
        ('^wr', 'r'),
        ('^e?x', 'eks'),
        ('x', 'ks'),
        ('c(?=[eiy])|z', 's'),
        ('ck|c(?!h)|q', 'k'),
        ('y', 'i'),
        ('(?<=[^aeiou])(?:le|el|al)$', 'l'),
        ('(?<=[^aeiou])(?:re|er|or|ar|a)$', 'r'),
        ('e[ae]|ie', 'i'),
        ('(?<=..)e$', ''),
        (r'(.)\1', r'\1'),
    )
]


@dataclass(frozen=True)
class Match:
    """Indices of landmarks; if it is not `sure`, they are a guess to ask about."""

    landmarks: tuple[int, ...] = ()
    sure: bool = True
    exact: bool = False


class PlaceNames:
    """A misheard name is repaired, but a number or letter is never swapped for another.

    Args:
        is_word: Whether something is a word of its own, and so no misspelling of another.
    """

    def __init__(self, landmarks: Sequence[Landmark], is_word: Callable[[str], bool]) -> None:
        self._is_word = is_word
        self.landmarks = landmarks
        self._named = [
            (keys, index)
            for index, landmark in enumerate(landmarks)
            for name in (landmark.name, *landmark.aliases)
            if (keys := keys_of(name, True))
        ]
        self._whole: dict[str, set[int]] = defaultdict(set)
        self._short: dict[str, set[int]] = defaultdict(set)
        self._openings: dict[str, set[int]] = defaultdict(set)
        for keys, index in self._named:
            self._whole[''.join(keys)].add(index)
            for short in _shortenings(keys):
                self._short[''.join(short)].add(index)
            for size in range(1, len(keys)):
                if not labels_in(keys) and keys[size - 1] not in _DESCRIPTIVE:
                    self._openings[''.join(keys[:size])].add(index)
        self.match = lru_cache(maxsize=512)(self._match)

    def is_exact(self, words: Sequence[str]) -> bool:
        return ''.join(keys_of(' '.join(words), True)) in self._whole

    def occurrences(self, words: Sequence[str]) -> list[bool]:
        """For each word, whether it is part of a name, a short form or a synonym of one."""
        found = [False] * len(words)
        keys = [''.join(keys_of(word, True)) for word in words]
        for first in (index for index, key in enumerate(keys) if key):
            for last in range(first + 1, min(first + _LONGEST_MARKED, len(words)) + 1):
                if keys[last - 1] and ''.join(keys[first:last]) in self.spellings:
                    found[first:last] = [True] * (last - first)
        return found

    @cached_property
    def spellings(self) -> set[str]:
        names = {*self._whole, *self._short, *self._openings}
        synonyms = {''.join(keys) for name in self._whole for keys in _synonyms().get(name, ())}
        return {name for name in names | synonyms if len(name) > 1 and not is_label(name)}

    def _match(self, words: tuple[str, ...]) -> Match:
        keys = keys_of(' '.join(words), True)[-_LONGEST_NAME:]
        if found := self._whole.get(''.join(keys)):
            return Match(tuple(sorted(found)), exact=True)
        plain = _undescribed(keys)
        is_a_real_place = ''.join(unnumbered(plain)) in _synonyms()
        hearings = [_undescribed(each) for each in _hearings(words[-_LONGEST_NAME:])]
        if is_a_real_place:  # A garage is no misheard garbage, but "ward bee" is ward B.
            hearings = [each for each in hearings if unnumbered(each) == unnumbered(plain)]
        if len(plain) == 1 and plain[0] in _OMISSIBLE - {'office', 'machine'}:
            return Match()
        found = self._look_up([keys, plain]) or self._look_up(hearings)
        if found:
            return Match(tuple(sorted(found)))
        likeness, found = self._closest([plain, *hearings[:8]])
        misspelt = likeness >= _SURELY_MISSPELT and not all(map(self._is_word, words))
        sounds = {_consonants(name) for name, index in self._named if index in found}
        alike = likeness == 1 or (len(_consonants(plain)) > 3 and _consonants(plain) in sounds)
        if (misspelt or alike) and not is_a_real_place:
            return Match(tuple(sorted(found)))
        for size in range(1, len(plain)):
            if not labels_in(plain[:size]) and (heads := self._look_up([plain[size:]])):
                things = all(self.landmarks[index].kind == 'object' for index in heads)
                whole = ''.join(plain[size:]) in self._whole
                return Match(tuple(sorted(heads)), sure=things and whole and not is_a_real_place)
        if likeness < _PERHAPS_MISSPELT or is_a_real_place:
            found = self._within(plain)
        return Match(tuple(sorted(found)), sure=False)

    def _look_up(self, spellings: Iterable[Keys]) -> set[int]:
        spellings = list(dict.fromkeys(filter(None, spellings)))
        trimmed = [keys[:-1] for keys in spellings if keys[-1] in _HOLDERS and len(keys) > 1]
        once = [each for keys in spellings for each in _reworded(keys)]
        wholly = [each for keys in spellings for each in _synonyms().get(''.join(keys), ())]
        for table, tried in (
            (self._whole, spellings),
            (self._short, spellings),
            (self._whole, once),
            (self._short, wholly),
            (self._whole, trimmed),
            (self._short, once),
            (self._short, [keys[:-1] for keys in wholly if keys[-1] in _OMISSIBLE]),
            (self._short, trimmed),
            (self._openings, spellings),
        ):
            if found := {index for keys in tried for index in table.get(''.join(keys), ())}:
                return found
        return set()

    def _closest(self, spellings: Sequence[Keys]) -> tuple[float, set[int]]:
        """The landmarks that sound most like any of the spellings, and how much they do."""
        best: dict[int, float] = defaultdict(float)
        for keys in spellings:
            matcher = SequenceMatcher(None, b=_sound(keys))
            for name, index in self._named:
                if labels_in(keys) in ([], labels_in(name)):
                    matcher.set_seq1(_sound(name))
                    if matcher.quick_ratio() >= _PERHAPS_MISSPELT:
                        best[index] = max(best[index], matcher.ratio())
        likeness = max(best.values(), default=0.0)
        return likeness, {index for index, each in best.items() if each == likeness}

    def _within(self, keys: Keys) -> set[int]:
        """Landmarks whose whole name is among the words, as "mailbox" is in "mailbox wall"."""
        runs = [keys[first:last] for last in range(len(keys) + 1) for first in range(last)]
        fitting = [run for run in runs if labels_in(run) == labels_in(keys)]
        return {index for run in fitting for index in self._whole.get(''.join(run), ())}


def is_plain(words: Sequence[str]) -> bool:
    """Whether a name is one word, with at most its colour, size or the like before it."""
    return len(_undescribed(keys_of(' '.join(words), True))) <= 1


def sound_of(name: str) -> str:
    """What names have in common that a recogniser may write for one another."""
    words = [likeliest_spellings().get(word, word) for word in spoken_words(name)]
    keys = keys_of(' '.join(words), True)
    return ' '.join([_sound(keys), *labels_in(keys)])


def _undescribed(keys: Keys) -> Keys:
    while len(keys) > 1 and keys[0] in _DESCRIPTIVE:
        keys = keys[1:]
    return keys


def _shortenings(keys: Keys) -> Iterator[Keys]:
    """What people leave of "blue exam room 2": "exam room", "room 2", "blue exam 2" and so on."""
    bare, labels = tuple(unnumbered(keys)), tuple(labels_in(keys))
    stems = [bare[first:] for first in range(len(bare))]
    if len(bare) > 1 and bare[-1] in _OMISSIBLE:
        stems += [bare[first:-1] for first in range(len(bare) - 1)]
    for stem in stems:
        yield from (stem, (*stem, *labels))
    yield from (keys[first:] for first in range(1, len(keys)))
    if keys[-1] in _OMISSIBLE:
        yield keys[:-1]


def _hearings(words: Sequence[str]) -> Iterator[Keys]:
    """What the words may have been before a recogniser spelt them."""
    options = [
        (word,) if labels_in(keys_of(word, True)) else (word, *sound_alikes().get(word, ()))
        for word in words
    ]
    for spelling in islice(product(*options), 1, _MOST_HEARINGS):
        yield keys_of(' '.join(spelling), True)


def _reworded(keys: Keys) -> Iterator[Keys]:
    for last in range(len(keys) + 1):
        for first in range(last):
            for synonym in _synonyms().get(''.join(keys[first:last]), ()):
                yield (*keys[:first], *synonym, *keys[last:])


@cache
def _synonyms() -> dict[str, list[Keys]]:
    table: dict[str, list[Keys]] = defaultdict(list)
    for group in groups('synonyms'):
        names = [keys_of(name, True) for name in group]
        for name in names:
            table[''.join(name)] += names
    return dict(table)


def _consonants(keys: Keys) -> str:
    return re.sub('[aeiouwh]', '', _sound(keys))


@lru_cache(maxsize=4096)
def _sound(keys: Keys) -> str:
    words = unnumbered(keys)
    for spelling, sound in _SOUNDS:
        words = [spelling.sub(sound, word) for word in words]
    return ''.join(words)
