"""Hands motions to a robot one by one, and believes only the robot's pose."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal

from nav_language.driving.course import Course
from nav_language.driving.guide import Guide, Limits, Submit, short_by
from nav_language.driving.motions import Motion
from nav_language.driving.mover import DriveError, Mover
from nav_language.world import Pose
from nav_language.world.geometry import ahead_and_left, unit, wrap, yaw_of

_NEGLIGIBLE_TURN, _NEGLIGIBLE_WALK = 0.01, 0.005
_WORTH_AIMING = 0.08
_TURN_TOLERANCE = 0.5


@dataclass(frozen=True)
class Progress:
    """How a drive stands; `done` is the share of the way that lies behind the robot."""

    state: Literal['idle', 'driving', 'arrived', 'stopped', 'failed']
    done: float = 0.0
    cause: str | None = None


def _at_once(job: Callable[[], Course]) -> 'Future[Course]':
    future: Future[Course] = Future()
    try:
        future.set_result(job())
    except DriveError as error:
        future.set_exception(error)
    return future


class Driver:
    """Nothing starts but in `tick`, so a result that comes after a stop starts nothing.

    Args:
        submit: Runs the search for a detour; by default it is waited for.
    """

    def __init__(
        self, mover: Mover, limits: Limits | None = None, submit: Submit = _at_once
    ) -> None:
        self.progress = Progress('idle')
        self._mover, self._limits, self._submit = mover, limits or Limits(), submit
        self._waiting: deque[Motion] = deque()
        self._current: Motion | None = None
        self._guide: Guide | None = None
        self._effort = self._effort_waiting = 0.0

    @property
    def driving(self) -> bool:
        return self.progress.state == 'driving'

    def start(self, motions: Sequence[Motion]) -> None:
        """Take a new route in place of any that is under way."""
        self.stop()
        self._waiting = deque(motions)
        self._effort = self._effort_waiting = sum(motion.effort for motion in motions)
        self.progress = Progress('driving')

    def stop(self) -> None:
        self._mover.cancel()
        self._waiting, self._current, self._guide = deque(), None, None
        if self.driving:
            self.progress = Progress('stopped', self.progress.done)

    def fail(self, cause: str) -> None:
        self.stop()
        self.progress = Progress('failed', self.progress.done, cause)

    def tick(self, pose: Pose, now: float) -> None:
        """Call this often while driving, with the robot's pose and the time in seconds."""
        if not self.driving:
            return
        try:
            while self._is_ready(pose, now):
                if not self._waiting:
                    self.progress = Progress('arrived', 1.0)
                    return
                self._begin(self._waiting.popleft(), pose)
        except DriveError as error:
            self.fail(str(error))
            return
        left = self._effort_waiting + self._effort_under_way(pose)
        self.progress = Progress(
            'driving', max(self.progress.done, 1 - left / max(self._effort, 1e-6))
        )

    def _is_ready(self, pose: Pose, now: float) -> bool:
        """Whether all that was begun is done; raises `DriveError` if it went wrong."""
        if self._guide and not self._guide.tick(pose, now):
            return False
        if self._mover.busy:
            return False
        if self._current and (cause := self._mover.failure or self._shortfall(self._current, pose)):
            raise DriveError(cause)
        self._current = self._guide = None
        return True

    def _begin(self, motion: Motion, pose: Pose) -> None:
        """Start a motion from where the robot really is, unless it is too small to matter."""
        self._effort_waiting -= motion.effort
        if motion.course:
            self._guide = Guide(motion.course, motion.end, self._mover, self._limits, self._submit)
            return
        offset, sense = motion.end.point - pose.point, math.copysign(1, motion.amount)
        ahead, left = (float(part) for part in ahead_and_left(offset, unit(pose.yaw)))
        if motion.kind == 'straight':
            if ahead * sense >= _NEGLIGIBLE_WALK:
                self._current = motion
                self._mover.drive(ahead)
            return
        if motion.kind == 'turn':
            angle = motion.amount + wrap(motion.end.yaw - pose.yaw - motion.amount)
        elif math.hypot(left, min(ahead * sense, 0)) < _WORTH_AIMING:
            return
        else:
            angle = wrap(yaw_of(offset * sense) - pose.yaw)
        if abs(angle) >= _NEGLIGIBLE_TURN:
            self._current = motion
            self._mover.spin(angle)

    def _effort_under_way(self, pose: Pose) -> float:
        if self._guide:
            return self._guide.remaining
        if self._current and self._current.kind == 'straight':
            return pose.distance_to(self._current.end)
        return self._current.effort if self._current else 0.0

    def _shortfall(self, motion: Motion, pose: Pose) -> str | None:
        if motion.kind == 'turn' and abs(wrap(motion.end.yaw - pose.yaw)) > _TURN_TOLERANCE:
            return 'I did not turn as far as I should'
        gap = pose.distance_to(motion.end)
        allowed = min(self._limits.arrival_tolerance, abs(motion.amount) / 2 + 2 * _WORTH_AIMING)
        return short_by(gap) if motion.kind == 'straight' and gap > allowed else None
