"""What the robot makes of an utterance."""

from dataclasses import dataclass
from typing import Literal

from nav_language.route import Route

Outcome = Literal['move', 'stay', 'ask', 'stop']


@dataclass(frozen=True)
class Answer:
    """An outcome, and what to say.

    Attributes:
        outcome: "move" comes with a route. "stay" changes nothing, "stop" ends a drive, and
            "ask" ends it with a question.
        reply: A sentence to speak, or nothing.
        guess: With "ask", the route that the question offers, if any. Never drive it unasked.
        continues: The words seem to add to earlier directions.
        only_passes: They say what to pass but not where to go, as if of a route in force.
        unfinished: More words seem to be coming.
    """

    outcome: Outcome
    reply: str = ''
    route: Route | None = None
    guess: Route | None = None
    continues: bool = False
    only_passes: bool = False
    unfinished: bool = False


STOPPED = Answer('stop', 'Okay, I have stopped.')
