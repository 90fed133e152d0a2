"""Choosing one route out of a lattice, and how likely it is."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from nav_language.interpreter.lattice import Lattice
from nav_language.interpreter.moves import FIRST_TURN
from nav_language.interpreter.scene import Scene
from nav_language.language.tokens import NAME, Link, Token
from nav_language.language.words import PUNCTUATION
from nav_language.route.route import Tie
from nav_language.route.street import BESIDE
from nav_language.world import Landmark, StreetGraph
from nav_language.world.geometry import Flags, Floats, Indices, distances_along

SAME_PLACE = 25.0
_LIKELY_POSES = 60
_CANDIDATES = 3
_BLUR = 4.0
_BEGINNING = re.compile(r'[,.]|(?:and|then)\b')


@dataclass(frozen=True)
class Decoded:
    """A way through the lattice.

    Attributes:
        poses: Graph poses, one step or turn apart.
        positions: For each token, how far through `poses` the robot is after it.
        probability: The share of all weight that keeps to this route and ends where it does.
    """

    poses: list[int]
    positions: list[int]
    probability: float


def decode(scene: Scene, lattice: Lattice) -> Decoded:
    (first, _), *others = _likely_ends(scene, lattice.beliefs[-1])
    best = _route_to(scene, lattice, first)
    for end, ceiling in others:
        if ceiling > best.probability:
            best = max(best, _route_to(scene, lattice, end), key=lambda each: each.probability)
    return best


def corridor(graph: StreetGraph, window: Indices, route: Sequence[int] | Indices) -> Flags:
    """The poses of a window that keep to a route; at its junctions, any heading does."""
    poses = np.asarray(route)
    pivots = graph.place[[poses[0], *poses[graph.junction[poses]]]]
    return np.isin(window, poses) | np.isin(graph.place[window], pivots)


def ends_near(scene: Scene, end: int) -> Flags:
    """The poses of the window that count as the same place as a graph pose."""
    points = scene.graph.points
    return np.hypot(*(points[scene.window] - points[end]).T) < SAME_PLACE


def landmarks_along(
    scene: Scene, decoded: Decoded, landmarks: Sequence[Landmark]
) -> dict[int, Landmark]:
    """The places that were spoken of and that the route comes by, by position on the route."""
    points = scene.graph.points[decoded.poses]
    found: dict[int, Landmark] = {}
    for token, position in zip(scene.tokens, decoded.positions, strict=True):
        if _is_a_name(token) and token.link != Link.STREET:
            places = [landmarks[index] for index in token.landmarks]
            gaps = [cdist(points, place.points).min(axis=1) for place in places]
            offsets = np.abs(np.arange(len(points)) - position)
            place, closest = np.unravel_index(np.argmin(gaps + offsets), (len(gaps), len(points)))
            if gaps[place][closest] <= BESIDE and places[place] not in found.values():
                at_end = math.dist(points[closest], points[-1]) < SAME_PLACE / 2
                found[len(points) - 1 if at_end else int(closest)] = places[place]
    return found


def ties_along(scene: Scene, decoded: Decoded, landmarks: Sequence[Landmark]) -> tuple[Tie, ...]:
    """The words clause by clause, or in shorter runs where a clause names several things."""
    metres = distances_along(scene.graph.points[decoded.poses])[decoded.positions]
    ties = []
    for clause in clauses(scene.tokens):
        names = [index for index in clause if _is_a_name(scene.tokens[index])]
        for part in np.split(clause, np.searchsorted(clause, names[:-1], side='right')):
            tokens = [scene.tokens[index] for index in part]
            named = [landmarks[i] for each in tokens if _is_a_name(each) for i in each.landmarks]
            ties.append(Tie(quoted(tokens), float(metres[part[-1]]), tuple(named)))
    return tuple(ties)


def clauses(tokens: Sequence[Token]) -> list[Indices]:
    """The indices of the tokens that act, cut where the speaker begins anew."""
    begins = [
        index
        for index, (before, token) in enumerate(pairwise(tokens), 1)
        if _BEGINNING.match(token.said) and before.said and not _BEGINNING.fullmatch(before.word)
    ]
    return np.split(np.arange(len(tokens)), begins)


def quoted(tokens: Sequence[Token]) -> str:
    return ' '.join(
        word for each in tokens for word in each.said.split() if word not in PUNCTUATION
    )


def _is_a_name(token: Token) -> bool:
    return token.link in (Link.THING, Link.CATEGORY) or token.word == NAME


def _likely_ends(scene: Scene, belief: Floats) -> Iterator[tuple[int, float]]:
    """The best pose of each cluster of likely ends, with the cluster's probability."""
    likely = np.argsort(-belief, kind='stable')[:_LIKELY_POSES]
    likely = likely[belief[likely] >= belief[likely[0]] * 1e-6]
    poses = scene.window[likely]
    gaps = cdist(scene.graph.points[poses], scene.graph.points[poses])
    aligned = scene.graph.forward[poses] @ scene.graph.forward[poses].T > 0.8
    near = gaps < SAME_PLACE
    agreement = expit((SAME_PLACE - gaps) / _BLUR) * (1 + aligned)
    gains = agreement @ belief[likely]
    for _ in range(_CANDIDATES):
        best = gains.argmax()
        if gains[best] < 0:
            return
        yield int(likely[best]), float(near[best] @ belief[likely])
        gains[gaps[best] < 2 * SAME_PLACE] = -1


def _route_to(scene: Scene, lattice: Lattice, end: int) -> Decoded:
    graph, window = scene.graph, scene.window
    stations, moves = lattice.trace(end)
    poses, positions = [int(window[stations[0]])], []
    for target, move in zip(window[stations[1:]].tolist(), moves, strict=True):
        if move >= FIRST_TURN:
            poses.append(target)
        while poses[-1] != target:
            poses.append(int(graph.ahead[poses[-1]]))
        positions.append(len(poses) - 1)
    at_end = ends_near(scene, poses[-1])
    kept = corridor(graph, window, poses) | at_end
    log_weight = lattice.within(kept).log_weight_ending(at_end[kept].astype(float))
    return Decoded(poses, positions, min(1.0, math.exp(log_weight - lattice.log_weight)))
