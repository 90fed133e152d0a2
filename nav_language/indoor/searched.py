"""Steps that a search places, made into legs."""

import math
from collections.abc import Sequence
from dataclasses import replace

from nav_language.indoor.building import Building
from nav_language.indoor.exact import ExactSteps
from nav_language.indoor.places import Choice
from nav_language.indoor.placing.phrases import phrase_of
from nav_language.indoor.placing.search import place
from nav_language.indoor.tasks import Doubts, StepError, Task
from nav_language.route import Waypoint
from nav_language.route.floor import FloorRouteBuilder
from nav_language.route.route import NO_HEADING, NoRouteError
from nav_language.world import Pose
from nav_language.world.geometry import wrap

_ILL_FITTING = 3.1
_FOR_A_METRE, _FOR_FINDING = 0.05, 1.5  # What a step may cost besides, and still fit.
_CLOSE_CALL = 0.03
_WORTH_TURNING = 0.6


class SearchedSteps:
    """Adds the legs of a run of steps to a builder, and notes what fits badly.

    Args:
        lenient: Take an unknown destination to be some way on.
    """

    def __init__(
        self,
        building: Building,
        builder: FloorRouteBuilder,
        exact: ExactSteps,
        doubts: Doubts,
        *,
        lenient: bool,
    ) -> None:
        self._building, self._builder, self._exact = building, builder, exact
        self._doubts, self._lenient = doubts, lenient

    def add(self, tasks: Sequence[Task], *, ends_route: bool) -> None:
        """Raises `NoRouteError` if no way fits."""
        start, moves = self._builder.pose, [task for task in tasks if task.moves]
        if math.isnan(start.yaw) and not self._lenient and moves[0].act in ('walk', 'turn'):
            raise NoRouteError(NO_HEADING)
        last = moves[-1]
        described = any(task.choice.landmarks for task in tasks if task.index > last.index)
        if last.is_open_ended and last.act != 'turn' and ends_route and not described:
            self._doubts[f'I do not know how far to go for "{last.step.said}".'] = last.index
        for position, task in enumerate(tasks):
            self._check_place(task, tasks[position + 1 :])
        tasks = [self._narrowed(task, start) for task in tasks]
        placement = place(self._building, tasks, start, self._builder.keepout)
        if placement is None:
            raise NoRouteError('I can find no way that fits those directions.')
        for task, stretch, cost in zip(tasks, placement.stretches, placement.costs, strict=True):
            self._check_fit(task, stretch, cost)
            with task.blamed():
                self._add(task, stretch, is_last=task.index == last.index)
            self._builder.tie(task.step.said, () if task.choice.feature else task.choice.landmarks)
        if placement.margin < _CLOSE_CALL:
            self._doubts['Those directions fit more than one way.'] = last.index

    def _check_place(self, task: Task, later: Sequence[Task]) -> None:
        """What is only passed need not be on the map, if something after it is."""
        step, choice = task.step, task.choice
        if not choice.doubt or not task.moves or task.act in ('leave', 'face', 'away'):
            return
        if choice.feature and (task.act != 'go' or step.has('nth', 'side')):
            return
        if task.act == 'go' and not choice.landmarks and not self._lenient:
            raise StepError(f'{choice.doubt} {self._building.places.listing}', task.index)
        placed_later = any(each.moves and not each.choice.unknown for each in later)
        if task.act == 'go' or not placed_later:
            self._doubts[choice.doubt] = task.index

    def _narrowed(self, task: Task, start: Pose) -> Task:
        """With those places only that fit what is said of them as seen from the start."""
        step, choice = task.step, task.choice
        picks = step.has('behind', 'other', 'farthest', 'after', 'before')
        if not picks or choice.feature == 'door' or task.act == 'see':
            return task
        options = self._building.places.picked(step.without('nth', 'side'), choice.landmarks, start)
        feature = choice.feature if choice.feature == 'gap' else None
        return replace(task, choice=Choice(options, feature)) if options else task

    def _check_fit(self, task: Task, stretch: list[int], cost: float) -> None:
        poses = self._building.poses
        metres = len(set(poses.cell[stretch].tolist())) * poses.cells.size
        named = task.choice.landmarks and not task.choice.feature
        finds = bool(named) and task.act in ('go', 'through', 'between', 'circle')
        if task.moves and cost > _ILL_FITTING + _FOR_A_METRE * metres + _FOR_FINDING * finds:
            self._doubts[f'I find nothing that fits "{task.step.said}".'] = task.index

    def _add(self, task: Task, stretch: list[int], *, is_last: bool) -> None:
        poses, builder, step = self._building.poses, self._builder, task.step
        cells, end = poses.cell[stretch], poses.pose(stretch[-1])
        options = [] if task.choice.feature else task.choice.landmarks
        landmark = min(options, key=lambda each: poses.gaps_to(each)[cells[-1]], default=None)
        enters = task.act == 'walk' and is_last and landmark and landmark.is_region
        if (
            landmark
            and (task.act == 'go' or enters)
            and not (step.part or step.has('short', 'past'))
        ):
            builder.go(landmark, cells)
        elif task.act in ('return', 'circle'):
            self._exact.add(task, landmark)
        elif (cells != cells[0]).any():
            lane = task.lane if task.act == 'pass' and landmark else None
            phrase = phrase_of(task, landmark)
            builder.follow(cells, Waypoint(end, landmark, lane), phrase, halts=task.act == 'go')
        elif is_last and abs(angle := wrap(end.yaw - builder.pose.yaw)) > _WORTH_TURNING:
            builder.turn(angle)
