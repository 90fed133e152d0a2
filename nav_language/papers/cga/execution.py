"""The tile world, and the execution system that carries out actions in it."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nav_language.world import StreetGraph, World
from nav_language.world.geometry import Indices, resample
from nav_language.world.streets import Way
from nav_language.world.tiles import TileGraph

ACTIONS = ('WALK', 'TURN_LEFT', 'TURN_RIGHT', 'TURN_AROUND', 'END')
WALK, LEFT, RIGHT, AROUND, END = range(len(ACTIONS))
TURNS = (LEFT, RIGHT, AROUND)
MOST_ACTIONS = 120  # For one sentence.
TILE = np.array([8.43, 11.13])
"""Metres east and north of a RUN tile; kept at every latitude, so that a WALK is as long."""
_WIDEST_MISFIT = math.radians(70)


class TileWorld:
    """Streets as ordered lists of tiles.

    Attributes:
        after: For each pose (row) and action, the pose that follows, or -1 if there is none.
    """

    def __init__(self, world: World, graph: StreetGraph) -> None:
        if not isinstance(graph, TileGraph):
            new_places = itertools.count(max(max(way.places) for way in graph.ways) + 1)
            graph = TileGraph([_tiled(way, new_places) for way in graph.ways], graph.traffic_lights)
        self.graph = graph
        self.world = replace(world, ground=graph)
        turns = [_closest_turns(graph, angle) for angle in (math.pi / 2, -math.pi / 2)]
        self.after = np.column_stack([graph.ahead, *turns, graph.reverse, np.arange(len(graph))])

    def execute(self, start: int, actions: Sequence[int]) -> list[int]:
        """The poses that actions lead through, the start included; impossible ones do nothing."""
        poses = [start]
        for action in actions:
            if (pose := int(self.after[poses[-1], action])) not in (-1, poses[-1]):
                poses.append(pose)
        return poses

    def actions_along(self, route: Sequence[int]) -> list[int] | None:
        """The fewest actions that trace a route and end on its last pose, if any do."""
        actions: list[int] = []
        pose = route[0]
        for _, stay in itertools.groupby(route, lambda each: self.graph.place[each]):
            *_, leaving = stay
            turns = self._turns_between(pose, leaving)
            if turns is None:
                return None
            actions += [*turns, WALK]
            pose = self.after[leaving, WALK]
        return [*actions[:-1], END]

    def _turns_between(self, first: int, last: int) -> Sequence[int] | None:
        for count in range(3):
            for turns in itertools.product(TURNS, repeat=count):
                if self.execute(first, turns)[-1] == last:
                    return turns
        return None


def _tiled(way: Way, new_places: Iterator[int]) -> Way:
    """One point for each tile that a way crosses. It lies on the way, so routes do not zigzag."""
    line = resample(way.points, 1.0)
    entries = np.flatnonzero(np.diff(np.floor(line / TILE), axis=0).any(axis=1)) + 1
    points = np.vstack([line[0], line[(entries[:-1] + entries[1:]) // 2], line[-1]])
    steps = np.diff(points, axis=0)
    places = [way.places[0], *itertools.islice(new_places, len(points) - 2), way.places[-1]]
    return Way(points, places, np.arctan2(steps[:, 1], steps[:, 0]), way.street)


def _closest_turns(graph: StreetGraph, angle: float) -> Indices:
    misfits = np.abs(graph.turn_angle - angle)
    closest_first = np.flatnonzero(misfits < _WIDEST_MISFIT)
    closest_first = closest_first[np.argsort(misfits[closest_first], kind='stable')]
    poses, first = np.unique(graph.turn_from[closest_first], return_index=True)
    turned = np.full(len(graph), -1)
    turned[poses] = graph.turn_to[closest_first[first]]
    return turned
