"""The file that holds any trained model: NumPy arrays and a JSON card, with no pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nav_language.files import blaming, replacing

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 500_000_000
DAMAGED = 'its weights are damaged'


@dataclass(frozen=True)
class ModelFile:
    """A model's contents.

    Attributes:
        card: The command and seed that made it, and its corpora's terms.
    """

    card: Mapping[str, Any]
    vocabulary: Sequence[str]
    weights: Mapping[str, np.ndarray]

    def write(self, path: Path | str) -> None:
        card = _as_array({**self.card, 'format_version': FORMAT_VERSION})
        arrays: dict[str, Any] = {
            name: array.astype(np.float16) if array.dtype.kind == 'f' else array
            for name, array in self.weights.items()
        }
        with replacing(Path(path)) as stream:
            np.savez_compressed(stream, card=card, vocabulary=_as_array(self.vocabulary), **arrays)


@contextmanager
def opened_model(path: Path) -> Iterator[ModelFile]:
    """Read a model file; what goes wrong while its contents are used is its fault too.

    Raises:
        FileError: It is no model, is damaged, or comes from a later release.
    """
    with blaming(path, zipfile.BadZipFile, zlib.error, EOFError, TypeError, IndexError):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f'it unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes')
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        card = json.loads(arrays.pop('card').tobytes())
        if card['format_version'] != FORMAT_VERSION:
            raise ValueError(
                f'its format version is {card["format_version"]}, and this release reads '
                f'{FORMAT_VERSION}; upgrade nav_language'
            )
        vocabulary = json.loads(arrays.pop('vocabulary').tobytes())
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError(DAMAGED)
        yield ModelFile(card, vocabulary, arrays)


def _as_array(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value, indent=1).encode(), np.uint8)
