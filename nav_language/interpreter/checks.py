"""What a word can check a pose against: the street layout, and the landmarks that it names."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from nav_language.world import Landmark, StreetGraph
from nav_language.world.geometry import Flags, Floats, Indices, ahead_and_left, wrap
from nav_language.world.streets import Mark

_JUNCTION_GAPS = np.array([0, 13, 24, 45, 90])
_BLOCK_SHARES = np.linspace(0, 1, 6)
_RINGS = np.array([12, 18, 28, 45, 80, 150, 280])
_BEYOND_CLOSEST = np.array([4, 10, 22])
_ALONG = np.array([-90, -40, -18, -6, 6, 18, 40, 90])
_CENTRE_ALONG = np.array([-40, -12, 12, 40])
_CROSSING_GAPS = np.array([0, 18, 48, 110, 2000])
_ACROSS = 42.0
_PLACE_CHECKS = len(_RINGS) + len(_BEYOND_CLOSEST) + 2 * (len(_ALONG) - 1) + len(_CENTRE_ALONG) + 4
_STREET_CHECKS = 3 + 2 * (len(_CROSSING_GAPS) - 1)
_BLOCK_LENGTHS = np.array([0, 26, 60, 110, 5000])
_LIGHT_GAPS = np.array([0, 13, 26, 55])
_AT_THE_START, _BEND = 8.0, 0.35
EAST = 7
LAYOUT_CHECKS = 18 + 2 * (len(_JUNCTION_GAPS) - 1) + len(_BLOCK_SHARES) - 1
LAYOUT_CHECKS += 2 * (len(_BLOCK_LENGTHS) - 1) + 2 * (len(_LIGHT_GAPS) - 1) + 3
LANDMARK_CHECKS = _PLACE_CHECKS + _STREET_CHECKS


class Checker:
    """Gives checks as rows, with a column for each pose of a window."""

    def __init__(self, graph: StreetGraph, window: Indices) -> None:
        self._graph = graph
        self._window = window
        self._points = graph.points[window]
        self._forward = graph.forward[window]
        self._tree = cKDTree(self._points, balanced_tree=False)

    def layout(self, costs: Floats) -> Floats:
        """`costs` are the metres from the start to each pose."""
        graph, window = self._graph, self._window
        junction, light = graph.junction[window], graph.light[window]
        left, right = graph.turnings[:, window]
        blocks = self._gaps('junction')
        ahead, behind = np.where(junction, 0, blocks)
        to_light, from_light = np.where(light, 0, self._gaps('light'))
        east, north = self._forward.T
        return np.vstack(
            [
                *(junction, light, junction & light, graph.ahead[window] < 0),
                *(left, right, left & right, east, north, east * north, east**2 - north**2),
                _bins(ahead, _JUNCTION_GAPS),
                _bins(behind, _JUNCTION_GAPS),
                _bins(_share(ahead, behind), _BLOCK_SHARES),
                *(_bins(each, _BLOCK_LENGTHS) for each in blocks),
                *(_bins(each, _LIGHT_GAPS) for each in (to_light, from_light)),
                _bins(_share(to_light, from_light), np.linspace(0, 1, 4)),
                *self._shapes(costs),
            ]
        )

    def _gaps(self, mark: Mark) -> Floats:
        """Metres to the next mark ahead (first row), and to the last behind."""
        _, gaps = self._graph.next_marked[mark]
        return gaps[np.stack([self._window, self._graph.reverse[self._window]])]

    def _shapes(self, costs: Floats) -> list[Flags]:
        """Seven ways in which the street, and the junction that it leads to, can be shaped."""
        graph, window = self._graph, self._window
        following = graph.next_marked['junction'][0][window]
        ahead = np.where(graph.ahead[window] < 0, window, graph.ahead[window])
        bend = wrap(graph.yaws[ahead] - graph.yaws[window])
        turns = graph.turns_from(window)
        skewed = np.abs(np.sin(2 * graph.turn_angle[turns])) > 0.6
        place = np.unique(graph.place[window], return_inverse=True)[1]
        shortest = np.full(place.max() + 1, np.inf)
        np.minimum.at(shortest, place, costs)
        back = np.minimum(np.searchsorted(window, ahead), len(window) - 1)
        return [
            (window[back] == ahead) & (shortest[place[back]] < shortest[place] - 1),
            *(bend > _BEND, bend < -_BEND, np.isin(window, graph.turn_from[turns[skewed]])),
            (following >= 0) & graph.light[following],
            (following >= 0) & (graph.ahead[following] < 0),
            costs < _AT_THE_START,
        ]

    def landmarks(self, indices: Sequence[int], landmarks: Sequence[Landmark]) -> Flags:
        """Checks that hold where they hold for any one of the landmarks."""
        checks = np.zeros((LANDMARK_CHECKS, len(self._window)), bool)
        if landmarks[indices[0]].kind == 'street':
            checks[_PLACE_CHECKS:] = self._streets(indices)
        else:
            checks[:_PLACE_CHECKS] = self._places([landmarks[index] for index in indices])
        return checks

    def _places(self, places: Sequence[Landmark]) -> Flags:
        points = np.vstack([place.points for place in places])
        tree = cKDTree(points)
        gaps, closest = tree.query(self._points)
        along, left = ahead_and_left(points[closest] - self._points, self._forward)
        in_line = np.abs(left) < _ACROSS

        poses, along_each, left_each = self._pairs(tree)
        beside = np.zeros((2, len(_ALONG) + 1, len(gaps)), bool)
        beside[(left_each > 0).astype(int), np.searchsorted(_ALONG, along_each), poses] = True
        poses, along_each, _ = self._pairs(cKDTree([place.centre for place in places]))
        level = np.zeros((len(_CENTRE_ALONG) + 1, len(gaps)), bool)
        level[np.searchsorted(_CENTRE_ALONG, along_each), poses] = True
        return np.vstack(
            [
                gaps < _RINGS[:, None],
                gaps - gaps.min() < _BEYOND_CLOSEST[:, None],
                *beside[:, 1:-1],
                level[1:-1],
                *(along > 0, in_line & (along > _ALONG[-1]), in_line & (along < _ALONG[0])),
                *((gaps < 100) & (left > 0), (gaps < 100) & (left < 0)),
            ]
        )

    def _pairs(self, tree: cKDTree) -> tuple[Indices, Floats, Floats]:
        """Each pose with each point that lies beside its street, and where the point lies."""
        pairs = self._tree.sparse_distance_matrix(tree, _ALONG[-1], output_type='ndarray')
        poses = pairs['i']
        offsets = tree.data[pairs['j']] - self._points[poses]
        along, left = ahead_and_left(offsets, self._forward[poses])
        beside = np.abs(left) < _ACROSS
        return poses[beside], along[beside], left[beside]

    def _streets(self, indices: Sequence[int]) -> Flags:
        graph, window = self._graph, self._window
        on = np.isin(graph.street[window], indices)
        crossing = np.isin(graph.place[window], graph.place[window[on]]) & ~on
        ahead = graph.distance_to(window[crossing], _CROSSING_GAPS[-1])
        return np.vstack(
            [
                *(on, crossing, on & graph.junction[window]),
                _bins(ahead[window], _CROSSING_GAPS),
                _bins(ahead[graph.reverse[window]], _CROSSING_GAPS),
            ]
        )


def _share(ahead: Floats, behind: Floats) -> Floats:
    """How far a pose is along a stretch; 0 at its ends, and where it has none."""
    inside = np.isfinite(ahead + behind) & (ahead > 0)
    return np.divide(behind, ahead + behind, out=np.zeros(len(ahead)), where=inside)


def _bins(values: Floats, edges: Floats) -> Flags:
    return (values > edges[:-1, None]) & (values <= edges[1:, None])
