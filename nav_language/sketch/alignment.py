"""How the landmarks of one order are passed, given that the phrases describe the path in turn.

A path is a row of stretches: a jump to a ring, some of its points, the next jump. Each stretch
takes any number of the next phrases, and each phrase weighs how well it fits there. The forward
pass uses only what NumPy and torch have in common, so that training can differentiate it.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nav_language.sketch import passes
from nav_language.sketch.orders import Order
from nav_language.sketch.page import stacked
from nav_language.sketch.passes import ARCS, ENTRY, EXIT, GATE_POINTS, GATES, POINTS, STEPS
from nav_language.sketch.reading import Reading
from nav_language.world.geometry import Floats, Indices

_USUAL_PHRASES = 100
_ARC_OF_PASS = np.eye((passes.LONGEST + 1) * GATES)[STEPS * GATES + EXIT]


class Alignment:
    """The weights of all paths by the places of an order, over all ways of sharing out phrases.

    Args:
        factors: For the weight of each place's passes. Any axes before those give as many totals.
        convert: Makes an array of the same library as the weights.

    Attributes:
        total: The weight of them all.
    """

    def __init__(
        self,
        reading: Reading,
        order: Order,
        weights: Mapping[str, Any],
        factors: Floats | None = None,
        convert: Callable[[Floats], Any] = np.asarray,
    ) -> None:
        page = reading.page
        left, reached = [page.start, *order], [*order, page.finish]
        length = len(reading.cues) / _USUAL_PHRASES
        # A longer arc has more ways of sharing out phrases, which is no merit of its own.
        said = np.log1p(reading.about.sum(axis=0))[reached]
        wordiness = stacked(said - 2, np.log(length))[:, None] * STEPS[:, None]
        self._passes = math.e ** (
            convert(page.pass_features[reached]) @ weights['passes']
            + convert(wordiness) @ weights['wordiness']
            - convert(1.0 * STEPS)
        )
        if factors is not None:
            self._passes = self._passes * convert(factors[..., reached, :])
        self._jumps = math.e ** (convert(page.jump_features[left, reached]) @ weights['jumps'])
        # Long dialogs repeat themselves, while in terse directions every phrase counts.
        meanings = iter(weights['cues'][reading.cues].sum(1).T / math.sqrt(length))

        def running_fit(checks: list[Floats]) -> Any:
            scores: Any = sum(convert(check) * next(meanings) for check in checks)
            return math.e ** scores.cumsum(-1)

        self._on_jumps = running_fit(_jump_checks(reading, left, reached))
        self._on_rings = running_fit(_ring_checks(reading, reached))
        arcs = self._passes @ convert(_ARC_OF_PASS)
        ended = convert(np.eye(1, len(reading.cues)).repeat(GATES, axis=0))
        self._forward = []
        for at, (jump, on_jump, on_ring) in enumerate(
            zip(self._jumps, self._on_jumps, self._on_rings, strict=True)
        ):
            by_points = jump.reshape(2, POINTS, 2, POINTS, 1)
            sensed = ended.reshape(*ended.shape[:-2], 2, POINTS, 1, 1, -1)
            jumped = _taking((sensed * by_points).sum(-5), on_jump[:, None]).sum(-4)
            ring = [_taking(jumped.reshape(*jumped.shape[:-3], GATES, -1), on_ring)]
            for _ in range(passes.LONGEST):
                ring.append(_taking(ring[-1][..., passes.GATE_BEFORE, :], on_ring))
            self._forward.append(ring)
            arc = arcs[..., at, :].reshape(*arcs.shape[:-2], -1, GATES, 1)
            ended = sum(each * arc[..., steps, :, :] for steps, each in enumerate(ring))
        self.total = ended[..., -1].sum(-1)

    def sample(self, count: int, rng: np.random.Generator) -> Indices:
        """By draw, a pass for each landmark of the order; they are drawn from the last one back."""
        phrases = self._on_rings.shape[-1]
        onward = np.tile(np.eye(1, phrases, phrases - 1), (GATES, count, 1))
        drawn: list[Indices] = []
        for at in reversed(range(len(self._forward))):
            arcs = onward @ np.stack(self._forward[at], axis=-1)
            totals = (arcs[EXIT, :, STEPS].T * self._passes[at]).cumsum(axis=1)
            made = (totals < totals[:, -1:] * rng.random((count, 1))).sum(axis=1)
            drawn.insert(0, made)
            rest = onward[EXIT[made], np.arange(count)]
            for step in reversed(range(passes.LONGEST + 1)):
                on = step <= STEPS[made]
                rest[on] = _giving(rest[on], self._on_rings[at, ARCS[made[on], step]])
            jumped = _giving(rest, self._on_jumps[at][:, GATE_POINTS[ENTRY[made]]])
            onward = jumped[GATE_POINTS] * self._jumps[at][:, ENTRY[made], None]
        return np.transpose(drawn)[:, :-1]


def _jump_checks(reading: Reading, left: list[int], reached: list[int]) -> list[Floats]:
    """Each is by jump, the point left, the point reached, and phrase; or broadcasts to that."""
    chords = reading.page.chords[left, reached]
    length = np.linalg.norm(chords, axis=-1, keepdims=True)
    along = chords / length.clip(0.5) @ reading.directions.T
    about = [reading.about.T[each, None, None] for each in (left, reached)]
    return [*about, along, along**2]


def _ring_checks(reading: Reading, reached: list[int]) -> list[Floats]:
    """Each is by place, gate and phrase; or broadcasts to that."""
    about = reading.about.T[reached, None]
    along = passes.GATE_HEADINGS @ reading.directions.T
    side = passes.OUTWARDS[GATE_POINTS] @ reading.directions.T
    own = [about, about * side, about * side.clip(0) ** 2]
    return [along, along**2, side, *own]


def _taking(before: Any, fits: Any) -> Any:
    """Weights by the last phrase taken, after one more stretch."""
    return (before / fits).cumsum(-1) * fits


def _giving(after: Floats, fits: Floats) -> Floats:
    """The same from the end backwards."""
    return (after * fits)[..., ::-1].cumsum(-1)[..., ::-1] / fits
