"""Conditioned generation with attention: a two-way LSTM encoder and an LSTM decoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from nav_language.interpreter.reader import UNKNOWN
from nav_language.papers.cga.entities import VARIABLES, Sentence
from nav_language.papers.cga.execution import ACTIONS

_WORD, _HIDDEN, _ATTENTION = 64, 64, 48
_DROPOUT = 0.3
_WORLD = 2 * len(VARIABLES)
_CLOSING = '<end>'
SPECIAL_WORDS = (UNKNOWN, *VARIABLES, _CLOSING)
State = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Encoding:
    """Sentences, ready to be attended to; the first two axes are sentence and word.

    Attributes:
        variables: Marks the variable that a word is, if any.
    """

    values: Tensor
    keys: Tensor
    variables: Tensor
    padding: Tensor


class Network(nn.Module):
    """CGA; CGAE, which reads variables for names; or CGAEW, which also sees the world state."""

    def __init__(self, system: str, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.system = system
        self.vocabulary = list(vocabulary)
        self._indices = {word: index for index, word in enumerate(vocabulary)}
        value = _WORD + 2 * _HIDDEN
        seen = value + 2 + _WORLD + len(ACTIONS)
        self.words = nn.Embedding(len(vocabulary), _WORD)
        self.encoder = nn.LSTM(_WORD, _HIDDEN, batch_first=True, bidirectional=True)
        self.key = nn.Linear(value, _ATTENTION)
        self.query = nn.Linear(_HIDDEN + _WORLD, _ATTENTION, bias=False)
        self.whereabouts = nn.Linear(2, _ATTENTION, bias=False)
        self.relevance = nn.Linear(_ATTENTION, 1, bias=False)
        self.decoder = nn.LSTMCell(seen, _HIDDEN)
        self.output = nn.Sequential(
            nn.Linear(_HIDDEN + seen, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, len(ACTIONS))
        )
        self.dropout = nn.Dropout(_DROPOUT)
        for weights in self.parameters():
            (nn.init.xavier_uniform_ if weights.dim() > 1 else nn.init.zeros_)(weights)

    @property
    def sees_world(self) -> bool:
        return self.system == 'cgaew'

    def indices(self, sentence: Sentence) -> Tensor:
        words = [*words_read(self.system, sentence), _CLOSING]
        return torch.tensor([self._indices.get(word, 0) for word in words])

    def encode(self, sentences: Sequence[Tensor]) -> Encoding:
        lengths = torch.tensor([len(sentence) for sentence in sentences])
        indices = pad_sequence(list(sentences), batch_first=True)
        words = self.dropout(self.words(indices))
        packed = pack_padded_sequence(words, lengths, batch_first=True, enforce_sorted=False)
        read, _ = pad_packed_sequence(self.encoder(packed)[0], batch_first=True)
        values = torch.cat([words, self.dropout(read)], dim=-1)
        variables = indices[..., None] == torch.arange(1, len(VARIABLES) + 1)
        padding = torch.arange(indices.shape[1]) >= lengths[:, None]
        return Encoding(values, self.key(values), variables.float(), padding)

    def first_state(self, count: int) -> State:
        return torch.zeros(count, _HIDDEN), torch.zeros(count, _HIDDEN)

    def step(
        self, encoding: Encoding, state: State, previous: Tensor, world: Tensor
    ) -> tuple[Tensor, State]:
        """Attend and decode once.

        Args:
            previous: The last action; END before the first.
            world: The variables at the current position and those ahead, as two rows.

        Returns:
            What `output` scores the next action from, and the decoder's state.
        """
        whereabouts = encoding.variables @ world.transpose(1, 2)
        world = world.flatten(1)
        match = encoding.keys + self.query(torch.cat([state[0], world], dim=1))[:, None]
        scores = self.relevance(torch.tanh(match + self.whereabouts(whereabouts)))[..., 0]
        attention = scores.masked_fill(encoding.padding, -torch.inf).softmax(dim=1)[:, None]
        attended = [(attention @ each)[:, 0] for each in (encoding.values, whereabouts)]
        action = nn.functional.one_hot(previous, len(ACTIONS))
        seen = torch.cat([*attended, world, action], dim=1)
        state = self.decoder(seen, state)
        return torch.cat([state[0], seen], dim=1), state


def words_read(system: str, sentence: Sentence) -> list[str]:
    return sentence.plain if system == 'cga' else sentence.abstracted
