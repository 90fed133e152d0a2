"""How badly each of some places fits being by, far from or opposite others."""

from collections.abc import Sequence

import numpy as np

from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats, ahead_and_left, unit

_ACROSS_A_WAY = 0.8


def near(options: Sequence[Landmark], anchors: Sequence[Landmark]) -> Floats:
    """The metres to the closest anchor; nothing if one is inside the other."""
    to_options, to_anchors = _to_centres(anchors, options).T, _to_centres(options, anchors)
    is_region = np.array([each.is_region for each in options])[:, None]
    alike = is_region == [each.is_region for each in anchors]
    outside = np.where(is_region, to_anchors, to_options)
    gaps = np.where(alike, np.minimum(to_options, to_anchors), outside + (outside > 0) / 2)
    return gaps.min(axis=1)


def far(options: Sequence[Landmark], anchors: Sequence[Landmark]) -> Floats:
    gaps = near(options, anchors)
    return 2 * (gaps.max() - gaps)


def opposite(options: Sequence[Landmark], anchors: Sequence[Landmark], bearing: float) -> Floats:
    """Straight across, along or square to the building's main direction, with floor in between."""
    misfits = []
    for anchor, gaps in zip(anchors, _to_corners(anchors, options), strict=True):
        offsets = np.abs(ahead_and_left(centres(options) - anchor.centre, unit(bearing)))
        adjoins = gaps < _ACROSS_A_WAY
        misfits.append(offsets.min(axis=0) + 0.15 * offsets.max(axis=0) + 20 * adjoins)
    return np.min(misfits, axis=0)


def closest_pair(
    firsts: Sequence[Landmark], seconds: Sequence[Landmark]
) -> tuple[Landmark, Landmark] | None:
    """One of each, but not the same one twice."""
    if not (firsts and seconds):
        return None
    gaps = _to_corners(firsts, seconds)
    gaps[np.equal.outer([*map(id, firsts)], [*map(id, seconds)])] = np.inf
    row, column = divmod(int(gaps.argmin()), len(seconds))
    return (firsts[row], seconds[column]) if np.isfinite(gaps[row, column]) else None


def best_fitting(
    options: Sequence[Landmark], misfits: Floats, slack: float = 0.1
) -> list[Landmark]:
    """The one that fits best, with any that fit about as well."""
    least = misfits.min(initial=np.inf)
    return kept(options, np.isfinite(misfits) & (misfits <= 1.15 * least + slack))


def kept(options: Sequence[Landmark], wanted: Flags) -> list[Landmark]:
    return [each for each, keep in zip(options, wanted, strict=True) if keep]


def centres(landmarks: Sequence[Landmark]) -> Floats:
    return np.array([each.centre for each in landmarks]).reshape(-1, 2)


def _to_corners(landmarks: Sequence[Landmark], others: Sequence[Landmark]) -> Floats:
    """The metres from each landmark, a row each, to the closest corner of each other."""
    corners = np.vstack([each.points for each in others])
    firsts = np.cumsum([0, *(len(each.points) for each in others[:-1])])
    return np.array([np.minimum.reduceat(each.distances_to(corners), firsts) for each in landmarks])


def _to_centres(landmarks: Sequence[Landmark], others: Sequence[Landmark]) -> Floats:
    points = centres(others)
    return np.array([each.distances_to(points) for each in landmarks])
