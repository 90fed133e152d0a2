"""Numbers and measures, written or spoken."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

UNITS_WORDS = (
    *('zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'),
    *('eleven', 'twelve', 'thirteen', 'fourteen', 'fifteen', 'sixteen', 'seventeen'),
    *('eighteen', 'nineteen'),
)
ORDINAL_WORDS = (
    *('zeroth', 'first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth'),
    *('ninth', 'tenth', 'eleventh', 'twelfth', 'thirteenth', 'fourteenth', 'fifteenth'),
    *('sixteenth', 'seventeenth', 'eighteenth', 'nineteenth'),
)
_TENS_WORDS = ('twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety')
_SMALL = {word: value for value, word in enumerate(UNITS_WORDS)}
_DIGITS = {word: value for word, value in _SMALL.items() if 0 < value < 10}
_TENS = {word: 10 * value for value, word in enumerate(_TENS_WORDS, 2)}
_ORDINALS = {word: value for value, word in enumerate(ORDINAL_WORDS)} | {
    f'{word[:-1]}ieth': value for word, value in _TENS.items()
}
_SCALES = {'hundred': 100, 'thousand': 1000}
_FRACTIONS = {'half': 1 / 2, 'quarter': 1 / 4, 'quarters': 1 / 4}
_METRES = {
    spelling: metres
    for spellings, metres in (
        ('m meter meters metre metres', 1.0),
        ('cm centimeter centimeters centimetre centimetres', 0.01),
        ('mm millimeter millimeters millimetre millimetres', 0.001),
        ('km kilometer kilometers kilometre kilometres', 1000.0),
        ('ft foot feet', 0.3048),
        ('inch inches', 0.0254),
        ('yd yard yards', 0.9144),
        ('mile miles', 1609.344),
    )
    for spelling in spellings.split()
}
_RADIANS = dict.fromkeys(('degree', 'degrees', 'deg'), math.pi / 180) | dict.fromkeys(
    ('radian', 'radians', 'rad'), 1.0
)
_NUMERAL = re.compile(r'[\d,]{0,12}\.?\d{1,12}')
_RATIO = re.compile(r'(\d{1,3})/([1-9]\d{0,2})')
_ORDINAL = re.compile(r'(\d{1,12})(?:st|nd|rd|th)')
_ARTICLES = ('a', 'an', 'another')
_FIRST_WORDS = {
    *(*_SMALL, *_TENS, *_ORDINALS, *_SCALES, *_FRACTIONS),
    *(*_ARTICLES, 'couple', 'full', 'point'),
}
_LONGEST_PHRASE = 24


@dataclass(frozen=True)
class Quantity:
    """A number; distances are in metres and angles in radians."""

    value: float
    kind: Literal['number', 'ordinal', 'distance', 'angle']


def read_quantity(words: Sequence[str], start: int) -> tuple[Quantity, int] | None:
    """The quantity that begins at a word, and how many words it takes."""
    if words[start].isalpha() and words[start] not in _FIRST_WORDS:
        return None
    scanner = _Scanner(words[start : start + _LONGEST_PHRASE])
    for read in (scanner.measure, scanner.ordinal, scanner.number):
        scanner.used = 0
        quantity = read()
        if quantity:
            return quantity, scanner.used
    return None


class _Scanner:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self.used = 0

    def measure(self) -> Quantity | None:
        if self._take('full', 'turn') or self._take('a', 'full', 'turn'):
            return Quantity(math.tau, 'angle')
        amount = self._amount()
        if amount is None:
            return None
        self._take('more') or self._take('further')
        unit = self._next()
        if unit in _RADIANS:
            return Quantity(amount * _RADIANS[unit], 'angle')
        if unit == 'turns' or (unit == 'turn' and amount < 1):
            return Quantity(amount * math.tau, 'angle')
        if unit not in _METRES:
            return None
        end = self.used
        part = self._added_fraction()
        if part and self._peek() in _METRES:
            part, self.used = 0, end
        return Quantity((amount + part) * _METRES[unit], 'distance')

    def ordinal(self) -> Quantity | None:
        if match := _ORDINAL.fullmatch(self._peek()):
            self._next()
            return Quantity(int(match[1]), 'ordinal')
        tens = _TENS[self._next()] if self._peek() in _TENS else 0
        value = _ORDINALS.get(self._next())
        return None if value is None else Quantity(tens + value, 'ordinal')

    def number(self) -> Quantity | None:
        value = self._decimal()
        return None if value is None else Quantity(value, 'number')

    def _amount(self) -> float | None:
        """What may stand before a unit: "a", "half a", "two and a half", "three quarters of a"."""
        whole = self._decimal()
        if whole is not None and self._peek() not in _FRACTIONS:
            return whole + self._added_fraction()
        article = whole is None and any(self._take(word) for word in _ARTICLES)
        if self._take('couple'):
            self._take('of')
            return 2
        fraction = self._fraction()
        if not fraction:
            return 1 if article else None
        self._take('of')
        self._take('a') or self._take('an')
        return (whole or 1) * fraction

    def _added_fraction(self) -> float:
        start = self.used
        count = 0
        if self._take('and'):
            count = _DIGITS[self._next()] if self._peek() in _DIGITS else self._take('a')
        fraction = self._fraction() if count or _RATIO.fullmatch(self._peek()) else 0
        if not fraction:
            self.used = start
        return (count or 1) * fraction

    def _fraction(self) -> float:
        if match := _RATIO.fullmatch(self._peek()):
            self._next()
            return int(match[1]) / int(match[2])
        return _FRACTIONS[self._next()] if self._peek() in _FRACTIONS else 0

    def _decimal(self) -> float | None:
        whole = self._whole()
        digits = ''
        if self._peek() == 'point' and self._digits(1):
            self._next()
            while more := self._digits():
                digits += more
                self._next()
        return (whole or 0) + float(f'0.{digits}') if digits else whole

    def _digits(self, offset: int = 0) -> str:
        word = self._peek(offset)
        return str(_SMALL.get(word, _TENS.get(word, word if word.isdecimal() else '')))

    def _whole(self) -> float | None:
        word = self._peek()
        if _NUMERAL.fullmatch(word):
            self._next()
            thousands = re.search(r',\d{3}', word) or '.' in word or word.count(',') > 1
            return float(word.replace(',', '' if thousands else '.'))
        if word in _DIGITS and self._peek(1) in _TENS:
            return 100 * _DIGITS[self._next()] + (self._below_hundred() or 0)  # "one eighty"
        if word in _DIGITS and self._peek(1) == 'oh' and self._peek(2) in _DIGITS:
            hundreds, _, units = self._next(), self._next(), self._next()
            return 100 * _DIGITS[hundreds] + _DIGITS[units]
        if word == 'a' and self._peek(1) in _SCALES:
            self._next()
        value: float | None = 1 if self._peek() in _SCALES else self._below_hundred()
        if value is None or self._peek() not in _SCALES:
            return value
        value *= _SCALES[self._next()]
        if self._peek() == 'and' and (self._peek(1) in _SMALL or self._peek(1) in _TENS):
            self._next()
        return value + (self._whole() or 0)

    def _below_hundred(self) -> int | None:
        if self._peek() in _TENS:
            tens = _TENS[self._next()]
            return tens + (_DIGITS[self._next()] if self._peek() in _DIGITS else 0)
        return _SMALL[self._next()] if self._peek() in _SMALL else None

    def _peek(self, offset: int = 0) -> str:
        index = self.used + offset
        return self._words[index] if index < len(self._words) else ''

    def _next(self) -> str:
        self.used += 1
        return self._peek(-1)

    def _take(self, *phrase: str) -> bool:
        found = all(self._peek(offset) == word for offset, word in enumerate(phrase))
        self.used += found * len(phrase)
        return found
