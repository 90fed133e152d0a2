"""New places among those that are known."""

import math
from collections import defaultdict
from collections.abc import Sequence

from nav_language.places.names import key_of, keys_for
from nav_language.world import Landmark
from nav_language.world.landmark_file import shape_of


def rivals_of(
    new: Sequence[Landmark], known: Sequence[Landmark]
) -> dict[Landmark, Landmark | None]:
    """For each new place, the nearest known one of its name, or None; no two get the same.

    One that is known just as it is is left out, so a file can be imported twice.
    """
    same = {_identity(each) for each in known} & {_identity(each) for each in new}
    namesakes = defaultdict(list)
    for each in known:
        for key in keys_for(each) if _identity(each) not in same else ():
            namesakes[key].append(each)
    replaced: dict[Landmark, Landmark | None] = {}
    taken = set()
    for place in (each for each in new if _identity(each) not in same):
        free = (each for each in namesakes[key_of(place.name)] if each not in taken)
        replaced[place] = min(
            free, key=lambda old: math.dist(old.centre, place.centre), default=None
        )
        taken.add(replaced[place])
    return replaced


def _identity(place: Landmark) -> tuple[str, str, str]:
    return key_of(place.name), place.kind, str(shape_of(place.points))
