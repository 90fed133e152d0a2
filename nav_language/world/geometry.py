"""Poses and polylines in the plane: metres, and radians counter-clockwise from x."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray['np.floating[Any]']  # Quoted for NumPy 1.21.
Indices: TypeAlias = NDArray['np.integer[Any]']
Flags = NDArray[np.bool_]
_Angle = TypeVar('_Angle', float, Floats)


@dataclass(frozen=True)
class Pose:
    """A position and a heading in the map frame; a yaw of NaN is unknown."""

    x: float
    y: float
    yaw: float = math.nan

    @classmethod
    def at(cls, point: Floats, yaw: float) -> 'Pose':
        return cls(float(point[0]), float(point[1]), wrap(float(yaw)))

    @property
    def point(self) -> Floats:
        return np.array([self.x, self.y], float)

    def distance_to(self, other: 'Pose') -> float:
        return math.hypot(other.x - self.x, other.y - self.y)

    def advanced(self, distance: float) -> 'Pose':
        return Pose.at(self.point + distance * unit(self.yaw), self.yaw)

    def turned(self, angle: float) -> 'Pose':
        return Pose(self.x, self.y, wrap(self.yaw + angle))


def wrap(angle: _Angle) -> _Angle:
    """The same direction within half a turn of zero."""
    return (angle + math.pi) % math.tau - math.pi


def unit(yaw: ArrayLike) -> Floats:
    return np.stack([np.cos(yaw), np.sin(yaw)], axis=-1)


def yaw_of(vector: Floats) -> float:
    return math.atan2(vector[1], vector[0])


def ahead_and_left(offset: Floats, forward: Floats) -> tuple[Floats, Floats]:
    """Offsets as a traveller sees them who looks along the unit vectors `forward`."""
    x, y, cos, sin = offset[..., 0], offset[..., 1], forward[..., 0], forward[..., 1]
    return x * cos + y * sin, y * cos - x * sin


def distances_along(line: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])


def points_along(line: Floats, distances: Floats) -> Floats:
    along = distances_along(line)
    return np.stack([np.interp(distances, along, axis) for axis in line.T], axis=-1)


def resample(line: Floats, spacing: float) -> Floats:
    """Evenly spaced points at most `spacing` apart, both ends included."""
    length = distances_along(line)[-1]
    return points_along(line, np.linspace(0, length, math.ceil(length / spacing) + 1))


def gaps_to_segment(points: Floats, start: Floats, end: Floats) -> Floats:
    offsets, chord = points - start, end - start
    share = np.clip(offsets @ chord / max(float(chord @ chord), 1e-12), 0, 1)
    return np.hypot(*(offsets - share[:, None] * chord).T)


def offsets_to_outline(outline: Floats, points: Floats) -> Floats:
    """From each point to the closest point of a closed outline; zero from inside it."""
    starts, chords = outline - points[:, None], np.roll(outline, -1, axis=0) - outline
    shares = -(starts * chords).sum(axis=2) / np.maximum((chords**2).sum(axis=1), 1e-12)
    offsets = starts + shares.clip(0, 1)[..., None] * chords
    closest = offsets[np.arange(len(points)), (offsets**2).sum(axis=2).argmin(axis=1)]
    spans = (starts[..., 1] > 0) != (starts[..., 1] + chords[:, 1] > 0)
    sides = (starts[..., 0] * chords[:, 1] - starts[..., 1] * chords[:, 0]) * chords[:, 1]
    inside = (spans & (sides > 0)).sum(axis=1) % 2 == 1
    return np.where(inside[:, None], 0.0, closest)


def corners(line: Floats, tolerance: float) -> Floats:
    """The points that keep a line's shape within `tolerance`, turning points included."""
    kept = {0, len(line) - 1}
    spans = [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        errors = gaps_to_segment(line[first : last + 1], line[first], line[last])
        if errors.max() > tolerance:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return line[sorted(kept)]


def winding(line: Floats, centre: Floats) -> float:
    """The angle through which a line goes counter-clockwise round a point."""
    offsets = line - centre
    return float(wrap(np.diff(np.arctan2(offsets[:, 1], offsets[:, 0]))).sum())
