"""Streets and places to keep away from, outdoors."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy.sparse import csr_matrix

from nav_language.route import wording
from nav_language.route.route import NoRouteError, Route
from nav_language.world import StreetGraph, World
from nav_language.world.geometry import Indices, resample
from nav_language.world.traits import Trait

_WITH_ITS_PAVEMENTS, _ROUND_A_PLACE = 14.0, 25.0
_DEARER = 30.0
_STEP, _CROSSING = 3.0, 40.0


class Shunning:
    """A street may still be crossed, and a robot that stands in what it avoids may leave it.

    Args:
        avoided: Indices of landmarks.
    """

    def __init__(self, world: World, graph: StreetGraph, avoided: Sequence[int]) -> None:
        self._world, self._graph = world, graph
        self._poses = {index: self._poses_at(index) for index in avoided}

    @cached_property
    def links(self) -> csr_matrix:
        """The graph's open links, dearer where they lead to what is avoided."""
        links = self._graph.open_links
        if self._poses:
            links = links.copy()
            links.data[np.isin(links.indices, np.concatenate([*self._poses.values()]))] *= _DEARER
        return links

    def check(self, route: Route) -> None:
        """Raises NoRouteError if the route comes to what is avoided."""
        if not self._poses or not route.length:
            return
        _, passed = self._graph.nearest(resample(route.path, _STEP))
        for index, poses in self._poses.items():
            landmark = self._world.landmarks[index]
            lengths = [_STEP * sum(run) for _, run in groupby(np.isin(passed, poses))]
            ends_there = route.waypoints[-1].landmark is landmark
            if ends_there or max(lengths[1:], default=0) > _CROSSING * (landmark.kind == 'street'):
                raise NoRouteError(f'That way does not keep away from {wording.the(landmark)}.')

    def _poses_at(self, index: int) -> Indices:
        graph, landmark = self._graph, self._world.landmarks[index]
        radius = _WITH_ITS_PAVEMENTS if landmark.kind == 'street' else _ROUND_A_PLACE
        poses = np.unique(np.concatenate([graph.near(point, radius) for point in landmark.points]))
        if landmark.kind != 'street':
            return poses
        unnamed = (graph.street[poses] < 0) & graph.has(Trait.MINOR, poses)
        return poses[(graph.street[poses] == index) | unnamed]
