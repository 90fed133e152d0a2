"""House numbers as landmarks."""

from nav_language.world.geometry import Floats
from nav_language.world.landmark import Landmark

_HOUSE = ('house number',)


def address(street: str, number: int) -> str:
    return f'{street} {number}'


def house(street: str, number: int, points: Floats) -> Landmark:
    """All that has one number on a street, whatever letters follow it."""
    return Landmark(address(street, number), points, categories=_HOUSE)


def is_house(landmark: Landmark) -> bool:
    return landmark.categories == _HOUSE
