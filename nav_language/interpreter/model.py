"""A trained model as one file: NumPy arrays and a JSON card, with no pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nav_language.files import blaming, replacing
from nav_language.interpreter.reader import CONTEXTS, OUTPUTS, Reader, Vocabulary, framed

FORMAT_VERSION = 1
SHIPPED_MODEL = Path(__file__).with_name('weights.npz')
MAX_UNPACKED_BYTES = 500_000_000


@dataclass(frozen=True)
class Model:
    """A reader and its card: the command and seed that made it, and its corpora's terms."""

    reader: Reader
    card: Mapping[str, Any]

    def save(self, path: Path | str) -> None:
        header = {**self.card, 'format_version': FORMAT_VERSION}
        arrays: dict[str, Any] = {
            name: array.astype(np.float16) for name, array in self.reader.weights.items()
        }
        with replacing(Path(path)) as stream:
            words = _as_array(self.reader.vocabulary.words)
            np.savez_compressed(stream, card=_as_array(header), vocabulary=words, **arrays)


def load_model(path: Path | str | None = None) -> Model:
    """Read a model file, by default the one that ships in the package.

    Raises:
        FileError: It is no model, is damaged, or comes from a later release.
    """
    path = Path(path or SHIPPED_MODEL)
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
        reader = Reader(Vocabulary(json.loads(arrays.pop('vocabulary').tobytes())), arrays)
        sizes = (len(arrays['words']), len(arrays['contexts']), len(arrays['output_bias']))
        finite = all(np.isfinite(array).all() for array in reader.weights.values())
        if not finite or sizes != (len(reader.vocabulary.words), CONTEXTS, OUTPUTS):
            raise ValueError('its weights are damaged')
        reader.read(framed([]), indoors=True)  # Fails now if any other array does not fit.
    return Model(reader, card)


def _as_array(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value, indent=1).encode(), np.uint8)
