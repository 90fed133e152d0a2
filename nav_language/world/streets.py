"""A street network as a graph of poses: a place on a way, facing one way along it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from nav_language.world.geometry import (
    Flags,
    Floats,
    Indices,
    Pose,
    ahead_and_left,
    unit,
    wrap,
)
from nav_language.world.lines import Lines, spans
from nav_language.world.traits import Trait
from nav_language.world.walls import Walls

Mark = Literal['junction', 'light', 'left turning', 'right turning', 'end']
MAX_OFF_STREET = 40.0
_STEP = 11.0
_STRAIGHT_ON = math.radians(45)
_LIGHT_RADIUS = 16.0


@dataclass(frozen=True)
class Way:
    """A stretch of street, with a point about every 10 m.

    Attributes:
        places: An id for each point; ways meet where they share one.
        yaws: The direction of each step from one point to the next.
        street: The index of the landmark that names it, or -1.
        closure: What keeps the robot off it, such as "steps", or nothing.
    """

    points: Floats
    places: Sequence[int]
    yaws: Floats
    street: int = -1
    closure: str = ''
    traits: Trait = Trait.NONE


def ways_along(
    lines: Sequence[tuple[Floats, Sequence[int] | Indices, int]],
    closures: Sequence[str] = (),
    barriers: Collection[int] = (),
    traits: Sequence[Trait] = (),
) -> Iterator[Way]:
    """Cut lines at their junctions, and space their points evenly.

    Args:
        lines: Each has its points, an id for each point, and its `Way.street`.
        closures: The `Way.closure` of each line; by default all are open.
        barriers: Ids at which to cut as well.
        traits: The `Way.traits` of each line; by default all are plain roads.
    """
    whole, ids = Lines.of(line[0] for line in lines), np.concatenate([line[1] for line in lines])
    _, node, uses = np.unique(ids, return_inverse=True, return_counts=True)
    cuts = np.flatnonzero((uses[node] > 1) | np.isin(ids, list(barriers)))
    firsts = np.setdiff1d(np.union1d(cuts, whole.firsts), whole.lasts)
    lasts = np.setdiff1d(np.union1d(cuts, whole.lasts), whole.firsts)
    sizes = lasts - firsts + 1
    even = Lines(whole.points[spans(firsts, sizes)], sizes).resampled(_STEP, fewest=2)
    places = ids.max() + 1 + np.arange(len(even.points))
    places[even.firsts], places[even.lasts] = ids[firsts], ids[lasts]
    steps = np.diff(even.points, axis=0)
    yaws = np.arctan2(steps[:, 1], steps[:, 0])
    closures, traits = closures or [''] * len(lines), traits or [Trait.NONE] * len(lines)
    for part, line in zip(even.slices, np.searchsorted(whole.lasts, firsts).tolist(), strict=True):
        shape = even.points[part], places[part].tolist(), yaws[part.start : part.stop - 1]
        yield Way(*shape, lines[line][2], closures[line], traits[line])


class StreetGraph:
    """Arrays with an entry for each pose. A way's poses lie in order, forwards then backwards.

    Ways that the robot may not use are in it too, because speakers see and count them.

    Args:
        barriers: What cannot be passed, by its id in `Way.places`.
        walls: What must not be crossed to get onto a way.
        mini_roundabouts: Whether traffic goes clockwise round each, by its id in `Way.places`.

    Attributes:
        closure, closed: What keeps the robot off the pose, and whether anything does.
        way, forwards: The way that the pose is on, and whether it faces along it.
        departs: Whether its own way leads on from it.
        ahead, step: The next pose straight on (-1 at a dead end), and the metres to it.
        turn_from, turn_to, turn_angle: Every turn on the spot into a way; left is positive.
        next_marked: For each mark, the next pose straight on that has it (or -1), and the
            metres to that pose.
    """

    def __init__(
        self,
        ways: Sequence[Way],
        traffic_lights: Floats,
        barriers: Mapping[int, str] | None = None,
        walls: Walls | None = None,
        mini_roundabouts: Mapping[int, bool] | None = None,
    ) -> None:
        self.ways = ways
        self.barriers = barriers or {}
        self.mini_roundabouts = mini_roundabouts or {}
        self.walls = walls or Walls()
        self.traffic_lights = traffic_lights
        lines = Lines.of(way.points for way in ways)
        self.way: Indices = np.repeat(np.arange(len(ways)), 2 * lines.sizes)
        size, first = lines.sizes[self.way], lines.firsts[self.way]
        offset = np.arange(len(self.way)) - 2 * first
        self.forwards: Flags = offset < size
        self.departs: Flags = (offset + 1) % size != 0
        self.reverse: Indices = 2 * (first + size) - 1 - offset
        point = first + np.minimum(offset, 2 * size - 1 - offset)
        self.points: Floats = lines.points[point]
        # A way has one step fewer than points, and its last pose keeps the yaw of the last step.
        step = point - self.way - (self.forwards != self.departs)
        yaws = np.concatenate([way.yaws for way in ways])[step]
        self.yaws: Floats = wrap(yaws + math.pi * ~self.forwards)
        self.forward = unit(self.yaws)
        places = np.array([place for way in ways for place in way.places])[point]
        self.place_ids: Indices = places
        self.place: Indices = np.unique(places, return_inverse=True)[1]
        self.street: Indices = np.array([way.street for way in ways])[self.way]
        self.traits: Indices = np.array([int(way.traits) for way in ways])[self.way]
        self.closure = np.array([way.closure for way in ways], object)[self.way]
        if barriers:
            barred = np.isin(places, list(barriers))
            self.closure[barred] = [barriers[place] for place in places[barred]]
        self.closed: Flags = self.closure != ''

        exits = self._count_exits()
        self.junction: Flags = exits > 2

        self.turn_from, self.turn_to = self._find_turns()
        self.turn_angle: Floats = wrap(self.yaws[self.turn_to] - self.yaws[self.turn_from])
        self.ahead = self._find_ahead(exits)
        offsets = self.points[self.ahead] - self.points
        along = ahead_and_left(offsets, self.forward[self.ahead - 1])[0]
        self.step: Floats = np.where(self.ahead < 0, 0, np.maximum(along, 0.1))
        self._tree = cKDTree(self.points)
        self.light = self._find_lights(traffic_lights)
        left, right = self.turnings
        self.marks: dict[Mark, Flags] = {
            'junction': self.junction,
            'light': self.light,
            'left turning': left & self.junction,
            'right turning': right & self.junction,
            'end': self.ahead < 0,
        }
        self.next_marked = {mark: self._next_of(flags) for mark, flags in self.marks.items()}

    def __len__(self) -> int:
        return len(self.points)

    def has(
        self, trait: Trait, poses: Indices | Sequence[int] | int | slice = slice(None)
    ) -> Flags:
        """Whether the way of each pose has a trait."""
        return self.traits[poses] & int(trait) != 0

    @cached_property
    def links(self) -> sparse.csr_matrix:
        """Metres from each pose (row) to those one step or one turn on; turns cost a little."""
        walking = np.flatnonzero(self.ahead >= 0)
        sources = np.concatenate([walking, self.turn_from])
        targets = np.concatenate([self.ahead[walking], self.turn_to])
        costs = np.concatenate([self.step[walking], 0.1 + np.abs(self.turn_angle)])
        return sparse.csr_matrix((costs, (sources, targets)), (len(self), len(self)))

    @cached_property
    def open_links(self) -> sparse.csr_matrix:
        """The links that lead to poses which the robot may take."""
        links = self.links.copy()
        links.data[self.closed[links.indices]] = 0
        links.eliminate_zeros()
        return links

    @cached_property
    def turnings(self) -> Flags:
        """Whether a way leads off to the left of each pose (first row), and to the right."""
        sideways = np.abs(np.abs(self.turn_angle) - math.pi / 2) < math.radians(60)
        found = np.zeros((2, len(self)), bool)
        found[(self.turn_angle[sideways] < 0).astype(int), self.turn_from[sideways]] = True
        return found

    def distance_to(self, poses: Indices, limit: float = math.inf) -> Floats:
        """Metres straight on from every pose to the first of some poses, or infinity."""
        if not len(poses):
            return np.full(len(self), np.inf)
        return dijkstra(self._steps_back, indices=poses, limit=limit, min_only=True)

    def turns_from(self, poses: Indices) -> Indices:
        """The indices of the turns that start on some poses."""
        first, last = np.searchsorted(self.turn_from, [poses, poses + 1])
        return spans(first, last - first)

    def near(self, point: Floats, radius: float) -> Indices:
        return np.array(self._tree.query_ball_point(point, radius, return_sorted=True), int)

    def nearest(self, points: Floats) -> tuple[Floats, Indices]:
        """For each point, the distance to the closest pose and that pose."""
        distances, poses = self._tree.query(points)
        return distances, poses

    def nearest_open(self, points: Floats) -> tuple[Floats, Indices]:
        """As `nearest`, among the poses that the robot may take."""
        distances, found = self._open_tree.query(points)
        return distances, np.flatnonzero(~self.closed)[found]

    def locate(self, pose: Pose) -> Indices:
        """The graph poses that a robot may be taken to stand on; none if it is off the streets.

        It must get there without crossing anything closed, but it may face a closed way.
        """
        distance = float(self.nearest(pose.point)[0])
        if distance > MAX_OFF_STREET:
            return np.array([], int)
        around = self.near(pose.point, distance + _STEP)
        poses = around[~self.closed[around] & ~self.walls.hide(self.points[around], pose.point)]
        gaps = np.hypot(*(self.points[poses] - pose.point).T)
        gaps += _STEP / 2 * self.has(Trait.TUNNEL, poses)  # Likelier on the street above.
        poses = poses[gaps <= gaps.min(initial=MAX_OFF_STREET) + 0.5]
        if math.isnan(pose.yaw) or not len(poses):
            return poses[self.departs[poses]]
        faced = self.closed[around] & np.isin(self.place[around], self.place[poses])
        poses = np.concatenate([poses, around[faced]])
        misfit = np.abs(wrap(self.yaws[poses] - pose.yaw)) + 0.02 * ~self.departs[poses]
        return poses[[misfit.argmin()]]

    @cached_property
    def _open_tree(self) -> cKDTree:
        return cKDTree(self.points[~self.closed]) if self.closed.any() else self._tree

    @cached_property
    def _steps_back(self) -> sparse.csr_matrix:
        walking = np.flatnonzero(self.ahead >= 0)
        entries = (self.step[walking], (self.ahead[walking], walking))
        return sparse.csr_matrix(entries, (len(self), len(self)))

    def _count_exits(self) -> Indices:
        return np.bincount(self.place[self.departs], minlength=len(self))[self.place]

    def _find_turns(self) -> tuple[Indices, Indices]:
        at_place = sparse.csr_matrix((np.ones(len(self)), (np.arange(len(self)), self.place)))
        pairs = (at_place @ at_place.T).tocsr().tocoo()
        wanted = (pairs.row != pairs.col) & self.departs[pairs.col]
        return pairs.row[wanted].astype(int), pairs.col[wanted].astype(int)

    def _find_ahead(self, exits: Indices) -> Indices:
        ahead = np.where(self.departs, np.arange(len(self)) + 1, -1)
        source, target, bend = self.turn_from, self.turn_to, self._bends()
        onward = ~self.departs[source] & (target != self.reverse[source])
        onward &= (bend < _STRAIGHT_ON) | (exits[source] == 2)
        straightest_first = np.flatnonzero(onward)[np.argsort(bend[onward], kind='stable')]
        ends, first = np.unique(source[straightest_first], return_index=True)
        ahead[ends] = target[straightest_first[first]] + 1
        return ahead

    def _bends(self) -> Floats:
        """How far each turn is from going straight on."""
        return np.abs(self.turn_angle)

    def _next_of(self, marked: Flags) -> tuple[Indices, Floats]:
        if not marked.any():
            return np.full(len(self), -1), np.full(len(self), np.inf)
        distances, _, nearest = dijkstra(
            self._steps_back,
            indices=np.flatnonzero(marked),
            min_only=True,
            return_predecessors=True,
        )
        found = (self.ahead >= 0) & np.isfinite(distances[self.ahead])
        gaps = np.where(found, self.step + distances[self.ahead], np.inf)
        return np.where(found, nearest[self.ahead], -1), gaps

    def _find_lights(self, traffic_lights: Floats) -> Flags:
        """A light belongs to the junctions beside it or, with none, to the nearest place."""
        lit = np.zeros(self.place.max() + 1, bool)
        for light in traffic_lights:
            poses = self.near(light, _LIGHT_RADIUS)
            if self.junction[poses].any():
                lit[self.place[poses[self.junction[poses]]]] = True
            elif len(poses):
                lit[self.place[self.nearest(light)[1]]] = True
        return lit[self.place]
