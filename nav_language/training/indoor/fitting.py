"""Training the indoor reader on marked utterances."""

import random
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils import clip_grad_norm_
from torch.nn.utils.rnn import pad_sequence

from nav_language.denormals import denormals_flushed
from nav_language.indoor.labels import ACTS, ROLES, TIMINGS
from nav_language.indoor.reader import OUTPUTS, Pieces
from nav_language.training.indoor.markup import Piece
from nav_language.training.indoor.network import Encoder
from nav_language.training.indoor.variation import Sample, Variation

_PIECES_A_BATCH = 640
_OUTPUT_SPEEDUP = 5
_IGNORED = -100


@denormals_flushed()
def fit(
    encoder: Encoder,
    utterances: Sequence[list[Piece]],
    *,
    epochs: int,
    rate: float,
    seed: int,
    progress: Callable[[int, int, float], None],
) -> None:
    rng, variation, pieces = random.Random(seed), Variation(utterances), Pieces(encoder.vocabulary)
    new = [encoder.on_map, *encoder.sequence.parameters(), *encoder.output.parameters()]
    body = [
        *encoder.positions.parameters(),
        *encoder.norm.parameters(),
        *encoder.layers.parameters(),
    ]
    optimizer = torch.optim.AdamW(
        [{'params': body}, {'params': new}], weight_decay=0.01, fused=True
    )
    encoder.train()
    for epoch in range(epochs):
        samples = (variation.vary(utterance, rng) for utterance in utterances)
        encoded = [_encode(sample, pieces) for sample in samples]
        batches = list(_batches([each for each in encoded if len(each) <= encoder.longest], rng))
        rng.shuffle(batches)
        total = 0.0
        for step, batch in enumerate(batches, 1):
            done = (epoch + step / len(batches)) / epochs
            for group, speedup in zip(optimizer.param_groups, (1, _OUTPUT_SPEEDUP), strict=True):
                group['lr'] = rate * speedup * min(done / 0.04, (1.01 - done) / 0.7, 1)
            optimizer.zero_grad()
            loss = _loss(encoder, batch)
            loss.backward()
            clip_grad_norm_(encoder.parameters(), 1.0)
            optimizer.step()
            total += loss.item()
        progress(epoch + 1, epochs, total / len(batches))
    encoder.eval()


def _encode(sample: Sample, pieces: Pieces) -> Tensor:
    """A row for each piece: its index, whether it is on the map, and each output's target."""
    indices, firsts = pieces.encode([word.text for word in sample.words])
    rows = [[index, 0, *[_IGNORED] * len(OUTPUTS)] for index in indices]
    rows[0][-1] = sample.unfinished
    step = -1
    for first, word in zip(firsts[1:], sample.words, strict=True):
        act = ACTS.index(word.act) if word.act else len(ACTS)
        rows[first][1:4] = word.on_map, ROLES.index(word.role), act
        if word.role:
            rows[first][4:] = TIMINGS.index(word.timing), word.step != step
            step = word.step
    return torch.tensor(rows)


def _batches(encoded: list[Tensor], rng: random.Random) -> Iterator[list[Tensor]]:
    encoded.sort(key=lambda rows: len(rows) * rng.uniform(0.9, 1.1))
    while encoded:
        count = max(1, min(_PIECES_A_BATCH // len(encoded[-1]), 48))
        yield encoded[-count:]
        del encoded[-count:]


def _loss(encoder: Encoder, batch: list[Tensor]) -> Tensor:
    rows = pad_sequence(batch, batch_first=True, padding_value=_IGNORED)
    pieces, targets = rows[..., 0], rows[..., 2:].flatten(0, 1)
    scores = encoder(pieces.clamp(min=0), rows[..., 1] > 0, pieces >= 0).flatten(0, 1)
    parts = zip(scores.split(list(OUTPUTS.values()), dim=1), targets.T, strict=True)
    roles, acts, timings, breaks = (cross_entropy(*part, reduction='none') for part in parts)
    # Only the words with a role decide a step; where its other words begin is a matter of taste.
    decisive = torch.where(targets[:, 0] > 0, 1.0, 0.25)
    return (roles + decisive * acts + 2 * timings + breaks).sum() / _PIECES_A_BATCH
