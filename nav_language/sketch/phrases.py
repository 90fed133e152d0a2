"""The names and the direction words in what a giver says, each with what it is about."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nav_language.language.names import NameIndex
from nav_language.language.tokens import NAME, Link, Token, tokenize

_E, _NE, _N, _NW, _W, _SW, _S, _SE = range(8)
_KINDS = {
    'SIDE': {'right': _E, 'left': _W},
    'WAY': {'up': _N, 'upwards': _N, 'down': _S, 'downwards': _S, 'drop': _S},
    'LEVEL': {'above': _N, 'below': _S, 'beneath': _S},
    'OVER': {'over': _N, 'under': _S, 'underneath': _S},
    'END': {'top': _N, 'tip': _N, 'peak': _N, 'roof': _N, 'bottom': _S, 'base': _S, 'foot': _S},
    'AXIS': {
        **dict.fromkeys(('along', 'across', 'horizontal', 'horizontally'), _E),
        **dict.fromkeys(('vertical', 'vertically'), _N),
    },
    'COMPASS': {
        **{'east': _E, 'northeast': _NE, 'north': _N, 'northwest': _NW},
        **{'west': _W, 'southwest': _SW, 'south': _S, 'southeast': _SE},
    },
}
_KIND = {word: kind for kind, words in _KINDS.items() for word in words}
_DIRECTION = {word: way for words in _KINDS.values() for word, way in words.items()}
# Most times, "right" only means "okay" or "all the way".
_RIGHT_AS_A_SIDE = re.compile(
    r'\S+ right (?:hand|side|of|edge)$'
    r'|(?:the|your|its|to|turn|turning|top|bottom|go|going|move|then|<distance>) right '
    r'(?!up|down|round|over|under|okay|at$|through)'
)

# The first of these that matches from a direction word on gives its role.
_OF = r'(?:(?:SIDE|END|hand|most|side|edge|corner|level|of|the|that|your|words?|ehm?|th|[.b-z]) )*'
_PART = r'(?:LEVEL|END|OVER(?! to)|SIDE(?= hand| side| edge| of)|COMPASS(?= of))'
_ROLES = {
    'axis': re.compile('AXIS'),
    'page': re.compile(rf'\w+ {_OF}(?:page|map|paper|sheet)'),
    'next': re.compile(rf'{_PART} {_OF}{NAME}'),
    'last': re.compile(_PART),
    'move': re.compile(''),
}
# The last of these in the words before it gives its frame.
_FRAMES = re.compile(
    r'\b(?:(?P<is>is|its|theres|thats|got|have|start|starting|finish)'
    r'|(?P<level>level|line with|parallel)|(?P<no>dont|not)'
    r'|(?P<go>go|going|come|youre|move|draw|round|pass|past|then|WAY|til|until))\b'
)
_BETWEEN = re.compile(rf'between {_OF}{NAME} {_OF}and {_OF}{NAME}')
_ASKING = {'have', 'got', 'theres', 'see', 'is', 'a', 'an'}
_BEHIND, _AHEAD = 7, 10


class Phrase(NamedTuple):
    """A name or a direction word.

    Attributes:
        role: A "name"; a side of the "next" or the "last" place named, or of the "page"; the side
            "between" two places; a "move"; or the "axis" of one.
        frame: Whether it says where to "go", what there "is", what is "level", or "no".
        direction: Eighths of a turn from east.
        facing: The places towards which it points instead.
    """

    role: str
    frame: str
    places: tuple[int, ...]
    direction: int | None = None
    kind: str = ''
    facing: tuple[int, ...] = ()

    @property
    def cues(self) -> list[str]:
        return [self.role, f'{self.role} ({self.frame})', f'{self.role} [{self.kind}]']


def phrases_in(text: str, names: NameIndex) -> Iterator[Phrase]:
    tokens = [Token('.', '.'), *_resolved(names.link(tokenize(text))), Token('.', '.')]
    words = _generalised(tokens)
    places: tuple[int, ...] = ()
    for at, word in enumerate(words):
        if word == 'between' and _BETWEEN.match(' '.join(words[at : at + _AHEAD])):
            first, second, *_ = (each.landmarks for each in tokens[at:] if each.landmarks)
            yield Phrase('between', '', first, facing=second)
            yield Phrase('between', '', second, facing=first)
        if word != NAME and word not in _KINDS:
            continue
        behind, ahead = words[max(at - _BEHIND, 0) : at], words[at : at + _AHEAD]
        frames = [str(each.lastgroup) for each in _FRAMES.finditer(' '.join(behind))]
        frame = frames[-1] if frames else ''
        if word == NAME:
            places = tokens[at].landmarks
            frame = frame if _ASKING.isdisjoint(behind[-4:]) else 'is'
            yield Phrase('name', frame, places)
            continue
        role = next(role for role, rule in _ROLES.items() if rule.match(' '.join(ahead)))
        if role == 'move' and 'on' in behind[-2:]:
            frame = 'is'
        about = tokens[words.index(NAME, at)].landmarks if role == 'next' else places
        yield Phrase(role, frame, about, _DIRECTION[tokens[at].word], word)


def _resolved(tokens: Sequence[Token]) -> Iterator[Token]:
    """Part of a name counts only after "the", unlike "well" or "mine", and means the last such."""
    named: list[Token] = []
    for before, token in pairwise([Token('', ''), *tokens]):
        if token.link == Link.THING:
            named.append(token)
        elif token.landmarks and before.word != 'the':
            token = Token(token.said, token.said)
        elif token.landmarks:
            meant = (each for each in reversed(named) if {*each.landmarks} <= {*token.landmarks})
            token = next(meant, token)
        yield token


def _generalised(tokens: Sequence[Token]) -> list[str]:
    """Directions become their kind, so that what is learned for one holds for its opposite."""
    plain = [NAME if each.landmarks else each.word for each in tokens]
    return [
        word
        if word == 'right' and not _RIGHT_AS_A_SIDE.match(' '.join(plain[at - 1 : at + 2]))
        else _KIND.get(word, word)
        for at, word in enumerate(plain)
    ]
