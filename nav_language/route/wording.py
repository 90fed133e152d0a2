"""Phrases that a speech synthesiser can read."""

import math
from collections.abc import Sequence

from nav_language.world import Landmark


def the(landmark: Landmark) -> str:
    """ "the sofa", but "Ward B" and "aisle 3"."""
    label = landmark.label
    last = label.split()[-1]
    proper = label[0].isupper() and label[1:2].islower() and (landmark.categories or ' ' in label)
    proper = proper or landmark.kind == 'street'
    bare = proper or len(last) == 1 or last[-1].isdigit() or label.lower().startswith('the ')
    return label if bare else f'the {label}'


def metres(distance: float) -> str:
    rounded = round(distance, 2 if distance < 20 else None)
    return f'{rounded:g} metre{"" if rounded == 1 else "s"}'


def straight(distance: float) -> str:
    return f'{"back" if distance < 0 else "forward"} {metres(abs(distance))}'


def turn(angle: float) -> str:
    degrees = round(math.degrees(abs(angle)))
    side = 'left' if angle > 0 else 'right'
    return {90: f'turn {side}', 180: 'turn around'}.get(degrees, f'turn {side} {degrees} degrees')


def times(count: int) -> str:
    return {1: 'once', 2: 'twice'}.get(count, f'{count} times')


def listing(items: Sequence[str], conjunction: str) -> str:
    return f' {conjunction} '.join(filter(None, [', '.join(items[:-1]), *items[-1:]]))
