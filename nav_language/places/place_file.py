"""A landmark file that people and programs change while it is in use."""

import glob
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from nav_language import demo
from nav_language.errors import FileError, NavLanguageError, require
from nav_language.files import MAX_YAML_BYTES, blaming, replacing
from nav_language.world import Landmark, read_landmarks

if TYPE_CHECKING:
    from nav_language.places.draft import Draft

_NAME, _NO_PLACES = 'landmarks.yaml', 'landmarks: []\n'
_LOCK_SECONDS = 60
Stamp = tuple[int, ...] | None


class PlaceFile:
    """The file that is named, or else the one beside the map, or else one under `ROS_HOME`.

    Attributes:
        landmarks: The last that were read without a fault, on whichever map.
    """

    def __init__(self, named: Path | str | None = None, map_file: Path | str | None = None) -> None:
        home = Path(os.environ.get('ROS_HOME') or '~/.ros') / 'nav_language' / _NAME
        path = named or (Path(map_file).with_name(_NAME) if map_file else home)
        self.path = self._original = Path(path).expanduser().absolute()
        if self.path.resolve().parent == demo.MAP.resolve().parent:  # It is part of the package.
            self.path = home.expanduser().with_name(f'demo_{_NAME}')
        self.landmarks: tuple[Landmark, ...] = ()
        self._must_exist = bool(named)

    def stamp(self) -> Stamp:
        """Differs whenever the file has been written."""
        try:
            status = self._source.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def reload(self) -> None:
        """Raises `FileError`, and keeps the landmarks, if the file is broken or has gone."""
        if self.landmarks:  # To lose them all is rather an accident, so an empty file is a fault.
            self.landmarks = read_landmarks(self._source)
        elif self._must_exist or self.stamp():
            self.landmarks = _read(self._source)[1]

    def check_libraries(self) -> None:
        """Raises `FileError` if a colcon build has left out what saving needs."""
        for name in ('filelock', 'ruamel.yaml', 'shapely'):
            with blaming(self.path, NavLanguageError):
                require(name, 'no place can be saved until you run rosdep install')

    @contextmanager
    def editing(self) -> Iterator['Draft']:
        """Change the file as it now is, under a lock. It is written whole or not at all.

        Raises:
            FileError: It is broken, cannot be written, or the change is not valid.
        """
        self.check_libraries()
        from filelock import FileLock
        from ruamel.yaml import YAMLError

        from nav_language.places.draft import Draft

        target = self.path.resolve()
        with blaming(self.path, YAMLError):
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(str(target.with_name(f'.{target.name}.lock')), _LOCK_SECONDS):
                stamp = self.stamp()
                text, landmarks = _read(self._source) if stamp else (_NO_PLACES, ())
                draft = Draft(text, landmarks)
                yield draft
                if tuple(draft.landmarks) != landmarks:
                    self._write(target, draft, stamp)

    def _write(self, target: Path, draft: 'Draft', stamp: Stamp) -> None:
        if target.exists() and not os.access(target, os.W_OK):
            raise ValueError('it is read-only')
        for left_by_a_crash in target.parent.glob(f'.{glob.escape(target.name)}.*.part'):
            left_by_a_crash.unlink()
        with replacing(target) as stream:
            stream.write(draft.text().encode())
            stream.flush()
            os.fsync(stream.fileno())
            try:
                draft.check(read_landmarks(stream.name))
            except FileError as error:
                raise ValueError(f'not saved: {error.cause}') from error
            if self.stamp() != stamp:  # An editor takes no lock.
                raise ValueError('not saved: it has been changed in the meantime')
            if target.exists():
                shutil.copymode(target, stream.name)

    @property
    def _source(self) -> Path:
        return self.path if os.path.exists(self.path) else self._original


def _read(path: Path) -> tuple[str, tuple[Landmark, ...]]:
    """A file's text and landmarks; one that is empty, or all comments, is ready for its first."""
    with blaming(path), path.open('rb') as stream:
        content = stream.read(MAX_YAML_BYTES)
    text = content.decode(json.detect_encoding(content), 'replace')
    if all(line.lstrip()[:1] in ('', '#') for line in text.splitlines()):
        return f'{text.rstrip()}\n{_NO_PLACES}'.lstrip(), ()
    return text, read_landmarks(path)
