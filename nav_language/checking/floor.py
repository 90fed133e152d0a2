"""A floor as the robot will see it."""

from dataclasses import dataclass

import numpy as np

from nav_language.checking.findings import Finding
from nav_language.checking.names import name_findings
from nav_language.checking.reach import Reach
from nav_language.indoor.building import Building
from nav_language.indoor.follower import FloorFollower
from nav_language.indoor.model import shipped_indoor_model
from nav_language.indoor.placing.poses import QUARTER
from nav_language.indoor.words import LEFT, RIGHT
from nav_language.route.floor import Floor
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.route.wording import listing
from nav_language.world import Landmark, OccupancyGrid, Pose, World
from nav_language.world.geometry import Flags, Floats
from nav_language.world.landmark import belonging_on

_SHORTEST, _CLEAR_OF_IT = 7.0, 2.5  # Metres of corridor, and from a junction's middle.


@dataclass(frozen=True)
class FloorReport:
    """The doors are all that directions can count; of the junctions, only those of corridors.

    Attributes:
        cut_off: Points of floor where the robot fits, but to which it has no way.
    """

    findings: list[Finding]
    places: tuple[Landmark, ...]
    doors: list[Landmark]
    junctions: Floats
    cut_off: Floats


def check_floor(
    world: World, grid: OccupancyGrid, radius: float = DEFAULT_RADIUS, start: Pose | None = None
) -> FloorReport:
    places = belonging_on(grid, world.landmarks)
    floor = Floor(grid, places, radius, world.keepout_mask)
    follower = FloorFollower(World(grid, places), floor, shipped_indoor_model(), min_confidence=0)
    reach = Reach(floor, start)
    findings = [*reach.findings(places), *name_findings(follower)]
    if strangers := sorted({f'"{each.name}"' for each in set(world.landmarks) - set(places)}):
        text = f'named on a different map, so not in use: {listing(strangers, "and")}'
        findings.append(Finding('warning', text))
    if not world.landmarks:
        findings.append(Finding('note', 'no place has a name yet; see nav-language places --help'))
    building = follower.building
    junctions = _junctions(building, reach.nodes[floor.planner.cells.nodes])
    cut_off = floor.planner.points[~reach.nodes]
    return FloorReport(findings, places, building.layout.doors, junctions, cut_off)


def _junctions(building: Building, reached: Flags) -> Floats:
    """Where a robot in a corridor sees a turning into another; furniture makes many more."""
    poses, turnings = building.poses, building.walker.openings.turnings
    length = poses.sight + poses.sight[poses.turned(2 * QUARTER)]
    width = poses.beside(LEFT) + poses.beside(RIGHT)
    in_a_corridor = np.append(poses.enclosed & (length > np.maximum(2 * width, _SHORTEST)), False)
    marked = np.zeros(len(poses.cells), bool)
    for side in (LEFT, RIGHT):
        seeing = np.flatnonzero(turnings[side] & (poses.heading % QUARTER == 0))
        for way in (2 * QUARTER, side * QUARTER):
            dead_ahead = poses.lanes(poses.turned(way)[seeing], _CLEAR_OF_IT)[len(seeing) :]
            seeing = seeing[in_a_corridor[dead_ahead[:, -1]]]
        marked[poses.cell[seeing]] = True
    cells = np.flatnonzero(poses.cells.widened(np.flatnonzero(marked & reached)))
    patches, points = poses.cells.pieces(cells), poses.cells.points[cells]
    middles = [points[patches == patch].mean(axis=0) for patch in np.unique(patches)]
    return np.reshape(middles, (-1, 2))
