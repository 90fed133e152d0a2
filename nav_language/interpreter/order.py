"""What grammar settles about the order of steps, whatever the reader thinks."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nav_language.interpreter.tags import EARLIER, STEP_KINDS, TAGS
from nav_language.language.tokens import NAME, Token
from nav_language.language.words import PUNCTUATION
from nav_language.world.geometry import Floats

_ORDER_WORDS = {
    *('first', 'before', 'beforehand', 'prior', 'after', 'once', 'when', 'having', 'but'),
    *('way', 'route', 'via', 'start', 'begin', 'last', 'final', 'finish', 'end'),
}
_WAVERING = 0.25
_DOUBT = 0.5


def favour_word_order(tokens: Sequence[Token], probabilities: Floats) -> Floats:
    """If no word speaks of order, stops come as said; in doubt, if the reader firmly disagrees."""
    if not _ORDER_WORDS.isdisjoint(token.word for token in tokens):
        return probabilities
    plain, earlier = TAGS.index('go'), TAGS.index('go' + EARLIER)
    share = np.where(probabilities[:, plain] > _WAVERING, 1, _DOUBT)
    probabilities = probabilities.copy()
    probabilities[:, plain] += share * probabilities[:, earlier]
    probabilities[:, earlier] = 0
    return probabilities


def obey_conjunctions(tokens: Sequence[Token], tags: Sequence[str]) -> list[str]:
    """In "A before B" B is later, and in "A but first B" it is earlier."""
    settled = list(tags)
    steps = [index for index, tag in enumerate(tags) if tag.rstrip(EARLIER) in STEP_KINDS]
    for previous, index in pairwise(steps):
        kind = tags[index].rstrip(EARLIER)
        between = [token.word for token in tokens[previous + 1 : index + 1]]
        if previous == index - 1 and tags[previous] == tags[index]:
            settled[index] = settled[previous]
        elif ('but', 'first') in pairwise(between):
            settled[index] = kind + EARLIER
        elif _opens_with_before(between) and not settled[previous].endswith(EARLIER):
            settled[index] = kind
    return settled


def _opens_with_before(words: Sequence[str]) -> bool:
    """Whether they are "before you go to B", and not "before that B" or "before you go, B"."""
    if words[0] != 'before' or len(words) < 2 or any(word in PUNCTUATION for word in words):
        return False
    clause = words[1] in ('you', 'the', NAME) or words[1].endswith('ing')
    return clause and len(words) <= 6 and {'that', 'there'}.isdisjoint(words)
