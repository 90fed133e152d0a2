"""Passing a landmark on a given side.

A gate is a line drawn outwards from the landmark, halfway round from where the robot comes
to where it goes next. The path crosses it once, forwards, and is barred from it otherwise.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from nav_language.route.planner import GridPlanner, Target
from nav_language.route.route import Side
from nav_language.route.surroundings import PASSING_REACH, Surroundings
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import (
    Floats,
    ahead_and_left,
    distances_along,
    points_along,
    resample,
    unit,
    winding,
    yaw_of,
)

_APPROACH = 1.5
_BARRIER_LENGTH = 8.0
_OVERSHOOT = 0.5
_GATE_SHARES = (0.5, 0.35, 0.65, 0.2, 0.8)


@dataclass(frozen=True)
class Passage:
    """A way past a landmark.

    Attributes:
        path: From the start to just through the gate.
        barrier: What the path onwards may not cross, lest it double back.
        beyond: Where to stop if the route ends by passing.
    """

    path: Floats
    pose: Pose
    barrier: Floats
    beyond: Target


class Passer:
    """Finds ways past landmarks."""

    def __init__(self, planner: GridPlanner, surroundings: Surroundings) -> None:
        self._planner = planner
        self._surroundings = surroundings

    def find(
        self,
        landmark: Landmark,
        side: Side,
        start: Floats,
        onward: Floats | None,
        barrier: Floats | None,
    ) -> Passage | None:
        """A way from `start` past a landmark towards `onward`, or None if that side has none."""
        sense = -1 if side == 'left' else 1
        coming = self._bearing_of_approach(landmark, start)
        sweep = math.pi
        if onward is not None:
            sweep = sense * (self._bearing_of_approach(landmark, onward) - coming) % math.tau
            if sweep < 1 and math.dist(start, onward) < landmark.distance_to(onward):
                sweep += math.tau  # Out round the landmark and back.
        # With nowhere to go on to, an early gate would let the robot stop before it is past.
        for share in (each for each in _GATE_SHARES if onward is not None or each >= 0.5):
            bearing = coming + sense * sweep * share
            passage = self.through(landmark, bearing, sense, start, barrier)
            if passage and sense * winding(passage.path, landmark.centre) > 0:
                return passage
        return None

    def _bearing_of_approach(self, landmark: Landmark, origin: Floats) -> float:
        """The direction, from a landmark's centre, in which a path from `origin` comes up."""
        nodes, gaps = self._surroundings.beside(landmark, PASSING_REACH)
        entry = self._planner.around(origin, _APPROACH)
        if len(entry.nodes):
            origin = self._planner.points[entry.nodes[entry.penalties.argmin()]]
            path = self._planner.plan(origin, Target(nodes, 2 * gaps))
            if path is not None:
                origin = points_along(path, distances_along(path)[-1:] - _APPROACH)[0]
        return yaw_of(origin - landmark.centre)

    def through(
        self,
        landmark: Landmark,
        bearing: float,
        sense: int,
        start: Floats,
        earlier_barrier: Floats | None,
    ) -> Passage | None:
        """Through the gate at a bearing from the centre; counter-clockwise if `sense` is 1."""
        planner, centre = self._planner, landmark.centre
        outward, heading = unit(bearing), bearing + sense * math.pi / 2
        forward = unit(heading)
        nodes, gaps = self._surroundings.beside(landmark, PASSING_REACH)
        out, across = ahead_and_left(planner.points[nodes] - centre, outward)
        gaps = np.minimum(gaps, out - _hull_radius(landmark, outward))
        on_gate = (np.abs(across) <= planner.spacing) & (gaps > planner.radius)
        awkwardness = np.abs(gaps - planner.radius - 0.4) + 2 * planner.crowding[nodes]
        margin = 1.5 * planner.spacing * forward
        for node in nodes[on_gate][np.argsort(awkwardness[on_gate], kind='stable')]:
            gate = planner.points[node]
            room = planner.clearance_along(gate - margin, gate + margin).min()
            if room >= planner.radius - planner.grid.resolution:
                break
        else:
            return None

        barrier = self._barrier(landmark, gate, start)
        fences = barrier if earlier_barrier is None else np.vstack([barrier, earlier_barrier])
        entry = planner.around(gate - margin, planner.spacing)
        path = planner.plan(start, entry, fences)
        if path is None:
            return None
        far_end = (landmark.points @ forward).max() + _OVERSHOOT
        shortfall = np.maximum(far_end - planner.points[nodes] @ forward, 0)
        beyond = Target(nodes, 2.5 * shortfall + 2 * planner.crowding[nodes])
        path = np.vstack([path[:-1], gate - margin, gate + margin])
        return Passage(path, Pose.at(path[-1], heading), barrier, beyond)

    def _barrier(self, landmark: Landmark, gate: Floats, start: Floats) -> Floats:
        """From the landmark through the gate to the next wall; and round an area, to keep off."""
        planner, centre = self._planner, landmark.centre
        spacing = planner.spacing / 4
        far = gate + _BARRIER_LENGTH * unit(yaw_of(gate - centre))
        outer = resample(np.array([gate, far]), spacing)
        open_floor = np.logical_and.accumulate(planner.grid.sample(planner.free, outer) > 0)
        parts = [resample(np.array([centre, gate]), spacing), outer[open_floor]]
        if landmark.is_region and landmark.distance_to(start) > planner.spacing:
            parts.append(landmark.outline(spacing))
        return np.vstack(parts)


def _hull_radius(landmark: Landmark, direction: Floats) -> float:
    """How far a landmark reaches from its centre, its hollows filled."""
    thickened = landmark.points[:, None] - landmark.centre + 0.01 * unit([0.0, 2.1, 4.2])
    faces = ConvexHull(thickened.reshape(-1, 2)).equations
    facing = faces[:, :2] @ direction
    return float((-faces[facing > 1e-9, 2] / facing[facing > 1e-9]).min())
