"""Building a route across a floor, leg by leg."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nav_language.route import wording
from nav_language.route.crossing import cross, threshold
from nav_language.route.keepout import Keepout
from nav_language.route.laps import lap
from nav_language.route.passing import Passage, Passer
from nav_language.route.planner import GridPlanner, Target, check_limits
from nav_language.route.route import (
    NO_HEADING,
    OFF_THE_FLOOR,
    Leg,
    NoRouteError,
    Route,
    Side,
    Tie,
    Waypoint,
    arrival,
)
from nav_language.route.surroundings import PASSING_REACH, Surroundings
from nav_language.world import Landmark, OccupancyGrid, Pose
from nav_language.world.geometry import (
    Floats,
    Indices,
    distances_along,
    gaps_to_segment,
    wrap,
    yaw_of,
)

_ALREADY_THERE = 0.15
_CLEAR_OF_AN_AREA = 0.4


class Floor:
    """An indoor map, prepared once for a robot of a given radius."""

    def __init__(
        self,
        grid: OccupancyGrid,
        landmarks: tuple[Landmark, ...],
        radius: float,
        mask: OccupancyGrid | None = None,
    ) -> None:
        check_limits(grid, radius)
        self.planner = GridPlanner(grid, landmarks, radius, mask)
        self.surroundings = Surroundings(self.planner, landmarks)
        self.passer = Passer(self.planner, self.surroundings)


class FloorRouteBuilder:
    """Adds legs from wherever the last one ended; each method may raise `NoRouteError`."""

    def __init__(self, floor: Floor, start: Pose) -> None:
        if not floor.planner.grid.sample(floor.planner.free, start.point):
            raise NoRouteError(OFF_THE_FLOOR)
        self._floor = floor
        self._planner = floor.planner
        self._start = start
        self._legs: list[Leg] = []
        self._ties: list[Tie] = []
        self.keepout: Keepout | None = None
        self._keepout: Floats | None = None
        self._barrier: Floats | None = None

    @property
    def start(self) -> Pose:
        return self._start

    @property
    def pose(self) -> Pose:
        return self._legs[-1].end if self._legs else self._start

    @property
    def last_landmark(self) -> Landmark | None:
        landmarks = (leg.waypoint.landmark for leg in reversed(self._legs))
        return next(filter(None, landmarks), None)

    def finish(self, confidence: float) -> Route:
        legs = self._legs
        if legs and legs[-1].kind == 'pass':
            legs = [*legs[:-1], replace(legs[-1], kind='go', pinned=True)]
        zones = self.keepout.zones if self.keepout else ()
        return Route(self._start, tuple(legs), confidence, zones=zones, ties=tuple(self._ties))

    def tie(self, words: str, landmarks: Sequence[Landmark]) -> None:
        """Note the words that the latest legs obey."""
        metres = Route(self._start, tuple(self._legs), 1.0).length
        self._ties.append(Tie(words, metres, tuple(landmarks)))

    def leave(self, areas: Sequence[Landmark], onward: Floats) -> None:
        """Get off some areas by a short way; of several, the one that leads on."""
        planner, name = self._planner, wording.the(areas[0])
        reach = max(np.hypot(*np.ptp(area.points, axis=0)) for area in areas) + 1
        nodes = planner.around(self.pose.point, reach).nodes
        gaps = np.min([area.distances_to(planner.points[nodes]) for area in areas], axis=0)
        nodes = nodes[gaps >= planner.radius + _CLEAR_OF_AN_AREA]
        remaining = np.hypot(*(planner.points[nodes] - onward).T)
        path = self._plan(Target(nodes, remaining / 4), f'the floor beside {name}')
        self._add(Leg('pass', path, Waypoint(arrival(path, self.pose.yaw)), f'off {name}'))

    def keep_off(self, keepout: Keepout | None) -> None:
        """Let no leg from here on enter some floor."""
        self.keepout = keepout
        self._keepout = keepout.fence if keepout else None

    def spot_at(self, landmark: Landmark) -> Floats:
        """A place on the floor that stands for a landmark still to come."""
        target = self._floor.surroundings.target(landmark)
        if not len(target.nodes):
            return landmark.centre
        points = self._planner.points[target.nodes]
        return points[(target.penalties + np.hypot(*(points - self.pose.point).T) / 4).argmin()]

    def go(self, landmark: Landmark, along: Indices | None = None) -> None:
        """Stop at a landmark; by way of some cells, if they lead there."""
        name, target = wording.the(landmark), self._floor.surroundings.target(landmark)
        last = self.last_landmark if self._legs and self._legs[-1].kind == 'go' else None
        if last and last.kind == 'object' and not landmark.distance_to(self.pose.point):
            return  # The room only said where the thing is.
        self._check_open(landmark)
        path = None
        if along is not None:
            cells = np.append(along, self._planner.cells.of_node[target.nodes])
            path = self._planner.plan(self.pose.point, target, self._fences, cells)
        strict = path is not None
        path = self._plan(target, name) if path is None else path
        if distances_along(path)[-1] > _ALREADY_THERE or self._barrier is not None:
            waypoint = Waypoint(arrival(path, self.pose.yaw), landmark)
            self._add(Leg('go', path, waypoint, f'to {name}', pinned=strict, strict=strict))

    def follow(self, cells: Indices, waypoint: Waypoint, phrase: str, *, halts: bool) -> None:
        """Drive along some cells to a waypoint."""
        target = self._planner.around(waypoint.pose.point, self._planner.cells.size)
        path = self._planner.plan(self.pose.point, target, self._fences, cells)
        path = self._plan(target, f'follow "{phrase}"') if path is None else path
        end = Pose.at(path[-1], waypoint.pose.yaw)
        leg = Leg('go' if halts else 'pass', path, replace(waypoint, pose=end), phrase)
        pivots = (waypoint.landmark.centre,) if waypoint.landmark and waypoint.side else ()
        self._add(replace(leg, pinned=True, strict=True, pivots=pivots))

    def go_through(self, door: Landmark, onward: Floats | None) -> None:
        name = wording.the(door)
        path = cross(self._planner, door, self.pose.point, onward, self._fences)
        if path is None:
            raise NoRouteError(f'I can find no way through {name}.')
        waypoint, sill = (
            Waypoint(arrival(path, self.pose.yaw), door),
            threshold(self._planner, door),
        )
        self._add(Leg('pass', path, waypoint, f'through {name}', pivots=(sill[0], sill[-1])))
        self._barrier = sill

    def circle(self, landmark: Landmark, laps: int, sense: int) -> None:
        """Go right round a landmark; counter-clockwise if `sense` is 1."""
        name = wording.the(landmark)
        arcs = lap(self._planner, landmark, self.pose.point, sense, self._fences)
        if arcs is None:
            raise NoRouteError(f'There is no room to go round {name}.')
        approach, *arcs = arcs
        phrase = f'{wording.times(laps)} {"anti" * (sense > 0)}clockwise round {name}'
        self._add(
            Leg('pass', approach, Waypoint(arrival(approach, self.pose.yaw), landmark), phrase)
        )
        for path in arcs * laps:
            waypoint = Waypoint(arrival(path, self.pose.yaw), landmark)
            self._add(Leg('pass', path, waypoint, '', pivots=(landmark.centre,)))

    def come_back(self, home: Pose | None = None) -> None:
        """To the start or, as a first leg, to where an earlier route began."""
        home = self._start if self._legs else home
        if home is None:
            raise NoRouteError('I do not know where to go back to.')
        path = self._planner.plan_to(self.pose.point, home.point, 1.0, self._fences)
        if path is None:
            raise NoRouteError('I can find no way back.')
        self._add(Leg('go', path, Waypoint(arrival(path, self.pose.yaw)), 'back to the start'))

    def go_past(
        self, landmark: Landmark, side: Side | None, onward: Floats | None, *, enters: bool = True
    ) -> None:
        """Pass a landmark on the way to `onward` or, without that, stop just beyond it."""
        name = wording.the(landmark)
        if side is None and (onward is not None or landmark.kind != 'object'):
            self._go_via(landmark, onward, enters)
            return
        sides: tuple[Side, ...] = (side,) if side else ('left', 'right')
        ways: dict[Side, Passage] = {}
        for each in sides:
            if way := self._floor.passer.find(
                landmark, each, self.pose.point, onward, self._fences
            ):
                ways[each] = way
        if not ways:
            where = f' on its {side}' if side else ''
            raise NoRouteError(f'There is no room to pass {name}{where}.')
        side, way = min(ways.items(), key=lambda item: distances_along(item[1].path)[-1])
        waypoint = Waypoint(way.pose, landmark, side)
        phrase = f'past {name} on its {side}'
        self._add(Leg('pass', way.path, waypoint, phrase, pivots=(landmark.centre,)))
        self._barrier = way.barrier
        if onward is None:
            path = self._plan(way.beyond, f'the far end of {name}')
            self._add(Leg('go', path, Waypoint(arrival(path, self.pose.yaw)), ''))

    def go_round(self, landmark: Landmark, spot: Floats, onward: Floats) -> None:
        """Pass a landmark on whichever side takes the robot by a spot."""
        offsets = np.array([self.pose.point, spot, onward]) - landmark.centre
        coming, wanted, leaving = np.arctan2(offsets[:, 1], offsets[:, 0])
        counter_clockwise = (wanted - coming) % math.tau < (leaving - coming) % math.tau
        sense = 1 if counter_clockwise else -1
        side: Side = 'right' if counter_clockwise else 'left'
        way = self._floor.passer.through(landmark, wanted, sense, self.pose.point, self._fences)
        if way is None:
            self.go_past(landmark, side, onward)
            return
        phrase = f'round {wording.the(landmark)} on its {side}'
        waypoint = Waypoint(way.pose, landmark, side)
        self._add(Leg('pass', way.path, waypoint, phrase, pivots=(landmark.centre,)))
        self._barrier = way.barrier

    def turn(self, angle: float) -> None:
        self._add(Leg.turn(self._oriented(), angle))

    def face(self, landmark: Landmark, *, away: bool = False) -> None:
        pose = self._oriented()
        angle = wrap(yaw_of(landmark.centre - pose.point) + math.pi * away - pose.yaw)
        self._add(Leg.turn(pose, angle, None if away else landmark))

    def drive(self, distance: float) -> None:
        pose = self._oriented()
        grid = self._planner.grid
        across_the_map = math.hypot(*grid.cells.shape) * grid.resolution
        checked = math.copysign(min(abs(distance), across_the_map), distance)
        room = self._planner.clearance_along(pose.point, pose.advanced(checked).point)
        resolution = grid.resolution
        tight = room < max(min(self._planner.radius, room[0]) - resolution / 2, resolution / 4)
        if tight.any():
            possible = wording.metres(round(abs(checked) * tight.argmax() / len(room), 1))
            raise NoRouteError(
                f'I cannot go {wording.straight(distance)}: the way is blocked after {possible}.'
            )
        leg = Leg.straight(pose, distance)
        fenced = self._keepout if self._keepout is not None else np.empty((0, 2))
        if (gaps_to_segment(fenced, *leg.path) < self._planner.spacing).any():
            raise NoRouteError(f'I cannot go {wording.straight(distance)}.')
        self._add(leg)

    def _go_via(self, landmark: Landmark, onward: Floats | None, enters: bool) -> None:
        name = wording.the(landmark)
        target = self._floor.surroundings.target(landmark)
        if enters:
            self._check_open(landmark)
        if landmark.kind == 'room' and not enters:
            nodes, gaps = self._floor.surroundings.beside(landmark, PASSING_REACH)
            target = Target(nodes, 2 * np.abs(gaps - 1)) if len(nodes) else target
        if onward is not None:
            remaining = np.hypot(*(self._planner.points[target.nodes] - onward).T)
            target = Target(target.nodes, target.penalties + remaining - remaining.min(initial=1e9))
        path = self._plan(target, name)
        phrase = f'{"through" if enters and landmark.kind != "object" else "past"} {name}'
        waypoint = Waypoint(arrival(path, self.pose.yaw), landmark)
        self._add(Leg('go' if onward is None else 'pass', path, waypoint, phrase))

    def _check_open(self, landmark: Landmark) -> None:
        """Otherwise the robot would stop somewhere beside a room, and call that arriving."""
        if landmark.is_region and self._planner.masked is not None:
            reached = self._planner.points[self._floor.surroundings.target(landmark).nodes]
            masked = self._planner.masked[self._planner.grid.cover(landmark.points)]
            if masked.any() and landmark.distances_to(reached).all():
                raise NoRouteError(f'I am not allowed in {wording.the(landmark)}.')

    def _plan(self, target: Target, name: str) -> Floats:
        path = self._planner.plan(self.pose.point, target, self._fences)
        if path is None:
            via = '' if self._barrier is None else ' from that side'
            raise NoRouteError(f'I can find no way to {name}{via}.')
        return path

    def _oriented(self) -> Pose:
        if math.isnan(self.pose.yaw):
            raise NoRouteError(NO_HEADING)
        return self.pose

    def _add(self, leg: Leg) -> None:
        self._legs.append(leg if self._keepout is None else replace(leg, pinned=True))
        self._barrier = None

    @property
    def _fences(self) -> Floats | None:
        fences = [each for each in (self._keepout, self._barrier) if each is not None]
        return np.vstack(fences) if fences else None
