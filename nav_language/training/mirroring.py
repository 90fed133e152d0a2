"""Directions are as good in a mirror, which doubles what there is to learn from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from nav_language.language.tokens import Token
from nav_language.training.corpora import Streets
from nav_language.world import Pose, StreetGraph, World

_PAIRS = (
    *(('left', 'right'), ('lefts', 'rights'), ('lefthand', 'righthand'), ('east', 'west')),
    *(('northeast', 'northwest'), ('southeast', 'southwest'), ('eastbound', 'westbound')),
    *(('ne', 'nw'), ('se', 'sw')),
)
_SWAPS = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}
_BEFORE_A_SIDE = {
    *('turn', 'turning', 'go', 'head', 'bear', 'veer', 'a', 'another', 'the', 'your', 'on', 'to'),
    *('far', 'near', 'next', 'first', 'second', 'third', 'slight', 'sharp', 'hard', 'immediate'),
}
_FLIP = np.array([-1, 1])


def can_mirror(tokens: Sequence[Token]) -> bool:
    """Whether every "right" is surely a side, unlike that of "stop right there"."""
    return all(a.word in _BEFORE_A_SIDE for a, b in pairwise(tokens) if b.word == 'right')


def mirror_tokens(tokens: Sequence[Token]) -> list[Token]:
    return [replace(t, word=_SWAPS[t.word]) if t.word in _SWAPS else t for t in tokens]


def mirror_pose(pose: Pose) -> Pose:
    return Pose.at(pose.point * _FLIP, math.pi - pose.yaw)


@cache
def mirror_streets(streets: Streets) -> tuple[World, StreetGraph]:
    """East and west change places; poses and landmarks keep their indices."""
    ways = [replace(w, points=w.points * _FLIP, yaws=math.pi - w.yaws) for w in streets.graph.ways]
    graph = StreetGraph(ways, streets.graph.traffic_lights * _FLIP)
    landmarks = tuple(replace(each, points=each.points * _FLIP) for each in streets.world.landmarks)
    return World(graph, landmarks), graph
