"""Lines that the robot must not cross."""

from collections.abc import Iterable

import numpy as np
from scipy.spatial import cKDTree

from nav_language.world.geometry import Flags, Floats, Indices, ahead_and_left, resample

_LONGEST_PIECE = 20.0
_TOUCHING = 0.3  # Metres from a stretch's end within which a wall only meets it.


class Walls:
    def __init__(self, lines: Iterable[Floats] = ()) -> None:
        pieces = [np.empty((0, 2, 2))]
        for line in lines:
            for first in np.flatnonzero(np.diff(line, axis=0).any(axis=1)):
                points = resample(line[first : first + 2], _LONGEST_PIECE)
                pieces.append(np.stack([points[:-1], points[1:]], axis=1))
        self._pieces = np.concatenate(pieces)
        self._tree = cKDTree(self._pieces.mean(axis=1))

    def crossings(self, starts: Floats, ends: Floats) -> tuple[Indices, Floats]:
        """For each crossing of a wall by a straight stretch, which stretch and how far along."""
        lengths = np.hypot(*(ends - starts).T)
        nearby = self._tree.query_ball_point((starts + ends) / 2, (lengths + _LONGEST_PIECE) / 2)
        stretch = np.repeat(np.arange(len(starts)), [len(each) for each in nearby])
        pieces = self._pieces[[piece for each in nearby for piece in each]]
        forward = (ends - starts)[stretch] / np.maximum(lengths[stretch, None], 1e-9)
        ahead, left = ahead_and_left(pieces - starts[stretch, None], forward[:, None])
        spans = (left[:, 0] > 0) != (left[:, 1] > 0)
        stretch, ahead, left = stretch[spans], ahead[spans].T, left[spans].T
        along = ahead[0] + (ahead[1] - ahead[0]) * left[0] / (left[0] - left[1])
        inside = (along > _TOUCHING) & (along < lengths[stretch] - _TOUCHING)
        return stretch[inside], along[inside]

    def hide(self, points: Floats, viewpoint: Floats) -> Flags:
        """Whether a wall lies between the viewpoint and each point."""
        crossed, _ = self.crossings(np.broadcast_to(viewpoint, points.shape), points)
        return np.isin(np.arange(len(points)), crossed)
