"""The sketch follower's weights as a trained model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nav_language.model_file import DAMAGED, ModelFile, opened_model
from nav_language.world.geometry import Floats

SHIPPED_SKETCH_MODEL = Path(__file__).with_name('weights.npz')


def weight_shapes(cues: int) -> dict[str, tuple[int, ...]]:
    """One weight for each feature of orders, passes and jumps, and for each cue and check."""
    return {'orders': (35,), 'passes': (21,), 'wordiness': (2,), 'jumps': (14,), 'cues': (cues, 10)}


@dataclass(frozen=True)
class SketchModel:
    """Its vocabulary gives the row of each cue, where row 0 is for any other."""

    vocabulary: Mapping[str, int]
    weights: Mapping[str, Floats]
    card: Mapping[str, Any]

    @classmethod
    def of(cls, stored: ModelFile) -> 'SketchModel':
        weights = {name: array.astype(float) for name, array in stored.weights.items()}
        if {name: each.shape for name, each in weights.items()} != weight_shapes(
            len(stored.vocabulary)
        ):
            raise ValueError(DAMAGED)
        return cls({cue: row for row, cue in enumerate(stored.vocabulary)}, weights, stored.card)

    def save(self, path: Path | str) -> None:
        ModelFile(self.card, list(self.vocabulary), self.weights).write(path)


@cache
def shipped_sketch_model() -> SketchModel:
    with opened_model(SHIPPED_SKETCH_MODEL) as stored:
        return SketchModel.of(stored)
