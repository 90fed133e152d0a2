"""The file that holds any trained model: NumPy arrays and a JSON card, with no pickle."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.lib.format import read_array

from nav_language.files import blaming, json_value, replacing

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 100_000_000
MAX_AXIS = 100_000
DAMAGED = 'its weights are damaged'
_MALFORMED = (BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError, TypeError, IndexError)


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
    with blaming(path, *_MALFORMED):
        arrays = _unpacked(path)
        card = json_value(arrays.pop('card').tobytes().decode())
        if card['format_version'] not in range(1, FORMAT_VERSION + 1):
            raise ValueError(
                f'its format version is {card["format_version"]}, and this release reads '
                f'up to {FORMAT_VERSION}; upgrade nav_language'
            )
        vocabulary = json_value(arrays.pop('vocabulary').tobytes().decode())
        if len(vocabulary) > MAX_AXIS or not all(map(_is_sound, arrays.values())):
            raise ValueError(DAMAGED)
        yield ModelFile(card, vocabulary, arrays)


def _unpacked(path: Path) -> dict[str, np.ndarray]:
    with ZipFile(path) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise ValueError(f'it unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes')
        # Only with these methods does zipfile stop at the size that a member declares.
        if {member.compress_type for member in members} - {ZIP_STORED, ZIP_DEFLATED}:
            raise ValueError('it is not compressed as NumPy does it')
        return {
            member.filename.removesuffix('.npy'): read_array(
                archive.open(member), allow_pickle=False
            )
            for member in members
        }


def _is_sound(array: np.ndarray) -> bool:
    """A vector, a matrix or a pair of matrices: other shapes could broadcast to any size."""
    is_pair = array.shape[:-2] == (2,) and 1 not in array.shape
    fits = (array.ndim <= 2 or is_pair) and all(0 < size <= MAX_AXIS for size in array.shape)
    return fits and array.dtype.kind in 'iuf' and bool(np.isfinite(array).all())


def _as_array(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value, indent=1).encode(), np.uint8)
