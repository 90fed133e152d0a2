"""How badly each pose fits being at a landmark, or seeing it."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from nav_language.indoor.placing.poses import SIGHT, Poses
from nav_language.indoor.steps import Step
from nav_language.world import Landmark
from nav_language.world.geometry import Floats, Indices, ahead_and_left

Position = Literal['stopped', 'level', 'past', 'short']
_A_METRE_OFF = {'stopped': 1.0, 'level': 0.35, 'past': 0.2, 'short': 0.2}
_IN_PASSING = 5.0
_ARMS_LENGTH = 0.8


def costs_at(
    poses: Poses, landmarks: Sequence[Landmark], position: Position, side: int = 0
) -> Floats:
    """For being at any of some landmarks, with it on a side if one is given."""
    stopped = position == 'stopped'

    def costs(landmark: Landmark, near: Indices, gaps: Floats) -> Floats:
        ahead, left = poses.bearings_of(landmark, near)
        found = _A_METRE_OFF[position] * np.maximum(gaps - max(gaps.min(), _ARMS_LENGTH), 0)
        if stopped and landmark.is_region:
            found += 1.0 * (gaps > gaps.min())
        if side and not (stopped and landmark.is_region):
            _, middle = ahead_and_left(landmark.centre - poses.points[near], poses.forward[near])
            found += (1.0 if stopped else 3.0) * (side * np.where(gaps > 0, left, middle) <= 0.2)
        if position == 'past':
            corners = landmark.points[:, None] - poses.points[near]
            still_ahead = (corners * poses.forward[near]).sum(axis=2).max(axis=0)
            found += 2.5 * (ahead > 0.3) + 0.5 * still_ahead.clip(0, 2)
            found += 0.5 * np.maximum(-ahead - 1, 0)
            found += np.where(gaps > 0, 1.5 * (np.abs(left) < 0.3), 0.5)
        elif position == 'short':
            found += 2.0 * (ahead < 0.3) + 0.4 * np.maximum(ahead - 1, 0)
        elif position == 'level':
            found += 0.5 * np.maximum(np.abs(ahead) - 0.7, 0)
        return found

    return _least(poses, landmarks, 1.5 if stopped else _IN_PASSING, costs)


def costs_seeing(poses: Poses, landmarks: Sequence[Landmark], step: Step) -> Floats:
    """For seeing any of some landmarks where a step says it is."""

    def costs(landmark: Landmark, near: Indices, gaps: Floats) -> Floats:
        ahead, left = poses.bearings_of(landmark, near)
        found = 0.15 * np.maximum(gaps - 2.5, 0) + (ahead > 1 if step.has('behind') else ahead < -1)
        if step.side:
            return found + 1.5 * (step.side * left < 0.3 * np.abs(ahead))
        return found + (step.has('ahead') & (ahead < np.abs(left) / 2))

    return _least(poses, landmarks, SIGHT, costs)


def costs_facing(poses: Poses, landmarks: Sequence[Landmark], sense: int) -> Floats:
    """For facing any of some landmarks or, if `sense` is -1, having it behind."""

    def costs(landmark: Landmark, near: Indices, gaps: Floats) -> Floats:
        ahead, left = poses.bearings_of(landmark, near)
        askew = np.abs(np.arctan2(left, sense * ahead))
        return 2 * np.maximum(askew - 0.4, 0) + 0.12 * np.minimum(gaps, 12)

    return _least(poses, landmarks, np.inf if len(landmarks) < 4 else 2 * SIGHT, costs)


def _least(
    poses: Poses,
    landmarks: Sequence[Landmark],
    reach: float,
    costs: Callable[[Landmark, Indices, Floats], Floats],
) -> Floats:
    least = np.full(len(poses), np.inf)
    for landmark in landmarks:
        gaps = poses.gaps_to(landmark)
        near = poses.on(np.flatnonzero(gaps < gaps.min() + reach))
        least[near] = np.minimum(least[near], costs(landmark, near, gaps[poses.cell[near]]))
    return least
