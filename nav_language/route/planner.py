"""Cheapest paths across a floor for a round robot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from nav_language.errors import NavLanguageError
from nav_language.route.cells import Cells, graph_of, main_direction
from nav_language.route.obstacles import masked_on, obstacles_on
from nav_language.route.route import OFF_THE_FLOOR, NoRouteError
from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.geometry import Floats, Indices

DEFAULT_RADIUS = 0.2
MAX_FLOOR = 160_000  # Square metres, with nodes at the usual spacing.
_SPACING = 0.1
_ELBOW_ROOM = 0.3
_ESCAPE_DISTANCE = 1.0
_BY_A_BARRIER = 200.0  # What a cell costs more where a barrier runs through it.
_NEIGHBOURS = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])


@dataclass(frozen=True)
class Target:
    """Planner nodes that would do as a path's end, with metres added for the worse ones."""

    nodes: Indices
    penalties: Floats


class GridPlanner:
    """Dijkstra's search, which finds what A* finds, over nodes about 0.1 m apart.

    Args:
        mask: Nav2's keepout mask, whose occupied cells are in the way but are no walls.

    Attributes:
        obstacles: The landmarks that are in the way.
        clearance: For each grid cell, the metres to the nearest obstacle.
        points: The position of each node: the places where the robot fits.
    """

    def __init__(
        self,
        grid: OccupancyGrid,
        landmarks: Iterable[Landmark] = (),
        radius: float = DEFAULT_RADIUS,
        mask: OccupancyGrid | None = None,
    ) -> None:
        self.grid = grid
        self.radius = radius
        self.free = grid.free()
        self.masked = None if mask is None else masked_on(grid, mask)
        self.obstacles, self.clearance = obstacles_on(grid, landmarks, radius, self.masked)

        self._stride = _stride_on(grid, radius)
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
        bearing = main_direction(self.free[:: self._stride, :: self._stride])
        room = clearance[rows, columns]
        self.cells = Cells(self.points, room, self._neighbours, self.spacing, bearing)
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

    def node_at(self, point: Floats) -> int:
        """The node that a path from a point begins with; raises `NoRouteError` off the floor."""
        return self._entry(point, None)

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

    def plan(
        self,
        start: Floats,
        target: Target,
        barrier: Floats | None = None,
        along: Indices | None = None,
    ) -> Floats | None:
        """The corners of the cheapest path to a target, or None if there is none.

        Args:
            barrier: Closely spaced points that the path may not cross.
            along: Cells that the path must keep to, or next to.

        Raises:
            NoRouteError: The start is not on the floor.
        """
        fence = None if barrier is None else cKDTree(barrier)
        source = self._entry(start, fence)
        if not len(target.nodes):
            return None
        closed = np.array([], int)
        if barrier is not None:
            closed = np.concatenate(self._tree.query_ball_point(barrier, self._barrier_reach))
        closed = closed.astype(int)
        # A rough path through the cells confines the search, which keeps large maps quick.
        rough = self._rough_path(source, target, closed) if along is None else along
        nodes = None
        if rough is not None:
            within = self.cells.widened(np.append(rough, self.cells.of_node[source]))
            nodes = self._search(source, target, closed, np.flatnonzero(within[self.cells.of_node]))
        if nodes is None and along is None and barrier is not None:
            nodes = self._search(source, target, closed, np.arange(len(self.points)))
        return None if nodes is None else self._straighten(np.vstack([start, nodes]), fence)

    def _rough_path(self, source: int, target: Target, closed: Indices) -> Indices | None:
        cells = self.cells
        tolls = 1 + 2 * self.crowding[cells.nodes] ** 2
        tolls[cells.of_node[closed]] = _BY_A_BARRIER
        links = cells.links.copy()
        links.data *= tolls[links.indices]
        costs, previous = dijkstra(links, indices=cells.of_node[source], return_predecessors=True)
        totals = costs[cells.of_node[target.nodes]] + target.penalties
        if np.isinf(totals.min()):
            return None
        return _traced(previous, cells.of_node[target.nodes[totals.argmin()]])

    def _search(
        self, source: int, target: Target, closed: Indices, among: Indices
    ) -> Floats | None:
        """The points of the cheapest path that uses only some nodes."""
        local = np.full(len(self.points), -1, np.int32)
        local[among] = np.arange(len(among))
        local[closed[closed != source]] = -1
        neighbours = local[self._neighbours[among]]
        costs = np.where(neighbours < 0, np.inf, self._costs[among])
        graph = graph_of(np.maximum(neighbours, 0), costs)
        costs, previous = dijkstra(graph, indices=local[source], return_predecessors=True)
        ends = local[target.nodes]
        totals = np.where(ends < 0, np.inf, costs[ends]) + target.penalties
        if np.isinf(totals.min()):
            return None
        return self.points[among[_traced(previous, ends[totals.argmin()])]]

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
        bends = np.abs(np.diff(path, 2, axis=0)).max(axis=1, initial=0) > 1e-6
        indices = np.flatnonzero([True, *bends, True])
        points = path[indices]
        rooms = self.grid.sample(self.clearance, (path[:-1] + path[1:]) / 2)
        rooms = np.minimum(rooms, self.grid.sample(self.clearance, path[:-1]))
        tightest = np.minimum.reduceat(rooms, indices[:-1]).tolist()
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


def check_radius(radius: float) -> None:
    if not 0 < radius <= 5:
        raise NavLanguageError('the radius must be over 0 and at most 5 metres')


def check_limits(grid: OccupancyGrid, radius: float) -> None:
    """Raises `NavLanguageError` for a radius out of range, or too much floor to prepare."""
    check_radius(radius)
    limit = MAX_FLOOR * min(_stride_on(grid, radius) * grid.resolution / _SPACING, 1) ** 2
    if np.count_nonzero(grid.free()) * grid.resolution**2 > limit:
        raise NavLanguageError(
            f'the map has more floor than the limit of {limit:,.0f} square metres; '
            f'is its resolution really {grid.resolution:g} m?'
        )


def _stride_on(grid: OccupancyGrid, radius: float) -> int:
    return max(1, int(min(_SPACING, radius) / grid.resolution + 1e-6))


def _traced(previous: Indices, end: int) -> Indices:
    nodes = [end]
    while previous[nodes[-1]] >= 0:
        nodes.append(previous[nodes[-1]])
    return np.array(nodes[::-1])
