"""What a word can point to instead of learning it anew: a count nearby, or a point of the compass.

The reader opens a gate for each, so "five lights" is followed as well as "two blocks".
"""

import math
from collections.abc import Sequence

import numpy as np

from nav_language.interpreter.checks import EAST
from nav_language.interpreter.moves import COUNTS, FIRST_TURN, MOVES
from nav_language.interpreter.scene import LATTICE_SCORES
from nav_language.language.numbers import ORDINAL_WORDS, UNITS_WORDS
from nav_language.language.tokens import Token
from nav_language.world.geometry import Floats

GATES = ('count behind', 'count ahead', 'compass')
_SCOPE_BEHIND, _SCOPE_AHEAD = 4, 8
_COUNT_OF = {
    **{words[n]: n for words in (UNITS_WORDS, ORDINAL_WORDS) for n in range(1, max(COUNTS) + 1)},
    **dict.fromkeys(('next', 'following', 'another'), 1),
    **dict.fromkeys(('both', 'couple'), 2),
}
_POINTS = {'east': 1, 'north': 1j, 'west': -1, 'south': -1j}
_BEARING_OF: dict[str, complex] = {
    **{name + end: way for name, way in _POINTS.items() for end in ('', 'bound', 'ward', 'wards')},
    **{
        word: _POINTS[first] + _POINTS[second]
        for first in ('north', 'south')
        for second in ('east', 'west')
        for word in (first + second, first[0] + second[0])
    },
}


def pointers(tokens: Sequence[Token]) -> Floats:
    """For each token and gate, what an open gate adds to the token's lattice scores."""
    added = np.zeros((len(tokens), len(GATES), LATTICE_SCORES), np.float32)
    counts = [_COUNT_OF.get(token.word, 0) for token in tokens]
    bearings = [_BEARING_OF.get(token.word, 0j) for token in tokens]
    for index, (behind, ahead, compass) in enumerate(added):
        nearby = counts[index::-1][:_SCOPE_BEHIND], counts[index + 1 : index + 1 + _SCOPE_AHEAD]
        for row, scope in zip((behind, ahead), nearby, strict=True):
            if count := next(filter(None, scope), 0):
                row[: len(MOVES)] = np.equal(COUNTS, count)
        # "North west" points at its last word.
        if bearings[index] and not any(bearings[index + 1 : index + 2]):
            bearing = np.angle(sum(bearings[max(index - 1, 0) : index + 1]))
            compass[FIRST_TURN : len(MOVES)] = 1
            compass[len(MOVES) + EAST :][:2] = math.cos(bearing), math.sin(bearing)
    return added
