"""The indoor reader in torch, begun from a pretrained sentence encoder or from a saved model."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from nav_language.errors import NavLanguageError, require
from nav_language.indoor.reader import (
    CLOSING,
    GELU_SLOPE,
    HEADS,
    OPENING,
    OUTPUTS,
    UNKNOWN,
    expand,
)
from nav_language.model_file import ModelFile
from nav_language.papers.systems import INSTALL_TRAIN

PRETRAINED = 'sentence-transformers/all-MiniLM-L6-v2'
_COMMONEST = 14_000
_DROPOUT = 0.1
_MEMORY = 96
_PRETRAINED_NAMES = {
    'embeddings.word_embeddings': 'pieces',
    'embeddings.position_embeddings': 'positions',
    'embeddings.LayerNorm': 'norm',
    'encoder.layer': 'layers',
    'attention.output.dense': 'mix',
    'attention.output.LayerNorm': 'mixed',
    'intermediate.dense': 'widen',
    'output.dense': 'narrow',
    'output.LayerNorm': 'narrowed',
}


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mixed, self.narrowed = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        projected = self.project(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = projected
        attended = scaled_dot_product_attention(queries, keys, values, present[:, None, None])
        states = self.mixed(states + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        wide = self.widen(states)
        narrow = self.narrow(wide * torch.sigmoid(GELU_SLOPE * wide))
        return self.narrowed(states + self.dropout(narrow))


class Encoder(nn.Module):
    """The pieces' vectors stay as they were pretrained, so that unseen words keep their sense."""

    def __init__(self, vocabulary: Sequence[str], weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.vocabulary = list(vocabulary)
        self.longest, width = weights['positions.weight'].shape
        count = sum(name.endswith('mix.weight') for name in weights)
        self.pieces = nn.Embedding(len(vocabulary), width).requires_grad_(False)
        self.positions = nn.Embedding(self.longest, width)
        self.on_map = nn.Parameter(0.02 * torch.randn(width))
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(count))
        self.sequence = nn.LSTM(width, _MEMORY, batch_first=True, bidirectional=True)
        self.output = nn.Linear(width + 2 * _MEMORY, sum(OUTPUTS.values()))
        self.load_state_dict({**self.state_dict(), **weights})

    @classmethod
    def saved(cls, stored: ModelFile) -> 'Encoder':
        names = (name for name in stored.weights if not name.endswith('.scale'))
        weights = {name: torch.from_numpy(expand(stored.weights, name)) for name in names}
        return cls(stored.vocabulary, weights)

    @classmethod
    def pretrained(cls, words: set[str]) -> 'Encoder':
        """Download the encoder, and keep its commonest pieces and those among some words.

        Raises:
            NavLanguageError: It cannot be downloaded.
        """
        remedy = f'the pretrained encoder needs it; {INSTALL_TRAIN}'
        hf_hub_download = require('huggingface_hub', remedy).hf_hub_download
        load_file = require('safetensors.torch', remedy).load_file
        try:
            source = load_file(hf_hub_download(PRETRAINED, 'model.safetensors'))
            with open(hf_hub_download(PRETRAINED, 'vocab.txt'), encoding='utf-8') as lines:
                pieces = lines.read().split('\n')
        except OSError as error:
            raise NavLanguageError(f'{PRETRAINED} cannot be downloaded: {error}') from error
        kept = [index for index, piece in enumerate(pieces) if _is_kept(index, piece, words)]
        weights = _renamed(source)
        weights['pieces.weight'] = weights['pieces.weight'][kept]
        return cls([pieces[index] for index in kept], weights)

    def forward(self, pieces: Tensor, on_map: Tensor, present: Tensor) -> Tensor:
        states = self.pieces(pieces) + on_map[..., None] * self.on_map
        states = self.norm(states + self.positions.weight[: pieces.shape[1]])
        for layer in self.layers:
            states = layer(states, present)
        lengths = present.sum(dim=1)
        packed = pack_padded_sequence(states, lengths, batch_first=True, enforce_sorted=False)
        read, _ = pad_packed_sequence(
            self.sequence(packed)[0], batch_first=True, total_length=pieces.shape[1]
        )
        return self.output(torch.cat([states, read], dim=2))

    def export(self) -> dict[str, np.ndarray]:
        arrays = {}
        for name, tensor in self.state_dict().items():
            arrays[name] = array = tensor.numpy()
            if array.ndim == 2:
                scale = (np.abs(array).max(axis=1, keepdims=True) / 127 + 1e-6).astype(np.float16)
                arrays[name] = np.round(array / scale).clip(-127, 127).astype(np.int8)
                arrays[f'{name}.scale'] = scale
        return arrays


def _is_kept(index: int, piece: str, words: set[str]) -> bool:
    plain = re.fullmatch(r'(##)?[a-z0-9]+|(##)?[,./]', piece)
    short_ending = piece.startswith('##') and len(piece) <= 5
    wanted = index < _COMMONEST or short_ending or piece in words
    return piece in (OPENING, CLOSING, UNKNOWN) or bool(plain and wanted)


def _renamed(source: Mapping[str, Tensor]) -> dict[str, Tensor]:
    weights = {}
    for name, tensor in source.items():
        if 'self.query' in name:
            parts = (source[name.replace('query', part)] for part in ('query', 'key', 'value'))
            name, tensor = name.replace('attention.self.query', 'project'), torch.cat([*parts])
        for old, new in _PRETRAINED_NAMES.items():
            name = name.replace(old, new)
        if not name.startswith(('pooler', 'embeddings')) and 'attention' not in name:
            weights[name] = tensor
    weights['positions.weight'] += source['embeddings.token_type_embeddings.weight'][0]
    return weights
