"""Taking a traveller from one run onto another."""

from collections.abc import Collection, Sequence

from nav_language.interpreter.plain.orders import Spot
from nav_language.interpreter.plain.traveller import Traveller
from nav_language.world import StreetGraph
from nav_language.world.junctions import Branch, Junctions
from nav_language.world.runs import Passage, Run, run_from


class Stepper:
    """Lays out each run once, up to `horizon` metres long."""

    def __init__(self, roads: StreetGraph, junctions: Junctions, horizon: float) -> None:
        self._roads = roads
        self._junctions = junctions
        self._horizon = horizon
        self._runs: dict[tuple[int, Collection[int], bool], Run] = {}

    def starting(self, pose: int) -> Traveller:
        return Traveller(self.run(pose))

    def run(self, pose: int, following: Collection[int] = (), *, leaving: bool = False) -> Run:
        key = (pose, following, leaving)
        if key not in self._runs:
            self._runs[key] = run_from(
                self._roads, self._junctions, pose, self._horizon, following, leaving=leaving
            )
        return self._runs[key]

    def onto(
        self, traveller: Traveller, way: Sequence[int], following: Collection[int] = ()
    ) -> Traveller:
        """Go on by some poses, the last of which begins a new run."""
        *behind, pose = [*traveller.poses, *way[way[0] == traveller.poses[-1] :]]
        sights = tuple((min(at, len(behind)), place) for at, place in traveller.sights)
        run = self.run(pose, following, leaving=bool(self._roads.departs[pose]))
        return Traveller(run, tuple(behind), cost=traveller.cost, sights=sights)

    def take(
        self, traveller: Traveller, passage: Passage, branch: Branch, cost: float, spot: Spot
    ) -> Traveller:
        following = spot.names[0].landmarks if spot.names else ()
        return self.onto(traveller.moved(passage.first, cost), branch.poses, following)

    def turned_around(self, traveller: Traveller) -> Traveller:
        back = int(self._roads.reverse[traveller.poses[-1]])
        if traveller.poses[1:]:
            return self.onto(traveller, [back])
        return Traveller(self.run(back), tuple(traveller.poses), cost=traveller.cost)
