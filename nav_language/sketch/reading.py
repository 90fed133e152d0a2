"""A giver's phrases as arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from nav_language.sketch.page import Page
from nav_language.sketch.passes import SECTOR
from nav_language.sketch.phrases import Phrase
from nav_language.world.geometry import unit, yaw_of

_MOST_PHRASES = 170  # The product of more weights could overflow.


class Reading:
    """Phrases on a page, where the start counts as named first and the finish last.

    Attributes:
        about: By phrase and place, whether it may be about that place.
        directions: By phrase, a unit vector, or zero for a name.
        cues: By phrase, its cues' rows in the model.
    """

    def __init__(
        self, phrases: Sequence[Phrase], page: Page, vocabulary: Mapping[str, int]
    ) -> None:
        self.page = page
        kept = np.linspace(0, len(phrases) - 1, min(len(phrases), _MOST_PHRASES)).astype(int)
        start, finish = (Phrase('name', 'go', (place,)) for place in (page.start, page.finish))
        said = [start, *(phrases[at] for at in kept), finish]
        self.roles, self.frames = np.array([(each.role, each.frame) for each in said]).T
        self.about = np.zeros((len(said), len(page.marks)))
        self.directions = np.zeros((len(said), 2))
        self.cues = np.array([[vocabulary.get(cue, 0) for cue in each.cues] for each in said])
        for at, phrase in enumerate(said):
            self.about[at, list(phrase.places)] = 1
            if phrase.direction is not None:
                self.directions[at] = unit(phrase.direction * SECTOR)
            elif phrase.facing:
                gaps = page.marks[list(phrase.facing), None] - page.marks[list(phrase.places)]
                self.directions[at] = unit(yaw_of(min(gaps.reshape(-1, 2), key=np.linalg.norm)))
