"""The reader in torch, for its gradients; `interpreter.reader` runs the exported weights."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from nav_language.interpreter.moves import MOVES
from nav_language.interpreter.reader import (
    CONTEXTS,
    GATE_SCORES,
    LAYERS,
    OUTPUTS,
    Reader,
    Vocabulary,
)
from nav_language.world.geometry import Indices

_EMBEDDING, _HIDDEN = 64, 80
_DROPOUT = 0.2


class Network(nn.Module):
    """Each layer, and the output, sees all the layers below it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        # Unknown words stay at zero and all others start near it, so that rare words act unknown.
        self.words = nn.Embedding(len(vocabulary.words), _EMBEDDING, padding_idx=0)
        self.contexts = nn.Embedding(CONTEXTS, _EMBEDDING)
        widths = [_EMBEDDING + 2 * _HIDDEN * layer for layer in range(LAYERS + 1)]
        # One LSTM a direction: on a CPU that is far quicker than packing padded sequences.
        self._pairs = [
            [nn.LSTM(width, _HIDDEN, batch_first=True) for _ in range(2)] for width in widths[:-1]
        ]
        self.lstms = nn.ModuleList(lstm for pair in self._pairs for lstm in pair)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(widths[-1], OUTPUTS)
        with torch.no_grad():
            self.words.weight *= 0.05
            self.contexts.weight *= 0.3
            self.output.weight.normal_(std=0.01)
            self.output.bias.zero_()
            self.output.bias[1 : len(MOVES)] = -4.5  # Most words move nothing.
            self.output.bias[GATE_SCORES] = 1.5

    def forward(self, encoded: Sequence[tuple[Indices, Indices]]) -> torch.Tensor:
        """Scores by utterance, token and output, padded to the longest utterance."""
        words, contexts = (
            pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True)
            for rows in zip(*encoded, strict=True)
        )
        lengths = torch.tensor([len(row) for row, _ in encoded])[:, None]
        rows = torch.arange(len(encoded))[:, None]
        backwards = (lengths - 1 - torch.arange(words.shape[1])) % words.shape[1]
        features = self.dropout(self.words(words) + self.contexts(contexts))
        for there, back in self._pairs:
            both = [there(features)[0], back(features[rows, backwards])[0][rows, backwards]]
            features = torch.cat([features, self.dropout(torch.cat(both, 2))], 2)
        return self.output(features)

    def export(self) -> Reader:
        state = {name: value.numpy() for name, value in self.state_dict().items()}
        weights = {
            'words': state['words.weight'],
            'contexts': state['contexts.weight'],
            'output': state['output.weight'].T,
            'output_bias': state['output.bias'],
        }
        for layer in range(LAYERS):
            pair = [f'lstms.{2 * layer + direction}.' for direction in range(2)]
            weights[f'input_{layer}'] = np.stack([state[f'{n}weight_ih_l0'].T for n in pair])
            weights[f'recurrent_{layer}'] = np.stack([state[f'{n}weight_hh_l0'].T for n in pair])
            weights[f'bias_{layer}'] = np.stack(
                [state[f'{n}bias_ih_l0'] + state[f'{n}bias_hh_l0'] for n in pair]
            )
        return Reader(self.vocabulary, weights)
