"""Errors that a caller can show to a user as they are."""

import importlib
from pathlib import Path
from types import ModuleType


class NavLanguageError(Exception):
    """Base of every error raised for bad input."""


class FileError(NavLanguageError):
    """A file cannot be used; the message names the file and the cause."""

    def __init__(self, path: Path | str, cause: object) -> None:
        super().__init__(path, cause)
        self.path = Path(path)
        self.cause = ' '.join(str(cause).split())

    def __str__(self) -> str:
        return f'{self.path}: {self.cause}'


def require(module: str, remedy: str) -> ModuleType:
    """Import an optional dependency, or raise an error that says how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise NavLanguageError(f'{module} cannot be imported ({error}): {remedy}') from error
