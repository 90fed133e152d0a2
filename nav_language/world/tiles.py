"""The tiled street maps of the RUN corpus."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from nav_language.files import blaming
from nav_language.world.geometry import Floats, Pose
from nav_language.world.landmark import Landmark
from nav_language.world.projection import Projection
from nav_language.world.streets import StreetGraph, Way
from nav_language.world.world import World

TilePose = tuple[int, ...]
"""Column, row, street id, and 1 along the street or -1 against it."""


class TileGraph(StreetGraph):
    """Streets with one place for each tile that they cross."""


class TileMap:
    """A RUN map as a world, with the corpus's names for its poses.

    Raises:
        FileError: The file is unreadable or is no RUN map.
    """

    def __init__(self, path: Path) -> None:
        with blaming(path, TypeError, IndexError):
            source = json.loads(path.read_bytes())
            self._projection = Projection(source['origin']['lat'], source['origin']['lon'])
            self._tile_degrees = source['tile_degrees']
            streets, entities = source['streets'], source['entities']
            ways = [
                Way(
                    self._centres(street['tiles']),
                    [x * source['height'] + y for x, y in street['tiles']],
                    math.pi / 2 - np.radians(street['bearings'][:-1]),
                    index,
                )
                for index, street in enumerate(streets)
            ]
            landmarks = [
                Landmark(street['name'], way.points, 'street')
                for street, way in zip(streets, ways, strict=True)
            ]
            lights = []
            for entity in entities:
                category = entity['type'].replace('_', ' ')
                if category == 'traffic signals':
                    lights += entity['tiles']
                elif entity['name'] or category:
                    points = self._centres(entity['tiles'])
                    categories = (category,) if category else ()
                    landmarks.append(Landmark(entity['name'], points, categories=categories))
            self.graph = TileGraph(ways, self._centres(lights))
            self._tile_poses: list[TilePose] = [
                (x, y, street['id'], direction)
                for street in streets
                for direction in (1, -1)
                for x, y in street['tiles'][::direction]
            ]
        self._indices = {pose: index for index, pose in enumerate(self._tile_poses)}
        self.world = World(self.graph, tuple(landmarks), self._projection)

    def index(self, tile_pose: Sequence[int]) -> int:
        return self._indices[tuple(tile_pose)]

    def pose(self, tile_pose: Sequence[int]) -> Pose:
        index = self.index(tile_pose)
        return Pose.at(self.graph.points[index], self.graph.yaws[index])

    def tile_route(self, start: Sequence[int], poses: Sequence[int]) -> list[TilePose]:
        """Graph poses as the corpus writes them, where a change of street is a pose itself."""
        route = [self.index(start)]
        for pose in poses:
            if self.graph.place[pose] != self.graph.place[route[-1]] and pose - 1 != route[-1]:
                route.append(pose - 1)
            if pose != route[-1]:
                route.append(pose)
        return [self._tile_poses[pose] for pose in route]

    def _centres(self, tiles: ArrayLike) -> Floats:
        offsets = (np.reshape(tiles, (-1, 2))[:, ::-1] + 0.5) * self._tile_degrees
        return self._projection.to_metres(offsets + self._projection.datum)
