"""Steps that need no search: named places, distances and angles."""

import math
from collections.abc import Sequence

import numpy as np

from nav_language.indoor.labels import AGAIN
from nav_language.indoor.places import Places
from nav_language.indoor.steps import Step
from nav_language.indoor.tasks import Doubts, Task
from nav_language.indoor.words import LEFT, count_in, quantity_in
from nav_language.route.floor import FloorRouteBuilder
from nav_language.route.route import NoRouteError
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Floats, wrap

_MOST_SPINS, _MOST_LAPS = 3, 10
_A_DETOUR = 2.0


class ExactSteps:
    """Adds the legs of steps to a builder. Where it has to guess, it notes a doubt and goes on.

    Args:
        moves: All the steps of the route that move.
        home: Where "come back" leads as a first step.
        lenient: Pass over unknown places.
    """

    def __init__(
        self,
        places: Places,
        builder: FloorRouteBuilder,
        moves: Sequence[Task],
        doubts: Doubts,
        *,
        home: Pose | None,
        lenient: bool,
    ) -> None:
        self._places, self._builder, self._moves, self._doubts = places, builder, moves, doubts
        self._home, self._lenient = home, lenient
        self._start = builder.start

    def add(self, task: Task, landmark: Landmark | None = None) -> None:
        """Raises `StepError` if it cannot be driven."""
        with task.blamed():
            if task.act in ('walk', 'turn'):
                _move(task.step, self._builder)
            elif task.act == 'return':
                self._builder.come_back(self._home)
            elif landmark := landmark or self._landmark(task):
                self._add_at(task, landmark)

    def _add_at(self, task: Task, landmark: Landmark) -> None:
        step, builder = task.step, self._builder
        if step.has('amount'):
            self._doubts[f'I cannot measure "{step.said}".'] = task.index
        if task.act == 'circle':
            laps = count_in(step.words('count')) or 1
            if laps > _MOST_LAPS:
                raise NoRouteError(f'I will not do more than {_MOST_LAPS} laps.')
            builder.circle(landmark, laps, step.way or LEFT)
            return
        lane, onward = task.lane, self._onward(task, landmark)
        if step.part or (task.act == 'go' and step.has('short', 'past')):
            spot = self._places.parts(step, landmark, builder.pose)[0]
            if task.act == 'pass' and landmark.kind == 'object' and onward is not None:
                builder.go_round(landmark, spot.centre, onward)
                return
            landmark, lane = spot, None
        if task.act == 'go':
            builder.go(landmark)
        elif task.act in ('face', 'away'):
            builder.face(landmark, away=task.act == 'away')
        elif task.act != 'pass' and landmark.kind == 'door' and landmark.axis[1]:
            builder.go_through(landmark, onward)
        else:
            builder.go_past(landmark, lane, onward, enters=task.act == 'through')

    def _landmark(self, task: Task) -> Landmark | None:
        """The one place that a step means."""
        step, choice = task.step, task.choice
        if not choice.landmarks or (choice.feature and choice.doubt):
            if self._lenient:
                return None
            unplaced = f'I cannot place "{step.said}".'
            raise NoRouteError(
                f'{choice.doubt} {self._places.listing}' if choice.doubt else unplaced
            )
        if choice.doubt:
            self._doubts[choice.doubt] = task.index
        last = self._builder.last_landmark
        if step.has(AGAIN) and last in choice.landmarks:
            return last
        options = self._places.picked(step, choice.landmarks, self._builder.pose)
        if not options:
            raise NoRouteError(f'I know no place that fits "{step.said}".')
        if last and last.is_region:
            options = [each for each in options if not last.distance_to(each.centre)] or options
        return options[0] if len(options) == 1 else self._likeliest(task, options)

    def _likeliest(self, task: Task, options: list[Landmark]) -> Landmark:
        """What is passed is the one on the way; a later stop may be one that is right there."""
        drives = self._places.drives(options, self._builder.pose)
        onward = self._onward(task, options[0])
        if task.act != 'go' and onward is not None:
            drives += self._places.drives(options, Pose.at(onward, 0))
        best, second = np.sort(drives)[:2]
        if task.act == 'go':
            clear = self._builder.last_landmark is not None and second > 3 * (best + 1)
        else:
            clear = second > best + _A_DETOUR
        if not clear:
            name = ' '.join(task.step.words('place'))
            doubt = f'I know {len(options)} places that fit "{name}", and would take the nearest.'
            self._doubts[doubt] = task.index
        return options[int(drives.argmin())]

    def _onward(self, task: Task, landmark: Landmark) -> Floats | None:
        """Roughly where the next step leads, if it names a place."""
        following = next((each for each in self._moves if each.index > task.index), None)
        if following is None or following.act in ('walk', 'turn', 'face', 'away'):
            return None
        if following.act == 'return':
            return self._start.point
        options = following.choice.landmarks
        options = self._places.picked(following.step, options, self._builder.pose) or options
        closest = min(options, key=lambda each: each.distance_to(landmark.centre), default=None)
        return None if closest is None else self._builder.spot_at(closest)


def _move(step: Step, builder: FloorRouteBuilder) -> None:
    quantity = quantity_in(step.words('amount'))
    if step.has('amount') and (quantity is None or quantity.kind == 'ordinal'):
        raise NoRouteError(f'I did not catch the amount in "{step.said}".')
    if quantity and quantity.kind == 'distance':
        if step.has('about') or step.way:
            builder.turn(math.pi if step.has('about') else step.way * math.pi / 2)
        builder.drive(-quantity.value if step.has('back') else quantity.value)
        return
    if quantity and quantity.kind == 'number' and step.act == 'walk' and not step.way:
        raise NoRouteError(f'I did not catch the unit in "{step.said}".')
    size = math.pi if step.has('about') else math.pi / 2
    if quantity:
        size = quantity.value if quantity.kind == 'angle' else math.radians(quantity.value)
    size *= count_in(step.words('count')) or 1
    if size > _MOST_SPINS * math.tau:
        raise NoRouteError(f'I will not spin more than {_MOST_SPINS} times.')
    if not step.way and abs(wrap(2 * size)) > 1e-6:
        raise NoRouteError(f'I did not catch which way to turn in "{step.said}".')
    builder.turn((step.way or LEFT) * size)
