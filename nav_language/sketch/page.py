"""What the drawing alone says for or against each pass, and each jump from ring to ring."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from nav_language.route.planner import GridPlanner
from nav_language.sketch import passes
from nav_language.sketch.passes import CLOSEST, COVERS, GATE_HEADINGS, GATE_POINTS, OUTWARDS
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Floats, Indices, ahead_and_left
from nav_language.world.sketches import NEAR

_MARGIN = 0.3
_RADII = np.arange(0.4, 3.0, 0.05)
_ALONG_A_JUMP = np.linspace(0, 1, 24)[:, None]
_SHORT_OF_THE_FINISH = 0.1
_WIDENING = 0.15


def stacked(*features: ArrayLike) -> Floats:
    return np.stack(np.broadcast_arrays(*features), axis=-1).astype(float)


class Page:
    """A sketch as seen from one start. Its places are the landmarks, the finish and the start.

    Attributes:
        radii, rings: By place, how far out its eight points lie, and where.
        chords: By the place left, the place reached, and a point of each.
        pass_features: By place and pass.
        jump_features: By the place left, the place reached, and a gate of each.
    """

    def __init__(
        self, landmarks: Sequence[Landmark], marks: Floats, planner: GridPlanner, start: Pose
    ) -> None:
        self.marks = np.vstack([marks, start.point])
        self.finish, self.start = len(marks) - 1, len(marks)
        self._planner = planner
        self.radii = np.zeros((len(self.marks), passes.POINTS))
        for index, landmark in enumerate(landmarks[:-1]):
            self.radii[index] = _radii(landmark, marks[index])
        self.rings = self.marks[:, None] + self.radii[..., None] * OUTWARDS
        self.chords = self.rings[None, :, None] - self.rings[:, None, :, None]
        self.pass_features = self._pass_features()
        self.jump_features = self._jump_features()

    def line(self, order: Sequence[int], made: Indices, radii: Floats | None = None) -> Floats:
        """From the start through the passes of some places, to where it comes up to the finish."""
        places, points = np.array(order, int)[:, None], GATE_POINTS[passes.ARCS[made]]
        radii = self._widened(order, made) if radii is None else radii
        rings = self.marks[:, None] + radii[..., None] * OUTWARDS
        line = np.vstack([self.marks[self.start], *rings[places, points]])
        back = line[-1] - self.marks[self.finish]
        back *= _SHORT_OF_THE_FINISH / max(np.hypot(*back), _SHORT_OF_THE_FINISH)
        return np.vstack([line, self.marks[self.finish] + back])

    def _widened(self, order: Sequence[int], made: Indices) -> Floats:
        """Rings widened so that each pass does come closest at the point where it is meant to."""
        radii, places = self.radii.copy(), list(order)
        closest = radii[places, CLOSEST[made]]
        radii[places] = np.maximum(radii[places], closest[:, None]) + _WIDENING
        radii[places, CLOSEST[made]] = closest
        return radii

    def _room(self, points: Floats) -> Floats:
        return self._planner.grid.sample(self._planner.clearance, points)

    def _pass_features(self) -> Floats:
        radii, closest = self.radii, self.radii[:, CLOSEST]
        blocked = 3.0 * (self._room(self.rings) < _MARGIN / 3)
        beyond = self._room(self.rings + 2 * _MARGIN * OUTWARDS)
        gaps = np.linalg.norm(self.rings[:, :, None] - self.marks[: self.finish], axis=3)
        by_another = _nearness(gaps).sum(axis=2) - _nearness(radii)
        features = stacked(
            3 * _nearness(closest),
            3 * (closest - np.where(COVERS, radii[:, None], np.inf).min(axis=2)),
            *(each @ COVERS.T for each in (radii**2, blocked, beyond, by_another)),
            *(each[:, CLOSEST] for each in (radii, blocked, beyond, by_another)),
            *(steps == passes.STEPS for steps in range(passes.LONGEST + 1)),
            *(OUTWARDS[CLOSEST, 1] ** power for power in (1, 2)),
            np.minimum(passes.BEFORE, passes.AFTER) == 0,
            np.abs(passes.BEFORE - passes.AFTER) / 2,
        )
        features[self.finish] = 0
        return features

    def _jump_features(self) -> Floats:
        starts, length = self.rings[:, None, :, None, None], np.linalg.norm(self.chords, axis=-1)
        heading = self.chords / length[..., None].clip(1e-6)
        line = starts + _ALONG_A_JUMP * self.chords[..., None, :]
        blocked = (self._room(line) == 0).mean(axis=-1) * length
        ahead, left = ahead_and_left(self.marks - starts, heading[..., None, :])
        near = _nearness(np.hypot(ahead - ahead.clip(0, length[..., None]), left))
        others = 1 - np.eye(len(self.marks))
        others[:, self.finish :] = 0
        passed = np.einsum('abijc,ac,bc->abij', near, others, others)
        slant = np.abs(heading.prod(axis=-1))
        by_points = [
            length,
            2 * np.sqrt(length),
            2 * blocked,
            2 * (blocked > 0),
            passed,
            slant * length / 2,
        ]
        by_gates = np.s_[:, :, GATE_POINTS[:, None], GATE_POINTS]
        heading, far = heading[by_gates], np.tanh(length[by_gates])
        leaving = (heading * GATE_HEADINGS[:, None]).sum(axis=-1)
        arriving = (heading * GATE_HEADINGS).sum(axis=-1)
        alike = GATE_HEADINGS @ GATE_HEADINGS.T, passes.GATE_SENSES[:, None] == passes.GATE_SENSES
        return stacked(
            *(each[by_gates] for each in by_points),
            *(2 * far * each**power for each in (leaving, arriving) for power in (1, 2)),
            *(each * share for each in alike for share in (far, 1 - far)),
        )


def _radii(landmark: Landmark, mark: Floats) -> Floats:
    """How far from the mark each ray first comes clear of the outline."""
    if landmark.is_region:
        return np.full(passes.POINTS, _RADII[0])
    rays = mark + _RADII[:, None, None] * OUTWARDS
    clear = landmark.distances_to(rays.reshape(-1, 2)).reshape(len(_RADII), -1) >= _MARGIN
    return np.where(clear, _RADII[:, None], _RADII[-1]).min(axis=0)


def _nearness(gaps: Floats) -> Floats:
    return expit(5 * (NEAR - gaps))
