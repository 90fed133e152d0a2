"""The floor to keep off, round places that are to be avoided."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nav_language.route.planner import DEFAULT_RADIUS, GridPlanner
from nav_language.route.route import Zone
from nav_language.world import Landmark
from nav_language.world.geometry import Flags, Floats

_PAST_A_DOOR = 1.8  # Not to pass a door is to keep out of the corridor before it.
BERTHS = ((1.8, 0.4), (1.3, 0.25), (0.8, 0.1), (0.4, 0.0))
"""Metres to keep from a thing and from a room or area, the widest first."""
_KEPT_ON_A_DETOUR = 0.6


@dataclass(frozen=True)
class Keepout:
    """A fence for the planner, and the cells inside it."""

    fence: Floats
    cells: Flags
    zones: tuple[Zone, ...]

    @classmethod
    def round(
        cls,
        planner: GridPlanner,
        landmarks: Sequence[Landmark],
        berth: tuple[float, float],
        start: Floats,
    ) -> 'Keepout':
        """Where the start is closer than the berth, the robot comes no closer than it is."""
        fences, cells, spacing = [], np.zeros(len(planner.cells), bool), planner.spacing
        zones = []
        for landmark in landmarks:
            wanted = margin_from(landmark, berth, planner.radius)
            margin = max(min(wanted, landmark.distance_to(start) - 2 * spacing), 0)
            reach = np.hypot(*np.ptp(landmark.points, axis=0)) / 2 + margin + spacing
            points = planner.points[planner.around(landmark.centre, reach).nodes]
            gaps = landmark.distances_to(points)
            fences.append(points[(gaps > max(margin - 1.5 * spacing, 0)) & (gaps <= margin)])
            if _is_area(landmark) and margin < 2 * spacing:
                fences.append(landmark.outline(spacing / 2))
            cells |= planner.cells.distances_to(landmark, margin + spacing) <= margin + spacing
            zones.append(Zone(landmark, _KEPT_ON_A_DETOUR * margin))
        return cls(np.vstack(fences), cells, tuple(zones))


def margin_from(place: Landmark, berth: tuple[float, float], radius: float) -> float:
    """A wider robot keeps farther off, but for the berths that squeeze by a room's door."""
    margin = berth[_is_area(place)] * (_PAST_A_DOOR if place.kind == 'door' else 1)
    squeezes = _is_area(place) and berth != BERTHS[0]
    return margin if squeezes else margin + max(radius - DEFAULT_RADIUS, 0)


def _is_area(place: Landmark) -> bool:
    return place.is_region and len(place.points) > 2
