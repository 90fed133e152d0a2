"""Junctions as a speaker sees them: a cluster of nodes, or a roundabout, is one."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from nav_language.world.geometry import Floats, distances_along, points_along, wrap, yaw_of
from nav_language.world.streets import StreetGraph
from nav_language.world.traits import Trait

_STAGGERED, _ONE_CROSSING, _ACROSS_A_MEDIAN, _LONGEST_SLIP_ROAD = 15.0, 23.0, 45.0, 70.0
_SIGHT = 20.0
_TWINS = math.radians(55)
_BEHIND = math.radians(155)
_DETOUR = 1000.0  # Metres that an open way through a junction may be longer than a closed one.


@dataclass(frozen=True)
class Branch:
    """A way out of a junction, for one way in.

    Attributes:
        poses: From the pose after the arrival to the first pose of the way out.
        angle: From the direction of arrival; left is positive.
        metres: How far through the junction it leaves.
        way_in: Its traffic only comes towards the junction.
    """

    poses: tuple[int, ...]
    angle: float
    yaw: float
    street: int
    metres: float
    closed: bool
    way_in: bool = False


@dataclass(frozen=True)
class Junction:
    """The ways out in the order in which they are met; on a roundabout, its exits."""

    branches: tuple[Branch, ...]
    roundabout: bool = False
    lit: bool = False
    from_within: bool = False


class Junctions:
    """Finds what a traveller has before them on coming to a junction."""

    def __init__(self, graph: StreetGraph) -> None:
        self._graph = graph
        self._exits: defaultdict[int, list[int]] = defaultdict(list)
        exits = np.flatnonzero(graph.junction & graph.departs & ~graph.has(Trait.MINOR))
        for place, pose in zip(graph.place[exits].tolist(), exits.tolist(), strict=True):
            self._exits[place].append(pose)
        self._clusters = {place: [place] for place in self._exits}
        self._seen: dict[int, Junction] = {}
        following, gaps = graph.next_marked['junction']
        ring = graph.has(Trait.ROUNDABOUT, exits)
        self._on_a_ring = set(graph.place[exits[ring]].tolist())
        short = exits[(following[exits] >= 0) & (ring | (gaps[exits] < _LONGEST_SLIP_ROAD))]
        for pose in short[np.argsort(gaps[short], kind='stable')].tolist():
            self._join(pose, int(following[pose]), float(gaps[pose]))

    def met_at(self, pose: int) -> Junction:
        """The junction that a pose is at, seen from its heading."""
        if pose not in self._seen:
            self._seen[pose] = self._survey(pose)
        return self._seen[pose]

    def _join(self, first: int, last: int, gap: float) -> None:
        graph = self._graph
        ends = int(graph.place[first]), int(graph.place[last])
        one, other = (self._clusters[place] for place in ends)
        if one is other:
            return
        if not graph.has(Trait.ROUNDABOUT, first):
            own = {int(graph.street[first])} - {-1}
            here, there = (self._one_way_streets(place) - own for place in ends)
            longest = _ONE_CROSSING if here and there else _STAGGERED
            longest = _ACROSS_A_MEDIAN if (here & there) - {-1} else longest
            longest = _LONGEST_SLIP_ROAD if graph.has(Trait.SLIP_ROAD, first) else longest
            points = graph.points[[self._exits[place][0] for place in one + other]]
            sprawls = math.hypot(*np.ptp(points, axis=0)) > longest + _ONE_CROSSING
            if gap > longest or sprawls or not self._on_a_ring.isdisjoint(ends):
                return
        one += other
        self._clusters |= dict.fromkeys(other, one)

    def _one_way_streets(self, place: int) -> set[int]:
        graph = self._graph
        exits = [pose for pose in self._exits[place] if graph.has(Trait.ONE_WAY, pose)]
        return set(graph.street[exits].tolist())

    def _survey(self, arrival: int) -> Junction:
        graph = self._graph
        place, back = int(graph.place[arrival]), int(graph.reverse[arrival])
        if graph.has(Trait.MINOR, arrival):
            places, exits = [place], graph.turn_to[graph.turns_from(np.array([arrival]))].tolist()
            exits += [arrival] * bool(graph.departs[arrival])
        else:
            places = self._clusters[place]
            exits = [pose for each in places for pose in self._exits[each]]
        ring = place in self._on_a_ring and not graph.has(Trait.MINOR, arrival)
        stretches = {pose: self._stretch(pose) for pose in exits}
        inner = {pose: way for pose, way in stretches.items() if self._stays(way, places, ring)}
        reached = self._ways_through(place, inner, ring)
        centre = graph.points[exits].mean(axis=0) if ring else None
        from_within = back in inner or not graph.departs[back]
        heading = float(graph.yaws[arrival]) if from_within else self._yaw(back, centre) + math.pi
        branches = []
        for pose in exits:
            if pose not in inner and int(graph.place[pose]) in reached:
                metres, way = reached[int(graph.place[pose])]
                yaw = self._yaw(pose, centre)
                closed = bool(graph.closed[[*way, *stretches[pose][:2]]].any())
                street = self._street(stretches[pose])
                way_in = bool(graph.has(Trait.ONE_WAY, pose) and not graph.forwards[pose])
                angle, metres = wrap(yaw - heading), metres % _DETOUR
                branches.append(Branch((*way, pose), angle, yaw, street, metres, closed, way_in))
        branches.sort(key=lambda branch: (branch.metres, -abs(branch.angle)))
        if ring:
            branches = self._exits_of_ring(branches, place, inner)
        else:
            branches = self._distinct(branches, back, from_within)
        minis = graph.place_ids[exits].tolist()
        clockwise = [
            graph.mini_roundabouts[each] for each in minis if each in graph.mini_roundabouts
        ]
        if clockwise and not ring:
            branches.sort(key=lambda branch: branch.angle, reverse=clockwise[0])
        lit = bool(graph.light[exits].any())
        return Junction(tuple(branches), ring or bool(clockwise), lit, from_within)

    def _stretch(self, pose: int) -> list[int]:
        """The poses from one junction to the next."""
        graph, poses = self._graph, [pose]
        while graph.ahead[poses[-1]] >= 0 and (len(poses) == 1 or not graph.junction[poses[-1]]):
            poses.append(int(graph.ahead[poses[-1]]))
        return poses

    def _stays(self, stretch: list[int], places: list[int], ring: bool) -> bool:
        graph = self._graph
        if ring:
            return bool(graph.has(Trait.ROUNDABOUT, stretch[0]))
        short = graph.step[stretch[:-1]].sum() < _LONGEST_SLIP_ROAD
        return bool(short and graph.place[stretch[-1]] in places)

    def _ways_through(
        self, place: int, inner: dict[int, list[int]], ring: bool
    ) -> dict[int, tuple[float, tuple[int, ...]]]:
        """The cost and the poses to each place of a junction; round a ring, with the traffic."""
        graph = self._graph
        reached: dict[int, tuple[float, tuple[int, ...]]] = {place: (0.0, ())}
        waiting = [place]
        while waiting:
            here = waiting.pop(0)
            for pose, stretch in inner.items():
                if graph.place[pose] == here and (graph.forwards[pose] or not ring):
                    cost = reached[here][0] + float(graph.step[stretch[:-1]].sum())
                    cost += _DETOUR * bool(graph.closed[stretch].any())
                    end = int(graph.place[stretch[-1]])
                    if cost < reached.get(end, (math.inf,))[0]:
                        reached[end] = cost, (*reached[here][1], *stretch)
                        waiting.append(end)
        return reached

    def _yaw(self, pose: int, centre: Floats | None) -> float:
        """The direction in which a way is seen to lead off; from a ring's centre, if given."""
        graph, poses = self._graph, [pose]
        while graph.ahead[poses[-1]] >= 0 and graph.step[poses[:-1]].sum() < _SIGHT:
            poses.append(int(graph.ahead[poses[-1]]))
        line = graph.points[poses]
        if not distances_along(line)[-1]:
            return float(graph.yaws[pose])
        seen = points_along(line, np.array([_SIGHT]))[0]
        return yaw_of(seen - (line[0] if centre is None else centre))

    def _street(self, stretch: list[int]) -> int:
        """A nameless stub or slip road goes by the name of what it leads into."""
        graph = self._graph
        poses = [*stretch, graph.ahead[stretch[-1]]] if len(stretch) < 6 else stretch[:6]
        named = [int(graph.street[pose]) for pose in poses if pose >= 0 and graph.street[pose] >= 0]
        return (
            named[0]
            if named and not graph.has(Trait.MINOR, stretch[0])
            else int(graph.street[stretch[0]])
        )

    def _are_twins(self, first: Branch, second: Branch) -> bool:
        """Whether they are carriageways of one street."""
        graph, poses = self._graph, [first.poses[-1], second.poses[-1]]
        one_way = graph.has(Trait.ONE_WAY, poses).all()
        converge = len({graph.place[self._stretch(pose)[-1]] for pose in poses}) == 1
        alike = first.street == second.street or (converge and first.way_in != second.way_in)
        return bool(one_way and alike and abs(wrap(first.angle - second.angle)) < _TWINS)

    def _exits_of_ring(
        self, branches: list[Branch], place: int, inner: dict[int, list[int]]
    ) -> list[Branch]:
        """A way in beside its way out is no exit; the way back is the last, after a whole lap."""
        graph = self._graph
        lap: list[int] = []
        onward = {int(graph.place[p]): way for p, way in inner.items() if graph.forwards[p]}
        while way := onward.pop(int(graph.place[lap[-1]]) if lap else place, None):
            lap += way
        exits = []
        for branch in branches:
            twins = [
                e for e in branches if e.way_in != branch.way_in and self._are_twins(e, branch)
            ]
            if not twins:
                exits.append(branch)
            elif not branch.way_in:
                exits.append(
                    branch if branch.street >= 0 else replace(branch, street=twins[0].street)
                )
        back = [each for each in exits if not each.metres and abs(each.angle) > _BEHIND]
        whole = lap and graph.place[lap[-1]] == place
        lapped = [replace(each, poses=(*lap, *each.poses)) for each in back if whole]
        return [each for each in exits if each not in back] + lapped

    def _distinct(self, branches: list[Branch], back: int, from_within: bool) -> list[Branch]:
        """One branch for both carriageways of a street, and none for the street behind."""
        dropped = {
            each
            for each in branches
            if each.poses[-1] == back or (from_within and abs(each.angle) > _BEHIND)
        }
        for pair in combinations(branches, 2):
            first, second = pair
            if self._are_twins(first, second):
                if back in (first.poses[-1], second.poses[-1]):
                    dropped |= {first, second}
                else:
                    dropped.add(max(pair, key=_reluctance))
        return [each for each in branches if each not in dropped]


def _reluctance(branch: Branch) -> tuple[bool, bool, bool]:
    """Of two carriageways the robot, as a pedestrian, takes the one that it comes to first."""
    return branch.closed, branch.metres > 0, branch.way_in
