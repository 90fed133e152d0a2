"""Directions on a city's streets: by exact geometry, by the lattice, or by both."""

import math
import re
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from nav_language.answer import NOT_ALL_FOLLOWED
from nav_language.interpreter.decoding import SAME_PLACE
from nav_language.interpreter.plain.cues import Cues, cues_in
from nav_language.interpreter.plain.grammar import Script, script_of
from nav_language.interpreter.plain.naming import Name, Namer
from nav_language.interpreter.plain.search import Found, MisfitError, PlainFollower
from nav_language.interpreter.plain.vocabulary import COMPASS
from nav_language.interpreter.respelling import Respeller
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Token, tokenize
from nav_language.route import Route
from nav_language.route.route import NoRouteError
from nav_language.route.street import BESIDE
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import corners, resample, wrap
from nav_language.world.traits import Trait

Guess = tuple[Route, list[str]]
"""A route, and reasons to doubt it."""

PROSE = 28  # Tokens; the corpora's directions are longer, and full of description.
_UNLEARNED = {'roundabout', 'exit', *COMPASS}
_MOST_UNREAD = 3
_SURE = 0.7
_WINDING, _SQUARE = 6.0, math.radians(60)


@dataclass(frozen=True)
class Heard:
    """An utterance's tokens, its cues and, if the grammar can read them, its script."""

    tokens: list[Token]
    cues: Cues
    script: Script | None

    @property
    def is_prose(self) -> bool:
        """Whether it is like what the lattice learned from, and unlike what the grammar knows."""
        named = any(name.sort == 'street' for name in self.cues.names)
        return len(self.tokens) >= PROSE and not named and not self.is_unlearned

    @property
    def is_unlearned(self) -> bool:
        return not _UNLEARNED.isdisjoint(self.cues.text.split())

    @property
    def follows_a_street(self) -> bool:
        return bool(self.script and any(order.verb == 'follow' for order in self.script.orders))

    @property
    def directs(self) -> bool:
        """Whether it is directions beyond doubt, even if the reader takes it for chatter."""
        script = self.script
        verbs = {order.verb for order in script.orders} if script and not script.unread else set()
        return 'exit' in verbs or {'head', 'reach'} <= verbs or {'follow', 'reach'} <= verbs


class City:
    """What is prepared once for an OpenStreetMap map.

    Args:
        english: The words that the reader knows.
    """

    def __init__(
        self, world: World, ground: StreetGraph, names: NameIndex, english: Container[str]
    ) -> None:
        self._world = world
        self._respeller = Respeller(world.landmarks, names, english)
        self.namer = Namer(world.landmarks, names, english)
        self._plain = PlainFollower(world, ground)
        self.roads = self._plain.roads

    def split(self, text: str, start: Pose) -> list[Token | Name]:
        """Raises NoRouteError for a house number that is not on the map."""
        return self.namer.split(self._respeller.tokens(text, start.point))

    def named(self, words: str) -> list[int]:
        """The landmarks that some words name, once they have been respelt."""
        names = self.namer.split(self._respeller.with_addresses(tokenize(f'the {words}')))
        return [index for name in names if isinstance(name, Name) for index in name.landmarks]

    def hear(self, text: str, start: Pose) -> Heard:
        """Raises NoRouteError for a house number that is not on the map."""
        tokens = self._respeller.tokens(text, start.point)
        cues = cues_in(self.namer.split(tokens))
        return Heard(tokens, cues, script_of(cues))

    def plainly(self, heard: Heard, start: Pose) -> Route | None:
        """The exact route, if there is one and nothing speaks against it."""
        try:
            found = self._exactly(heard, start)
        except MisfitError:
            return None
        return found.route if found and not found.doubts else None

    def follow(
        self, heard: Heard, start: Pose, lattice: Callable[[], Guess], *, always_move: bool
    ) -> Guess:
        """Geometry has the last word on terse directions, and the lattice on prose.

        Raises:
            NoRouteError: The directions cannot be driven.
        """
        lattice = cache(lattice)
        with suppress(NoRouteError):
            if heard.is_prose and _is_sure(guess := self._checked(heard, *lattice())):
                return guess
        try:
            found = self._exactly(heard, start)
        except NoRouteError as error:
            if heard.is_prose or always_move:
                return self._checked(heard, *lattice())
            if isinstance(error, MisfitError) and (rescue := self._rescue(heard, lattice)):
                return rescue, []
            raise
        if found is None:
            return self._checked(heard, *lattice())
        if not found.doubts and not heard.is_prose:
            return found.route, []
        try:
            route, doubts = self._checked(heard, *lattice())
        except NoRouteError:
            return found.route, found.doubts or [NOT_ALL_FOLLOWED]
        sure = _is_sure((route, doubts))
        if _agree(route, found.route):
            if not found.doubts:
                best = found.route if doubts else route
                return replace(best, confidence=max(route.confidence, found.route.confidence)), []
            if sure and found.anchored:
                return route, []
        elif heard.is_prose and (found.doubts or not found.anchored):
            return route, doubts
        elif found.doubts and sure and self._arrives(heard, route):
            return route, []
        return found.route, found.doubts

    def _exactly(self, heard: Heard, start: Pose) -> Found | None:
        if heard.script is None:
            return None
        found = self._plain.follow(heard.script, start)
        # Each order that fits the streets vouches a little for the reading of the others.
        vouching = sum(order.verb != 'straight' for order in heard.script.orders) - 1
        if heard.script.unread > min(2 * vouching, _MOST_UNREAD * (1 + found.anchored)):
            return replace(found, doubts=[*found.doubts, NOT_ALL_FOLLOWED])
        return found

    def _rescue(self, heard: Heard, lattice: Callable[[], Guess]) -> Route | None:
        """The lattice's route, if names on the map vouch for it."""
        try:
            route, doubts = self._checked(heard, *lattice())
        except NoRouteError:
            return None
        return route if not doubts and self._arrives(heard, route) else None

    def _checked(self, heard: Heard, route: Route, doubts: list[str]) -> Guess:
        """The lattice is as sure of itself on streets unlike any that it learned on."""
        missed = [
            f'My route does not come to {self._world.landmarks[name.landmarks[0]].name}.'
            for name in heard.cues.names
            if name.sort == 'street' and self._gap(name, route) > SAME_PLACE
        ]
        rings = bool(self.roads.has(Trait.ROUNDABOUT, route.graph_poses).any())
        spans = not {'bridge', 'tunnel'}.isdisjoint(heard.cues.text.split())
        lost = re.search(r' onto U', heard.cues.text)
        strange = (spans or lost or _winds(route)) and not heard.is_prose
        strange = strange or heard.is_unlearned or rings
        unvouched = strange and not self._arrives(heard, route)
        return route, doubts + missed + [NOT_ALL_FOLLOWED] * bool(unvouched)

    def _arrives(self, heard: Heard, route: Route) -> bool:
        """Whether the directions end with the name of a place, and the route ends there."""
        ending = heard.script.orders[-1].spot.names if heard.script else heard.cues.names[-1:]
        places = [name for name in ending if name.sort == 'place']
        return any(self._gap(name, route, at_end=True) < BESIDE for name in places)

    def _gap(self, name: Name, route: Route, *, at_end: bool = False) -> float:
        tree = cKDTree(np.vstack([self._world.landmarks[i].points for i in name.landmarks]))
        points = route.path[-1:] if at_end or not route.length else resample(route.path, 5.0)
        return float(tree.query(points)[0].min())


def _is_sure(guess: Guess) -> bool:
    route, doubts = guess
    return not doubts and route.confidence >= _SURE


def _agree(one: Route, other: Route) -> bool:
    facing = abs(wrap(one.end.yaw - other.end.yaw)) < _SQUARE
    return one.end.distance_to(other.end) < SAME_PLACE and facing


def _winds(route: Route) -> bool:
    """Whether it has bends that are no corners of a grid."""
    steps = np.diff(corners(route.path, _WINDING), axis=0)
    bends = np.abs(wrap(np.diff(np.arctan2(steps[:, 1], steps[:, 0]))))
    return bool((np.abs(bends - math.pi / 2) > _SQUARE / 2).sum() > 1)
