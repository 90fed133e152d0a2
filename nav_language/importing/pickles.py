"""Reading pickles without letting them run code."""

import pickle
from pathlib import Path
from typing import Any, NoReturn

from nav_language.files import blaming


class _PlainDataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f'it names {module}.{name}, and only plain data is allowed')


def read_pickle(path: Path) -> Any:
    """Read a pickle of numbers, text and built-in containers.

    Raises:
        FileError: It is damaged, or names any class or function.
    """
    with blaming(path), path.open('rb') as stream:
        try:
            return _PlainDataUnpickler(stream).load()
        except Exception as error:  # The pickle module promises no particular kinds.
            raise ValueError(f'unusable pickle: {str(error) or type(error).__name__}') from error
