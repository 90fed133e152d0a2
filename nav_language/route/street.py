"""Building a route along streets from the poses of the street graph."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from nav_language.route import wording
from nav_language.route.route import NO_HEADING, Leg, NoRouteError, Route, Side, Waypoint
from nav_language.world import Landmark, Pose, StreetGraph, World
from nav_language.world.geometry import (
    Flags,
    Floats,
    Indices,
    ahead_and_left,
    corners,
    distances_along,
    wrap,
)
from nav_language.world.streets import MAX_OFF_STREET
from nav_language.world.traits import Trait

TURN_ANGLE = math.radians(30)
BESIDE = 45.0
_STRAIGHT_ENOUGH = 1.0
_LONGEST_SEARCH = 10_000.0
_AT_A_PLACE = 25.0
_ON_THE_WAY, _BESIDE_THE_ROAD = 3.0, 30.0
_ABOUT_AS_CLOSE, _LEVEL_WITH = 10.0, 1.0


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
    if isinstance(world.ground, StreetGraph) and graph is not world.ground:
        poses, landmarks = _from_the_pavement(world.ground, start, poses, landmarks)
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
        walked = float(distances_along(path)[-1])
        words = [f'on {wording.metres(round(walked, -1))}'] if walked >= 5 else []
        if landmark:
            passing = stop < last and stop not in turns
            words.append(
                f'{"past" if passing else "to" if words else "at"} {wording.the(landmark)}'
            )
        if stop in turns:
            street = graph.street[poses[stop]]
            named = street >= 0 and not graph.has(Trait.ROUNDABOUT, poses[stop])
            onto = f' onto {world.landmarks[street].name}' if named else ''
            words.append(
                f'{"and " if words else ""}{_turn_phrase(graph, poses, stop, turns[stop])}{onto}'
            )
        if walked or stop in turns:
            waypoint = Waypoint(pose, landmark, side)
            legs.append(Leg('go' if stop == last else 'pass', path, waypoint, ' '.join(words)))
        here, first = pose.point, stop
    return Route(start, tuple(legs), confidence, poses)


def _from_the_pavement(
    ground: StreetGraph, start: Pose, poses: Sequence[int], landmarks: Mapping[int, Landmark]
) -> tuple[Sequence[int], Mapping[int, Landmark]]:
    """Keep a robot that is beside the road to its own way, until that meets the route.

    Raises:
        NoRouteError: No way that stays beside the route meets it, and a wall lies between.
    """
    own, line = int(locate(ground, start)[0]), ground.points[list(poses)]
    across = abs(ahead_and_left(start.point - line[0], ground.forward[poses[0]])[1])
    if across < _ON_THE_WAY or not ground.has(Trait.MINOR, own):
        return poses, landmarks
    beside = np.unique(np.concatenate([ground.near(point, _BESIDE_THE_ROAD) for point in line]))
    if own in beside and len(poses) > 1:
        links, source = ground.open_links[beside][:, beside], int(np.searchsorted(beside, own))
        costs, previous = dijkstra(links, indices=source, return_predecessors=True)
        joins, along = np.searchsorted(beside, poses), distances_along(line)
        join = int(np.argmin(costs[joins] - along / 2))
        if costs[joins[join]] < along[join] + 3 * _BESIDE_THE_ROAD:
            way = beside[_traced(previous, source, int(joins[join]))].tolist()
            shift = len(way) - 1 - join
            later = {at + shift: each for at, each in landmarks.items() if at >= join}
            return [*way, *poses[join + 1 :]], later
    if ground.walls.hide(line[:1], start.point).any():
        raise NoRouteError('On my map I cannot get onto the road, because of a barrier.')
    return poses, landmarks


def metres_along(graph: StreetGraph, poses: Sequence[int]) -> float:
    return float(distances_along(graph.points[list(poses)])[-1])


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


def _turn_phrase(graph: StreetGraph, poses: Sequence[int], position: int, angle: float) -> str:
    before, after = graph.has(Trait.ROUNDABOUT, [poses[max(position - 1, 0)], poses[position]])
    if before != after:
        return f'{"join" if after else "leave"} the roundabout'
    return wording.turn(math.pi if abs(angle) > 2.7 else math.copysign(math.pi / 2, angle))


def _side(pose: Pose, landmark: Landmark) -> Side:
    offsets = landmark.points - pose.point
    nearest = offsets[np.hypot(*offsets.T).argmin()]
    return (
        'right' if ahead_and_left(nearest, pose.advanced(1).point - pose.point)[1] > 0 else 'left'
    )


class StreetRouteBuilder:
    """Exact steps along streets: the shortest way to a place, a distance, the next turning.

    Args:
        roads: The same poses, with only the turnings that a speaker counts.
        links: The cost of each open step.
        home: Where "come back" leads, if nothing is asked before it.
    """

    def __init__(
        self,
        world: World,
        graph: StreetGraph,
        roads: StreetGraph,
        links: csr_matrix,
        start: Pose,
        home: Pose | None = None,
    ) -> None:
        self._roads = roads
        self._links = links
        self._home = home
        self._world = world
        self._graph = graph
        self._start = start
        self._poses = [int(locate(graph, start)[0])]
        self._landmarks: dict[int, Landmark] = {}

    def finish(self, confidence: float) -> Route:
        return street_route(
            self._world, self._graph, self._start, self._poses, self._landmarks, confidence
        )

    @property
    def metres(self) -> float:
        return metres_along(self._graph, self._poses)

    def nearest(self, landmarks: list[Landmark]) -> Landmark:
        return way_to_nearest(self._graph, self._poses[-1], landmarks, self._links)[1]

    def spot_at(self, landmark: Landmark) -> Floats:
        return landmark.centre

    def go(self, landmark: Landmark) -> None:
        self._poses += way_to_nearest(self._graph, self._poses[-1], [landmark], self._links)[0][1:]
        self._landmarks[len(self._poses) - 1] = landmark

    def go_past(self, landmark: Landmark, side: Side | None, onward: Floats | None) -> None:
        self.go(landmark)
        pose = self._poses[-1]
        here = Pose.at(self._graph.points[pose], self._graph.yaws[pose])
        if side and side != _side(here, landmark):
            raise NoRouteError(f'My way does not pass {wording.the(landmark)} on its {side}.')

    def come_back(self) -> None:
        home = self._home if len(self._poses) == 1 else None
        start = self._graph.place[locate(self._graph, home)[0] if home else self._poses[0]]
        self._walk_to(np.flatnonzero(self._graph.place == start), 'where I started')

    def drive(self, distance: float) -> None:
        graph = self._graph
        self._check_heading()
        if not 5 <= distance <= _LONGEST_SEARCH:
            raise NoRouteError('On streets I only drive forward, from 5 metres to 10 kilometres.')
        remaining = distance
        while remaining > max(graph.step[self._poses[-1]] / 2, 3):
            pose = self._poses[-1]
            graph = self._roads if self._roads.ahead[pose] >= 0 else self._graph
            if graph.ahead[pose] < 0:
                raise NoRouteError(f'The street ends after {wording.metres(distance - remaining)}.')
            remaining -= graph.step[pose]
            self._poses.append(int(graph.ahead[pose]))

    def turn(self, angle: float) -> None:
        """Take the next turning at about that angle, which after another step must be close."""
        graph = self._roads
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
        way = shortest(self._links, source, targets)
        if not way:
            _check_open(graph, shortest(graph.links, source, targets), f'I cannot get to {name}')
            raise NoRouteError(f'I can find no way to {name}.')
        self._poses += way[1:]


def way_to_nearest(
    graph: StreetGraph, source: int, landmarks: Sequence[Landmark], links: csr_matrix | None = None
) -> tuple[list[int], Landmark]:
    """The poses to whichever landmark has the shortest open way, and that landmark.

    Raises:
        NoRouteError: None can be reached; it says what bars the way to the closest.
    """
    links = graph.open_links if links is None else links
    costs, previous = dijkstra(
        links, indices=source, limit=_LONGEST_SEARCH, return_predecessors=True
    )
    here = graph.points[source]
    gaps = [np.hypot(*(landmark.points - here).T).min() for landmark in landmarks]
    best: tuple[float, int, int] = (math.inf, source, 0)
    for index in np.argsort(gaps).tolist():
        if gaps[index] > best[0] + 2 * BESIDE:
            break
        arrivals = _arrivals(graph, landmarks[index], np.isfinite(costs))
        if len(arrivals):
            best = min(best, (costs[arrivals].min(), arrivals[costs[arrivals].argmin()], index))
    if math.isfinite(best[0]):
        return _traced(previous, source, int(best[1])), landmarks[best[2]]
    closest = landmarks[int(np.argmin(gaps))]
    name, arrivals = wording.the(closest), _arrivals(graph, closest, np.ones(len(graph), bool))
    _check_open(graph, shortest(graph.links, source, arrivals), f'I cannot get to {name}')
    raise NoRouteError(f'I can find no way to {name}.')


def _arrivals(graph: StreetGraph, landmark: Landmark, usable: Flags) -> Indices:
    """The usable poses at which the robot has come to a landmark; above ground, if any are."""
    closest = float(graph.nearest(landmark.points)[0].min())
    # To stop much farther off than a closed way leads would not be to arrive.
    farthest = min(max(closest + _ABOUT_AS_CLOSE, _AT_A_PLACE), 2 * BESIDE)
    poses = np.unique(np.concatenate([graph.near(point, farthest) for point in landmark.points]))
    poses = poses[usable[poses]]
    if not len(poses):
        return poses
    buried = graph.has(Trait.TUNNEL, poses)
    poses = poses if buried.all() else poses[~buried]
    gaps = cKDTree(landmark.points).query(graph.points[poses])[0]
    return poses[gaps <= gaps.min() + _LEVEL_WITH]


def shortest(
    links: csr_matrix, source: int, targets: Indices, limit: float = _LONGEST_SEARCH
) -> list[int]:
    """The poses from the source to the closest target, or none if there is no way."""
    costs, previous = dijkstra(links, indices=source, limit=limit, return_predecessors=True)
    if not np.isfinite(costs[targets]).any():
        return []
    return _traced(previous, source, int(targets[costs[targets].argmin()]))


def _traced(previous: Indices, source: int, target: int) -> list[int]:
    backwards = [target]
    while backwards[-1] != source:
        backwards.append(int(previous[backwards[-1]]))
    return backwards[::-1]
