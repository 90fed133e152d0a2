"""Steps tied to the floor and made into a route."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile

from nav_language.indoor.building import Building
from nav_language.indoor.exact import ExactSteps
from nav_language.indoor.searched import SearchedSteps
from nav_language.indoor.steps import Step
from nav_language.indoor.tasks import Doubts, StepError, Task, is_vague
from nav_language.route import Route, wording
from nav_language.route.floor import FloorRouteBuilder
from nav_language.route.keepout import BERTHS, Keepout
from nav_language.route.route import NoRouteError
from nav_language.world import Landmark, Pose


class Grounding:
    """One list of steps from one start.

    Args:
        home: Where "come back" leads as a first step.
        lenient: Make the best of steps that cannot be followed, instead of failing.
    """

    def __init__(
        self,
        building: Building,
        steps: Sequence[Step],
        start: Pose,
        *,
        home: Pose | None = None,
        lenient: bool = False,
    ) -> None:
        self._building, self._start, self._home, self._lenient = building, start, home, lenient
        places = building.places
        self._tasks = [Task(index, step, places.choice(step)) for index, step in enumerate(steps)]
        self._moves = [task for task in self._tasks if task.moves]
        self._vague = [task for task in self._moves if is_vague(task, self._moves)]
        self._doubts: Doubts = {}
        avoids = (task for task in self._tasks if task.act == 'avoid')
        self._avoided = [landmark for task in avoids for landmark in self._avoided_by(task)]
        self._underfoot = [each for each in self._avoided if self._can_leave(each)]

    def route(self) -> tuple[Route, Doubts]:
        """Raises `StepError` or `NoRouteError` if there is none."""
        for task in self._tasks:
            if task.act == 'cannot' and not self._lenient:
                raise StepError(f'I cannot do "{task.step.said}".', task.index)
        avoided = wording.listing([*dict.fromkeys(map(wording.the, self._avoided))], 'and')
        if not self._moves:
            promise = f'I will keep away from {avoided}.' if avoided else ''
            raise NoRouteError(promise or ' '.join(self._doubts) or 'I heard no route in that.')
        stops = [task.choice.landmarks for task in self._moves if task.act == 'go']
        if (
            any(stop and all(map(self._is_off_limits, stop)) for stop in stops)
            and not self._lenient
        ):
            raise NoRouteError(f'I cannot do that and keep away from {avoided}.')
        for keepout in self.keepouts(self._opening().pose):
            try:
                return self._built(keepout)
            except NoRouteError:
                if keepout is None:
                    raise
        unhindered = self._built(None)
        if not self._lenient:
            raise NoRouteError(f'I cannot do that and keep away from {avoided}.')
        return unhindered

    def keepouts(self, pose: Pose) -> Iterator[Keepout | None]:
        """The floor to keep off from a pose on, from the widest berth to the narrowest."""
        planner, start = self._building.floor.planner, pose.point
        avoided = [each for each in self._avoided if each.distance_to(start) > 0]
        if avoided:
            yield from (Keepout.round(planner, avoided, berth, start) for berth in BERTHS)
        else:
            yield None

    def _can_leave(self, place: Landmark) -> bool:
        """Whether the robot stands on an area, and can first get off it without a new meaning."""
        on_it = place.kind == 'area' and not place.distance_to(self._start.point)
        first = self._moves[0] if self._moves and not self._vague else None
        return bool(on_it and first and first.act in ('go', 'pass') and first.choice.landmarks)

    def _opening(self) -> FloorRouteBuilder:
        builder = FloorRouteBuilder(self._building.floor, self._start)
        if self._underfoot:
            builder.leave(self._underfoot, builder.spot_at(self._moves[0].choice.landmarks[0]))
        return builder

    def _is_off_limits(self, place: Landmark) -> bool:
        rooms = [each for each in self._avoided if each.is_region and not place.is_region]
        inside = place.kind == 'object' and any(
            not each.distance_to(place.centre) for each in rooms
        )
        return inside or place in self._avoided

    def _avoided_by(self, task: Task) -> Iterator[Landmark]:
        step, choice, places = task.step, task.choice, self._building.places
        if not step.has('place') or (choice.feature and len(choice.landmarks) != 1):
            if not self._vague:  # Among turnings, one that is not to be taken only describes.
                self._doubts[choice.doubt or f'I cannot place "{step.said}".'] = task.index
            return
        if choice.doubt:
            self._doubts[choice.doubt] = task.index
        for landmark in places.picked(step, choice.landmarks, self._start):
            if step.part and not (step.part == 'end' and landmark.is_region):
                yield from places.parts(step, landmark, self._start)[:1]
                continue
            if not landmark.distance_to(self._start.point) and not self._can_leave(landmark):
                self._doubts[f'I am in {wording.the(landmark)} now.'] = task.index
            yield landmark

    def _built(self, keepout: Keepout | None) -> tuple[Route, Doubts]:
        building, doubts, lenient = self._building, dict(self._doubts), self._lenient
        builder = self._opening()
        builder.keep_off(keepout)
        exact = ExactSteps(
            building.places, builder, self._moves, doubts, home=self._home, lenient=lenient
        )
        opening, searched, closing = self._parted()

        def add_exactly(tasks: Sequence[Task]) -> None:
            for task in tasks:
                exact.add(task)
                builder.tie(task.step.said, task.choice.landmarks)

        add_exactly(opening)
        if searched:
            if math.isnan(self._start.yaw) and _needs_a_heading(self._moves[0]):
                doubts['I do not know which way I face.'] = self._moves[0].index
            SearchedSteps(building, builder, exact, doubts, lenient=lenient).add(
                searched, ends_route=not closing
            )
        add_exactly(closing)
        for task in self._tasks:
            if task.act == 'avoid':
                builder.tie(task.step.said, task.choice.landmarks)
        return builder.finish(1.0), doubts

    def _parted(self) -> tuple[list[Task], list[Task], list[Task]]:
        """The exact moves at the start, the steps to search for, and those at the end."""
        if not self._vague:
            return self._moves, [], []

        def is_exact(task: Task) -> bool:
            return task.act in ('walk', 'turn', 'face') and task not in self._vague

        opening = [] if math.isnan(self._start.yaw) else [*takewhile(is_exact, self._moves)]
        closing = [] if self._lenient else [*takewhile(is_exact, self._moves[::-1])][::-1]
        first = opening[-1].index + 1 if opening else 0
        between = self._tasks[first : closing[0].index if closing else None]
        return opening, [task for task in between if task.act not in ('avoid', 'cannot')], closing


def _needs_a_heading(first: Task) -> bool:
    return first.act not in ('leave', 'face', 'away') and bool(first.step.side or first.step.way)
