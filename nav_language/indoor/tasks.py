"""A step together with the places that it may mean."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from nav_language.indoor.labels import AT_THE_END, MOTIONS
from nav_language.indoor.places import Choice
from nav_language.indoor.steps import Step
from nav_language.indoor.words import LEFT, RIGHT
from nav_language.route import Side
from nav_language.route.route import NoRouteError

Doubts = dict[str, int]
"""Reasons to ask before driving, each with the index of its step."""
_LANES: dict[int, Side] = {LEFT: 'right', RIGHT: 'left'}


class StepError(NoRouteError):
    """A question about one step."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


@dataclass(frozen=True, eq=False)
class Task:
    index: int
    step: Step
    choice: Choice

    @property
    def act(self) -> str:
        return self.step.act

    @property
    def moves(self) -> bool:
        return self.act in MOTIONS

    @property
    def lane(self) -> Side | None:
        """The side of the landmark on which the robot passes."""
        return _LANES.get(self.step.side)

    @property
    def is_measured(self) -> bool:
        """Whether it is a walk or a turn that says exactly how far."""
        step = self.step
        if self.act not in ('walk', 'turn') or step.has('place', 'nth', 'end', 'middle'):
            return False
        return step.has('amount') or (step.has('about') and self.act == 'turn')

    @property
    def is_open_ended(self) -> bool:
        """Whether it says which way to go, but not how far."""
        if self.step.part or self.step.has('amount', 'nth'):
            return False
        onward = self.act == 'walk' and not self.step.has('place')
        return (
            onward or self.act == 'turn' or (self.act == 'through' and self.choice.feature == 'way')
        )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except NoRouteError as error:
            raise StepError(str(error), self.index) from error


def is_vague(task: Task, moves: Sequence[Task]) -> bool:
    """Whether the shape of the floor has to say where one of some moves ends."""
    step, choice, position = task.step, task.choice, moves.index(task)
    earlier, later = moves[:position], moves[position + 1 :]
    if task.is_measured or task.act in ('circle', 'return', 'between'):
        return False
    if task.act == 'turn' and not step.has('place', 'nth', 'end', 'middle'):
        return not _turns_on_the_spot(earlier, later)
    if task.act in ('walk', 'turn', 'leave'):
        return True
    if task.act in ('face', 'away'):
        return bool(later) and not later[0].is_measured
    if not step.has('place'):
        return step.part in ('end', 'middle') or step.has('nth') or bool(later)
    if task.act == 'through' and any(
        each.is_long and each.kind != 'door' for each in choice.landmarks
    ):
        return True
    several = len(choice.landmarks) != 1
    by_distance = step.has('nearest') and not (choice.feature or step.has(AT_THE_END))
    if step.has('count') or (several and step.has('nth', AT_THE_END) and not by_distance):
        return True
    bare = not earlier and choice.feature in ('door', 'room')
    unknown = (bool(choice.doubt) or bare) and task.act == 'go' and not step.side
    picked = step.has('nearest', 'behind') or not (several or step.side)
    return bool(choice.feature) and not (unknown or picked)


def _turns_on_the_spot(earlier: Sequence[Task], later: Sequence[Task]) -> bool:
    """Whether a plain "turn left" is a quarter turn here, and not one at the next turning."""
    if not later:
        return not earlier or earlier[-1].act in ('go', 'return') or earlier[-1].is_measured
    if later[0].act == 'walk' and later[0].is_measured:
        return True
    named = later[0].act == 'go' and len(later[0].choice.landmarks) == 1
    return named and len(later) == 1 and not earlier
