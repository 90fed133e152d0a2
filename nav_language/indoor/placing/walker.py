"""Moving a belief over the floor."""

from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from nav_language.indoor.placing.beliefs import Belief
from nav_language.indoor.placing.lanes import A_METRE, Lanes
from nav_language.indoor.placing.openings import Openings
from nav_language.indoor.placing.poses import Poses
from nav_language.route.cells import HEADINGS
from nav_language.world.geometry import Flags, Floats

Gait = Literal['straight', 'soon', 'free']
"""Keeping on; keeping on, but not far; or finding the way to a place that was named."""
_A_METRE: dict[Gait, float] = {'straight': A_METRE, 'soon': 0.25, 'free': 0.04}
_AN_EIGHTH_TURN: dict[Gait, float] = {'straight': 1.4, 'soon': 1.4, 'free': 0.3}
_A_FORCED_TURN = 0.5
_SIDESTEPS = {0: 0.0, 1: 0.22, -1: 0.22, 2: 0.9, -2: 0.9}
_ANY_DRIFT = 0.7  # The most that sidesteps cost on one lane, since corridors may run askew.
_BEAM = 7.0
_MOST_LANES = 300


class Walker:
    """Every move and turn that the words leave unsaid has a cost."""

    def __init__(self, poses: Poses) -> None:
        self._poses = poses
        self.openings = Openings(poses)
        moves = np.column_stack([poses.moved[each] for each in _SIDESTEPS])
        targets = np.column_stack([moves, poses.turned(1), poses.turned(-1)])
        self._targets = np.maximum(targets, 0).astype(np.int32)
        lengths = poses.cells.lengths[(poses.heading[:, None] + [*_SIDESTEPS]) % HEADINGS]
        extras = np.array([*_SIDESTEPS.values()]) + 0.1 * poses.crowding[moves] ** 2
        self._costs: dict[Gait, Floats] = {}
        for gait, turn in _AN_EIGHTH_TURN.items():
            walking = lengths * (_A_METRE[gait] + (0.4 if gait == 'free' else 1) * extras)
            turning = np.where(poses.run < 1.3, min(_A_FORCED_TURN, turn), turn)
            costs = np.column_stack([walking, turning, turning])
            self._costs[gait] = np.where(targets < 0, np.inf, costs)

    def walk(
        self,
        belief: Belief,
        gait: Gait,
        closed: Flags | None,
        favoured: Flags | None = None,
        limit: float = _BEAM,
    ) -> Belief:
        """Go on any distance, also none.

        Args:
            closed, favoured: Poses that may not be entered, and those that are cheap to keep to.
            limit: The most that it may cost.
        """
        count, least, costs = len(self._poses), belief.best, self._costs[gait]
        if np.isinf(least):
            return belief
        if favoured is not None:
            costs = costs.copy()
            costs[favoured, 0] *= 0.2
        if closed is not None:
            costs = np.where(closed[self._targets], np.inf, costs)
        # One more node leads to every likely pose, so that one search starts from all of them.
        sources = np.flatnonzero(belief.costs <= least + _BEAM).astype(np.int32)
        entries = np.concatenate([costs.ravel(), belief.costs[sources] - least + 1e-9])
        starts = np.arange(0, costs.size + costs.shape[1] + 1, costs.shape[1], dtype=np.int32)
        starts[-1] = len(entries)
        targets = np.concatenate([self._targets.ravel(), sources])
        graph = sparse.csr_matrix((entries, targets, starts), (count + 1, count + 1))
        reached, previous = dijkstra(graph, indices=count, limit=limit, return_predecessors=True)

        def way_to(pose: int) -> list[int]:
            way = [pose]
            while previous[way[-1]] != count:
                way.append(int(previous[way[-1]]))
            return way[::-1]

        return belief.then(reached[:count] + least, way_to)

    def turn(self, belief: Belief, eighths: int) -> Belief:
        before = self._poses.turned(-eighths)
        return belief.then(belief.costs[before], lambda pose: [int(before[pose]), pose])

    def spin(self, belief: Belief, cost: float = 0.0) -> Belief:
        """Keep the heading, or turn on the spot to any other at a cost."""
        costs = belief.costs.reshape(-1, HEADINGS)

        def way_to(pose: int) -> list[int]:
            cell = pose // HEADINGS
            return [cell * HEADINGS + int(costs[cell].argmin()), pose]

        return belief | belief.then(costs.min(axis=1).repeat(HEADINGS) + cost, way_to)

    def lanes(self, belief: Belief, closed: Flags | None, metres: float) -> Lanes:
        floor = self._poses
        likely = np.flatnonzero(belief.costs < belief.best + _BEAM)
        likely = likely[np.argsort(belief.costs[likely], kind='stable')[:_MOST_LANES]]
        poses = floor.lanes(likely, metres)
        if closed is not None:
            poses[np.logical_or.accumulate(closed[poses], axis=1)] = -1
        strides = floor.stride[poses[:, :1]]
        along = np.arange(poses.shape[1]) * strides
        sidesteps = np.zeros(poses.shape)
        sidesteps[:, 1:] = np.cumsum(floor.moved[0][poses[:, :-1]] != poses[:, 1:], axis=1)
        drift = np.minimum(sidesteps * strides * _SIDESTEPS[1], _ANY_DRIFT)
        return Lanes(floor, self.openings, belief, poses, along, A_METRE * along + drift)
