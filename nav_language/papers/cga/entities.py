"""Entity abstraction, and the world state that says where a sentence's entities are."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nav_language.language.names import NameIndex
from nav_language.language.numbers import ORDINAL_WORDS, UNITS_WORDS
from nav_language.language.tokens import Link, Token, tokenize
from nav_language.papers.cga.execution import TileWorld
from nav_language.world.geometry import Flags, Indices

_EATERIES = {'restaurant', 'fast food', 'cafe', 'pub', 'bar'}
_OF_A_TYPE = 4
VARIABLES = tuple(
    f'<{kind} {number}>'
    for kind in ('street', 'restaurant', 'place')
    for number in range(1, _OF_A_TYPE + 1)
)
_NAME_RADIUS = 1200.0
_BESIDE = 12.0  # Metres farther from a thing than the tile that is closest to it.
_ON_THE_STREET = 40.0
_LOOK_AHEAD = 800.0


@dataclass(frozen=True)
class Sentence:
    """A sentence with variables for the names in it.

    Attributes:
        plain: Its words as they were said.
        entities: For each variable, the landmarks that it may stand for, in order of mention.
    """

    plain: list[str]
    abstracted: list[str]
    entities: dict[str, tuple[int, ...]]


class EntityFinder:
    """Finds the entities of one map in sentences, and the tiles from which they are seen."""

    def __init__(self, tiles: TileWorld, names: NameIndex) -> None:
        self._graph = tiles.graph
        self._landmarks = tiles.world.landmarks
        self._names = names

    def abstract(self, text: str, pose: int) -> Sentence:
        tokens = tokenize(text)
        nearby = self._names.around(self._graph.points[pose], _NAME_RADIUS)
        variables: dict[tuple[int, ...], str] = {}
        used: Counter[str] = Counter()
        words = []
        for token in self._names.link(tokens, nearby):
            if _is_name(token) and token.landmarks not in variables:
                kind = self._type_of(token)
                used[kind] += 1
                variables[token.landmarks] = f'<{kind} {min(used[kind], _OF_A_TYPE)}>'
            words.append(variables[token.landmarks] if _is_name(token) else token.word)
        entities = {variable: landmarks for landmarks, variable in variables.items()}
        return Sentence([word for token in tokens for word in token.said.split()], words, entities)

    def world_states(self, entities: Mapping[str, tuple[int, ...]]) -> Flags:
        """For each pose, which variables are there (first row) and on the path ahead (second)."""
        graph = self._graph
        states = np.zeros((len(graph), 2, len(VARIABLES)), bool)
        for variable, landmarks in entities.items():
            poses = self.poses_at(landmarks)
            leads_there = np.isfinite(graph.distance_to(poses, _LOOK_AHEAD))
            states[poses, 0, VARIABLES.index(variable)] = True
            states[:, 1, VARIABLES.index(variable)] = leads_there[graph.ahead] & (graph.ahead >= 0)
        return states

    def poses_at(self, landmarks: tuple[int, ...]) -> Indices:
        """The poses on a street's own tiles, or on the tiles that a thing stands beside."""
        graph = self._graph
        poses: list[Indices] = [np.flatnonzero(np.isin(graph.street, landmarks))]
        for landmark in (self._landmarks[index] for index in landmarks):
            if landmark.kind != 'street':
                gap = min(graph.nearest(landmark.points)[0].min(), _ON_THE_STREET)
                poses += [graph.near(point, gap + _BESIDE) for point in landmark.points]
        return np.flatnonzero(np.isin(graph.place, graph.place[np.concatenate(poses)]))

    def _type_of(self, token: Token) -> str:
        if token.link == Link.STREET:
            return 'street'
        categories = self._landmarks[token.landmarks[0]].categories
        return 'place' if _EATERIES.isdisjoint(categories) else 'restaurant'


def _is_name(token: Token) -> bool:
    """Kinds of place are no entities, nor is the "two" of "two blocks" a 2nd Street."""
    counts = token.word in UNITS_WORDS or token.said in ORDINAL_WORDS
    alone = ' ' not in token.said
    return token.link not in (Link.NONE, Link.CATEGORY) and not (counts and alone)
