"""Building a route along streets from the poses of the street graph."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from nav_language.route import wording
from nav_language.route.route import NO_HEADING, Leg, NoRouteError, Route, Side, Waypoint
from nav_language.world import Landmark, Pose, StreetGraph, World
from nav_language.world.geometry import (
    Floats,
    Indices,
    ahead_and_left,
    corners,
    distances_along,
    wrap,
)
from nav_language.world.streets import MAX_OFF_STREET

TURN_ANGLE = math.radians(30)
BESIDE = 45.0
_STRAIGHT_ENOUGH = 1.0
_LONGEST_SEARCH = 10_000.0
_AT_A_PLACE = 25.0
_ABOUT_AS_CLOSE = 10.0


def locate(graph: StreetGraph, pose: Pose) -> Indices:
    """The graph poses that a route may start from.

    Raises:
        NoRouteError: The robot is far from every street that it may use, or cut off from it.
    """
    poses = graph.locate(pose)
    if len(poses):
        return poses
    gap, closest = graph.nearest(pose.point)
    if gap > MAX_OFF_STREET:
        raise NoRouteError('On my map I am not on a street.')
    cause = graph.closure[closest] or 'a barrier'
    raise NoRouteError(f'On my map I cannot get onto a street, because of {cause}.')


def _check_open(graph: StreetGraph, poses: Sequence[int], refusal: str) -> None:
    """The first pose is where the robot already stands, so it may face a closed way."""
    if cause := next(filter(None, graph.closure[list(poses[1:])]), ''):
        raise NoRouteError(f'{refusal}, because of {cause}.')


def street_route(
    world: World,
    graph: StreetGraph,
    start: Pose,
    poses: Sequence[int],
    landmarks: Mapping[int, Landmark],
    confidence: float,
) -> Route:
    """A route with a waypoint at each turn and landmark.

    Args:
        poses: Graph poses, each one step or one turn on the spot from the last.
        landmarks: The landmarks that were spoken of, by their position in `poses`.

    Raises:
        NoRouteError: The poses lead where the robot may not go.
    """
    _check_open(graph, poses, 'I cannot go that way')
    points = graph.points[list(poses)]
    places = graph.place[list(poses)]
    at_start = np.logical_and.accumulate(places == places[0])
    cut_off = graph.walls.hide(points[: at_start.sum() + 1], start.point).any()
    if math.dist(points[0], start.point) < 7 and not cut_off:
        points[at_start] = start.point
    turns = dict(_turns(graph, poses))
    last = len(poses) - 1
    legs: list[Leg] = []
    here, first = start.point, 0
    for stop in sorted({*turns, *landmarks, last}):
        path = corners(np.vstack([here, points[first : stop + 1]]), _STRAIGHT_ENOUGH)
        pose = Pose.at(points[stop], graph.yaws[poses[stop]])
        landmark = landmarks.get(stop)
        side = _side(pose, landmark) if landmark else None
        walked = math.dist(here, pose.point)
        words = [f'on {wording.metres(round(walked, -1))}'] if walked >= 5 else []
        if landmark:
            passing = stop < last and stop not in turns
            words.append(
                f'{"past" if passing else "to" if words else "at"} {wording.the(landmark)}'
            )
        if stop in turns:
            street = graph.street[poses[stop]]
            onto = f' onto {world.landmarks[street].name}' if street >= 0 else ''
            words.append(f'{"and " if words else ""}{_turn_phrase(turns[stop])}{onto}')
        if walked or stop in turns:
            waypoint = Waypoint(pose, landmark, side)
            legs.append(Leg('go' if stop == last else 'pass', path, waypoint, ' '.join(words)))
        here, first = pose.point, stop
    return Route(start, tuple(legs), confidence, poses)


def stretches(graph: StreetGraph, poses: Sequence[int]) -> Floats:
    """The metres from each turn to the next, the start and the end counting as turns."""
    stops = [0, *dict(_turns(graph, poses)), len(poses) - 1]
    return np.diff(distances_along(graph.points[list(poses)])[stops])


def _turns(graph: StreetGraph, poses: Sequence[int]) -> Iterator[tuple[int, float]]:
    """Where the route has turned off its course, and by what angle in all."""
    arrived = poses[0]
    for position, (pose, following) in enumerate(pairwise([*poses, -1])):
        if following < 0 or graph.place[following] != graph.place[pose]:
            angle = wrap(float(graph.yaws[pose] - graph.yaws[arrived]))
            if abs(angle) > TURN_ANGLE:
                yield position, angle
            arrived = following


def _turn_phrase(angle: float) -> str:
    return wording.turn(math.pi if abs(angle) > 2.7 else math.copysign(math.pi / 2, angle))


def _side(pose: Pose, landmark: Landmark) -> Side:
    offsets = landmark.points - pose.point
    nearest = offsets[np.hypot(*offsets.T).argmin()]
    return (
        'right' if ahead_and_left(nearest, pose.advanced(1).point - pose.point)[1] > 0 else 'left'
    )


class StreetRouteBuilder:
    """Exact steps along streets: the shortest way to a place, a distance, the next turning."""

    def __init__(self, world: World, graph: StreetGraph, start: Pose) -> None:
        self._world = world
        self._graph = graph
        self._start = start
        self._poses = [int(locate(graph, start)[0])]
        self._landmarks: dict[int, Landmark] = {}

    def finish(self, confidence: float) -> Route:
        return street_route(
            self._world, self._graph, self._start, self._poses, self._landmarks, confidence
        )

    def nearest(self, landmarks: list[Landmark]) -> Landmark:
        here = self._graph.points[self._poses[-1]]
        return min(landmarks, key=lambda landmark: np.hypot(*(landmark.points - here).T).min())

    def spot_at(self, landmark: Landmark) -> Floats:
        return landmark.centre

    def go(self, landmark: Landmark) -> None:
        graph = self._graph
        gaps, closest = graph.nearest(landmark.points)
        open_gaps, closest_open = graph.nearest_open(landmark.points)
        # To stop much farther off than a closed way leads would not be to arrive.
        if open_gaps.min() <= max(gaps.min() + _ABOUT_AS_CLOSE, _AT_A_PLACE):
            gaps, closest = open_gaps, closest_open
        places = graph.place[closest[gaps <= min(gaps.min() + _ABOUT_AS_CLOSE, 2 * BESIDE)]]
        self._walk_to(np.flatnonzero(np.isin(graph.place, places)), wording.the(landmark))
        self._landmarks[len(self._poses) - 1] = landmark

    def go_past(self, landmark: Landmark, side: Side | None, onward: Floats | None) -> None:
        self.go(landmark)
        pose = self._poses[-1]
        here = Pose.at(self._graph.points[pose], self._graph.yaws[pose])
        if side and side != _side(here, landmark):
            raise NoRouteError(f'My way does not pass {wording.the(landmark)} on its {side}.')

    def come_back(self) -> None:
        start = self._graph.place[self._poses[0]]
        self._walk_to(np.flatnonzero(self._graph.place == start), 'where I am now')

    def drive(self, distance: float) -> None:
        graph = self._graph
        self._check_heading()
        if not 5 <= distance <= _LONGEST_SEARCH:
            raise NoRouteError('On streets I only drive forward, from 5 metres to 10 kilometres.')
        remaining = distance
        while remaining > max(graph.step[self._poses[-1]] / 2, 3):
            if graph.ahead[self._poses[-1]] < 0:
                raise NoRouteError(f'The street ends after {wording.metres(distance - remaining)}.')
            remaining -= graph.step[self._poses[-1]]
            self._poses.append(int(graph.ahead[self._poses[-1]]))

    def turn(self, angle: float) -> None:
        """Take the next turning at about that angle, which after another step must be close."""
        graph = self._graph
        self._check_heading()
        remaining = 300.0 if len(self._poses) == 1 else 30.0
        while remaining > 0:
            pose = self._poses[-1]
            turnings = graph.turns_from(np.array([pose]))
            misfits = np.abs(wrap(graph.turn_angle[turnings] - angle))
            fitting = misfits < min(math.pi / 4, abs(angle) / 2)
            if fitting.any():
                exits = graph.turn_to[turnings[fitting]]
                self._poses.append(int(exits[(misfits[fitting] + graph.closed[exits]).argmin()]))
                return
            if graph.ahead[pose] < 0:
                break
            remaining -= graph.step[pose]
            self._poses.append(int(graph.ahead[pose]))
        raise NoRouteError(f'I find no street where I could {wording.turn(angle)}.')

    def face(self, landmark: Landmark) -> None:
        raise NoRouteError('Outdoors I can only face along a street.')

    def _check_heading(self) -> None:
        if math.isnan(self._start.yaw) and len(self._poses) == 1:
            raise NoRouteError(NO_HEADING)

    def _walk_to(self, targets: Indices, name: str) -> None:
        graph, source = self._graph, self._poses[-1]
        way = _shortest(graph.open_links, source, targets)
        if not way:
            _check_open(graph, _shortest(graph.links, source, targets), f'I cannot get to {name}')
            raise NoRouteError(f'I can find no way to {name}.')
        self._poses += way[1:]


def _shortest(links: csr_matrix, source: int, targets: Indices) -> list[int]:
    """The poses from the source to the closest target, or none if there is no way."""
    costs, previous = dijkstra(
        links, indices=source, limit=_LONGEST_SEARCH, return_predecessors=True
    )
    if not np.isfinite(costs[targets]).any():
        return []
    backwards = [int(targets[costs[targets].argmin()])]
    while backwards[-1] != source:
        backwards.append(int(previous[backwards[-1]]))
    return backwards[::-1]
