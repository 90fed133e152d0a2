"""How badly each of some places fits being by, far from or opposite others."""

from collections.abc import Sequence

import numpy as np

from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats, ahead_and_left, unit

_ACROSS_A_WAY = 0.8


def near(options: Sequence[Landmark], anchors: Sequence[Landmark]) -> Floats:
    """The metres to the closest anchor; nothing if one is inside the other."""
    return np.array([min(_gap(option, anchor) for anchor in anchors) for option in options])


def far(options: Sequence[Landmark], anchors: Sequence[Landmark]) -> Floats:
    gaps = near(options, anchors)
    return 2 * (gaps.max() - gaps)


def opposite(options: Sequence[Landmark], anchors: Sequence[Landmark], bearing: float) -> Floats:
    """Straight across, along or square to the building's main direction, with floor in between."""
    misfits = []
    for anchor in anchors:
        offsets = np.abs(ahead_and_left(centres(options) - anchor.centre, unit(bearing)))
        adjoins = [anchor.distances_to(each.points).min() < _ACROSS_A_WAY for each in options]
        misfits.append(offsets.min(axis=0) + 0.15 * offsets.max(axis=0) + 20 * np.array(adjoins))
    return np.min(misfits, axis=0)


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


def _gap(option: Landmark, anchor: Landmark) -> float:
    if anchor.is_region == option.is_region:
        return min(anchor.distance_to(option.centre), option.distance_to(anchor.centre))
    region, thing = (anchor, option) if anchor.is_region else (option, anchor)
    outside = region.distance_to(thing.centre)
    return outside + (outside > 0) / 2
