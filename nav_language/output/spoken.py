"""Replies as text that a speech synthesiser reads well."""

import re
import unicodedata

_UNITS = {
    **{'mm': 'millimetre', 'cm': 'centimetre', 'm': 'metre', 'km': 'kilometre'},
    **{'ms': 'millisecond', 's': 'second', 'sec': 'second', 'min': 'minute'},
    **{'deg': 'degree', 'rad': 'radian', 'sqm': 'square metre', 'MB': 'megabyte'},
}
_SIGNS = {'&': 'and', '%': 'percent', '°': 'deg', '+': 'plus', '=': 'equals', '@': 'at'}
_PUNCTUATION = '.,:;?!-\'"\u2018\u2019\u201c\u201d'
_SYMBOLS = (
    (r'</?[a-zA-Z][^<>]*>', ' '),
    (r'(?<![^\W\d])m²', ' sqm'),
    (r'(?<![^\W\d])(k?m|rad|deg)/s\b', r'\1 per second'),
    (r'(?<![^\W\d])km/h\b', 'km per hour'),
    (r'(?<=\d)[/\u2044](?=\d)', ' over '),
    (r'#(?=\d)', ' number '),
    (r'(?<=\d)\u2013(?=\d)', ' to '),
    ('\u2212', '-'),
    (':=', '='),
    *((re.escape(sign), f' {word} ') for sign, word in _SIGNS.items()),
    (r'[()\[\]{}\u2013\u2014]', ', '),
)
_SPACING = (
    (r'(?<![^ "])-(?=\d)', 'minus '),
    (r'(?<=[a-z]{2})\.(?=[a-z]{2})', ' dot '),
    (r' +', ' '),
    (r' (?=[.,:;?!]+(?: |$))', ''),
    (r',+(?=[.,:;?!])|(?<=[:;?!]),+', ''),
)
_MEASURE = re.compile(rf'(?<![\w.])(\d+(?:\.\d+)?)(?: |(?!s\b))({"|".join(_UNITS)})(?![\w\'-])')


def speakable(sentence: str) -> str:
    """The sentence in words, numbers and plain punctuation; nothing in it is SSML.

    Names of topics, frames and parameters fall into their words, and units are spelt out.
    """
    text = _rewritten(unicodedata.normalize('NFC', sentence), _SYMBOLS)
    text = _rewritten(''.join(map(_readable, text)), _SPACING)
    return _MEASURE.sub(_spelt_out, text).strip(' ,')


def _rewritten(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _readable(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in 'LMN' or character in _PUNCTUATION:
        return character
    return '' if category == 'Cf' else ' '  # A soft hyphen must not split its word.


def _spelt_out(measure: re.Match[str]) -> str:
    amount, unit = measure.groups()
    return f'{amount} {_UNITS[unit]}{"" if amount == "1" else "s"}'
