"""What a giver has said so far about a sketch map, made into an answer."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from nav_language.answer import TOO_LONG, UNSURE, Answer, Directions, answer_with
from nav_language.errors import NavLanguageError
from nav_language.language.names import NameIndex
from nav_language.route import Route, wording
from nav_language.route.planner import GridPlanner
from nav_language.route.rejoining import rejoined
from nav_language.route.route import Leg, NoRouteError, Waypoint, arrival
from nav_language.sketch.forecast import Forecast
from nav_language.sketch.model import SketchModel
from nav_language.sketch.orders import Order
from nav_language.sketch.page import Page
from nav_language.sketch.passes import ARCS, SIDE
from nav_language.sketch.phrases import phrases_in
from nav_language.sketch.reading import Reading
from nav_language.sketch.visits import SIDES
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Floats, Indices
from nav_language.world.sketches import Sketch

_LONGEST_DIALOG = 50_000  # Characters.
_MOST_LANDMARKS = 30
_PLANNED = 4  # Going round obstacles changes a path, so a few are judged again afterwards.
_CLOSE, _BY_THE_FINISH = 0.4, 1.0  # Metres.


class SketchFollower:
    """Goes to the finish by the way described. Each utterance adds to the earlier ones.

    Raises:
        NavLanguageError: The map has too many landmarks.
    """

    def __init__(
        self,
        sketch: Sketch,
        landmarks: tuple[Landmark, ...],
        planner: GridPlanner,
        model: SketchModel,
        min_confidence: float,
    ) -> None:
        if len(landmarks) > _MOST_LANDMARKS:
            raise NavLanguageError(f'a sketch map may have at most {_MOST_LANDMARKS} landmarks')
        self._landmarks = landmarks
        self._planner = planner
        self._model = model
        self._min_confidence = min_confidence
        self._names = NameIndex(landmarks, indoors=False)
        self._page_from = lru_cache(1)(partial(Page, landmarks, sketch.marks, planner))

    def answer(
        self,
        text: str,
        pose: Pose,
        earlier: Directions | None,
        home: Pose | None,
        always_move: bool,
    ) -> Answer:
        if len(text) + len(earlier.content if earlier else '') > _LONGEST_DIALOG:
            return TOO_LONG
        if not any(phrases_in(text, self._names)):
            return Answer('stay', directions=earlier)
        if earlier:
            text, pose = f'{earlier.content}. {text}', earlier.start
        try:
            route = self._route(text, pose)
        except NoRouteError as error:
            answer = Answer('ask', f'{error} Where should I go?')
        else:
            sure = always_move or route.confidence >= self._min_confidence
            answer = answer_with(route, [] if sure else [UNSURE])
        return replace(answer, directions=Directions(pose, text), amends=earlier is not None)

    def rejoin(self, route: Route, pose: Pose, directions: Directions) -> Route:
        return rejoined(self._planner, route, pose, None)

    def _route(self, text: str, start: Pose) -> Route:
        phrases = list(phrases_in(text, self._names))
        if not any(phrase.places for phrase in phrases):
            raise NoRouteError('I heard no landmark in that.')
        self._planner.node_at(start.point)  # Off the floor, this fails before the long work.
        page = self._page_from(start)
        forecast = Forecast(Reading(phrases, page, self._model.vocabulary), self._model.weights)
        routes = [
            Route(start, self._legs(page, forecast.order, passes, start), 0.0)
            for passes in forecast.candidates()[:_PLANNED]
        ]
        best = max(routes, key=lambda route: forecast.worth(route.path))
        return replace(best, confidence=forecast.confidence(best.path))

    def _legs(self, page: Page, order: Order, passes: Indices, pose: Pose) -> tuple[Leg, ...]:
        line, legs = page.line(order, passes), []
        arcs = line[1:-1].reshape(-1, ARCS.shape[1], 2)
        for place, side, arc in zip(order, SIDE[passes], arcs, strict=True):
            path, landmark = self._through(pose.point, arc), self._landmarks[place]
            if len(path) > 1:
                pose, phrase = arrival(path, pose.yaw), f'{SIDES[side]} of {wording.the(landmark)}'
                legs.append(Leg('pass', path, Waypoint(pose, landmark), phrase))
        last = self._planner.plan_to(pose.point, line[-1], _BY_THE_FINISH)
        if last is None:
            raise NoRouteError('I can find no way to the finish.')
        finish = Waypoint(arrival(last, pose.yaw), self._landmarks[-1])
        return (*legs, Leg('go', last, finish, 'to the finish', pinned=True))

    def _through(self, start: Floats, points: Floats) -> Floats:
        """A path by those of the points that the robot can get close to."""
        planner, path = self._planner, [start]
        for point in points[np.diff(points, axis=0, prepend=start[None]).any(axis=1)]:
            if planner.clearance_along(path[-1], point).min() >= planner.radius:
                path.append(point)
            elif (way := planner.plan(path[-1], planner.around(point, _CLOSE))) is not None:
                path.extend(way[1:])
        return np.array(path)
