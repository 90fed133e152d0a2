"""What the reader reads: words, with quantities and names each made one token."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from nav_language.language.numbers import ORDINAL_WORDS, UNITS_WORDS, Quantity, read_quantity
from nav_language.language.words import split_words

NAME = '<name>'
_LARGEST_COUNT = 9
_HALF_TURNS = (Quantity(180, 'number'), Quantity(math.pi, 'angle'))


class Link(IntEnum):
    """How a token is tied to the map."""

    NONE = 0
    THING = 1
    REGION = 2
    PART_OF_NAME = 3
    CATEGORY = 4
    STREET = 5


@dataclass(frozen=True)
class Token:
    """One step of reading.

    Attributes:
        word: What the reader sees; `<name>` or `<distance>` stands for a whole phrase.
        said: The words that it was made from.
        landmarks: Indices of the landmarks that it may refer to.
    """

    word: str
    said: str
    quantity: Quantity | None = None
    link: Link = Link.NONE
    landmarks: tuple[int, ...] = ()


def tokenize(text: str) -> list[Token]:
    return tokens_of(split_words(text))


def tokens_of(words: Sequence[str]) -> list[Token]:
    tokens = []
    index = 0
    while index < len(words):
        quantity, length = read_quantity(words, index) or (None, 1)
        said = ' '.join(words[index : index + length])
        tokens.append(Token(_stand_in(quantity) if quantity else said, said, quantity))
        index += length
    return tokens


def distances_in(tokens: Sequence[Token]) -> list[float]:
    return [t.quantity.value for t in tokens if t.quantity and t.quantity.kind == 'distance']


def _stand_in(quantity: Quantity) -> str:
    """Small counts and "180" keep a word of their own, since the reader learns what each means."""
    spellings = {'number': UNITS_WORDS, 'ordinal': ORDINAL_WORDS}.get(quantity.kind)
    if spellings and quantity.value in range(1, _LARGEST_COUNT + 1):
        return spellings[int(quantity.value)]
    if quantity in _HALF_TURNS:
        return '<half turn>'
    return f'<{quantity.kind}>'
