"""An utterance laid out on the streets round its start, ready for the reader's scores."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from nav_language.interpreter.checks import LANDMARK_CHECKS, LAYOUT_CHECKS, Checker
from nav_language.interpreter.moves import MOVES, build_operators, poses_within
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Link, Token, distances_in, tokenize
from nav_language.route.street import locate
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import Flags, Floats

LATTICE_SCORES = len(MOVES) + LAYOUT_CHECKS + LANDMARK_CHECKS
LONGEST_REACH = 3000.0
_CHECKS = slice(len(MOVES), len(MOVES) + LAYOUT_CHECKS)
_BOUND = 4.0  # Unbounded checks make training unstable.
_BASE_REACH, _REACH_A_WORD, _REACH_A_STREET = 430.0, 2.0, 250.0
_STREET_NAME_RADIUS, _RIM = 1200.0, 125.0


@dataclass(frozen=True)
class Potentials:
    """For each word, its mixture of moves and its factor for each pose."""

    mixtures: Floats
    factors: Floats


def link_on_streets(text: str, names: NameIndex, start: Pose) -> tuple[list[Token], float]:
    """Tokens tied to the landmarks nearby, and how far in metres the route may lead."""
    return link_nearby(tokenize(text), names, start)


def link_nearby(tokens: list[Token], names: NameIndex, start: Pose) -> tuple[list[Token], float]:
    wide = names.link(tokens, names.around(start.point, _STREET_NAME_RADIUS))
    streets = {token.landmarks for token in wide if token.link == Link.STREET}
    measured = sum(distances_in(tokens))
    reach = _BASE_REACH + _REACH_A_WORD * len(tokens) + _REACH_A_STREET * len(streets) + measured
    reach = min(reach, LONGEST_REACH)
    return names.link(tokens, names.around(start.point, reach + 60)), reach


class Scene:
    """The poses that directions may reach, and what each word can check there.

    Attributes:
        window: The graph poses within reach; all else is numbered by position in it.
        rim: Whether each is close to the limit of that reach.
        start: The weight of each pose before the first word.

    Raises:
        NoRouteError: The start is far from every street.
    """

    def __init__(
        self, world: World, graph: StreetGraph, tokens: list[Token], start: Pose, reach: float
    ) -> None:
        starts = locate(graph, start)
        self.graph = graph
        self.tokens = tokens
        self.window, costs = poses_within(graph, starts, reach)
        self.rim: Flags = costs > reach - _RIM
        self.start: Floats = np.isin(self.window, starts) / len(starts)
        self.operators = build_operators(graph, self.window)
        checker = Checker(graph, self.window)
        self._layout = checker.layout(costs)
        named = {token.landmarks for token in tokens} - {()}
        checks = {each: checker.landmarks(each, world.landmarks) for each in named}
        self._mentions = {i: checks[t.landmarks] for i, t in enumerate(tokens) if t.landmarks}

    def potentials(self, scores: Floats) -> Potentials:
        """Turn the reader's lattice scores, a row for each token, into weights."""
        fits = scores[:, _CHECKS] @ self._layout
        for index, checks in self._mentions.items():
            fits[index] += scores[index, _CHECKS.stop :] @ checks
        mixtures = softmax(scores[:, : len(MOVES)].astype(float), axis=1)
        return Potentials(mixtures, np.exp(_BOUND * np.tanh(fits / _BOUND)))

    def score_gradient(self, potentials: Potentials, moves: Floats, visits: Floats) -> Floats:
        """Carry a gradient in the logarithms of the potentials back to the reader's scores."""
        gradient = np.zeros((len(moves), LATTICE_SCORES), np.float32)
        gradient[:, : len(MOVES)] = moves - potentials.mixtures * moves.sum(axis=1, keepdims=True)
        fits = visits * (1 - (np.log(potentials.factors) / _BOUND) ** 2)
        gradient[:, _CHECKS] = fits @ self._layout.T
        for index, checks in self._mentions.items():
            gradient[index, _CHECKS.stop :] = checks @ fits[index]
        return gradient
