"""Reading marked utterances; `docs/marking.md` describes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nav_language.files import blaming
from nav_language.indoor.labels import ACTS, CUE, NO_ROLE, ROLES

UTTERANCES = Path(__file__).with_name('utterances')
_STEP = re.compile(r'\{(\w+)([<!]?) ([^{}]*)\}')
_SPAN = re.compile(r'\[(\w+) ([^\[\]]*\w[^\[\]]*)\]')


@dataclass(frozen=True)
class Piece:
    """A stretch of text with one role.

    Attributes:
        step: Which of the utterance's steps it is in, or -1.
    """

    text: str
    role: str = NO_ROLE
    step: int = -1
    act: str = ''
    timing: str = ''
    on_map: bool = False


def read_marked(path: Path) -> list[list[Piece]]:
    """The utterances of a file; blank lines and those that begin with # are passed over.

    Raises:
        FileError: The file is unreadable, or a line is marked wrongly.
    """
    with blaming(path):
        lines = path.read_text('utf-8-sig').splitlines()
    utterances = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith('#'):
            with blaming(f'{path}, line {number}'):
                utterances.append(parse_marked(line))
    return utterances


def parse_marked(line: str) -> list[Piece]:
    """Raises `ValueError` if the line is marked wrongly."""
    parts = _STEP.split(line)
    pieces = [Piece(parts[0])]
    for step, first in enumerate(range(1, len(parts), 4)):
        act, timing, inside, after = parts[first : first + 4]
        pieces += [Piece(text, role, step, act, timing) for role, text in _spans(act, inside)]
        pieces.append(Piece(after))
    if any(re.search(r'[{}\[\]]', piece.text) for piece in pieces):
        raise ValueError('a bracket is unmatched, or a role is outside a step')
    return [piece for piece in pieces if piece.text.strip()]


def _spans(act: str, inside: str) -> Iterator[tuple[str, str]]:
    if act not in ACTS:
        raise ValueError(f'"{act}" is not one of the acts {", ".join(ACTS)}')
    parts = _SPAN.split(inside)
    roles = parts[1::3]
    if unknown := set(roles) - set(ROLES):
        raise ValueError(f'"{min(unknown)}" is not one of the roles {", ".join(ROLES[2:])}')
    if roles.count('place') > (2 if act == 'between' else 1):
        raise ValueError(f'"{inside}" has too many places; make each a step of its own')
    yield NO_ROLE if roles else CUE, parts[0]
    for role, text, after in zip(roles, parts[2::3], parts[3::3], strict=True):
        yield from ((role, text), (NO_ROLE, after))
