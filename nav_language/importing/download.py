"""Finding a corpus's files in the folders that a user downloaded."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from xml.etree import ElementTree

from nav_language.errors import FileError
from nav_language.files import blaming


class Download:
    """The files below some folders, by name, however deep they lie.

    Raises:
        FileError: One of the folders is none.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._paths: dict[str, list[Path]] = defaultdict(list)
        for folder in folders:
            if not folder.is_dir():
                raise FileError(folder, 'expected the folder of an unpacked download')
            for path in sorted(folder.rglob('*')):
                if path.is_file():
                    self._paths[path.name].append(path)

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def find(self, name: str, source: str) -> Path:
        """The file of that name, which may be there several times with the same content.

        Raises:
            FileError: The copies differ, or there is none and the user has to download `source`.
        """
        if name not in self:
            folders = ' or '.join(map(str, self._folders))
            raise FileError(name, f'not found below {folders}; it comes with {source}')
        first, *copies = self._paths[name]
        for copy in copies:
            if copy.read_bytes() != first.read_bytes():
                raise FileError(copy, f'it differs from {first}; give only one of the two')
        return first


def reading(path: Path | str) -> AbstractContextManager[None]:
    """Report data of an unexpected shape as the fault of its file."""
    return blaming(
        path, TypeError, AttributeError, LookupError, OverflowError, ElementTree.ParseError
    )
