"""The streets as a speaker sees them: a road has no junction with its pavements and driveways."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from nav_language.world.geometry import Flags, Floats, Indices, Pose, ahead_and_left, unit
from nav_language.world.streets import StreetGraph
from nav_language.world.tiles import TileGraph
from nav_language.world.traits import Trait

_SAME_NAME_BEND = 0.5  # A bend counts this much where the street keeps its name.
_STOP_LINE, _LONGEST_MOUTH = 35.0, 20.0
_ON_THE_ROAD, _BESIDE_THE_ROAD, _ACROSS_A_VERGE = 5.0, 16.0, 28.0
_PARALLEL = math.cos(math.radians(30))


def as_spoken_of(graph: StreetGraph) -> StreetGraph:
    """A graph with the same poses, on which directions can be counted off."""
    plain = not graph.traits.any() and (graph.street < 0).all()
    if plain or isinstance(graph, TileGraph):
        return graph
    mouths = set(_mouths(graph))
    ways = [
        replace(way, traits=way.traits & ~Trait.MINOR) if index in mouths else way
        for index, way in enumerate(graph.ways)
    ]
    return Roads(ways, graph.traffic_lights, graph.barriers, graph.walls, graph.mini_roundabouts)


def _mouths(graph: StreetGraph) -> Iterator[int]:
    """The minor ways by which a road that stops at the pavement gets out onto another."""
    road = ~graph.has(Trait.MINOR)
    roads = np.bincount(graph.place[graph.departs & road], minlength=len(graph))[graph.place]
    for pose in np.flatnonzero(road & ~graph.departs & (roads == 1)).tolist():
        ways, metres = [], 0.0
        while graph.ahead[pose] >= 0 and metres < _LONGEST_MOUTH:
            metres, pose = metres + graph.step[pose], graph.ahead[pose]
            ways.append(int(graph.way[pose]))
            if roads[pose]:
                yield from ways
                break


class Roads(StreetGraph):
    """From a road only roads lead off; from a minor way, all do."""

    def locate(self, pose: Pose) -> Indices:
        """A robot on a pavement is spoken to as if it were on the road beside it."""
        poses = super().locate(pose)
        if not len(poses) or not self.has(Trait.MINOR, poses).any():
            return poses
        own = poses[0]
        roads = self.near(pose.point, _ACROSS_A_VERGE)
        roads = roads[~self.has(Trait.MINOR | Trait.TUNNEL, roads) & ~self.closed[roads]]
        offsets = pose.point - self.points[roads]
        ahead, left = np.abs(ahead_and_left(offsets, self.forward[roads]))
        widest = _ACROSS_A_VERGE if self.has(Trait.PAVEMENT, own) else _BESIDE_THE_ROAD
        facing = self.forward[own] if math.isnan(pose.yaw) else unit(pose.yaw)
        beside = (self.forward[roads] @ facing > _PARALLEL) & (left < widest)
        beside &= (self.street[own] < 0) | (self.street[own] == self.street[roads])
        fits = (beside | (left < _ON_THE_ROAD)) & (ahead < 2 * _ON_THE_ROAD)
        fits &= self.forward[roads] @ facing > 0.5
        if not fits.any():
            return poses
        best = roads[fits][np.hypot(*offsets[fits].T).argmin()]
        return np.array([best, self.reverse[best]] if math.isnan(pose.yaw) else [best])

    def _count_exits(self) -> Indices:
        minor = self.has(Trait.MINOR)
        roads = np.bincount(self.place[self.departs & ~minor], minlength=len(self))[self.place]
        return np.where(minor, super()._count_exits(), roads)

    def _find_turns(self) -> tuple[Indices, Indices]:
        sources, targets = super()._find_turns()
        seen = self.has(Trait.MINOR, sources) | ~self.has(Trait.MINOR, targets)
        return sources[seen], targets[seen]

    def _find_ahead(self, exits: Indices) -> Indices:
        """Round a corner into another road is not straight on, if a minor way is."""
        ahead = super()._find_ahead(exits)
        sources, targets = super()._find_turns()
        straight = (self.forward[sources] * self.forward[targets]).sum(axis=1) > _PARALLEL
        ends = sources[straight & self.has(Trait.MINOR, targets) & ~self.departs[sources]]
        ends = ends[(ahead[ends] >= 0) & ~self.has(Trait.MINOR, ends)]
        corner = (self.forward[ends] * self.forward[ahead[ends] - 1]).sum(axis=1) < 0.5
        renamed = (self.street[ends] < 0) | (self.street[ends] != self.street[ahead[ends]])
        ahead[ends[corner & renamed]] = -1
        return ahead

    def _bends(self) -> Floats:
        before, after = self.street[self.turn_from], self.street[self.turn_to]
        bends = np.abs(self.turn_angle)
        curving = (before == after) & (before >= 0) & (bends < math.radians(70))
        return bends * np.where(curving, _SAME_NAME_BEND, 1)

    def _find_lights(self, traffic_lights: Floats) -> Flags:
        """Lights are often mapped at their stop lines, well short of the junction."""
        junctions = np.flatnonzero(self.junction & ~self.has(Trait.MINOR | Trait.TUNNEL))
        lit = np.zeros(self.place.max() + 1, bool)
        alone = np.ones(len(traffic_lights), bool)
        if len(junctions) and len(traffic_lights):
            gaps, closest = cKDTree(self.points[junctions]).query(traffic_lights)
            alone = gaps > _STOP_LINE
            lit[self.place[junctions[closest[~alone]]]] = True
        for light in traffic_lights[alone]:
            poses = self.near(light, _BESIDE_THE_ROAD)
            poses = poses[~self.has(Trait.MINOR, poses)]
            if len(poses):
                lit[self.place[poses[np.hypot(*(self.points[poses] - light).T).argmin()]]] = True
        return lit[self.place]
