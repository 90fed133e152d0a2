"""Places that the robot cannot get to."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from nav_language.checking.findings import Finding
from nav_language.route.floor import Floor
from nav_language.route.route import NoRouteError
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Flags


class Reach:
    """The floor that the robot can drive on from its start or, without one, the largest floor.

    Attributes:
        nodes: For each of the planner's nodes, whether it is on that floor.
    """

    def __init__(self, floor: Floor, start: Pose | None) -> None:
        self._floor, self._planner = floor, floor.planner
        cells = floor.planner.cells
        pieces = cells.pieces(np.arange(len(cells)))[cells.of_node]
        home = np.bincount(pieces, minlength=1).argmax()
        self._stranded = None
        try:
            home = pieces[floor.planner.node_at(start.point)] if start else home
        except NoRouteError:
            self._stranded = start
        self.nodes: Flags = pieces == home
        self._free_pieces, _ = ndimage.label(floor.planner.free)
        self._own_pieces = np.unique(self._free_piece_of(self.nodes))

    def findings(self, landmarks: Sequence[Landmark]) -> Iterator[Finding]:
        if not self.nodes.any():
            yield Finding(
                'error',
                f'the map has no floor for a robot of radius {self._planner.radius:g} m; '
                'look at its resolution, negate and free_thresh',
            )
            return
        if start := self._stranded:
            yield Finding(
                'error',
                f'the robot at ({start.x:.2f}, {start.y:.2f}) is not on open floor; '
                'set its pose in RViz, or give another --start',
            )
        for place in landmarks:
            if fault := self._fault_of(place):
                x, y = place.centre
                yield Finding('error', f'"{place.name}" at ({x:.2f}, {y:.2f}) {fault}', (place,))

    def _fault_of(self, place: Landmark) -> str | None:
        planner, grid = self._planner, self._planner.grid
        if not len(grid.cover(place.points)[0]):
            left, right, bottom, top = grid.extent
            return (
                f'is off the map, which spans x {left:g} to {right:g} and y {bottom:g} to {top:g}; '
                'give its position in metres in the map frame'
            )
        nodes = self._floor.surroundings.target(place).nodes
        if not len(nodes):
            return 'has no floor near it; move it out of the wall, or map the space round it'
        if self.nodes[nodes].any():
            outlined = place.is_region and len(place.points) > 2
            if outlined and place.distances_to(planner.points[nodes]).all():
                return 'has no floor inside it, so the robot would stop outside; redraw it'
            return None
        if np.isin(self._free_piece_of(nodes), self._own_pieces).any():
            return (
                f'cannot be reached by a robot of radius {planner.radius:g} m: every way is too '
                "narrow, or closed by an object's outline or the keepout mask"
            )
        return 'is cut off by walls or unexplored space; if a door was shut, erase it from the map'

    def _free_piece_of(self, nodes: np.ndarray) -> np.ndarray:
        return self._free_pieces[self._planner.grid.index(self._planner.points[nodes])]
