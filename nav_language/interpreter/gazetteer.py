"""Where on a large map the things that an utterance names lie, without laying the map out."""

import zlib
from array import array
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from nav_language import language
from nav_language.interpreter.plain.naming import Name, Namer
from nav_language.interpreter.respelling import MOST_WORDS, Respeller, sounds_of
from nav_language.language.names import CATEGORY_WORDS, NameIndex, keys_of
from nav_language.language.tokens import Token, tokenize
from nav_language.language.words import spoken_words
from nav_language.route.route import NoRouteError
from nav_language.world.access import Tags
from nav_language.world.addresses import is_house
from nav_language.world.cache import Arrays, cached, fingerprint
from nav_language.world.geometry import Floats, Indices
from nav_language.world.region import Region
from nav_language.world.tagging import aliases_of, categories_of

FARTHEST = 10_000.0
_NEAREST_FEW = 4


class Gazetteer:
    """An index of words picks a few features; the usual rules for names then choose among those.

    Args:
        english: The words that the reader knows.
    """

    def __init__(self, region: Region, english: Container[str]) -> None:
        self._region = region
        self._english = english
        sources = [*Path(language.__file__).parent.glob('*.*'), *Path(__file__).parent.glob('*.py')]
        index = cached(fingerprint(sources, region.key), self._indexed)
        self._hashes, self._tag_sets = index['hashes'], index['tag_sets']

    def find(self, text: str, here: Floats, *, whole: bool) -> list[tuple[Name, Floats]]:
        """The names in a text that are on the map, each with its closest point.

        Args:
            whole: Leave out those that are only part of a name.
        """
        region, tokens = self._region, tokenize(text)
        chosen = self._nearest(_keys_in(tokens), here, _NEAREST_FEW)
        if any(token.quantity and token.quantity.kind == 'number' for token in tokens):
            tags = map(region.extract.tags, region.extract.tag_sets[chosen])
            streets = {f'@{each["name"]}' for each in tags if 'name' in each}
            if len(houses := self._nearest(streets, here, None)):
                chosen = np.union1d(chosen, region.extract.with_numbering(houses))
        landmarks = region.world_of(chosen).landmarks
        names = NameIndex(landmarks, indoors=False)
        with suppress(NoRouteError):  # The street is still worth finding, to say what it lacks.
            tokens = Respeller(landmarks, names, self._english).tokens(text, here)
        found = []
        for name in Namer(landmarks, names, self._english).split(tokens):
            if not isinstance(name, Name) or name.sort in ('guess', 'unknown'):
                continue
            exact = name.sort == 'kind' or is_house(landmarks[name.landmarks[0]])
            if exact or names.called(name.said) or not whole:
                points = np.concatenate([landmarks[each].points for each in name.landmarks])
                found.append((name, points[np.hypot(*(points - here).T).argmin()]))
        return found

    def _nearest(self, keys: Iterable[str], here: Floats, most: int | None) -> Indices:
        """For each key, the features within reach that are closest."""
        extract, hashes = self._region.extract, np.array([*map(_hash, keys)], np.uint32)
        ends = (np.searchsorted(self._hashes, hashes, side) for side in ('left', 'right'))
        groups = [self._tag_sets[a:b] for a, b in zip(*ends, strict=True) if b > a]
        wanted = np.zeros(len(extract.text_starts), bool)
        for group in groups:
            wanted[group] = True
        features, point = np.flatnonzero(wanted[extract.tag_sets]), self._region.on_plane(here)[0]
        gaps = extract.gaps(point, point, features)
        features = features[np.argsort(gaps, kind='stable')[: (gaps < FARTHEST).sum()]]
        found = [features[np.isin(extract.tag_sets[features], each)][:most] for each in groups]
        return np.unique(np.concatenate([features[:0], *found]))

    def _indexed(self) -> Arrays:
        extract, entries = self._region.extract, array('I')
        hashes_of = lru_cache(100_000)(lambda name: [*map(_hash, _keys_for(name))])
        for tag_set in range(len(extract.text_starts) - 1):
            tags = extract.tags(tag_set)
            hashes = {each for name in _names(tags) for each in hashes_of(name)}
            if 'addr:street' in tags:
                hashes.add(_hash(f'@{tags["addr:street"]}'))
            for each in hashes:
                entries.extend((each, tag_set))
        table = np.asarray(entries).reshape(-1, 2)
        order = np.argsort(table[:, 0], kind='stable')
        return {'hashes': table[order, 0], 'tag_sets': table[order, 1]}


def _names(tags: Tags) -> Iterator[str]:
    yield from (tags.get('name', ''), *aliases_of(tags))
    for category in categories_of(tags):
        yield from (category, *CATEGORY_WORDS.get(category, ()))


def _keys_for(name: str) -> set[str]:
    """Each word of a name, the whole of it, and its sound."""
    words = keys_of(name, False)
    return {*words, f'={"".join(words)}', *(f'~{each}' for each in sounds_of(spoken_words(name)))}


def _keys_in(tokens: list[Token]) -> set[str]:
    """Those of every run of words that may be a name."""
    said = [token.said for token in tokens]
    runs = (said[i : i + size] for i in range(len(said)) for size in range(1, MOST_WORDS + 1))
    return set().union(*map(_keys_for, set(map(' '.join, runs))))


def _hash(key: str) -> int:
    return zlib.crc32(key.encode(errors='replace'))
