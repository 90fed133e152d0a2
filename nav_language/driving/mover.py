"""What a robot must offer to be driven."""

from collections.abc import Sequence
from typing import Protocol

from nav_language.world import OccupancyGrid, Pose
from nav_language.world.geometry import Floats


class DriveError(Exception):
    """A drive cannot go on; the message says why, as a clause to speak."""


class Mover(Protocol):
    """What Nav2 and the embedded robot both can do. No method waits."""

    @property
    def busy(self) -> bool:
        """Whether a job, or its cancelling, is still under way."""

    @property
    def failure(self) -> str | None:
        """Why the last job failed, as a clause to speak."""

    @property
    def may_retry(self) -> bool:
        """Whether the last job failed for no reason, and nobody else has taken the robot over."""

    @property
    def plan(self) -> Floats | None:
        """The path that it planned last; every replanning gives a new object."""

    @property
    def costmap(self) -> OccupancyGrid | None:
        """What it knows to be in the way: 100 in an obstacle, and 99 where it would touch one."""

    @property
    def radius(self) -> float:
        """Half the robot's width."""

    def travel(self, poses: Sequence[Pose]) -> None:
        """Drive through poses by a planned path; this may replace a travel under way."""

    def spin(self, angle: float) -> None: ...

    def drive(self, distance: float) -> None:
        """Drive straight; backwards if the distance is negative."""

    def cancel(self) -> None: ...
