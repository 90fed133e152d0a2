"""A probability for every pose, which each word first moves and then checks."""

import math

import numpy as np

from nav_language.interpreter.moves import MOVES, Operators
from nav_language.interpreter.scene import Potentials
from nav_language.world.geometry import Flags, Floats

_TINY = 1e-300
_MOSTLY = 0.4


class Lattice:
    """One forward pass over the words.

    Attributes:
        beliefs: The probability of each pose before the first word and after each word.
        log_weight: The logarithm of the summed weight of all ways through the lattice.
    """

    def __init__(self, operators: Operators, start: Floats, potentials: Potentials) -> None:
        self._operators = operators
        self._potentials = potentials
        self.beliefs = np.empty((len(potentials.mixtures) + 1, operators.size))
        self.beliefs[0] = start
        self._survivals, self._totals = np.empty((2, len(potentials.mixtures)))
        for word, mixture in enumerate(potentials.mixtures):
            moved = mixture @ (operators.arriving @ self.beliefs[word]).reshape(len(MOVES), -1)
            self._survivals[word] = moved.sum()
            moved *= potentials.factors[word]
            self._totals[word] = moved.sum() + _TINY
            np.divide(moved, self._totals[word], out=self.beliefs[word + 1])
        self.log_weight = float(np.log(self._totals).sum())

    def falls_short(self, moves: slice) -> bool:
        """Whether some word calls for one of some moves, and the streets mostly have none."""
        wanted = self._potentials.mixtures[:, moves].sum(axis=1)
        return bool((wanted - self._survivals > _MOSTLY).any())

    def within(self, poses: Flags) -> 'Lattice':
        """The part of this lattice that keeps to some poses, which are numbered anew."""
        potentials = Potentials(self._potentials.mixtures, self._potentials.factors[:, poses])
        return Lattice(self._operators.within(poses), self.beliefs[0, poses], potentials)

    def log_weight_ending(self, ends: Floats) -> float:
        """`log_weight`, with each way weighted by the pose that it ends on."""
        return self.log_weight + math.log(self.beliefs[-1] @ ends + _TINY)

    def expectations(self, ends: Floats) -> tuple[Floats, Floats]:
        """For each word, the probability of each move and of each pose, given all the words.

        These are the gradients of `log_weight_ending` in the logarithms of the potentials.
        """
        mixtures, factors = self._potentials.mixtures, self._potentials.factors
        moves, visits = np.empty(mixtures.shape), np.empty(factors.shape)
        future = ends / (self.beliefs[-1] @ ends + _TINY)
        for word in reversed(range(len(mixtures))):
            np.multiply(self.beliefs[word + 1], future, out=visits[word])
            checked = future * factors[word] / self._totals[word]
            by_move = (self._operators.leaving @ checked).reshape(len(MOVES), -1)
            moves[word] = by_move @ self.beliefs[word]
            future = mixtures[word] @ by_move
        return moves * mixtures, visits

    def trace(self, end: int) -> tuple[list[int], list[int]]:
        """A likely way to an end: the pose before and after each word, and each word's move."""
        operators = self._operators
        poses: list[int] = [end]
        moves: list[int] = []
        for word in reversed(range(len(self._totals))):
            if not moves or moves[-1]:
                entries = np.flatnonzero(operators.targets == poses[-1])
                sources, move_of = operators.sources[entries], operators.moves[entries]
            weights = operators.weights[entries] * self.beliefs[word, sources]
            by_move = np.bincount(move_of, weights, len(MOVES)) * self._potentials.mixtures[word]
            moves.append(int(by_move.argmax()))
            poses.append(int(sources[np.where(move_of == moves[-1], weights, -1).argmax()]))
        return poses[::-1], moves[::-1]
