"""The network that labels each word: a small transformer and an LSTM, run in NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from nav_language.indoor.labels import ACTS, ROLES, TIMINGS
from nav_language.language.recurrent import two_way_lstm
from nav_language.world.geometry import Floats

HEADS = 12
OPENING, CLOSING, UNKNOWN = '[CLS]', '[SEP]', '[UNK]'
OUTPUTS = {'roles': len(ROLES), 'acts': len(ACTS) + 1, 'timings': len(TIMINGS), 'breaks': 2}
"""The last act is "in no step". On the opening piece, a break means that words are to come."""
GELU_SLOPE = 1.702
_LONGEST_WORD = 30
_LSTM_PARTS = ('weight_ih', 'weight_hh', 'bias_ih', 'bias_hh')


class Pieces:
    """Cuts words into the pieces that the network knows, longest first."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = list(vocabulary)
        self._indices = {piece: index for index, piece in enumerate(vocabulary)}

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The pieces, and the position of the opening and of each word's first piece."""
        pieces, firsts = [self._indices[OPENING]], [0]
        for word in words:
            firsts.append(len(pieces))
            pieces += self._cut(word) or [self._indices[UNKNOWN]]
        return [*pieces, self._indices[CLOSING]], firsts

    def knows(self, word: str) -> bool:
        return word in self._indices

    def _cut(self, word: str) -> list[int]:
        pieces: list[int] = []
        while 0 < len(word) <= _LONGEST_WORD:
            mark = '##' * bool(pieces)
            sizes = range(len(word), 0, -1)
            size = next((each for each in sizes if mark + word[:each] in self._indices), 0)
            if not size:
                return []
            pieces.append(self._indices[mark + word[:size]])
            word = word[size:]
        return pieces


@dataclass(frozen=True)
class Labels:
    """For each word, the probability of each label, and that a step begins with it."""

    roles: Floats
    acts: Floats
    timings: Floats
    breaks: Floats
    unfinished: float


class WordLabeller:
    """Runs the weights that `training.indoor.network.Encoder` exports."""

    def __init__(self, vocabulary: Sequence[str], weights: Mapping[str, np.ndarray]) -> None:
        self.pieces = Pieces(vocabulary)
        self._table, self._table_scale = weights['pieces.weight'], weights['pieces.weight.scale']
        self._weights = {
            name: expand(weights, name)
            for name in weights
            if not name.endswith('.scale') and name != 'pieces.weight'
        }
        self._layers = sum(name.endswith('mix.weight') for name in weights)
        ways = [
            {part: self._weights[f'sequence.{part}_l0{way}'] for part in _LSTM_PARTS}
            for way in ('', '_reverse')
        ]
        self._lstm = (
            np.stack([way['weight_ih'].T for way in ways]),
            np.stack([way['weight_hh'].T for way in ways]),
            np.stack([way['bias_ih'] + way['bias_hh'] for way in ways]),
        )
        self.longest = len(self._weights['positions.weight'])

    def label(self, words: Sequence[str], on_map: Sequence[bool]) -> Labels | None:
        """None if the words are more than it can read at once.

        Args:
            on_map: For each word, whether it is part of a name on the map.
        """
        pieces, firsts = self.pieces.encode(words)
        if len(pieces) > self.longest:
            return None
        states = self._table[pieces] * self._table_scale[pieces].astype(np.float32)
        states[firsts[1:]] += np.outer(on_map, self._weights['on_map'])
        states = self._normalised('norm', states + self._weights['positions.weight'][: len(pieces)])
        for layer in range(self._layers):
            states = self._layer(f'layers.{layer}.', states)
        states = np.hstack([states, two_way_lstm(states, *self._lstm)])
        scores = self._linear('output', states[firsts]).astype(float)
        parts = np.split(scores, np.cumsum(list(OUTPUTS.values()))[:-1], axis=1)
        roles, acts, timings, breaks = (softmax(part, axis=1) for part in parts)
        return Labels(roles[1:], acts[1:], timings[1:], breaks[1:, 1], float(breaks[0, 1]))

    def _layer(self, layer: str, states: Floats) -> Floats:
        projected = self._linear(layer + 'project', states).reshape(len(states), 3, HEADS, -1)
        queries, keys, values = projected.transpose(1, 2, 0, 3)
        attention = softmax(queries @ keys.transpose(0, 2, 1) * keys.shape[2] ** -0.5, axis=2)
        attended = (attention @ values).transpose(1, 0, 2).reshape(states.shape)
        states = self._normalised(layer + 'mixed', states + self._linear(layer + 'mix', attended))
        wide = self._linear(layer + 'widen', states)
        narrow = self._linear(layer + 'narrow', wide * expit(GELU_SLOPE * wide))
        return self._normalised(layer + 'narrowed', states + narrow)

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f'{name}.weight'].T + self._weights[f'{name}.bias']

    def _normalised(self, name: str, states: Floats) -> Floats:
        states = states - states.mean(axis=1, keepdims=True)
        states /= np.sqrt((states**2).mean(axis=1, keepdims=True) + 1e-5)
        return states * self._weights[f'{name}.weight'] + self._weights[f'{name}.bias']


def expand(weights: Mapping[str, np.ndarray], name: str) -> Floats:
    """A stored array in single precision; matrices are stored as bytes with a scale a row."""
    # Column by column, with which a short utterance is multiplied a third faster.
    expanded = np.empty(weights[name].shape, np.float32, order='F')
    return np.multiply(weights[name], weights.get(f'{name}.scale', 1), expanded, dtype=np.float32)
