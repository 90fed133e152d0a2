"""What a traveller comes to who keeps straight on."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from nav_language.world.geometry import Floats, distances_along
from nav_language.world.junctions import Branch, Junction, Junctions
from nav_language.world.streets import StreetGraph

_STRAIGHT_ON, _CURVING_ON = math.radians(45), math.radians(70)
_CLEARLY_STRAIGHTER = math.radians(15)
_CORNER = math.radians(55)


@dataclass(frozen=True)
class Passage:
    """A junction or a sharp corner on a run.

    Attributes:
        first, last: Where among the run's poses it is entered and left.
        onward: The branch that the run takes, if it goes on.
    """

    first: int
    last: int
    junction: Junction
    onward: Branch | None

    @property
    def is_junction(self) -> bool:
        return self.junction.roundabout or len(self.junction.branches) > bool(self.onward)

    @property
    def forks(self) -> bool:
        return sum(abs(each.angle) < _CURVING_ON for each in self.junction.branches) > 1

    def turnings(self, side: int) -> list[Branch]:
        """The ways off to the left (1), the right (-1) or either (0), in the order met."""
        ahead = self.onward.angle if self.onward else 0.0
        others = (each for each in self.junction.branches if each is not self.onward)
        return [each for each in others if (each.angle - ahead) * side >= 0]


@dataclass(frozen=True, eq=False)
class Run:
    """Graph poses, the metres to each, and the passages among them."""

    poses: list[int]
    along: Floats
    passages: list[Passage]
    ends: bool


def run_from(
    graph: StreetGraph,
    junctions: Junctions,
    pose: int,
    length: float,
    following: Collection[int] = (),
    *,
    leaving: bool = False,
) -> Run:
    """Go straight on until the way ends, comes round again or is `length` metres long.

    Args:
        following: Streets to keep to, however they turn.
        leaving: The pose is the way out of a junction, which is thus behind.
    """
    poses, passages, walked = [pose], [], 0.0
    seen = set()
    while walked < length and pose not in seen:
        seen.add(pose)
        first = len(poses) - 1
        if graph.junction[pose] and not (leaving and not first):
            junction = junctions.met_at(pose)
            onward = _onward(junction, int(graph.street[pose]), following)
            poses += onward.poses[onward.poses[0] == pose :] if onward else ()
            passages.append(Passage(first, len(poses) - 1, junction, onward))
            if not onward:
                break
        elif not graph.departs[pose] and (bend := _corner(graph, pose)):
            onward = bend if graph.ahead[pose] >= 0 else None
            passages.append(Passage(first, first, Junction((bend,)), onward))
        if graph.ahead[poses[-1]] < 0:
            break
        pose = int(graph.ahead[poses[-1]])
        poses.append(pose)
        walked += float(graph.step[poses[first:-1]].sum())
    else:
        return Run(poses, distances_along(graph.points[poses]), passages, ends=False)
    return Run(poses, distances_along(graph.points[poses]), passages, ends=True)


def _corner(graph: StreetGraph, pose: int) -> Branch | None:
    """Where one way ends and just one other goes on, that one, if it turns sharply."""
    for turn in graph.turns_from(np.array([pose])).tolist():
        beyond, angle = int(graph.turn_to[turn]), float(graph.turn_angle[turn])
        if beyond != graph.reverse[pose] and abs(angle) > _CORNER:
            yaw, street = float(graph.yaws[beyond]), int(graph.street[beyond])
            return Branch((beyond,), angle, yaw, street, 0.0, bool(graph.closed[beyond]))
    return None


def _onward(junction: Junction, street: int, following: Collection[int]) -> Branch | None:
    """Straight on keeps to a street of the same name through a curve; a fork has no such way."""
    branches = sorted(junction.branches, key=lambda each: abs(each.angle))
    if len(branches) == 1:
        return branches[0]
    widest = math.pi if street in following else _CURVING_ON
    namesakes = [b for b in branches if b.street == street >= 0 and abs(b.angle) < widest]
    if namesakes:
        return namesakes[0]
    if not branches or abs(branches[0].angle) > _STRAIGHT_ON:
        return None
    forks = abs(branches[1].angle) - abs(branches[0].angle) < _CLEARLY_STRAIGHTER
    return None if forks and abs(branches[0].angle) > _CLEARLY_STRAIGHTER else branches[0]
