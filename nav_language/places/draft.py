"""Changes to the text of a landmark file, which leave its comments and order alone."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted

from nav_language.world import Landmark
from nav_language.world.landmark_file import VERSION, marks_in, shape_of
from nav_language.world.map_mark import MapMark

_UNKEEPABLE = 'its layout cannot be kept; indent with plain spaces, and repeat no entry by "*"'
_QUOTED_OR_COMMENT = re.compile(r"""(?<![^\s\[{,])(?:"(?:\\.|[^"\\])*"|'[^']*'|#.*)""")


class _TextResolver(VersionedResolver):
    """Keeps every scalar as it was typed, so that "007" and "null" are written back the same."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is ScalarNode:
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)


class Draft:
    """A valid landmark file's text, and the `landmarks` that were read from it."""

    def __init__(self, text: str, landmarks: Sequence[Landmark]) -> None:
        self.landmarks = list(landmarks)
        self._newline = '\r\n' if '\r\n' in text else '\n'
        self._lines = text.replace('\r\n', '\n').replace('\r', '\n').split('\n')
        self._yaml = YAML()
        self._yaml.Resolver, self._yaml.preserve_quotes = _TextResolver, True
        self._yaml.width = 2**20
        self._document = self._yaml.load('\n'.join(self._lines))
        self._entries = self._section('landmarks', CommentedSeq)
        if len(self._entries) != len(landmarks):
            raise ValueError(_UNKEEPABLE)
        dashes = (line for line in self._lines if line.lstrip().startswith('- '))
        indent = next(dashes, '  -').index('-')
        self._yaml.indent(mapping=2, sequence=indent + 2, offset=indent)

    def change(self, old: Landmark | None, new: Landmark | None) -> None:
        """Put a landmark in the place of another; with only one of them, add or remove it.

        Raises:
            ValueError: The file no longer has the old one as it was.
        """
        if old and new:
            self._rewrite(self._index(old), new)
        elif new:
            self._entries.append(CommentedMap(self._fields(new)))
            self.landmarks.append(new)
        elif old:
            index = self._index(old)
            del self._entries[index], self.landmarks[index]

    def text(self) -> str:
        if _key(self._document, 'version') not in self._document:
            self._document.insert(0, 'version', VERSION)
        self._entries = self._section('landmarks', CommentedSeq)  # Anew, if it has been emptied.
        stream = io.StringIO()
        self._yaml.dump(self._document, stream)
        return self._newline.join(_with_comments(self._lines, stream.getvalue().split('\n')))

    def check(self, read_back: Sequence[Landmark]) -> None:
        """Raises `ValueError` unless the text gave just the landmarks that it should."""
        if list(map(self._fields, read_back)) != list(map(self._fields, self.landmarks)):
            raise ValueError(_UNKEEPABLE)

    def _rewrite(self, index: int, new: Landmark) -> None:
        entry = self._entries[index]
        before, after = self._fields(self.landmarks[index]), self._fields(new)
        for field in before.keys() - after.keys():
            del entry[_key(entry, field)]
        for position, (field, value) in enumerate(after.items()):
            if _key(entry, field) not in entry:
                entry.insert(min(position, len(entry) - 1), field, value)
            elif value != before.get(field):
                _replace(entry, _key(entry, field), value)
        self.landmarks[index] = new

    def _section(self, name: str, kind: type) -> Any:
        key = _key(self._document, name)
        if not (isinstance(self._document.get(key), kind) and self._document[key]):
            _replace(self._document, key, kind())
        return self._document[key]

    def _index(self, wanted: Landmark) -> int:
        for index, each in enumerate(self.landmarks):
            if each.name == wanted.name and self._fields(each) == self._fields(wanted):
                return index
        raise ValueError(f'"{wanted.name}" has been changed in the meantime')

    def _fields(self, landmark: Landmark) -> dict[str, Any]:
        """Names are quoted, so that they are text to every YAML reader."""
        fields = {
            'name': Quoted(landmark.name),
            'aliases': _inline([Quoted(alias) for alias in landmark.aliases]),
            'kind': landmark.kind != 'object' and landmark.kind,
            **{field: _inline(shape) for field, shape in shape_of(landmark.points).items()},
            'front': landmark.front is not None and str(round(landmark.front, 3)),
            'map': landmark.map_mark and self._label(landmark.map_mark),
        }
        return {field: value for field, value in fields.items() if value}

    def _label(self, mark: MapMark) -> str:
        maps = self._section('maps', CommentedMap)
        if label := next((label for label, each in marks_in(maps).items() if each == mark), None):
            return label
        label = next(f'map{number}' for number in count(1) if f'map{number}' not in maps)
        maps[label] = ', '.join(f'{x} {y}' for x, y in mark.walls)
        return label


def _key(mapping: Any, name: str) -> str:
    return next((key for key in mapping if key.lower() == name), name)


def _replace(mapping: CommentedMap, key: str, value: Any) -> None:
    """Without the old value's comments, which ruamel would write into the middle of a "[…]"."""
    mapping[key] = value
    mapping.ca.items.pop(key, None)


def _inline(value: Any) -> Any:
    """Lists on one line, and numbers as the text that every scalar is here."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else str(value)
    sequence = CommentedSeq(map(_inline, value))
    sequence.fa.set_flow_style()
    return sequence


def _with_comments(old: list[str], new: list[str]) -> Iterator[str]:
    """Puts back lost comments: ruamel ties each to the value before it, and drops it with that."""
    lost = Counter(_comments(old)) - Counter(_comments(new))
    changes = SequenceMatcher(None, old, new).get_opcodes() if lost else [('', 0, 0, 0, len(new))]
    for change, start, end, first, last in changes:
        yield from new[first:last]
        if change != 'equal':
            yield from (comment for comment in _comments(old[start:end]) if comment in lost)


def _comments(lines: list[str]) -> list[str]:
    found = (part for line in lines for part in _QUOTED_OR_COMMENT.findall(line))
    return [part.rstrip() for part in found if part.startswith('#')]
