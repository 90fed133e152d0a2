"""Reading and writing users' files, with errors that name the file."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from nav_language.errors import FileError

MAX_YAML_BYTES = 5_000_000


class _TextLoader(yaml.BaseLoader):
    """Keeps every scalar as text, so that places called "101" or "no" stay names."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key.value for key, _ in node.value]
            repeated = next(key for key in mapping if keys.count(key) > 1)
            raise ValueError(f'line {node.start_mark.line + 1}: "{repeated}" is given twice')
        return mapping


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
        raise FileError(path, error) from error


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML mapping whose scalars are all text."""
    with blaming(path, yaml.YAMLError):
        if path.stat().st_size > MAX_YAML_BYTES:
            raise ValueError(f'it is larger than the limit of {MAX_YAML_BYTES:,} bytes')
        with path.open('rb') as stream:
            document = yaml.load(stream, _TextLoader)
        if not isinstance(document, dict):
            raise ValueError('expected YAML lines of the form "key: value"')
    return document


def read_json_lines(path: Path) -> list[Any]:
    """Read one JSON value a line, passing over blank lines."""
    with blaming(path):
        lines = path.read_bytes().splitlines()
    values = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            with blaming(f'{path}, line {number}'):
                values.append(json.loads(line))
    return values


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
