"""The planner's nodes gathered into cells, for searches that need no fine detail."""

import math

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import cKDTree

from nav_language.world import Landmark
from nav_language.world.geometry import Floats, Indices, ahead_and_left, unit

HEADINGS = 8
_ABOUT_AS_MANY = 2600
_SMALLEST = 0.3
_MOVES = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


class Cells:
    """Squares that are lined up with the walls; one that a wall crosses is two cells.

    Attributes:
        yaws: Of the eight headings, counter-clockwise from the building's main direction.
        of_node: The cell of each planner node.
        nodes, points: The node that stands for each cell, and its position.
        next: For each cell and heading, the cell that adjoins, or -1.
    """

    def __init__(
        self, points: Floats, room: Floats, neighbours: Indices, spacing: float, bearing: float
    ) -> None:
        """`room` is each node's clearance, and `neighbours` holds -1 where there is none."""
        self.size = max(spacing * math.sqrt(len(points) / _ABOUT_AS_MANY), _SMALLEST, 2 * spacing)
        self.size = min(self.size, max(0.8, 2 * spacing))
        self.yaws = bearing + np.arange(HEADINGS) * math.tau / HEADINGS
        self.lengths = np.hypot(*_MOVES.T) * self.size
        lined_up = np.column_stack(ahead_and_left(points, unit(bearing))) / self.size
        squares = np.floor(lined_up).astype(np.int32)
        codes = squares[:, 0] * 2**15 + squares[:, 1]
        joined = (neighbours >= 0) & (codes[neighbours] == codes[:, None])
        inner = graph_of(np.where(joined, neighbours, np.arange(len(points))[:, None]), 1.0)
        count, self.of_node = connected_components(inner, directed=False)

        merit = np.minimum(room, 0.45) / self.size - np.hypot(*(lined_up - squares - 0.5).T) / 2
        order = np.lexsort((merit, self.of_node))
        self.nodes: Indices = order[np.cumsum(np.bincount(self.of_node)) - 1]
        self.points: Floats = points[self.nodes]
        self.room: Floats = room[self.nodes]
        self.tree = cKDTree(self.points)

        sources, columns = np.nonzero((neighbours >= 0) & ~joined)
        targets = neighbours[sources, columns]
        moves = squares[targets] - squares[sources]
        headings = np.round(np.arctan2(moves[:, 1], moves[:, 0]) / math.tau * HEADINGS).astype(int)
        self.next = np.full((count + 1, HEADINGS), -1)
        self.next[self.of_node[sources], headings] = self.of_node[targets]
        for heading in range(1, HEADINGS, 2):
            before, after = heading - 1, (heading + 1) % HEADINGS
            one, other = (
                self.next[self.next[:, a], b] for a, b in ((before, after), (after, before))
            )
            self.next[:, heading] = np.where(
                (one == other) & (one >= 0), one, self.next[:, heading]
            )
        self.next = self.next[:-1]
        costs = np.where(self.next < 0, np.inf, self.lengths)
        self.links = graph_of(np.maximum(self.next, 0), costs)

    def __len__(self) -> int:
        return len(self.points)

    def distances_from(self, cells: Indices, limit: float = math.inf) -> Floats:
        """Metres of driving to each cell from the closest of some; infinity past a limit."""
        if not len(cells):
            return np.full(len(self), np.inf)
        return dijkstra(self.links, indices=np.unique(cells), limit=limit, min_only=True)

    def distances_to(self, landmark: Landmark, reach: float) -> Floats:
        """Straight metres from each cell to a landmark; past a reach, only to its bounding box."""
        low, high = landmark.points.min(axis=0), landmark.points.max(axis=0)
        x, y = self.points.T
        distances = np.hypot(x - x.clip(low[0], high[0]), y - y.clip(low[1], high[1]))
        close = distances <= reach
        distances[close] = landmark.distances_to(self.points[close])
        return distances

    def pieces(self, among: Indices) -> Indices:
        """For each of some cells, a number that it shares with those that it leads to by them."""
        local = np.full(len(self) + 1, -1)
        local[among] = own = np.arange(len(among))
        onward = local[self.next[among]]
        graph = graph_of(np.where(onward < 0, own[:, None], onward), 1.0)
        return connected_components(graph, directed=False)[1]

    def widened(self, cells: Indices) -> np.ndarray:
        """Marks some cells and those next to them."""
        marked = np.zeros(len(self) + 1, bool)
        marked[cells] = marked[self.next[cells]] = True
        return marked[:-1]


def main_direction(free: np.ndarray) -> float:
    """The yaw, within an eighth of a turn of zero, along and across which most walls run."""
    blurred = ndimage.gaussian_filter(free.astype(np.float32), 2)
    down, across = np.gradient(blurred) if min(free.shape) > 1 else (blurred, 0 * blurred)
    slopes = (across + 1j * down)[np.hypot(down, across) > 0.05]
    return float(np.angle((slopes**4 / np.abs(slopes) ** 2).sum()) / 4)


def graph_of(neighbours: Indices, costs: Floats | float) -> sparse.csr_matrix:
    """The graph that leads from each row to the nodes in it."""
    starts = np.arange(0, neighbours.size + 1, neighbours.shape[1])
    entries = np.broadcast_to(costs, neighbours.shape).ravel()
    return sparse.csr_matrix((entries, neighbours.ravel(), starts), (len(neighbours),) * 2)
