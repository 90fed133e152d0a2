"""Training the network by the likelihood of the reference actions."""

import copy
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils import clip_grad_norm_
from torch.nn.utils.rnn import pad_sequence

from nav_language.denormals import denormals_flushed
from nav_language.errors import NavLanguageError
from nav_language.papers.cga.entities import Sentence
from nav_language.papers.cga.execution import END, TileWorld
from nav_language.papers.cga.network import SPECIAL_WORDS, Network, words_read
from nav_language.world.geometry import Flags

_BATCH = 16
_LEARNING_RATE = 3e-3
_FEWEST_USES = 2
_VALIDATE_EVERY = 3
_PADDING = -100


@dataclass(frozen=True)
class Lesson:
    """A sentence, the actions that it asks for, and the world state before each."""

    sentence: Sentence
    actions: Tensor
    world_states: Tensor

    @classmethod
    def of(
        cls, tiles: TileWorld, sentence: Sentence, world_states: Flags, route: Sequence[int]
    ) -> 'Lesson | None':
        actions = tiles.actions_along(route)
        if actions is None:
            return None
        seen = world_states[tiles.execute(route[0], actions)]
        return cls(sentence, torch.tensor(actions), torch.from_numpy(seen).float())


@denormals_flushed()
def fit(
    system: str,
    lessons: Sequence[Lesson],
    validate: Callable[[Network], float],
    *,
    epochs: int,
    seed: int,
    progress: Callable[[int, int, float], None],
) -> Network:
    """The network as it was when `validate` rated it highest."""
    if not lessons:
        raise NavLanguageError('the corpus has no sentence to learn from')
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    rng = random.Random(seed)
    uses = Counter(word for lesson in lessons for word in words_read(system, lesson.sentence))
    known = {word for word, count in uses.items() if count >= _FEWEST_USES}
    network = Network(system, [*SPECIAL_WORDS, *sorted(known - set(SPECIAL_WORDS))])
    optimizer = torch.optim.Adam(network.parameters(), _LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)
    best = (network, -1.0)
    for epoch in range(1, epochs + 1):
        network.train()
        total = 0.0
        for batch in _batches(lessons, rng):
            optimizer.zero_grad()
            loss = _loss(network, batch)
            (loss / _BATCH).backward()
            clip_grad_norm_(network.parameters(), 5.0)
            optimizer.step()
            total += loss.item()
        schedule.step()
        if 2 * epoch >= epochs and (epochs - epoch) % _VALIDATE_EVERY == 0:
            rating = validate(network.eval())
            if rating >= best[1]:
                best = (copy.deepcopy(network), rating)
        progress(epoch, epochs, total / len(lessons))
    return best[0]


def _batches(lessons: Sequence[Lesson], rng: random.Random) -> list[list[Lesson]]:
    """Lessons of about the same length go together, since a batch takes as long as its longest."""
    ordered = sorted(lessons, key=lambda lesson: (len(lesson.actions) + 4) * rng.uniform(0.5, 1.5))
    batches = [ordered[first : first + _BATCH] for first in range(0, len(ordered), _BATCH)]
    rng.shuffle(batches)
    return batches


def _loss(network: Network, batch: Sequence[Lesson]) -> Tensor:
    encoding = network.encode([network.indices(lesson.sentence) for lesson in batch])
    actions = pad_sequence([lesson.actions for lesson in batch], padding_value=_PADDING)
    worlds = pad_sequence([lesson.world_states for lesson in batch])
    state, previous = network.first_state(len(batch)), torch.full((len(batch),), END)
    steps = []
    for action, world in zip(actions, worlds, strict=True):
        features, state = network.step(encoding, state, previous, world)
        steps.append(features)
        previous = action.clamp(min=0)
    return cross_entropy(network.output(torch.cat(steps)), actions.flatten(), reduction='sum')
