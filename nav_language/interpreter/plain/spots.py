"""Where on a run a spot may be, and what each choice costs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.spatial import cKDTree

from nav_language.interpreter.plain.costs import (
    ALMOST_MET,
    MISCOUNTED,
    NOT_THE_FIRST,
    SET_BACK,
    WRONG_SIDE,
)
from nav_language.interpreter.plain.naming import Name
from nav_language.interpreter.plain.orders import Spot
from nav_language.interpreter.plain.traveller import Traveller
from nav_language.route.street import BESIDE
from nav_language.world import Landmark, StreetGraph
from nav_language.world.addresses import is_house
from nav_language.world.geometry import Flags, Floats, Indices, ahead_and_left
from nav_language.world.runs import Passage
from nav_language.world.traits import Trait

_CLOSE, _IN_SIGHT, _AT_A_CORNER = 28.0, 70.0, 55.0
_VAGUE_SHARE, _LEAST_VAGUE = 0.25, 25.0
_SPANS = {'bridge': Trait.BRIDGE, 'tunnel': Trait.TUNNEL}
_MOST_CHOICES = 4


class Spotter:
    """Each method yields the traveller moved on to where a spot may be."""

    def __init__(self, graph: StreetGraph, landmarks: Sequence[Landmark]) -> None:
        self._graph = graph
        self._landmarks = landmarks

    def find(self, traveller: Traveller, spot: Spot, *, past: bool) -> Iterator[Traveller]:
        if spot.noun == 'distance':
            yield from self.walked(traveller, spot.metres)
            return
        if spot.noun == 'place':
            found = self._places(traveller, spot, past)
        elif spot.noun in _SPANS:
            found = self._spans(traveller, _SPANS[spot.noun], past)
        elif spot.noun == 'end':
            found = self._ends(traveller, spot)
        elif spot.noun == 'street':
            found = self._streets(traveller, spot.names[0])
        elif spot.noun == 'light':
            found = self._counted(traveller, spot, self._lights(traveller))
        elif spot.noun == 'crossroads':
            loosely = self._junctions(traveller, replace(spot, noun='junction'))
            found = chain(
                self._counted(traveller, spot, self._junctions(traveller, spot)),
                self._counted(traveller.charged(SET_BACK), spot, loosely),
            )
        else:
            found = self._counted(traveller, spot, self._junctions(traveller, spot))
        for each in found:
            if spot.metres:
                yield from self.walked(each, spot.metres)
            elif not past:
                yield each
            elif each.at is None or each.at.onward:
                yield replace(
                    each, index=each.at.last if each.at else each.index, at=None, tied=False
                )

    def walked(self, traveller: Traveller, metres: float) -> Iterator[Traveller]:
        vague = max(_VAGUE_SHARE * abs(metres), _LEAST_VAGUE)
        beyond = traveller.metres + metres - traveller.run.along[-1]
        if beyond < vague and traveller.metres + metres >= 0:
            moved = traveller.moved(
                traveller.index_after(metres), NOT_THE_FIRST * (beyond > vague / 2)
            )
            yield replace(moved, slack=vague, tied=True)

    def describes(self, traveller: Traveller, spot: Spot) -> bool:
        """Whether a spot is the junction just come to: "go two blocks and stop at the lights"."""
        at = traveller.at
        if at is None or spot.count or spot.metres:
            return False
        fits = {'light': at.junction.lit, 'roundabout': at.junction.roundabout, 'street': True}
        fits |= {
            'place': True,
            'junction': True,
            'crossroads': True,
            'fork': at.forks,
            'end': not at.onward,
        }
        named = all(self.meets(traveller.run.poses, at, name) for name in spot.names)
        return fits.get(spot.noun, False) and named

    def meets(self, run_poses: Sequence[int], passage: Passage, name: Name) -> bool:
        """Whether a street runs into a junction, or a place stands at it."""
        graph, pose = self._graph, run_poses[passage.first]
        if name.sort == 'street':
            streets = [graph.street[pose], *(each.street for each in passage.junction.branches)]
            if np.isin(streets, name.landmarks).any():
                return True
        reach = _CLOSE if name.sort == 'street' else _AT_A_CORNER
        points = graph.points[run_poses[passage.first : passage.last + 1]]
        return bool(name.landmarks) and self._gaps(points, name.landmarks).min() < reach

    def _gaps(self, points: Floats, indices: Sequence[int]) -> Floats:
        return cKDTree(np.vstack([self._landmarks[i].points for i in indices])).query(points)[0]

    def _junctions(self, traveller: Traveller, spot: Spot) -> list[tuple[int, Passage | None]]:
        passages = traveller.ahead(0 if spot.count else traveller.slack)
        if traveller.underfoot and not spot.count and (spot.names or spot.noun != 'junction'):
            passages.insert(0, traveller.underfoot)
        found: list[tuple[int, Passage | None]] = []
        for each in passages:
            times = {
                'junction': each.is_junction or bool(spot.names),
                'crossroads': len(each.junction.branches) > 2,
                'turning': each.is_junction * len(each.turnings(spot.side)),
                'roundabout': each.junction.roundabout,
                'fork': each.forks,
                'mainroad': self._joins_a_main_road(each),
            }.get(spot.noun, 0)
            found += [(each.first, each)] * times
        return found

    def _joins_a_main_road(self, passage: Passage) -> bool:
        others = [
            each.poses[-1] for each in passage.junction.branches if each is not passage.onward
        ]
        return bool(self._graph.has(Trait.MAIN, others).any())

    def _lights(self, traveller: Traveller) -> list[tuple[int, Passage | None]]:
        """Those at junctions, and those at crossings between."""
        run = traveller.run
        found: list[tuple[int, Passage | None]] = [
            (each.first, each) for each in traveller.ahead(traveller.slack) if each.junction.lit
        ]
        taken = [run.along[i] for p in run.passages if p.junction.lit for i in (p.first, p.last)]
        for index in np.flatnonzero(self._graph.light[run.poses]).tolist():
            apart = all(abs(run.along[index] - each) > BESIDE for each in taken)
            if index > traveller.index and apart:
                found.append((index, None))
                taken.append(run.along[index])
        return sorted(found, key=lambda each: each[0])

    def _counted(
        self, traveller: Traveller, spot: Spot, found: list[tuple[int, Passage | None]]
    ) -> Iterator[Traveller]:
        if traveller.limit is not None:  # "The junction before the bridge."
            found = [each for each in found if each[0] < traveller.limit][::-1]
        rank = 0
        for number, (index, passage) in enumerate(found, 1):
            poses = traveller.run.poses
            absent = [e for e in spot.names if not (passage and self.meets(poses, passage, e))]
            vital = any(name.sort == 'street' or not spot.count for name in absent)
            if vital or (spot.count and abs(number - spot.count) > 1):
                continue
            cost = MISCOUNTED * (number != spot.count) if spot.count else NOT_THE_FIRST * rank
            cost += MISCOUNTED * bool(absent)
            moved = traveller.moved(index, cost, passage)
            yield moved if passage else replace(moved, slack=_CLOSE, tied=True)
            rank += 1
            if rank == _MOST_CHOICES:
                return

    def _streets(self, traveller: Traveller, name: Name) -> Iterator[Traveller]:
        run, graph = traveller.run, self._graph
        passages = [traveller.underfoot] if traveller.underfoot else []
        on_it = np.isin(graph.street[run.poses], name.landmarks)
        met = [
            each
            for each in passages + traveller.ahead(traveller.slack)
            if any(branch.street in name.landmarks for branch in each.junction.branches)
            and not on_it[each.first]
        ]
        for rank, passage in enumerate(met[:_MOST_CHOICES]):
            yield traveller.moved(passage.first, NOT_THE_FIRST * min(rank, 1), passage)
        if met or on_it[traveller.index]:
            return
        # A path or a square, or a street that joins only the far carriageway.
        gaps = self._gaps(graph.points[run.poses], name.landmarks)
        for visit in _visits(gaps < _CLOSE, traveller.index)[:1]:
            index = int(visit[gaps[visit].argmin()])
            moved = traveller.moved(index, ALMOST_MET * (gaps[index] > 1))
            yield replace(moved, slack=_CLOSE, tied=True)

    def _places(self, traveller: Traveller, spot: Spot, past: bool) -> Iterator[Traveller]:
        run, graph = traveller.run, self._graph
        points, first = graph.points[run.poses], traveller.index_after(-traveller.slack)
        tree = cKDTree(points)
        found: list[tuple[int, float, Landmark]] = []
        places = [self._landmarks[index] for index in spot.names[0].landmarks]
        owners = np.repeat(np.arange(len(places)), [len(place.points) for place in places])
        close = tree.query(np.vstack([place.points for place in places]))[0] < _IN_SIGHT
        for place in (places[owner] for owner in np.unique(owners[close])):
            gaps, closest = cKDTree(place.points).query(points)
            for visit in _visits(gaps < _IN_SIGHT, first):
                # A street that winds round a large place comes to it at the first approach.
                approach = visit[_visits(gaps[visit] < max(gaps[visit].min() + 3, _CLOSE), 0)[0]]
                level = approach[gaps[approach] < gaps[approach].min() + 3]
                index = int(level[-1] if past else level[len(level) // 2])
                offset = place.points[closest[index]] - points[index]
                ahead, left = ahead_and_left(offset, graph.forward[run.poses[index]])
                street = self._landmarks[graph.street[run.poses[index]]].name
                on_it = is_house(place) and place.name.startswith(street)
                elsewhere = len(places) > 1 and is_house(place) and not on_it
                if elsewhere or (index == first and ahead < -_CLOSE / 2):
                    continue
                cost = SET_BACK * max(float(gaps[index]) - _CLOSE, 0) / (BESIDE - _CLOSE)
                cost *= not on_it
                found.append((index, cost + WRONG_SIDE * bool(spot.side * left < -2), place))
        found.sort(key=lambda each: each[0])
        nearer: list[float] = []
        for index, cost, place in found[: 2 * _MOST_CHOICES]:
            passed = sum(metres < run.along[index] - _CLOSE for metres in nearer)
            moved = traveller.moved(index, cost + NOT_THE_FIRST * min(passed, 1.5)).seeing(place)
            yield replace(moved, slack=_CLOSE / 2 if past else _AT_A_CORNER, tied=not past)
            nearer += [run.along[index]] * bool(cost < SET_BACK)

    def _spans(self, traveller: Traveller, trait: Trait, past: bool) -> Iterator[Traveller]:
        spans = _visits(self._graph.has(trait, traveller.run.poses), traveller.index)
        for rank, span in enumerate(spans[:2]):
            index = int(span[-1] if past else max(span[0] - 1, traveller.index))
            moved = traveller.moved(index, NOT_THE_FIRST * rank)
            yield replace(moved, slack=1.0 if past else _CLOSE, tied=not past)

    def _ends(self, traveller: Traveller, spot: Spot) -> Iterator[Traveller]:
        """A street ends where there is no way on; less surely, where only its name does."""
        run, street = traveller.run, self._graph.street
        names = [name for name in spot.names[:1] if name.sort == 'street']
        own = names[0].landmarks if names else (street[run.poses[traveller.index + 1 :][:2]][-1:])
        cost, places = 0.0, self._graph.place[run.poses]
        for passage in traveller.ahead(traveller.slack):
            if passage.onward is None:
                break
            if places[passage.first] in places[passage.last + 1 :]:  # It ends in a loop.
                yield traveller.moved(passage.first, cost, passage)
                return
            leaves = street[run.poses[passage.first]] in own and passage.onward.street not in own
            bends = abs(passage.onward.angle) > math.radians(50)
            if leaves and (names or bends or passage.junction.roundabout):
                yield traveller.moved(passage.first, cost, passage)
                cost += NOT_THE_FIRST
            elif leaves or (bends and passage.is_junction):
                far = run.along[-1] - run.along[passage.first] > 4 * _IN_SIGHT or not run.ends
                yield traveller.moved(passage.first, cost + SET_BACK * (2 - far) / 2, passage)
                cost += SET_BACK * leaves * far / 2
        if run.ends and len(run.poses) - 1 > traveller.index_after(-traveller.slack):
            last = run.passages[-1] if run.passages and not run.passages[-1].onward else None
            yield traveller.moved(len(run.poses) - 1, cost, last)


def _visits(flags: Flags, first: int) -> list[Indices]:
    """The indices of each unbroken stretch, from some index on."""
    indices = first + np.flatnonzero(flags[first:])
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1) if len(indices) else []
