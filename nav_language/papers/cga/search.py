"""Beam search for the actions of one sentence."""

import math
from dataclasses import dataclass

import numpy as np
import torch

from nav_language.papers.cga.entities import Sentence
from nav_language.papers.cga.execution import ACTIONS, END, MOST_ACTIONS, TileWorld
from nav_language.papers.cga.network import Network
from nav_language.world.geometry import Flags

BEAM = 4
_LENGTH_EXPONENT = 0.6


@dataclass(frozen=True)
class Hypothesis:
    """Actions that close with END, and the pose that they lead to."""

    actions: list[int]
    pose: int
    log_probability: float

    @property
    def score(self) -> float:
        return self.log_probability / _length_penalty(len(self.actions))


@torch.inference_mode()
def beam_search(
    network: Network, tiles: TileWorld, sentence: Sentence, world_states: Flags, start: int
) -> list[Hypothesis]:
    """The hypotheses that were finished, best first. Impossible actions are never tried."""
    encoding = network.encode([network.indices(sentence)])
    state = network.first_state(1)
    poses, totals, previous = np.array([start]), np.zeros(1), np.array([END])
    histories: list[list[int]] = [[]]
    finished: list[Hypothesis] = []
    best = -math.inf
    for length in range(1, MOST_ACTIONS + 1):
        world = torch.from_numpy(world_states[poses]).float()
        features, state = network.step(encoding, state, torch.from_numpy(previous), world)
        following = tiles.after[poses]
        extended = totals[:, None] + network.output(features).log_softmax(dim=1).numpy()
        extended[following < 0] = -math.inf
        if length == MOST_ACTIONS:
            extended[:, :END] = -math.inf
        rows, actions = np.divmod(np.argsort(-extended, axis=None)[:BEAM], len(ACTIONS))
        for row in rows[actions == END]:
            finished.append(Hypothesis([*histories[row], END], int(poses[row]), extended[row, END]))
            best = max(best, finished[-1].score)
        hopeful = extended[rows, actions] / _length_penalty(MOST_ACTIONS) > best
        rows, previous = (each[hopeful & (actions != END)] for each in (rows, actions))
        if not len(rows):
            break
        histories = [[*histories[row], int(new)] for row, new in zip(rows, previous, strict=True)]
        poses, totals = following[rows, previous], extended[rows, previous]
        state = (state[0][rows], state[1][rows])
    return sorted(finished, key=lambda hypothesis: -hypothesis.score)


def _length_penalty(length: int) -> float:
    """From Wu et al. (2016)."""
    return ((5 + length) / 6) ** _LENGTH_EXPONENT
