"""What a name says about its place, and giving and taking names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from nav_language.files import read_yaml
from nav_language.language.lexicon import groups
from nav_language.language.names import keys_of, labels_in, unnumbered
from nav_language.language.words import MAX_CHARACTERS, spoken_words
from nav_language.world.landmark import Kind, Landmark

_MOST_WORDS = 5
_KINDS: tuple[Kind, ...] = ('room', 'area', 'door')


def kind_of(name: str) -> Kind | None:
    """What sort of place has such a name; None if the word lists do not tell."""
    head = _head(name)
    listed = (kind for kind in _KINDS if head in _heads(kind))
    return next(listed, 'object' if _things() & {head, key_of(name)} else None)


def could_be_a_name(name: str) -> bool:
    """True of "snug" and "chest of drawers", but not of "wrong way" or "spirit"."""
    words = spoken_words(name)
    if len(keys_of(name, True)) > 1 and key_of(name) in _things():
        return True
    if words[-1:] == ['one'] and not kind_of(name):  # "The hard one", unlike "bay one".
        return False
    lettered = words[:-1] if len(words) > 1 and len(words[-1]) == 1 else words  # "Ward A"
    plain = _words('not_in_a_name').isdisjoint(lettered) and 0 < len(words) <= _MOST_WORDS
    return plain and (is_numbered(name) or _head(name) not in {'', *_heads('no_place')})


def is_numbered(name: str) -> bool:
    """Whether it is like "ward B" or "bay 7"."""
    return bool(_head(name) and labels_in(keys_of(name, True)[-1:]))


def key_of(name: str) -> str:
    """The same for all spellings of one name: "Room two", "the room 2"."""
    return ''.join(keys_of(name, True)) or name.casefold()


def keys_for(landmark: Landmark) -> set[str]:
    return {key_of(name) for name in (landmark.name, *landmark.aliases)}


def called(name: str, landmarks: Iterable[Landmark]) -> list[Landmark]:
    key = key_of(name)
    return [each for each in landmarks if key in keys_for(each)]


def mentioned(text: str, landmarks: Iterable[Landmark]) -> Iterator[tuple[str, Landmark]]:
    """The names of landmarks that occur in a text, each with its landmark."""
    said = ' '.join(['', *keys_of(text[:MAX_CHARACTERS], True), ''])
    for landmark in landmarks:
        for name in (landmark.name, *landmark.aliases):
            if f' {" ".join(keys_of(name, True))} ' in said:
                yield name, landmark


def namesakes(name: str, place: Landmark, landmarks: Iterable[Landmark]) -> list[Landmark]:
    """The different places that would be confused with one if it took a name."""
    return [each for each in called(name, landmarks) if key_of(each.name) != key_of(place.name)]


def with_alias(landmark: Landmark, alias: str) -> Landmark:
    if key_of(alias) in keys_for(landmark):
        return landmark
    return replace(landmark, aliases=(*landmark.aliases, ' '.join(alias.split())))


def without_name(landmark: Landmark, name: str) -> Landmark | None:
    """Without one of its aliases; None if that is its own name, and the place goes with it."""
    key = key_of(name)
    aliases = tuple(alias for alias in landmark.aliases if key_of(alias) != key)
    return None if key == key_of(landmark.name) else replace(landmark, aliases=aliases)


def moved(landmark: Landmark, to: Landmark) -> Landmark:
    """In the place of another, with the names of both."""
    aliases = tuple(dict.fromkeys(landmark.aliases + to.aliases))
    return replace(to, name=landmark.name, aliases=aliases)


def _head(name: str) -> str:
    return ''.join(unnumbered(keys_of(name, True))[-1:])


@cache
def _words(sort: str) -> frozenset[str]:
    return frozenset(read_yaml(Path(__file__).with_name('words.yaml'))[sort].split())


@cache
def _heads(sort: str) -> set[str]:
    return set(map(key_of, _words(sort)))


@cache
def _things() -> set[str]:
    return {key_of(name) for group in groups('synonyms') for name in group}
