"""What the robot makes of an utterance."""

from dataclasses import dataclass
from typing import Any, Literal

from nav_language.route import Route
from nav_language.world import Pose

Outcome = Literal['move', 'stay', 'ask', 'stop']
Signal = Literal['', 'pause', 'resume', 'yes', 'no', 'where']


@dataclass(frozen=True)
class Directions:
    """What has been asked for so far, for the next utterance to build on.

    Attributes:
        start: Where it was said; turns and distances count from there.
        content: The follower's own record of it.
        fragment: Words that were cut off, and wait for the rest.
    """

    start: Pose
    content: Any = None
    fragment: str = ''


@dataclass(frozen=True)
class Answer:
    """An outcome, and what to say.

    Attributes:
        outcome: "move" comes with a route. "stay" changes nothing, "stop" ends a drive, and
            "ask" ends it with a question.
        reply: A sentence to speak, or nothing.
        guess: With "ask", the route that the question offers, if any. Never drive it unasked.
        directions: To hand back with the next utterance.
        amends: The route is the earlier one, changed, and begins where that began.
        only_forbids: The change is a place to keep away from, which restarts no drive.
        signal: The utterance was about the drive or the question, not about where to go.
    """

    outcome: Outcome
    reply: str = ''
    route: Route | None = None
    guess: Route | None = None
    directions: Directions | None = None
    amends: bool = False
    signal: Signal = ''
    only_forbids: bool = False


STOPPED = Answer('stop', 'Okay, I have stopped.')
TOO_LONG = Answer('ask', 'That is too long for me. Can you say it in shorter parts?')
UNSURE = 'I am not sure that I understood.'
NOT_ALL_FOLLOWED = 'I could not follow all of that.'


def answer_with(route: Route, doubts: list[str]) -> Answer:
    """Drive a route or, with reasons to doubt it, offer it."""
    description = route.description[0].lower() + route.description[1:]
    if doubts:
        offer = f'Is this right: {description}?'
        return Answer('ask', ' '.join([*dict.fromkeys(doubts), offer]), guess=route)
    if not route.legs:
        return Answer('stop', 'That leaves me where I am.')
    return Answer('move', f'On my way: {description}.', route)
