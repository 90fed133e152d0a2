"""What a word can check a pose against: the street layout, and the landmarks that it names."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from nav_language.world import Landmark, StreetGraph
from nav_language.world.geometry import Flags, Floats, Indices, ahead_and_left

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
LAYOUT_CHECKS = 11 + 2 * (len(_JUNCTION_GAPS) - 1) + len(_BLOCK_SHARES) - 1
LANDMARK_CHECKS = _PLACE_CHECKS + _STREET_CHECKS


class Checker:
    """Gives checks as rows, with a column for each pose of a window."""

    def __init__(self, graph: StreetGraph, window: Indices) -> None:
        self._graph = graph
        self._window = window
        self._points = graph.points[window]
        self._forward = graph.forward[window]
        self._tree = cKDTree(self._points, balanced_tree=False)

    def layout(self) -> Floats:
        graph, window = self._graph, self._window
        junction, light = graph.junction[window], graph.light[window]
        left, right = graph.turnings[:, window]
        _, gaps = graph.next_marked['junction']
        ahead, behind = np.where(junction, 0, [gaps[window], gaps[graph.reverse[window]]])
        in_block = np.isfinite(ahead + behind) & ~junction
        share = np.divide(behind, ahead + behind, out=np.zeros(len(window)), where=in_block)
        east, north = self._forward.T
        return np.vstack(
            [
                *(junction, light, junction & light, graph.ahead[window] < 0),
                *(left, right, left & right, east, north, east * north, east**2 - north**2),
                _bins(ahead, _JUNCTION_GAPS),
                _bins(behind, _JUNCTION_GAPS),
                _bins(share, _BLOCK_SHARES),
            ]
        )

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


def _bins(values: Floats, edges: Floats) -> Flags:
    return (values > edges[:-1, None]) & (values <= edges[1:, None])
