"""The network that reads an utterance: stacked two-way LSTMs, run in NumPy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nav_language.interpreter.pointers import GATES, pointers
from nav_language.interpreter.scene import LATTICE_SCORES
from nav_language.interpreter.tags import TAGS
from nav_language.language.recurrent import two_way_lstm
from nav_language.language.tokens import Link, Token
from nav_language.world.geometry import Floats, Indices

UNKNOWN = '<unknown>'
LAYERS = 2
TAG_SCORES = slice(LATTICE_SCORES, LATTICE_SCORES + len(TAGS))
GATE_SCORES = slice(TAG_SCORES.stop, TAG_SCORES.stop + len(GATES))
OUTPUTS = GATE_SCORES.stop
CONTEXTS = 2 * len(Link)
# A word makes one move at most, so short directions need spare words to move on.
OPENING = [Token(f'<start {count}>', '') for count in (1, 2)]
CLOSING = [Token(f'<end {count}>', '') for count in (1, 2, 3)]


def framed(tokens: Sequence[Token]) -> list[Token]:
    return [*OPENING, *tokens, *CLOSING]


class Vocabulary:
    """The words that a model knows; the first stands for all others.

    Args:
        silent: Words that are read, but neither move nor check, which saves their time.
    """

    def __init__(self, words: Sequence[str], silent: Iterable[str] = ()) -> None:
        self.words = list(words)
        self.silent = frozenset(silent)
        self._indices = {word: index for index, word in enumerate(words)}

    def encode(self, tokens: Sequence[Token], *, indoors: bool) -> tuple[Indices, Indices]:
        """For each token its word, and its context: the kind of map and how it is tied to it."""
        words = np.array([self._indices.get(token.word, 0) for token in tokens])
        return words, np.array([2 * token.link + indoors for token in tokens])

    def acting(self, tokens: Sequence[Token]) -> tuple[list[int], list[Token]]:
        """The indices of the tokens that act, and those tokens, each with its silent words."""
        rows = [i for i, t in enumerate(tokens) if t.landmarks or t.word not in self.silent]
        said = (' '.join(t.said for t in tokens[a + 1 : b + 1]) for a, b in pairwise([-1, *rows]))
        return rows, [replace(tokens[row], said=each) for row, each in zip(rows, said, strict=True)]


@dataclass(frozen=True)
class Scores:
    """The tags of each token, and the moves and checks of each that acts."""

    tags: Floats
    acting: list[Token]
    lattice: Floats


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
        rows, acting = self.vocabulary.acting(tokens)
        return Scores(
            scores[:, TAG_SCORES], acting, lattice_scores(scores[rows], pointers(tokens)[rows])
        )


def lattice_scores(outputs: Floats, pointed: Floats) -> Floats:
    """Each token's own scores, with what its gates let in of its `pointers`."""
    return outputs[:, :LATTICE_SCORES] + np.einsum('tg,tgs->ts', outputs[:, GATE_SCORES], pointed)
