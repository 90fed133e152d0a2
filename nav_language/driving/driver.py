"""Hands motions to a robot one by one, and believes only the robot's pose."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from nav_language.driving.motions import Motion
from nav_language.route import wording
from nav_language.world import Pose
from nav_language.world.geometry import ahead_and_left, gaps_to_segment, unit, wrap, yaw_of

DEFAULT_ARRIVAL_TOLERANCE = 0.6
# Nav2 drops a via point within 0.7 m but looks only every 3 s, and turns back for one it missed.
_VIA_RADIUS = 0.75
_NEGLIGIBLE_TURN, _NEGLIGIBLE_WALK = 0.01, 0.005
_WORTH_AIMING = 0.08
_TURN_TOLERANCE = 0.5


class Mover(Protocol):
    """What Nav2 and the embedded robot both can do. No method waits."""

    @property
    def busy(self) -> bool:
        """Whether a job, or its cancelling, is still under way."""

    @property
    def failure(self) -> str | None:
        """Why the last job failed, as a clause to speak."""

    def travel(self, poses: Sequence[Pose]) -> None:
        """Drive through poses by a planned path; this may replace a travel under way."""

    def spin(self, angle: float) -> None: ...

    def drive(self, distance: float) -> None:
        """Drive straight; backwards if the distance is negative."""

    def cancel(self) -> None: ...


@dataclass(frozen=True)
class Progress:
    """How a drive stands; `done` is the share of its poses that have been reached."""

    state: Literal['idle', 'driving', 'arrived', 'stopped', 'failed']
    done: float = 0.0
    cause: str | None = None


class Driver:
    """Nothing starts but in `tick`, so a result that comes after a stop starts nothing."""

    def __init__(self, mover: Mover, arrival_tolerance: float = DEFAULT_ARRIVAL_TOLERANCE) -> None:
        self.progress = Progress('idle')
        self._mover = mover
        self._tolerance = arrival_tolerance
        self._waiting: list[Motion] = []
        self._current: Motion | None = None
        self._poses_left: list[Pose] = []
        self._poses_in_all = 0
        self._last_pose: Pose | None = None

    @property
    def driving(self) -> bool:
        return self.progress.state == 'driving'

    def start(self, motions: Sequence[Motion]) -> None:
        """Take a new route in place of any that is under way."""
        self.stop()
        self._waiting, self._last_pose = list(motions), None
        self._poses_in_all = sum(len(motion.poses) for motion in motions)
        self.progress = Progress('driving')

    def stop(self) -> None:
        self._mover.cancel()
        self._waiting, self._current, self._poses_left = [], None, []
        if self.driving:
            self.progress = Progress('stopped', self.progress.done)

    def fail(self, cause: str) -> None:
        self.stop()
        self.progress = Progress('failed', self.progress.done, cause)

    def tick(self, pose: Pose) -> None:
        """Call this often while driving, with the robot's pose."""
        if not self.driving:
            return
        passed_some = self._drop_passed(pose)
        if passed_some and self._mover.busy:
            self._mover.travel(self._poses_left)
        while not self._mover.busy:
            finished = self._current
            if finished and (cause := self._mover.failure or self._shortfall(finished, pose)):
                self.fail(cause)
                return
            if not self._waiting:
                self._current = None
                self.progress = Progress('arrived', 1.0)
                return
            motion = self._waiting.pop(0)
            self._poses_left = list(motion.poses)
            self._current = motion if self._begin(motion, pose) else None
        left = len(self._poses_left) + sum(len(motion.poses) for motion in self._waiting)
        self.progress = Progress('driving', 1 - left / max(self._poses_in_all, 1))

    def _begin(self, motion: Motion, pose: Pose) -> bool:
        """Start a motion from where the robot really is, unless it is too small to matter."""
        target = motion.poses[-1]
        offset = target.point - pose.point
        ahead, left = (float(part) for part in ahead_and_left(offset, unit(pose.yaw)))
        if motion.kind == 'travel':
            self._drop_passed(pose)
            self._mover.travel(self._poses_left)
            return True
        if motion.kind == 'straight':
            if ahead * math.copysign(1, motion.amount) < _NEGLIGIBLE_WALK:
                return False
            self._mover.drive(ahead)
            return True
        if motion.kind == 'turn':
            angle = motion.amount + wrap(target.yaw - pose.yaw - motion.amount)
        elif math.hypot(left, min(ahead * math.copysign(1, motion.amount), 0)) < _WORTH_AIMING:
            return False
        else:
            angle = wrap(yaw_of(offset * motion.amount) - pose.yaw)
        if abs(angle) < _NEGLIGIBLE_TURN:
            return False
        self._mover.spin(angle)
        return True

    def _drop_passed(self, pose: Pose) -> bool:
        before = len(self._poses_left)
        # The whole stride counts, since a fast robot can cross a via point between two ticks.
        stride = ((self._last_pose or pose).point, pose.point)
        while len(self._poses_left) > 1:
            if gaps_to_segment(self._poses_left[0].point[None], *stride)[0] >= _VIA_RADIUS:
                break
            del self._poses_left[0]
        self._last_pose = pose
        return len(self._poses_left) < before

    def _shortfall(self, motion: Motion, pose: Pose) -> str | None:
        target = motion.poses[-1]
        if motion.kind == 'turn' and abs(wrap(target.yaw - pose.yaw)) > _TURN_TOLERANCE:
            return 'I did not turn as far as I should'
        if motion.kind in ('travel', 'straight') and pose.distance_to(target) > self._tolerance:
            return f'I ended up {wording.metres(round(pose.distance_to(target), 1))} short'
        return 'I left out a part of the route' if len(self._poses_left) > 1 else None
