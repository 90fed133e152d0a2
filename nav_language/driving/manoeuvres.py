"""Exact turns and straight moves, on a robot that coasts on after each."""

import math

from nav_language.driving.guide import short_by
from nav_language.driving.motions import Motion
from nav_language.driving.mover import DriveError, Mover
from nav_language.world import Pose
from nav_language.world.geometry import ahead_and_left, unit, wrap

_NEGLIGIBLE_TURN, _NEGLIGIBLE_WALK = 0.01, 0.005
_WORTH_AIMING = 0.08
_WORTH_CORRECTING, _MOST_SPINS = 0.06, 4
_TURN_TOLERANCE = 0.3
_STILL, _STILL_SECONDS, _SETTLING_SECONDS = 0.005, 0.2, 1.0
_MOST_COASTING = 0.5


class Momentum:
    """Whether the robot has come to rest, and how far it is known to turn on after a spin."""

    def __init__(self) -> None:
        self.at_rest = True
        self._coasting = 0.0
        self._busy_at = self._moved_at = -math.inf
        self._pose: Pose | None = None

    def watch(self, pose: Pose, now: float, *, busy: bool) -> None:
        last = self._pose or pose
        if busy or max(last.distance_to(pose), abs(wrap(last.yaw - pose.yaw))) > _STILL:
            self._pose, self._moved_at = pose, now
        if busy:
            self._busy_at = now
        settling = 0 <= now - self._busy_at < _SETTLING_SECONDS  # A simulated clock may be reset.
        self.at_rest = not settling or now - self._moved_at >= _STILL_SECONDS

    def to_ask_for(self, angle: float) -> float:
        """A short spin gathers less speed, and coasts about as far as it was driven."""
        return math.copysign(max(abs(angle) - self._coasting, abs(angle) / 2), angle)

    def learn(self, asked: float, turned: float) -> None:
        if abs(asked) > self._coasting:
            excess = wrap(turned - asked) * math.copysign(1, asked)
            self._coasting = min(max(excess, 0), _MOST_COASTING)


class Manoeuvre:
    """One motion that is no travel. It is measured from where the robot comes to rest."""

    def __init__(self, motion: Motion, mover: Mover, momentum: Momentum, tolerance: float) -> None:
        self.remaining = motion.effort
        self._motion, self._mover, self._momentum = motion, mover, momentum
        self._tolerance = min(tolerance, abs(motion.amount) / 2 + 2 * _WORTH_AIMING)
        self._tries = 0
        self._last_spin = (0.0, 0.0)

    def tick(self, pose: Pose, now: float) -> bool:
        """True once it is done.

        Raises:
            DriveError: It went wrong.
        """
        if self._motion.kind == 'straight':
            self.remaining = pose.distance_to(self._motion.end)
        if self._mover.busy:
            return False
        if self._tries and self._mover.failure:
            raise DriveError(self._mover.failure)
        if not self._momentum.at_rest:
            return False
        done = self._walk(pose) if self._motion.kind == 'straight' else self._turn(pose)
        if not done:
            self._tries += 1
            self._momentum.watch(pose, now, busy=True)
        return done

    def _walk(self, pose: Pose) -> bool:
        ahead, _ = self._offset(pose)
        if not self._tries and ahead >= _NEGLIGIBLE_WALK:
            self._mover.drive(math.copysign(ahead, self._motion.amount))
            return False
        if self._tries and self.remaining > self._tolerance:
            raise DriveError(short_by(self.remaining))
        return True

    def _turn(self, pose: Pose) -> bool:
        if self._tries:
            asked, yaw_before = self._last_spin
            self._momentum.learn(asked, pose.yaw - yaw_before)
        angle = self._angle(pose)
        if self._tries and abs(angle) > _MOST_COASTING + _TURN_TOLERANCE:
            raise DriveError('I did not turn as I should')
        if abs(angle) < (_WORTH_CORRECTING if self._tries else _NEGLIGIBLE_TURN):
            return True
        if self._tries < _MOST_SPINS:
            self._last_spin = self._momentum.to_ask_for(angle), pose.yaw
            self._mover.spin(self._last_spin[0])
            return False
        if abs(angle) > _TURN_TOLERANCE:
            raise DriveError('I did not turn as I should')
        return True

    def _angle(self, pose: Pose) -> float:
        motion = self._motion
        if motion.kind == 'turn':
            whole = 0.0 if self._tries else motion.amount
            return whole + wrap(motion.end.yaw - pose.yaw - whole)
        ahead, left = self._offset(pose)
        if math.hypot(left, min(ahead, 0)) < _WORTH_AIMING:
            return 0.0
        return math.atan2(left, ahead)

    def _offset(self, pose: Pose) -> tuple[float, float]:
        """Of the end, as seen in the direction of travel, which may be backwards."""
        forward = unit(pose.yaw) * math.copysign(1, self._motion.amount)
        ahead, left = ahead_and_left(self._motion.end.point - pose.point, forward)
        return float(ahead), float(left)
