"""The ways of going by a landmark: arcs of a ring of eight points round it."""

import numpy as np

from nav_language.sketch.visits import DIRECTIONS
from nav_language.world.geometry import unit

POINTS = 8
SECTOR = 2 * np.pi / POINTS
OUTWARDS = unit((np.arange(POINTS) + 0.5) * SECTOR)
"""Two points lie to each of the four sides, and none on a diagonal."""
SIDE_OF_POINT = (OUTWARDS @ DIRECTIONS.T).argmax(axis=1)
LONGEST = 6

# A gate is a point of the ring with a sense of rotation, the anticlockwise ones first.
GATES = 2 * POINTS
GATE_POINTS = np.arange(GATES) % POINTS
GATE_SENSES = np.repeat([1, -1], POINTS)
GATE_HEADINGS = OUTWARDS[(GATE_POINTS + 2 * GATE_SENSES) % POINTS]
GATE_BEFORE = (GATE_POINTS - GATE_SENSES) % POINTS + POINTS * (GATE_SENSES < 0)

# A pass comes closest at one point, which it reaches and leaves by some steps along the ring.
PASSES = [
    (closest, sense, before, after)
    for closest in range(POINTS)
    for sense in (1, -1)
    for before in range(LONGEST + 1)
    for after in range(LONGEST + 1 - before)
]
CLOSEST, SENSE, BEFORE, AFTER = np.array(PASSES).T
STEPS, SIDE = BEFORE + AFTER, SIDE_OF_POINT[CLOSEST]
_FROM_CLOSEST = np.minimum(np.arange(LONGEST + 1)[:, None], STEPS) - BEFORE
ARCS = ((CLOSEST + SENSE * _FROM_CLOSEST) % POINTS + POINTS * (SENSE < 0)).T
"""The gates of each pass in order, the last one repeated to fill the row."""
ENTRY, EXIT = ARCS[:, 0], ARCS[:, -1]
COVERS = np.eye(POINTS, dtype=bool)[GATE_POINTS[ARCS]].any(axis=1)
