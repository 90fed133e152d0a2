"""The closed classes of words whose meaning is exact: sides, amounts, parts of a building."""

import math
from collections.abc import Sequence
from typing import Literal

from nav_language.language.lexicon import sound_alikes
from nav_language.language.numbers import Quantity
from nav_language.language.tokens import tokens_of

Feature = Literal['door', 'room', 'way', 'junction', 'gap', 'wall', 'space']
LEFT, RIGHT = 1, -1
LAST = -1
_FEATURE_WORDS: dict[Feature, str] = {
    'door': 'door doorway entrance entry exit entryway gate archway arch',
    'room': 'room',
    'way': 'corridor hall hallway passage passageway aisle walkway lane row path way gangway',
    'junction': 'junction intersection turning turn corner crossing crossroad fork bend t',
    'gap': 'gap opening',
    'wall': 'wall deadend',
    'space': 'area space atrium lobby foyer lounge concourse',
}
FEATURES = {word: kind for kind, words in _FEATURE_WORDS.items() for word in words.split()}
PRONOUNS = {
    *('it', 'its', 'itll', 'there', 'here', 'that', 'thats', 'this', 'one', 'ones', 'them', 'they'),
    *('theyre', 'those', 'these', 'either', 'both', 'same', 'which', 'him', 'her', 'their'),
}
DANGLING = {
    *('the', 'to', 'your', 'and', 'then', 'at', 'by', 'a', 'into', 'towards', 'of', 'but'),
    *('via', 'between', 'until', 'take', 'turn', 'for'),
}
"""Words after which directions seldom end."""
_SIDES = {
    **dict.fromkeys(('left', 'port', 'lefthand', 'leftmost', 'leftwards', 'leftward'), LEFT),
    **dict.fromkeys(('right', 'starboard', 'righthand', 'rightmost', 'rightwards'), RIGHT),
    **dict.fromkeys(('anticlockwise', 'counterclockwise', 'anti', 'counter', 'ccw'), LEFT),
    **dict.fromkeys(('clockwise', 'clock', 'cw', 'rightward'), RIGHT),
}
_PACE = 0.75
_PACES = {'step', 'steps', 'pace', 'paces', 'stride', 'strides'}
_COUNTS = {'once': 1, 'a': 1, 'single': 1, 'twice': 2, 'both': 2, 'couple': 2, 'thrice': 3}
_RANKS = {
    **dict.fromkeys(('next', 'nearest', 'immediate', 'immediately', 'following'), 1),
    **dict.fromkeys(('last', 'final', 'furthest', 'farthest', 'end', 'far'), LAST),
    'penultimate': -2,
}
_ABOUT = {
    *('about', 'around', 'round', 'back', 'backwards', 'behind', 'u', 'uey', 'uie', 'uturn'),
    *('180', 'eighty', 'half', 'other', 'opposite', 'reverse', 'flip', 'volte', 'came', 'tail'),
    *('heel', 'heels', 'turnaround', 'turnabout', 'yourself', 'rear', 'semicircle'),
}
_IN_AN_AMOUNT = {'a', 'an', 'and', 'of', 'or'}


def side_in(words: Sequence[str]) -> int:
    """`LEFT`, `RIGHT`, or 0 if the words name neither; anticlockwise is left."""
    heard = (*words, *(other for word in words for other in sound_alikes().get(word, ())))
    return next((_SIDES[word] for word in heard if word in _SIDES), 0)


def settled_role(role: str, words: Sequence[str]) -> str:
    """The role that words of a closed class really have; none if they cannot have this one."""
    if role in ('near', 'far') and tuple(words) in (('you',), ('me',), ('here',), ('us',)):
        return 'nearest' if role == 'near' else 'farthest'
    if role in ('nearest', 'farthest', 'ahead'):
        far = any(word.startswith(('far', 'fur')) for word in words)
        near = any(word.startswith(('near', 'clos')) for word in words)
        return role if far == near else 'farthest' if far else 'nearest'
    if role == 'nth' and not rank_in(words):
        return ''
    return '' if role == 'about' and _ABOUT.isdisjoint(words) else role


def is_pronoun(words: Sequence[str]) -> bool:
    return bool(words) and all(word in PRONOUNS or word == 'the' for word in words)


def feature_in(name: Sequence[str]) -> Feature | None:
    """The part of a building that a name ends in, such as a door."""
    heard = (each for word in name[-1:] for each in (word, *sound_alikes().get(word, ())[:1]))
    spellings = (each for word in heard for each in (word, word.removesuffix('s')))
    return next((FEATURES[word] for word in spellings if word in FEATURES), None)


def quantity_in(words: Sequence[str]) -> Quantity | None:
    """The one amount that the words make, repairing misheard ones such as "for metres"."""
    paces = not _PACES.isdisjoint(words)
    words = ['metres' if word in _PACES else word for word in words]
    words = [word for index, word in enumerate(words) if word not in words[index + 1 : index + 2]]
    for spelling in (words, [_meant(word) for word in words]):
        tokens = tokens_of(spelling)
        found = [token.quantity for token in tokens if token.quantity]
        if len(found) == 1 and (len(tokens) == 1 or spelling is not words):
            return Quantity(found[0].value * _PACE, 'distance') if paces else found[0]
        if len(found) == 2 == len(tokens) and found[0].kind == found[1].kind == 'distance':
            return Quantity(found[0].value + found[1].value, 'distance')  # "five feet six inches"
    if found or paces:
        return None
    share = next((size for word, size in (('quarter', 4), ('half', 2)) if word in words), 0)
    whole = not {'full', 'complete', 'whole'}.isdisjoint(words)
    return Quantity(math.tau / (share or 1), 'angle') if share or whole else None


def count_in(words: Sequence[str]) -> int:
    """A number of laps or things, or 0."""
    quantity = quantity_in(words)
    if quantity and quantity.value % 1 == 0:
        return int(quantity.value)
    return next((_COUNTS[word] for word in reversed(words) if word in _COUNTS), 0)


def rank_in(words: Sequence[str]) -> int:
    """1 for the first or next, 2 for the second, `LAST` for the last, -2 before that; or 0."""
    count = count_in(words)
    rank = next((_RANKS[word] for word in reversed(words) if word in _RANKS), 0)
    if rank == LAST:
        ordinals = [each.quantity for each in tokens_of(words) if each.quantity]
        count = int(ordinals[0].value) if ordinals else 1
        return -count - ('but' in words or 'next' in words)
    return count + rank if 'but' in words else count or rank


def unit_of(amount: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in amount if _is_unit(word) or word in _PACES)[:1]


def unlabelled(name: Sequence[str]) -> tuple[str, ...]:
    """A name without the number or letter at its end."""
    name = tuple(name)
    while len(name) > 1 and (_is_label(name[-1]) or _is_label(_meant_as_label(name[-1]))):
        name = name[:-1]
    return name


def relabelled(name: Sequence[str], label: Sequence[str]) -> tuple[str, ...]:
    return (*(word for word in unlabelled(name) if not word.isdecimal()), *label)


def _is_label(word: str) -> bool:
    return len(word) == 1 or word == 'number' or tokens_of([word])[0].quantity is not None


def _meant_as_label(word: str) -> str:
    return next(filter(_is_label, sound_alikes().get(word, ())), word)


def _is_unit(word: str) -> bool:
    quantity = tokens_of(['2', word])[0].quantity
    return quantity is not None and quantity.kind in ('distance', 'angle')


def _meant(word: str) -> str:
    """The word itself, or the number or unit that sounds like it."""
    for each in (word, *sound_alikes().get(word, ())):
        if word in _IN_AN_AMOUNT or _is_unit(each) or tokens_of([each])[0].quantity:
            return each
    return word
