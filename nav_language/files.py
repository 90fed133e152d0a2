"""Reading and writing users' files, with errors that name the file."""

import io
import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import yaml
from yaml.composer import Composer

from nav_language.errors import FileError

MAX_YAML_BYTES, MAX_YAML_VALUES = 5_000_000, 1_000_000
MAX_NESTING = 32
MAX_LINE_CHARACTERS = 5_000_000
_NOT_UTF8 = 'it is not Unicode text; save it as UTF-8'
_PASTED_SPACE = re.compile(r'(?<![^\s:,-])\xa0')  # Web pages indent with no-break spaces.


class _TextLoader(Composer, yaml.CBaseLoader):
    """Keeps every scalar as text, so that places called "101" or "no" stay names.

    The parser is libyaml's, which is quick and takes tabs as map_server does. Its composer has no
    limits, so Python's takes its place.
    """

    def __init__(self, stream: str) -> None:
        yaml.CBaseLoader.__init__(self, stream)
        Composer.__init__(self)
        self._depth = self._size = 0
        self._sizes: dict[yaml.Node | None, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        before, event = self._size, self.peek_event()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise _yaml_fault(f'it is nested deeper than the limit of {MAX_NESTING}', event)
        node = super().compose_node(parent, index)
        self._depth -= 1
        self._size += self._sizes.get(node) or len(getattr(event, 'value', '')) or 1
        self._sizes[node] = self._size - before
        if self._size > MAX_YAML_BYTES:
            raise _yaml_fault(f'its aliases unfold to over {MAX_YAML_BYTES:,} bytes', event)
        if len(self._sizes) > MAX_YAML_VALUES:
            raise _yaml_fault(f'it has more than the limit of {MAX_YAML_VALUES:,} values', event)
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                raise _yaml_fault(f'"{key.value}" is given twice', key)
            seen.add(key.value)
        return mapping


def _yaml_fault(problem: str, place: Any) -> ValueError:
    return ValueError(f'line {place.start_mark.line + 1}: {problem}')


@contextmanager
def blaming(path: Path | str, *errors: type[Exception]) -> Iterator[None]:
    """Report failures of the system, bad values and the given errors as faults of a file."""
    malformed: tuple[type[Exception], ...] = (ValueError, *errors)
    try:
        yield
    except OSError as error:
        raise FileError(path, error.strerror or error) from error
    except KeyError as error:
        raise FileError(path, f'{error} is missing') from error
    except RecursionError as error:
        raise FileError(path, 'it is nested too deeply') from error
    except malformed as error:
        raise FileError(path, _cause_of(error)) from error


def _cause_of(error: Exception) -> object:
    """A library's error, with the place in the file as a person would look for it."""
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        within = error.context_mark
        begun = f' {error.context} from line {within.line + 1}' if within else ''
        return f'line {mark.line + 1}, column {mark.column + 1}: {error.problem}{begun}'
    if isinstance(error, UnicodeDecodeError):
        line = error.object.count(b'\n', 0, error.start) + 1
        return f'line {line}: {_NOT_UTF8}'
    return error


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML mapping whose scalars are all text."""
    with blaming(path, yaml.YAMLError):
        with path.open('rb') as stream:
            content = stream.read(MAX_YAML_BYTES + 1)
        if len(content) > MAX_YAML_BYTES:
            raise ValueError(f'it is larger than the limit of {MAX_YAML_BYTES:,} bytes')
        text = _PASTED_SPACE.sub(' ', content.decode(json.detect_encoding(content)))
        document = yaml.load(text, _TextLoader)
        if not isinstance(document, dict):
            raise ValueError('expected YAML lines of the form "key: value"')
    return document


def read_json_lines(path: Path) -> list[Any]:
    """Read one JSON value a line, passing over blank lines."""
    with blaming(path), path.open('rb') as stream:
        lines = list(numbered_lines(stream))
    values = []
    for number, line in lines:
        with blaming(f'{path}, line {number}'):
            values.append(json_value(line))
    return values


def numbered_lines(stream: Any) -> Iterator[tuple[int, str]]:
    """A buffered stream's lines, but for blank ones, for `json_value` to read or refuse."""
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), 'backslashreplace')
    pieces = iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), '')
    for number, line in enumerate(pieces, 1):
        if line.strip():
            yield number, line
        while line and not line.endswith('\n'):  # The rest of an overlong line is never held.
            line = next(pieces, '')


def json_value(line: str) -> Any:
    """Raises `ValueError`, with the cause, if a line is not one JSON value within the limits."""
    if len(line) > MAX_LINE_CHARACTERS:
        raise ValueError(f'it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters')
    try:
        return json.loads(line.strip().lstrip('\ufeff'))  # Joined files have marks in the middle.
    except json.JSONDecodeError as error:
        undecoded = error.doc.startswith('\\x', error.pos)  # As `numbered_lines` marks a byte.
        cause = _NOT_UTF8 if undecoded else f'it is not one JSON value ({error.msg})'
        raise ValueError(f'column {error.colno}: {cause}') from error
    except RecursionError as error:
        raise ValueError('it is nested too deeply') from error


def finite_number(value: Any, what: str) -> float:
    """Convert a value from a file to a number.

    Raises:
        ValueError: It is no finite number; the message calls it `what`.
    """
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if isinstance(value, bool) or not math.isfinite(number):
        shown = f'a {type(value).__name__}' if isinstance(value, list | dict) else f'{value!r:.40}'
        raise ValueError(f'{what} must be a finite number, not {shown}')
    return number


def finite_numbers(value: Any, count: int, what: str) -> list[float]:
    """Convert a list of exactly `count` numbers; see `finite_number`."""
    if not isinstance(value, list | tuple) or len(value) != count:
        raise ValueError(f'{what} must be a list of {count} numbers')
    return [finite_number(item, f'each value of {what}') for item in value]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file that takes the place of the old one only once it is whole."""
    draft = path.with_name(f'.{path.name}.{os.getpid()}.part')
    with blaming(path):
        stream = draft.open('wb')
    try:
        with stream:
            yield stream
        with blaming(path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
