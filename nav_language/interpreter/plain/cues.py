"""An utterance boiled down to the few words that street directions turn on.

A name becomes `S` (a street), `P` (a place) or `U` (unknown) and a distance `D`, each followed by
an index; a count becomes `N` and an ordinal `O`, followed by the value.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from nav_language.interpreter.plain.naming import Name
from nav_language.interpreter.plain.phrases import simplified
from nav_language.interpreter.plain.vocabulary import CUES, FILLERS
from nav_language.language.tokens import Token, tokenize
from nav_language.language.words import PUNCTUATION

_NAME_SLOTS = {
    *('at', 'to', 'onto', 'on', 'of', 'with', 'after', 'before', 'towards'),
    *('follow', 'take', 'pass', 'see'),
}
_NOUNS = {
    *('junction', 'crossroads', 'block', 'light', 'roundabout', 'exit', 'fork', 'end'),
    *('bridge', 'tunnel'),
}
_LETTERS = {'street': 'S', 'unknown': 'U'}
_MOST_COUNTED = 19


@dataclass
class Cues:
    """Cues with a space after each, what they index, and how many words were lost.

    Attributes:
        ends: For each number of cues, how many of `words` they stand for.
    """

    text: str = ''
    names: list[Name] = field(default_factory=list)
    distances: list[float] = field(default_factory=list)
    unit: float = 0.0
    unread: int = 0
    words: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def said(self, first: int, last: int) -> str:
        """The words behind a stretch of `text`."""
        start, stop = (self.ends[self.text.count(' ', 0, each)] for each in (first, last))
        return ' '.join(word for word in self.words[start:stop] if word not in PUNCTUATION)


def cues_in(parts: Sequence[Token | Name]) -> Cues:
    cues = Cues(words=[part.said for part in parts])
    symbols = [_symbol(part, cues) for part in parts]
    text = ' '.join(symbols)
    text = re.sub(r'\bO(\d+) of D(\d+)', lambda match: _fraction(match, cues), text)
    words = [word for word in simplified(text).split() if word not in FILLERS]
    meant = [word if word[0].isupper() else CUES.get(word, '') for word in words]
    cues.unread = meant.count('')
    meant = [*filter(None, meant), '.']
    kept = ['.']
    for cue, following in zip(meant, [*meant[1:], ''], strict=True):
        name = cues.names[int(cue[1:])] if cue[0] in 'PU' else None
        if name and re.fullmatch(r'[ON]\d+', kept[-1]) and following not in {*_NOUNS, 'street'}:
            kept.append('not')  # "The second building": only the streets' own features are counted.
        elif name and _is_idle(name, kept[-1], following):
            cues.unread += len(name.said.split())
        elif cue != 'street' or kept[-1][0] not in 'SU':
            kept.append(cue)
    cues.text = ' '.join(kept) + ' '
    cues.ends = _aligned(kept, [CUES.get(symbol, symbol) for symbol in symbols])
    return cues


def _aligned(cues: list[str], symbols: list[str]) -> list[int]:
    ends = [0] * len(cues) + [len(symbols)]
    for _, first, last, start, stop in SequenceMatcher(None, cues, symbols, False).get_opcodes():
        for count in range(1, last - first + 1):
            ends[first + count] = start + (stop - start) * count // (last - first)
    return ends


def _is_idle(name: Name, before: str, after: str) -> bool:
    """Whether words stand where no name does, or only describe, like "the steep bridge"."""
    if name.sort == 'unknown':
        return before not in _NAME_SLOTS or after in _NOUNS or after[0] in 'SP'
    return (
        not name.certain
        and before not in {'is', *_NAME_SLOTS, 'and', ','}
        and after not in ('is', 'leftside', 'rightside')
    )


def _symbol(part: Token | Name, cues: Cues) -> str:
    if isinstance(part, Name):
        cues.names.append(part)
        return f'{_LETTERS.get(part.sort, "P")}{len(cues.names) - 1}'
    quantity = part.quantity
    if quantity is None or part.word == 'one':
        return part.said
    if quantity.kind == 'distance':
        unit = tokenize(f'1 {part.said.split()[-1]}')[0].quantity
        cues.unit = unit.value if unit and unit.kind == 'distance' else 0.0
        cues.distances.append(quantity.value)
        return f'D{len(cues.distances) - 1}'
    if quantity.kind == 'number' and quantity.value > _MOST_COUNTED and cues.unit:
        cues.distances.append(quantity.value * cues.unit)  # "300 metres north, then 100 east."
        return f'D{len(cues.distances) - 1}'
    if quantity.kind == 'angle' or quantity.value not in range(1, _MOST_COUNTED + 1):
        return 'not'
    return f'{"N" if quantity.kind == "number" else "O"}{int(quantity.value)}'


def _fraction(match: re.Match[str], cues: Cues) -> str:
    """Read "a tenth of a mile"."""
    cues.distances[int(match[2])] /= int(match[1])
    return f'D{match[2]}'
