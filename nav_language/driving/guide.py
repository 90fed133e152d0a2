"""Takes a robot along one course, and holds its planner to what was said."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from nav_language.driving.course import FINE, Course, blocked, first_metres
from nav_language.driving.detours import detoured
from nav_language.driving.mover import DriveError, Mover
from nav_language.driving.pins import SPACINGS, Pins
from nav_language.route import wording
from nav_language.world import OccupancyGrid, Pose
from nav_language.world.geometry import Floats, resample, yaw_of
from nav_language.world.grid import OCCUPIED

Submit = Callable[[Callable[[], Course]], 'Future[Course]']
_ON_THE_PATH = 0.3
_SAME_END, _SAME_START = 1.0, 1.5
_HEADWAY = 0.25
_SLOWEST = 0.1
_PATIENCE, _BETWEEN_TRIES = 10.0, 1.0
_MOST_RETRIES, _BEFORE_A_RETRY = 3, 0.2
_LOOKOUT, _A_REAL_OBSTACLE = 2.5, 3


@dataclass(frozen=True)
class Limits:
    """Metres from a goal that count as there, and seconds without headway that count as stuck."""

    arrival_tolerance: float = 0.6
    stall_timeout: float = 45.0


@dataclass
class _Holdup:
    """The planner would not keep to the course."""

    since: float
    cause: str
    driven: float
    tries: int = 0
    next_try: float = -math.inf


class Guide:
    """Each plan is checked as it comes. One that breaks the course halts the robot, which then
    gets a detour of ours or closer pins, or else waits a while for the way to clear.

    Args:
        submit: Runs the search for a detour, perhaps on another thread.
    """

    def __init__(
        self, course: Course, end: Pose, mover: Mover, limits: Limits, submit: Submit
    ) -> None:
        self._end, self._mover, self._limits, self._submit = end, mover, limits, submit
        self._driven = 0.0
        self._here: Floats | None = None
        self._sent: list[float] = []
        self._ends: list[
            float
        ] = []  # Of the goals since the robot last stood, which a plan may be for.
        self._set_off_at = 0.0
        self._seen = mover.plan
        self._plan: Floats | None = None
        self._holdup: _Holdup | None = None
        self._held = False
        self._failed_at: float | None = None
        self._retried_at: list[float] = []
        self._search: Future[Course] | None = None
        self._best, self._worst, self._best_time = math.inf, 0.0, 0.0
        self._adopt(course, SPACINGS[0])

    @property
    def remaining(self) -> float:
        return self._course.length - self._along

    def tick(self, pose: Pose, now: float) -> bool:
        """True once the robot has arrived.

        Raises:
            DriveError: It cannot get there as it was told to.
        """
        self._follow(pose.point)
        self._check_headway(now)
        if self._sent and self._mover.plan is not self._seen:
            self._review(pose.point, now)
        if self._held:
            self._get_round(pose.point, now)
        if self._held:
            return False
        if self._sent and not self._mover.busy:
            if self._mover.failure:
                if not self._retries(now):
                    return False
            elif self._has_arrived(pose):
                return True
            self._sent, self._plan = [], None
        if self._plan is not None and self._is_obstructed(self._plan, pose.point):
            self._halt()  # A new goal is planned at once, and one under way only seconds later.
        if self._sent or not self._mover.busy:
            self._send()
        return False

    def _adopt(self, course: Course, spacing: float) -> None:
        self._course, self._pins = course, Pins(course, spacing)
        self._along = self._left_at = 0.0
        self._astray: list[Floats] = []

    def _follow(self, point: Floats) -> None:
        """Move on along the course, never back and never to a later branch that passes by."""
        course, last = self._course, point if self._here is None else self._here
        self._here = point
        self._driven += (stride := math.dist(last, point))
        sight = 1 + 2 * stride + 2 * min(math.dist(last, course.at(self._along)), course.leeway)
        places = np.minimum(self._along + np.arange(0, sight, FINE / 2), course.length)
        gaps = np.hypot(*(course.at(places) - point).T)
        self._along = float(places[gaps.argmin()])
        if not course.pinned:
            return
        if gaps.min() > course.leeway + _SAME_END:
            raise DriveError('I have come off the route')
        if zone := course.trespass(np.array([last, point]), share=0.5):
            raise DriveError(f'I came too close to {wording.the(zone.place)}')
        if not self._astray or math.dist(self._astray[-1], point) > FINE:
            self._astray.append(point)
        if gaps.min() < _ON_THE_PATH:
            self._check_sides()
            self._astray, self._left_at = [], self._along

    def _check_sides(self) -> None:
        if self._astray and (
            leg := self._course.swaps_side(np.array(self._astray), self._left_at, self._along)
        ):
            raise DriveError(f'I did not go {leg.phrase or "round"} as you said')

    def _check_headway(self, now: float) -> None:
        """A detour is given time for its extra metres."""
        if self.remaining < self._best - _HEADWAY:
            self._best, self._worst, self._best_time = self.remaining, self.remaining, now
        self._worst = max(self._worst, self.remaining)
        allowed = self._limits.stall_timeout + (self._worst - self._best) / _SLOWEST
        if now - self._best_time > allowed:
            raise DriveError(self._explained('I am stuck'))

    def _explained(self, cause: str) -> str:
        """Nav2 knows that it has failed, but seldom why."""
        approach = first_metres(self._course.path[::-1], _LOOKOUT / 2)
        is_covered = blocked(self._mover.costmap, approach).sum() >= _A_REAL_OBSTACLE
        return f'{cause}, and something is in the way at the goal' if is_covered else cause

    def _review(self, point: Floats, now: float) -> None:
        course, plan = self._course, self._mover.plan
        self._seen = plan
        if plan is None or len(plan) < 2 or math.dist(plan[0], point) > _SAME_START:
            return
        gaps = np.hypot(*(course.at(np.array(self._ends)) - plan[-1]).T)
        if gaps.min() > _SAME_END:
            return  # Some other program asked the planner.
        last = self._ends[int(gaps.argmin())]
        # A planner that has just chosen to cross such cells would choose them again.
        self._plan = None if self._is_obstructed(plan, point) else plan
        if not course.pinned:
            leg = replace(course.legs[-1], path=np.vstack([plan, self._end.point]))
            self._adopt(replace(course, legs=(leg,)), math.inf)
            self._sent = self._ends = [self._course.length]
        elif (
            course.swaps_side(np.vstack([*self._astray, plan]), self._left_at, last)
            or course.trespass(plan)
            or course.strays(plan, self._along - _SAME_START, last)
        ):
            if self._holdup is None or self._driven > self._holdup.driven + _SAME_START:
                self._holdup = _Holdup(now, course.hindrance(self._along, last), self._driven)
            self._held = True
            self._halt()

    def _get_round(self, point: Floats, now: float) -> None:
        holdup, costmap = self._holdup, self._mover.costmap
        if holdup is None:
            return
        if self._search is None and now - holdup.since > _PATIENCE:
            raise DriveError(holdup.cause)
        if self._search is None and now >= holdup.next_try:
            rest = self._course.part(self._along, self._course.length).entered_from(point)
            reach = self._pins.reach(self._along, costmap) - self._along
            self._search = self._submit(
                partial(_detoured, rest, costmap, self._mover.radius, reach)
            )
        if self._search and self._search.done():
            search, self._search = self._search, None
            holdup.next_try = now + _BETWEEN_TRIES
            try:
                course = search.result()
            except DriveError as error:
                holdup.cause = str(error)
                return
            holdup.tries += 1
            self._adopt(course, SPACINGS[min(holdup.tries, len(SPACINGS) - 1)])
            self._held = False

    def _is_obstructed(self, plan: Floats, point: Floats) -> bool:
        near = plan[np.hypot(*(plan - point).T).argmin() :]
        ahead = first_metres(near, _LOOKOUT)[_A_REAL_OBSTACLE:]
        return bool(blocked(self._mover.costmap, ahead).sum() >= _A_REAL_OBSTACLE)

    def _halt(self) -> None:
        self._mover.cancel()
        self._sent, self._plan = [], None

    def _send(self) -> None:
        course, places = self._course, self._pins.ahead(self._along, self._mover.costmap)
        if places == self._sent:
            return
        if not self._sent:
            self._ends, self._set_off_at, self._seen = [], self._driven, self._mover.plan
        self._sent, self._ends = places, [*dict.fromkeys([*self._ends, places[-1]])][-4:]
        points = course.at(np.array(places))
        headings = course.at(np.add(places, FINE)) - course.at(np.subtract(places, FINE))
        poses = [
            Pose.at(point, yaw_of(heading)) for point, heading in zip(points, headings, strict=True)
        ]
        self._mover.travel([*poses[:-1], self._end] if places[-1] == course.length else poses)

    def _retries(self, now: float) -> bool:
        """Whether to send the goal again now: a busy Nav2 drops one when its own servers are slow.

        Raises:
            DriveError: The failure stands.
        """
        mover = self._mover
        ahead = self._course.line(self._along, self._along + _LOOKOUT)
        is_clear = mover.costmap is not None and not self._is_obstructed(ahead, ahead[0])
        recent = [each for each in self._retried_at if self._driven < each + _SAME_START]
        if not (is_clear and mover.may_retry and len(recent) < _MOST_RETRIES):
            raise DriveError(self._explained(str(mover.failure)))
        self._failed_at = now if self._failed_at is None else self._failed_at
        if now - self._failed_at < _BEFORE_A_RETRY:
            return False
        self._failed_at, self._retried_at = None, [*recent, self._driven]
        return True

    def _has_arrived(self, pose: Pose) -> bool:
        """False if the mover only came to the end of a part, and can be sent on."""
        gap, tolerance = pose.distance_to(self._end), self._limits.arrival_tolerance
        at_the_end = self.remaining <= tolerance + _ON_THE_PATH or not self._course.pinned
        was_whole = self._ends == [self._course.length]
        if (
            not (was_whole or (at_the_end and gap <= _ON_THE_PATH))
            and self._driven > self._set_off_at + FINE
        ):
            return False
        if gap > tolerance:
            raise DriveError(short_by(gap))
        if not at_the_end:
            raise DriveError('I left out a part of the route')
        self._check_sides()
        if _is_walled_off(self._mover.costmap, pose.point, self._end.point):
            raise DriveError('something stands between me and the goal')
        return True


def short_by(gap: float) -> str:
    return f'I ended up {wording.metres(round(gap, 1))} short'


def _detoured(course: Course, costmap: OccupancyGrid | None, radius: float, reach: float) -> Course:
    return course if costmap is None else detoured(course, costmap, radius, reach)


def _is_walled_off(costmap: OccupancyGrid | None, point: Floats, goal: Floats) -> bool:
    """A planner may move a goal that it cannot reach to the near side of a wall."""
    if costmap is None or math.dist(point, goal) < _ON_THE_PATH:
        return False
    line = resample(np.array([point, goal]), costmap.resolution / 2)
    return bool((costmap.sample(costmap.cells, line) == OCCUPIED).any())
