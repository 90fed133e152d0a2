"""The network that reads an utterance: stacked two-way LSTMs, run in NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nav_language.interpreter.scene import LATTICE_SCORES
from nav_language.interpreter.tags import TAGS
from nav_language.language.recurrent import two_way_lstm
from nav_language.language.tokens import Link, Token
from nav_language.world.geometry import Floats, Indices

UNKNOWN = '<unknown>'
LAYERS = 2
OUTPUTS = LATTICE_SCORES + len(TAGS)
CONTEXTS = 2 * len(Link)
# A word makes one move at most, so short directions need spare words to move on.
OPENING = [Token(f'<start {count}>', '') for count in (1, 2)]
CLOSING = [Token(f'<end {count}>', '') for count in (1, 2, 3)]


def framed(tokens: Sequence[Token]) -> list[Token]:
    return [*OPENING, *tokens, *CLOSING]


class Vocabulary:
    """The words that a model knows; the first stands for all others."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._indices = {word: index for index, word in enumerate(words)}

    def encode(self, tokens: Sequence[Token], *, indoors: bool) -> tuple[Indices, Indices]:
        """For each token its word, and its context: the kind of map and how it is tied to it."""
        words = np.array([self._indices.get(token.word, 0) for token in tokens])
        return words, np.array([2 * token.link + indoors for token in tokens])


@dataclass(frozen=True)
class Scores:
    """A row for each token: its moves and checks, and its tags."""

    lattice: Floats
    tags: Floats


class Reader:
    """Runs the weights that `training.network.Network` exports."""

    def __init__(self, vocabulary: Vocabulary, weights: Mapping[str, Floats]) -> None:
        self.vocabulary = vocabulary
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}

    def read(self, tokens: Sequence[Token], *, indoors: bool) -> Scores:
        words, contexts = self.vocabulary.encode(tokens, indoors=indoors)
        layers = [self.weights['words'][words] + self.weights['contexts'][contexts]]
        for layer in range(LAYERS):
            weights = (self.weights[f'{part}_{layer}'] for part in ('input', 'recurrent', 'bias'))
            layers.append(two_way_lstm(np.hstack(layers), *weights))
        scores = np.hstack(layers) @ self.weights['output'] + self.weights['output_bias']
        return Scores(scores[:, :LATTICE_SCORES], scores[:, LATTICE_SCORES:])
