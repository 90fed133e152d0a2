"""The trained models that an interpreter can use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from nav_language.indoor.model import IndoorModel
from nav_language.interpreter.checks import LAYOUT_CHECKS
from nav_language.interpreter.moves import MOVES
from nav_language.interpreter.pointers import GATES
from nav_language.interpreter.reader import CONTEXTS, OUTPUTS, Reader, Vocabulary, framed
from nav_language.language.names import NameIndex
from nav_language.model_file import DAMAGED, ModelFile, opened_model
from nav_language.route import Route
from nav_language.route.floor import Floor
from nav_language.sketch.model import SketchModel
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import Floats

SHIPPED_MODEL = Path(__file__).with_name('weights.npz')
_LAYOUT_CHECKS_OF_FORMAT_1 = 24
Router = Callable[[str, Pose], tuple[Route, list[str]]]
"""Gives the route for an utterance and a start, and reasons to doubt it."""


@dataclass(frozen=True)
class Model:
    """A reader and its card: the command and seed that made it, and its corpora's terms."""

    reader: Reader
    card: Mapping[str, Any]

    @classmethod
    def of(cls, stored: ModelFile) -> 'Model':
        arrays = dict(stored.weights)
        silent = compress(stored.vocabulary, arrays.pop('silent', ()))
        if stored.card['format_version'] == 1:
            arrays |= {name: _widened(arrays[name]) for name in ('output', 'output_bias')}
        sizes = (len(arrays['words']), len(arrays['contexts']), len(arrays['output_bias']))
        if sizes != (len(stored.vocabulary), CONTEXTS, OUTPUTS):
            raise ValueError(DAMAGED)
        reader = Reader(Vocabulary(stored.vocabulary, silent), arrays)
        reader.read(framed([]), indoors=True)  # Fails now if any other array does not fit.
        return cls(reader, stored.card)

    @classmethod
    def shipped(cls) -> 'Model':
        with opened_model(SHIPPED_MODEL) as stored:
            return cls.of(stored)

    def save(self, path: Path | str) -> None:
        words, silent = self.reader.vocabulary.words, self.reader.vocabulary.silent
        flags = np.array([word in silent for word in words], np.int8)
        ModelFile(self.card, words, {**self.reader.weights, 'silent': flags}).write(path)


def _widened(outputs: Floats) -> Floats:
    """Format 1 had fewer checks of the layout, and no gates; at zero, those change nothing."""
    checks = [len(MOVES) + _LAYOUT_CHECKS_OF_FORMAT_1] * (
        LAYOUT_CHECKS - _LAYOUT_CHECKS_OF_FORMAT_1
    )
    return np.insert(outputs, checks + [outputs.shape[-1]] * len(GATES), 0, axis=-1)


class RoutingModel(Protocol):
    """Another system's model, which finds routes in its own way."""

    @property
    def card(self) -> Mapping[str, Any]: ...

    def save(self, path: Path | str) -> None: ...

    def router(self, world: World, ground: Floor | StreetGraph, names: NameIndex) -> Router:
        """Prepare for one map.

        Raises:
            NavLanguageError: The system cannot use such a map.
        """


AnyModel = Model | IndoorModel | SketchModel | RoutingModel
