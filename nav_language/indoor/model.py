"""The indoor reader as a trained model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nav_language.indoor.reader import OUTPUTS, WordLabeller
from nav_language.model_file import DAMAGED, ModelFile, opened_model

SHIPPED_INDOOR_MODEL = Path(__file__).with_name('weights.npz')


@dataclass(frozen=True)
class IndoorModel:
    labeller: WordLabeller
    stored: ModelFile

    @classmethod
    def of(cls, stored: ModelFile) -> 'IndoorModel':
        sizes = (len(stored.weights['pieces.weight']), len(stored.weights['output.bias']))
        if sizes != (len(stored.vocabulary), sum(OUTPUTS.values())):
            raise ValueError(DAMAGED)
        labeller = WordLabeller(stored.vocabulary, stored.weights)
        labeller.label([], [])  # Fails now if any other array does not fit.
        return cls(labeller, stored)

    @property
    def card(self) -> Mapping[str, Any]:
        return self.stored.card

    def save(self, path: Path | str) -> None:
        self.stored.write(path)


@cache
def shipped_indoor_model() -> IndoorModel:
    with opened_model(SHIPPED_INDOOR_MODEL) as stored:
        return IndoorModel.of(stored)
