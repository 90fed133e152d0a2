"""The tags with which the reader marks tokens. Their order is part of the model format."""

import math

EARLIER = '<'
"""Ends the tag of a step that runs before the one said ahead of it: "to A via B"."""
PLACE_KINDS = ('go', 'pass', 'pass_left', 'pass_right', 'face')
TURNS = {'turn_left': math.pi / 2, 'turn_right': -math.pi / 2, 'turn_around': math.pi}
DRIVES = ('forward', 'backward', 'step_left', 'step_right')
STEP_KINDS = (*PLACE_KINDS, *TURNS, *DRIVES, 'return')
TAGS = (
    'none',
    'other',  # Route language that is no typed step: the lattice reads it on streets.
    'caveat',  # On streets: negation, avoidance, a condition or a self-correction.
    'unfinished',
    'stop',
    'more',  # Opens an utterance that adds to the last.
    'near',  # A place that picks out another: "the chair by the desk".
    'nearest',
    'side',  # The "left" or "clockwise" of a step that is marked on another word.
    *STEP_KINDS,
    *(kind + EARLIER for kind in STEP_KINDS),
)
