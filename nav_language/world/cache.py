"""Arrays that took long to work out, kept in the user's cache folder."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from nav_language.errors import FileError
from nav_language.files import replacing

Arrays = dict[str, Any]
_LEAST_BYTES, _MOST_BYTES = 1_000_000, 2_000_000_000  # For one entry, and for all.
_LONGEST_UNUSED = 90 * 24 * 3600


def fingerprint(paths: Iterable[Path], salt: str = '') -> str:
    """A key that changes whenever one of the files does.

    Raises:
        OSError: A file is missing.
    """
    states = [(path.resolve(), path.stat()) for path in sorted(paths)]
    facts = [(path, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for path, each in states]
    return hashlib.sha256(ascii((salt, facts)).encode()).hexdigest()


def cached(key: str, work_out: Callable[[], Arrays]) -> Arrays:
    """The arrays kept under a key, or else new ones. A fault of the cache costs only time."""
    folder = Path(os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache'))
    if not folder.is_absolute():  # A user without a home.
        return work_out()
    entry = folder / 'nav_language' / 'maps' / f'{key}.npz'
    # Damage shows as errors of many kinds; reading each member to its end tests its checksum.
    with suppress(Exception), ZipFile(entry) as archive:
        names = np.load(BytesIO(archive.read('names.npy'))).tolist()
        arrays = {name: np.load(BytesIO(archive.read(f'{name}.npy'))) for name in names}
        with suppress(OSError):
            os.utime(entry)
        return arrays
    arrays = work_out()
    if sum(array.nbytes for array in arrays.values()) >= _LEAST_BYTES:
        try:
            _keep(entry, arrays)
        except (OSError, FileError) as error:
            logging.getLogger(__name__).warning('the next start will be as slow: %s', error)
    return arrays


def _keep(entry: Path, arrays: Arrays) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with replacing(entry) as stream:
        np.savez(stream, names=list(arrays), **arrays)
    states = {path: path.stat() for path in entry.parent.glob('*.npz*')}
    total = 0
    for path in sorted(states, key=lambda each: -states[each].st_mtime):
        total += states[path].st_size
        if total > _MOST_BYTES or states[path].st_mtime < time.time() - _LONGEST_UNUSED:
            path.unlink(missing_ok=True)
