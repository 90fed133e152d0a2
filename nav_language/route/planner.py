"""Cheapest paths across a floor for a round robot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from nav_language.route.route import OFF_THE_FLOOR, NoRouteError
from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.geometry import Floats, Indices, corners

DEFAULT_RADIUS = 0.2
_SPACING = 0.1
_ELBOW_ROOM = 0.3
_ESCAPE_DISTANCE = 1.0
_NEIGHBOURS = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])


@dataclass(frozen=True)
class Target:
    """Planner nodes that would do as a path's end, with metres added for the worse ones."""

    nodes: Indices
    penalties: Floats


class GridPlanner:
    """Dijkstra's search, which finds what A* finds, over nodes about 0.1 m apart.

    Outlined objects are obstacles too, since a laser sees only a table's legs.

    Attributes:
        clearance: For each grid cell, the metres to the nearest obstacle.
        points: The position of each node: the places where the robot fits.
    """

    def __init__(
        self,
        grid: OccupancyGrid,
        landmarks: Iterable[Landmark] = (),
        radius: float = DEFAULT_RADIUS,
    ) -> None:
        self.grid = grid
        self.radius = radius
        self.free = grid.free()
        floor = self.free.copy()
        for landmark in landmarks:
            if landmark.kind == 'object' and len(landmark.points) > 2:
                floor[grid.cover(landmark.points)] = False
        cells = ndimage.distance_transform_edt(np.pad(floor, 1))[1:-1, 1:-1]
        self.clearance: Floats = (np.maximum(cells - 0.5, 0) * grid.resolution).astype(np.float32)

        self._stride = max(1, int(min(_SPACING, radius) / grid.resolution + 1e-6))
        self.spacing = self._stride * grid.resolution
        self._barrier_reach = 0.8 * self.spacing  # Wide enough that no diagonal step slips through.
        clearance = self.clearance[:: self._stride, :: self._stride]
        rows, columns = np.nonzero(clearance >= max(radius, grid.resolution) - 1e-6)
        self.points = grid.centres(rows * self._stride, columns * self._stride)
        self._node_at = np.full(np.add(clearance.shape, 2), -1, np.int32)
        self._node_at[rows + 1, columns + 1] = np.arange(len(rows))
        self._neighbours = np.column_stack(
            [self._node_at[rows + 1 + down, columns + 1 + across] for down, across in _NEIGHBOURS]
        )
        self.crowding = np.clip(1 - (clearance[rows, columns] - radius) / _ELBOW_ROOM, 0, 1)
        costs = (1 + 2 * self.crowding[:, None] ** 2) * np.hypot(*_NEIGHBOURS.T) * self.spacing
        self._costs = np.where(self._neighbours < 0, np.inf, costs)
        self._neighbours[self._neighbours < 0] = 0
        self._tree = cKDTree(self.points, balanced_tree=False, compact_nodes=False)

    def nodes_on(self, rows: Indices, columns: Indices) -> tuple[Indices, Indices]:
        """The nodes that lie on grid cells, and which of the cells each lies on."""
        nodes = self._node_at[rows // self._stride + 1, columns // self._stride + 1]
        on_node = (nodes >= 0) & (rows % self._stride == 0) & (columns % self._stride == 0)
        return nodes[on_node], np.flatnonzero(on_node)

    def around(self, point: Floats, radius: float) -> Target:
        """A target that is as close to a point as the robot can get, within a radius."""
        nodes = np.array(self._tree.query_ball_point(point, radius, return_sorted=True), int)
        return Target(nodes, 10 * np.hypot(*(self.points[nodes] - point).T))

    def clearance_along(self, start: Floats, end: Floats) -> Floats:
        return self.grid.sample(self.clearance, self._line(start, end))

    def stays_free(self, start: Floats, end: Floats) -> bool:
        """Whether a straight line keeps to the map's free cells."""
        return bool(self.grid.sample(self.free, self._line(start, end)).all())

    def plan_to(
        self, start: Floats, goal: Floats, tolerance: float, barrier: Floats | None = None
    ) -> Floats | None:
        """Like `plan`, to a point or, if that is blocked, to within a tolerance of it."""
        path = self.plan(start, self.around(goal, tolerance), barrier)
        if path is None or self.clearance_along(path[-1], goal).min() == 0:
            return path
        close = math.dist(path[-1], goal) <= self.spacing / math.sqrt(2) + 1e-6
        if close and self.clearance_along(path[-2], goal).min() >= self.radius:
            path = path[:-1]
        return np.vstack([path, goal])

    def plan(self, start: Floats, target: Target, barrier: Floats | None = None) -> Floats | None:
        """The corners of the cheapest path to a target, or None if there is none.

        Args:
            barrier: Closely spaced points that the path may not cross.

        Raises:
            NoRouteError: The start is not on the floor.
        """
        fence = None if barrier is None else cKDTree(barrier)
        source = self._entry(start, fence)
        if not len(target.nodes):
            return None
        graph = self._graph(barrier)
        as_the_crow_flies = np.hypot(*(self.points[target.nodes] - start).T) + target.penalties
        # Searching only as far as needed keeps short routes quick on large maps.
        for limit in (1.3 * as_the_crow_flies.min() + 1) * np.array([1, 2.5, np.inf]):
            costs, previous = dijkstra(graph, indices=source, limit=limit, return_predecessors=True)
            totals = costs[target.nodes] + target.penalties
            if totals.min() < limit:
                nodes = [target.nodes[totals.argmin()]]
                while nodes[-1] != source:
                    nodes.append(previous[nodes[-1]])
                return self._straighten(np.vstack([start, self.points[nodes[::-1]]]), fence)
        return None

    def _graph(self, barrier: Floats | None) -> sparse.csr_matrix:
        costs = self._costs
        if barrier is not None:
            costs = costs.copy()
            closed = self._tree.query_ball_point(barrier, self._barrier_reach)
            costs[[node for nodes in closed for node in nodes]] = np.inf
        starts = np.arange(0, costs.size + 1, len(_NEIGHBOURS), dtype=np.int32)
        shape = (len(costs), len(costs))
        return sparse.csr_matrix((costs.ravel(), self._neighbours.ravel(), starts), shape)

    def _entry(self, start: Floats, fence: cKDTree | None) -> int:
        """The nearest node that the robot can drive straight to, if it stands in a tight spot."""
        if self.grid.sample(self.free, start):
            nearby = self.around(start, max(_ESCAPE_DISTANCE, 2 * self.spacing))
            for node in nearby.nodes[np.argsort(nearby.penalties, kind='stable')]:
                fenced = (
                    fence is not None and fence.query(self.points[node])[0] <= self._barrier_reach
                )
                if self.stays_free(start, self.points[node]) and not fenced:
                    return int(node)
        raise NoRouteError(OFF_THE_FLOOR)

    def _straighten(self, path: Floats, fence: cKDTree | None) -> Floats:
        """Cut the corners that can be cut without coming closer to anything."""
        points = corners(path, 1e-6) if len(path) > 2 else path
        tightest = [self.clearance_along(*pair).min() for pair in pairwise(points)]
        comfortable = self.radius + _ELBOW_ROOM / 2
        kept = [0]
        for end in range(2, len(points)):
            line = self._line(points[kept[-1]], points[end])
            needed = max(min(comfortable, *tightest[kept[-1] : end]), self.grid.resolution)
            blocked = self.grid.sample(self.clearance, line).min() < needed
            if blocked or (fence is not None and fence.query(line)[0].min() < self.spacing / 2):
                kept.append(end - 1)
        return points[[*kept, len(points) - 1]]

    def _line(self, start: Floats, end: Floats) -> Floats:
        count = math.ceil(2 * math.dist(start, end) / self.grid.resolution) + 1
        return start + np.arange(count + 1)[:, None] / count * (end - start)
