"""The training loop, which can be stopped at any moment and goes on where it was."""

import pickle
import random
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils import clip_grad_norm_

from nav_language.denormals import denormals_flushed
from nav_language.errors import FileError
from nav_language.files import blaming, replacing
from nav_language.interpreter.model import Model
from nav_language.interpreter.pointers import pointers
from nav_language.interpreter.reader import GATE_SCORES, OPENING, TAG_SCORES, framed, lattice_scores
from nav_language.interpreter.scene import LATTICE_SCORES, Scene, link_on_streets
from nav_language.interpreter.tags import TAGS
from nav_language.language.tokens import Token
from nav_language.language.words import spoken_words
from nav_language.training.corpora import Example
from nav_language.training.generator import Generator
from nav_language.training.mirroring import can_mirror, mirror_pose, mirror_streets, mirror_tokens
from nav_language.training.network import Network
from nav_language.training.objective import route_loss
from nav_language.training.recipe import Progress, Recipe
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import Indices

_LEARNING_RATES = (7e-3, 3e-3)  # For the words, and for the rest.
_GENERATED_A_BATCH = 18
_INDOOR_DROPOUT, _STREET_DROPOUT, _NAME_DROPOUT = 0.05, 0.08, 0.25
_WITHOUT_LANDMARKS = 0.3  # Or shops would give most routes away, and it would not learn to count.
_STREET_TAG_WEIGHT = 0.1
_CHECKPOINT_SECONDS = 30
_IGNORED = -100
_OVERSHOOT, _LEAST_REACH = 130.0, 330.0  # Wider windows cost time, and teach no more.
_linked = lru_cache(maxsize=20_000)(link_on_streets)


@denormals_flushed()
def fit(recipe: Recipe, checkpoint: Path | None = None, progress: Progress | None = None) -> Model:
    """Train from scratch, or from where `checkpoint` left off if that file exists."""
    torch.set_num_threads(1)
    torch.manual_seed(recipe.seed)
    passages = recipe.passages()
    batches = recipe.batches(passages)
    trainer = _Trainer(recipe, Network(recipe.vocabulary(passages)))
    done = trainer.restore(checkpoint) if checkpoint and checkpoint.exists() else 0
    saved_at = -float('inf')
    for step in range(done, len(batches)):
        if checkpoint and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            trainer.save(checkpoint, step)
            saved_at = time.monotonic()
        loss = trainer.step(step, len(batches), batches[step])
        if progress:
            progress(step + 1, len(batches), loss)
    return Model(trainer.network.export(), recipe.card)


class _Trainer:
    def __init__(self, recipe: Recipe, network: Network) -> None:
        self.network = network
        self._recipe = recipe
        self._generator = Generator() if 'generated' in recipe.corpora else None
        others = [each for each in network.parameters() if each is not network.words.weight]
        groups: list[dict[str, Any]] = [{'params': [network.words.weight]}, {'params': others}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)

    def step(self, step: int, steps: int, examples: Sequence[Example]) -> float:
        # All chance is drawn from the step's number, so that a resumed run ends the same.
        rng = random.Random(f'{self._recipe.seed} {step}')
        torch.manual_seed(rng.getrandbits(63))
        self._optimizer.zero_grad()
        loss = self._learn_routes(examples, rng) if examples else 0.0
        if self._generator:
            loss += self._learn_tags(self._generator, rng)
        for group, rate in zip(self._optimizer.param_groups, _LEARNING_RATES, strict=True):
            group['lr'] = rate * min((step + 1) / 50, 1, 1.6 * (1 - step / steps))
        if torch.isfinite(clip_grad_norm_(self.network.parameters(), 5.0)):
            self._optimizer.step()
        return loss

    def save(self, path: Path, step: int) -> None:
        state = {
            'made_for': self._identity,
            'step': step,
            'network': self.network.state_dict(),
            'optimizer': self._optimizer.state_dict(),
        }
        with replacing(path) as stream:
            torch.save(state, stream)

    def restore(self, path: Path) -> int:
        with blaming(path, RuntimeError, EOFError, TypeError, pickle.UnpicklingError):
            state = torch.load(path, weights_only=True)
            if state['made_for'] != self._identity:
                raise FileError(
                    path,
                    'it is from a run with other settings or data; repeat that command, '
                    'or delete this file to start afresh',
                )
            self.network.load_state_dict(state['network'])
            self._optimizer.load_state_dict(state['optimizer'])
            return int(state['step'])

    @property
    def _identity(self) -> list[object]:
        return [self._recipe.card, self.network.vocabulary.words]

    def _learn_routes(self, examples: Sequence[Example], rng: random.Random) -> float:
        variants = [_varied(example, rng) for example in examples]
        outputs = self.network([self._encode(each.tokens, False, rng) for each in variants])
        gradients = np.zeros(outputs.shape, np.float32)
        total = 0.0
        for each, own, gradient in zip(variants, outputs.detach().numpy(), gradients, strict=True):
            rows, acting = self.network.vocabulary.acting(each.tokens)
            if rng.random() < _WITHOUT_LANDMARKS:
                acting = [replace(token, landmarks=()) for token in acting]
            scene = Scene(each.world, each.graph, acting, each.start, each.reach)
            pointed = pointers(each.tokens)[rows]
            loss, slopes = route_loss(scene, lattice_scores(own[rows], pointed), each.route)
            gradient[rows, :LATTICE_SCORES] = slopes
            gradient[rows, GATE_SCORES] = np.einsum('ts,tgs->tg', slopes, pointed)
            total += loss
        tags = [['other'] * (len(each.tokens) - len(framed([]))) for each in variants]
        surrogate = (outputs * torch.from_numpy(gradients)).sum()
        ((surrogate + _STREET_TAG_WEIGHT * _tag_loss(outputs, tags)) / len(examples)).backward()
        return total / len(examples)

    def _learn_tags(self, generator: Generator, rng: random.Random) -> float:
        samples = [generator.sample(rng) for _ in range(_GENERATED_A_BATCH)]
        samples.sort(key=lambda sample: len(sample.tokens))
        total = 0.0
        for group in (samples[: len(samples) * 2 // 3], samples[len(samples) * 2 // 3 :]):
            scores = self.network([self._encode(framed(s.tokens), s.indoors, rng) for s in group])
            loss = _tag_loss(scores, [sample.tags for sample in group]) / len(samples)
            loss.backward()
            total += loss.item()
        return total

    def _encode(
        self, tokens: Sequence[Token], indoors: bool, rng: random.Random
    ) -> tuple[Indices, Indices]:
        """Hide some words, so that the reader learns what to do with those it never saw."""
        words, contexts = self.network.vocabulary.encode(tokens, indoors=indoors)
        usual = _INDOOR_DROPOUT if indoors else _STREET_DROPOUT
        for index, token in enumerate(tokens):
            share = _NAME_DROPOUT if token.landmarks else usual
            if not token.word.startswith('<') and rng.random() < share:
                words[index] = 0
        return words, contexts


class _Variant(NamedTuple):
    world: World
    graph: StreetGraph
    tokens: list[Token]
    start: Pose
    reach: float
    route: Indices


def _varied(example: Example, rng: random.Random) -> _Variant:
    """Half of the time without punctuation, as speech comes, and half of the time mirrored."""
    streets, start, route = example.streets, example.start, example.route
    text = example.text if rng.random() < 0.5 else ' '.join(spoken_words(example.text))
    tokens, reach = _linked(text, streets.names, start)
    length = streets.graph.step[np.unique(route)].sum()
    tokens, reach = framed(tokens), min(reach, max(length + _OVERSHOOT, _LEAST_REACH))
    if rng.random() < 0.5 and can_mirror(tokens):
        mirrored = (*mirror_streets(streets), mirror_tokens(tokens), mirror_pose(start))
        return _Variant(*mirrored, reach, route)
    return _Variant(streets.world, streets.graph, tokens, start, reach, route)


def _tag_loss(scores: torch.Tensor, tags: Sequence[Sequence[str]]) -> torch.Tensor:
    targets = np.full(scores.shape[:2], _IGNORED)
    for row, own in zip(targets, tags, strict=True):
        row[len(OPENING) : len(OPENING) + len(own)] = [TAGS.index(tag) for tag in own]
    logits = scores[..., TAG_SCORES].flatten(0, 1)
    return cross_entropy(logits, torch.from_numpy(targets).flatten(), reduction='sum')
