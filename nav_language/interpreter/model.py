"""The trained models that an interpreter can use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from nav_language.indoor.model import IndoorModel
from nav_language.interpreter.reader import CONTEXTS, OUTPUTS, Reader, Vocabulary, framed
from nav_language.language.names import NameIndex
from nav_language.model_file import DAMAGED, ModelFile, opened_model
from nav_language.route import Route
from nav_language.route.floor import Floor
from nav_language.sketch.model import SketchModel
from nav_language.world import Pose, StreetGraph, World

SHIPPED_MODEL = Path(__file__).with_name('weights.npz')
Router = Callable[[str, Pose], tuple[Route, list[str]]]
"""Gives the route for an utterance and a start, and reasons to doubt it."""


@dataclass(frozen=True)
class Model:
    """A reader and its card: the command and seed that made it, and its corpora's terms."""

    reader: Reader
    card: Mapping[str, Any]

    @classmethod
    def of(cls, stored: ModelFile) -> 'Model':
        arrays = stored.weights
        sizes = (len(arrays['words']), len(arrays['contexts']), len(arrays['output_bias']))
        if sizes != (len(stored.vocabulary), CONTEXTS, OUTPUTS):
            raise ValueError(DAMAGED)
        reader = Reader(Vocabulary(stored.vocabulary), arrays)
        reader.read(framed([]), indoors=True)  # Fails now if any other array does not fit.
        return cls(reader, stored.card)

    @classmethod
    def shipped(cls) -> 'Model':
        with opened_model(SHIPPED_MODEL) as stored:
            return cls.of(stored)

    def save(self, path: Path | str) -> None:
        ModelFile(self.card, self.reader.vocabulary.words, self.reader.weights).write(path)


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
