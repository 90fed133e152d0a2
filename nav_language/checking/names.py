"""Names that the robot will mistake, or will not take for a place."""

from collections import defaultdict
from collections.abc import Iterator

from nav_language.checking.findings import Finding
from nav_language.indoor.follower import FloorFollower
from nav_language.indoor.naming import sound_of
from nav_language.route.wording import listing
from nav_language.world import Landmark


def name_findings(follower: FloorFollower) -> Iterator[Finding]:
    called: dict[str, list[Landmark]] = defaultdict(list)
    for place in follower.building.places.names.landmarks:
        for name in dict.fromkeys(each.casefold() for each in (place.name, *place.aliases)):
            called[name].append(place)
    alike: dict[str, list[str]] = defaultdict(list)
    for name, places in called.items():
        if _is_understood(follower, name, places):
            alike[sound_of(name)].append(name)
        else:
            text = f'"go to {name}" is not taken for that place; give it another name'
            yield Finding('warning', text, tuple(places))
    for names in alike.values():
        if len({frozenset(called[name]) for name in names}) > 1:
            quoted = listing([f'"{name}"' for name in names], 'and')
            confused = tuple(place for name in names for place in called[name])
            yield Finding('warning', f'{quoted} sound alike; rename all but one', confused)
    if shared := [f'"{name}"' for name, places in called.items() if len(places) > 1]:
        text = f'the robot may ask which is meant by {listing(shared, "or")}; aliases avoid that'
        yield Finding('note', text)


def _is_understood(follower: FloorFollower, name: str, places: list[Landmark]) -> bool:
    """Whether the robot's own reader finds the place, with or without an article."""
    for text in (f'go to the {name}', f'go to {name}'):
        reading = follower.read(text)
        if reading and [step.act for step in reading.steps] == ['go']:
            choice = follower.building.places.choice(reading.steps[0])
            if not choice.doubt and not set(places).isdisjoint(choice.landmarks):
                return True
    return False
