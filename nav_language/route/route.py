"""A route: legs that follow each other from a start."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nav_language.route import wording
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Floats, distances_along, yaw_of

Side = Literal['left', 'right']
LegKind = Literal['go', 'pass', 'turn', 'straight']
OFF_THE_FLOOR = 'On my map I am not standing on open floor.'
NO_HEADING = 'I do not know which way I am facing.'


class NoRouteError(Exception):
    """A step cannot be driven; the message says why, as a sentence to speak."""


@dataclass(frozen=True)
class Waypoint:
    """A pose on the route.

    Attributes:
        side: The side of the landmark on which the robot passes, as the robot sees it:
            "left" leaves the landmark on the robot's right.
    """

    pose: Pose
    landmark: Landmark | None = None
    side: Side | None = None


@dataclass(frozen=True, eq=False)
class Leg:
    """One part of a route, which ends at its waypoint.

    Attributes:
        kind: The robot stops at the end of a "go" leg and drives on after a "pass" leg.
            "turn" and "straight" are exact moves by `amount`.
        amount: Radians to the left, or metres forward; negative for right and for reverse.
        pinned: The path matters, and not only its end; so it is after a "pass" leg too.
        strict: The way itself was described, so no other corridor will do.
        pivots: Points that any other path must leave on the same side as this one does.
    """

    kind: LegKind
    path: Floats
    waypoint: Waypoint
    phrase: str
    amount: float = 0.0
    pinned: bool = False
    strict: bool = False
    pivots: tuple[Floats, ...] = ()

    @property
    def end(self) -> Pose:
        return self.waypoint.pose

    @classmethod
    def turn(cls, start: Pose, angle: float, facing: Landmark | None = None) -> 'Leg':
        phrase = f'face {wording.the(facing)}' if facing else wording.turn(angle)
        return cls('turn', start.point[None], Waypoint(start.turned(angle), facing), phrase, angle)

    @classmethod
    def straight(cls, start: Pose, distance: float) -> 'Leg':
        end = start.advanced(distance)
        path = np.array([start.point, end.point])
        return cls('straight', path, Waypoint(end), wording.straight(distance), distance)


@dataclass(frozen=True)
class Zone:
    """A place to avoid, and the metres from it that even a detour must keep."""

    place: Landmark
    margin: float


@dataclass(frozen=True)
class Tie:
    """Some words, the metres driven once they are obeyed, and the landmarks that they may mean."""

    words: str
    metres: float
    landmarks: tuple[Landmark, ...] = ()


@dataclass(frozen=True, eq=False)
class Route:
    """What the robot will do.

    Attributes:
        confidence: The model's probability, from 0 to 1, that this is what was meant.
        graph_poses: On streets, the poses of the street graph that it passes, in order.
        ties: The words that made it, in the order of driving.
    """

    start: Pose
    legs: tuple[Leg, ...]
    confidence: float
    graph_poses: Sequence[int] = ()
    zones: tuple[Zone, ...] = ()
    ties: tuple[Tie, ...] = ()

    @property
    def end(self) -> Pose:
        return self.legs[-1].end if self.legs else self.start

    @property
    def waypoints(self) -> list[Waypoint]:
        return [leg.waypoint for leg in self.legs]

    @property
    def path(self) -> Floats:
        """The positions driven through, from the start."""
        return np.vstack([self.start.point, *(leg.path[1:] for leg in self.legs)])

    @property
    def length(self) -> float:
        return float(distances_along(self.path)[-1])

    def then(self, other: 'Route') -> 'Route':
        """This route, and another that starts at its end."""
        later = [replace(tie, metres=tie.metres + self.length) for tie in other.ties]
        return replace(
            self,
            legs=self.legs + other.legs,
            confidence=min(self.confidence, other.confidence),
            graph_poses=(),
            ties=(*self.ties, *later),
        )

    @property
    def description(self) -> str:
        """A sentence for people: "Past the sofa on its left, then to the fridge"."""
        phrases = ', then '.join(leg.phrase for leg in self.legs if leg.phrase) or 'stay here'
        return phrases[0].upper() + phrases[1:]


def arrival(path: Floats, yaw_before: float) -> Pose:
    """The pose of a robot that has driven a path."""
    steps = np.diff(path, axis=0)
    steps = steps[steps.any(axis=1)]
    return Pose.at(path[-1], yaw_of(steps[-1]) if len(steps) else yaw_before)
