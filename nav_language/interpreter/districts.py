"""Directions on a large map, followed in a district that grows with what is said."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from nav_language.answer import STOPPED, Answer, Directions
from nav_language.interpreter.city import PROSE
from nav_language.interpreter.gazetteer import FARTHEST, Gazetteer
from nav_language.interpreter.model import Model
from nav_language.interpreter.street_follower import BY_A_STREET, StreetFollower
from nav_language.language.names import NameIndex
from nav_language.language.tokens import distances_in, tokenize
from nav_language.route import Route
from nav_language.route.rejoining import resumed
from nav_language.route.route import NoRouteError
from nav_language.world import Pose
from nav_language.world.geometry import Floats
from nav_language.world.region import District, Region, TooMuchError

_MARGIN, _SCOUTED, _CLEAR_OF_THE_EDGE = 750.0, 2000.0, 200.0
_BARE_NAME = 5  # Tokens.
_MOST_KEPT = 500_000  # In weight, of which a unit takes about a kilobyte.
_TOO_FAR = Answer('ask', 'That leads too far for me. Can you say it in shorter parts?')


class DistrictFollower:
    """Tries the streets round the robot, then wider ones, until nothing calls for more.

    A district's edge looks like a dead end, so no route that comes close to it is believed. An
    answer depends on what is said and where, never on which districts happen to be laid out.
    """

    def __init__(self, region: Region, model: Model, min_confidence: float) -> None:
        self._region = region
        self._model = model
        self._min_confidence = min_confidence
        self._gazetteer = Gazetteer(region, set(model.reader.vocabulary.words))
        self._kept: dict[tuple[District, District | None], tuple[StreetFollower, float]] = {}

    def answer(
        self,
        text: str,
        pose: Pose,
        earlier: Directions | None,
        home: Pose | None,
        always_move: bool,
    ) -> Answer:
        region = self._region
        district = region.district(pose.point, _MARGIN)
        try:
            while True:
                answer = self._follower(district).answer(text, pose, earlier, home, False)
                wanted = self._wanted(answer, district, text, pose)
                beyond = (p for p in wanted if region.clearance(district, p) < _CLEAR_OF_THE_EDGE)
                if (points := next(beyond, None)) is None:
                    break
                district |= region.district(points, _MARGIN)
        except TooMuchError:
            return _TOO_FAR
        if always_move:  # Only now, since it hides the questions that call for more.
            return self._follower(district).answer(text, pose, earlier, home, True)
        return answer

    def rejoin(self, route: Route, pose: Pose, directions: Directions) -> Route:
        with suppress(NoRouteError):  # This needs no map.
            return resumed(route, pose, BY_A_STREET)
        district = self._region.district(np.vstack([pose.point, route.path]), _MARGIN)
        try:
            return self._follower(district).rejoin(route, pose, directions)
        except TooMuchError as error:
            raise NoRouteError('That leads too far for me.') from error

    def _wanted(self, answer: Answer, district: District, text: str, at: Pose) -> Iterator[Floats]:
        """Points that a district must hold for its answer to stand, the cheapest to find first."""
        if answer.amends and answer.directions:
            text, at = answer.directions.content.wish.text, answer.directions.start
        tokens, route = tokenize(text), answer.route or answer.guess
        if answer.reply == STOPPED.reply or (answer.outcome == 'stay' and len(tokens) > _BARE_NAME):
            return
        path = route.path if route else at.point
        found = self._gazetteer.find(text, at.point, whole=answer.outcome == 'move')
        # Prose is full of words that are some far place's name by chance.
        prose = route and len(tokens) >= PROSE and all(name.sort != 'street' for name, _ in found)
        yield path if prose else np.vstack([path, *(point for _, point in found)])
        measured = min(sum(distances_in(tokens)), FARTHEST)
        if answer.outcome == 'ask' and (not prose or measured > _MARGIN):
            outskirts = district | self._region.district(at.point, _SCOUTED + measured)
            scout = self._follower(district, outskirts)
            if scouted := scout.answer(text, at, None, None, True).route:
                yield scouted.path

    def _follower(self, district: District, outskirts: District | None = None) -> StreetFollower:
        key, kept = (district, outskirts), self._kept
        if key in kept:
            kept[key] = kept.pop(key)
            return kept[key][0]
        chosen = self._region.features_in(district, outskirts)
        weight = self._region.weight_of(chosen)
        while kept and weight + sum(each for _, each in kept.values()) > _MOST_KEPT:
            del kept[next(iter(kept))]
        world = self._region.world_of(chosen)
        names = NameIndex(world.landmarks, indoors=False)
        kept[key] = StreetFollower(world, names, self._model, self._min_confidence), weight
        return kept[key][0]
