"""Building a route across a floor, leg by leg."""

import math

import numpy as np

from nav_language.route import wording
from nav_language.route.passing import Passage, Passer
from nav_language.route.planner import GridPlanner, Target
from nav_language.route.route import (
    NO_HEADING,
    OFF_THE_FLOOR,
    Leg,
    NoRouteError,
    Route,
    Side,
    Waypoint,
    arrival,
)
from nav_language.route.surroundings import Surroundings
from nav_language.world import Landmark, OccupancyGrid, Pose
from nav_language.world.geometry import Floats, distances_along, wrap, yaw_of

_ALREADY_THERE = 0.15


class Floor:
    """An indoor map, prepared once for a robot of a given radius."""

    def __init__(self, grid: OccupancyGrid, landmarks: tuple[Landmark, ...], radius: float) -> None:
        self.planner = GridPlanner(grid, landmarks, radius)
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
        self._barrier: Floats | None = None

    @property
    def pose(self) -> Pose:
        return self._legs[-1].end if self._legs else self._start

    def finish(self, confidence: float) -> Route:
        return Route(self._start, tuple(self._legs), confidence)

    def nearest(self, landmarks: list[Landmark]) -> Landmark:
        """The one that is the shortest drive away."""
        targets = [self._floor.surroundings.target(landmark) for landmark in landmarks]
        nodes = np.concatenate([target.nodes for target in targets])
        penalties = np.concatenate([target.penalties for target in targets])
        path = self._planner.plan(self.pose.point, Target(nodes, penalties))
        end = self.pose.point if path is None else path[-1]
        return min(landmarks, key=lambda landmark: landmark.distance_to(end))

    def spot_at(self, landmark: Landmark) -> Floats:
        """A place on the floor that stands for a landmark still to come."""
        target = self._floor.surroundings.target(landmark)
        if not len(target.nodes):
            return landmark.centre
        points = self._planner.points[target.nodes]
        return points[(target.penalties + np.hypot(*(points - self.pose.point).T) / 4).argmin()]

    def go(self, landmark: Landmark) -> None:
        name = wording.the(landmark)
        path = self._plan(self._floor.surroundings.target(landmark), name)
        if distances_along(path)[-1] > _ALREADY_THERE or self._barrier is not None:
            self._add(
                Leg('go', path, Waypoint(arrival(path, self.pose.yaw), landmark), f'to {name}')
            )

    def come_back(self) -> None:
        if not self._legs:
            raise NoRouteError('I do not know where to go back to.')
        path = self._planner.plan_to(self.pose.point, self._start.point, 1.0, self._barrier)
        if path is None:
            raise NoRouteError('I can find no way back.')
        self._add(Leg('go', path, Waypoint(arrival(path, self.pose.yaw)), 'back to the start'))

    def go_past(self, landmark: Landmark, side: Side | None, onward: Floats | None) -> None:
        """Pass a landmark on the way to `onward` or, without that, stop just beyond it."""
        name = wording.the(landmark)
        if side is None and (onward is not None or landmark.kind != 'object'):
            self._go_via(landmark, onward)
            return
        sides: tuple[Side, ...] = (side,) if side else ('left', 'right')
        ways: dict[Side, Passage] = {}
        for each in sides:
            if way := self._floor.passer.find(
                landmark, each, self.pose.point, onward, self._barrier
            ):
                ways[each] = way
        if not ways:
            where = f' on its {side}' if side else ''
            raise NoRouteError(f'There is no room to pass {name}{where}.')
        side, way = min(ways.items(), key=lambda item: distances_along(item[1].path)[-1])
        waypoint = Waypoint(way.pose, landmark, side)
        self._add(Leg('pass', way.path, waypoint, f'past {name} on its {side}'))
        self._barrier = way.barrier
        if onward is None:
            path = self._plan(way.beyond, f'the far end of {name}')
            self._add(Leg('go', path, Waypoint(arrival(path, self.pose.yaw)), ''))

    def turn(self, angle: float) -> None:
        self._add(Leg.turn(self._oriented(), angle))

    def face(self, landmark: Landmark) -> None:
        pose = self._oriented()
        self._add(Leg.turn(pose, wrap(yaw_of(landmark.centre - pose.point) - pose.yaw), landmark))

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
        self._add(Leg.straight(pose, distance))

    def _go_via(self, landmark: Landmark, onward: Floats | None) -> None:
        name = wording.the(landmark)
        target = self._floor.surroundings.target(landmark)
        if onward is not None:
            remaining = np.hypot(*(self._planner.points[target.nodes] - onward).T)
            target = Target(target.nodes, target.penalties + remaining - remaining.min(initial=1e9))
        path = self._plan(target, name)
        phrase = f'{"past" if landmark.kind == "object" else "through"} {name}'
        waypoint = Waypoint(arrival(path, self.pose.yaw), landmark)
        self._add(Leg('go' if onward is None else 'pass', path, waypoint, phrase))

    def _plan(self, target: Target, name: str) -> Floats:
        path = self._planner.plan(self.pose.point, target, self._barrier)
        if path is None:
            via = '' if self._barrier is None else ' from that side'
            raise NoRouteError(f'I can find no way to {name}{via}.')
        return path

    def _oriented(self) -> Pose:
        if math.isnan(self.pose.yaw):
            raise NoRouteError(NO_HEADING)
        return self.pose

    def _add(self, leg: Leg) -> None:
        self._legs.append(leg)
        self._barrier = None
