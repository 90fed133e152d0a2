"""What plain directions tell a traveller to do, and where."""

from dataclasses import dataclass, field
from typing import Literal

from nav_language.interpreter.plain.naming import Name

Verb = Literal[
    'head', 'follow', 'straight', 'towards', 'reach', 'pass', 'before', 'note', 'turn', 'exit',
    'around', 'stop',
]  # fmt: skip
SIDES = {'left': 1, 'right': -1, 'leftside': 1, 'rightside': -1}


@dataclass(frozen=True)
class Spot:
    """Something that a traveller comes to.

    Attributes:
        noun: "junction", "light", "turning", "roundabout", "fork", "end", "bridge", "tunnel",
            "street", "place", "distance" or "unknown".
        count: Which of them, if that was said.
        names: What it is or, for a junction of any sort, what is at it.
        side: 1 for the left, -1 for the right.
        metres: A distance itself; for anything else, how far past it.
        ordinal: The count was said as "the third", not as "three".
    """

    noun: str
    count: int = 0
    names: tuple[Name, ...] = ()
    side: int = 0
    metres: float = 0.0
    ordinal: bool = False


@dataclass(frozen=True)
class Order:
    """One thing to do.

    Attributes:
        spot: For a turn, the turning and its street.
        angle: For a turn, its usual size; for "head", the yaw.
        freely: "Go to", which may take any way.
        optional: It may only describe the road, as "curve right" and "you will see" do.
    """

    verb: Verb
    spot: Spot = Spot('')
    angle: float = 0.0
    freely: bool = False
    optional: bool = False
    said: str = field(default='', compare=False)
