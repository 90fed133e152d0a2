"""Hands motions to a robot one by one, and believes only the robot's pose."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal

from nav_language.driving.course import Course
from nav_language.driving.guide import Guide, Limits, Submit
from nav_language.driving.manoeuvres import Manoeuvre, Momentum
from nav_language.driving.motions import Motion
from nav_language.driving.mover import DriveError, Mover
from nav_language.world import Pose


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
        self._current: Guide | Manoeuvre | None = None
        self._momentum = Momentum()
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
        self._waiting, self._current = deque(), None
        if self.driving:
            self.progress = Progress('stopped', self.progress.done)

    def fail(self, cause: str) -> None:
        self.stop()
        self.progress = Progress('failed', self.progress.done, cause)

    def tick(self, pose: Pose, now: float) -> None:
        """Call this often while driving, with the robot's pose and the time in seconds."""
        if not self.driving:
            return
        self._momentum.watch(pose, now, busy=self._mover.busy)
        try:
            while self._current is None or self._current.tick(pose, now):
                if not self._waiting:
                    self._current, self.progress = None, Progress('arrived', 1.0)
                    return
                self._current = self._begun(self._waiting.popleft())
        except DriveError as error:
            self.fail(str(error))
            return
        done = 1 - (self._effort_waiting + self._current.remaining) / max(self._effort, 1e-6)
        self.progress = Progress('driving', max(self.progress.done, done))

    def _begun(self, motion: Motion) -> Guide | Manoeuvre:
        self._effort_waiting -= motion.effort
        if motion.course:
            return Guide(motion.course, motion.end, self._mover, self._limits, self._submit)
        return Manoeuvre(motion, self._mover, self._momentum, self._limits.arrival_tolerance)
