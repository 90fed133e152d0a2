"""Learned weights, and how they follow directions on a floor with landmarks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nav_language.errors import NavLanguageError
from nav_language.interpreter.model import Router
from nav_language.language.names import NameIndex
from nav_language.language.tokens import tokenize
from nav_language.model_file import DAMAGED, ModelFile
from nav_language.papers.sarsa.process import FEATURES, SPATIAL_TERMS, Process, greedy
from nav_language.route import Route, wording
from nav_language.route.floor import Floor
from nav_language.route.planner import Target
from nav_language.route.route import Leg, NoRouteError, Waypoint, arrival
from nav_language.sketch.visits import SIDES, Visit, side_points
from nav_language.world import Landmark, Pose, StreetGraph, World
from nav_language.world.geometry import Floats

_CLAUSE_END = re.compile(r'[,.;!?]\s|\b(?:then|and)\b', re.IGNORECASE)


@dataclass(frozen=True)
class LinearModel:
    """The weight of each feature, whether SARSA or the policy gradient learned it."""

    weights: Floats
    card: Mapping[str, Any]

    @classmethod
    def of(cls, stored: ModelFile) -> 'LinearModel':
        weights = stored.weights['features'].astype(float)
        if weights.shape != (FEATURES,) or tuple(stored.vocabulary) != SPATIAL_TERMS:
            raise ValueError(DAMAGED)
        return cls(weights, stored.card)

    def save(self, path: Path | str) -> None:
        ModelFile(self.card, SPATIAL_TERMS, {'features': self.weights}).write(path)

    def router(self, world: World, ground: Floor | StreetGraph, names: NameIndex) -> Router:
        if not isinstance(ground, Floor) or not world.landmarks:
            raise NavLanguageError(
                f'{self.card["system"]} moves between landmarks on an open floor, '
                'so it needs a ROS map with a landmarks file'
            )
        marks = np.array([landmark.centre for landmark in world.landmarks])
        follower = Follower(self.weights, ground, world.landmarks, marks)
        return lambda text, start: follower.route(text, start, names)


class Follower:
    """A greedy policy at work on one floor.

    Args:
        marks: The point that stands for each landmark.
    """

    def __init__(
        self, weights: Floats, floor: Floor, landmarks: Sequence[Landmark], marks: Floats
    ) -> None:
        self._choose = greedy(weights)
        self._floor = floor
        self._landmarks = landmarks
        self._side_points = side_points(marks)
        self._process = Process(landmarks, marks)

    def route(self, text: str, start: Pose, names: NameIndex) -> tuple[Route, list[str]]:
        """The confidence is the share of the places named or visited that are both."""
        visits = self.visits([part for part in _CLAUSE_END.split(text) if part.strip()], start)
        visited = {visit.landmark for visit in visits}
        mentions = {token.landmarks for token in names.link(tokenize(text)) if token.landmarks}
        missed = [each[0] for each in mentions if visited.isdisjoint(each)]
        unasked = visited.difference(*mentions)
        doubts = [f'My route leaves out {self._name(index)}.' for index in sorted(missed)]
        doubts += [f'You did not name {self._name(index)}.' for index in sorted(unasked)]
        if not visits:
            raise NoRouteError(' '.join(doubts) or 'I heard no landmark in that.')
        confidence = len(visited - unasked) / (len(visited) + len(missed))
        return Route(start, self.legs(visits, start), confidence), doubts

    def visits(self, texts: Sequence[str], start: Pose) -> list[Visit]:
        utterances = [self._process.read(text) for text in texts]
        decisions = self._process.decisions(utterances, start.point, self._choose)
        return [decision.visit for decision in decisions if decision.visit]

    def legs(self, visits: Sequence[Visit], start: Pose) -> tuple[Leg, ...]:
        """The cheapest paths, round all landmarks, to the floor closest to each side visited.

        Raises:
            NoRouteError: A landmark cannot be reached.
        """
        planner, pose, legs = self._floor.planner, start, []
        for count, visit in enumerate(visits, 1):
            landmark = self._landmarks[visit.landmark]
            nodes = self._floor.surroundings.target(landmark).nodes
            gaps = np.hypot(*(planner.points[nodes] - self._side_points[visit]).T)
            path = planner.plan(pose.point, Target(nodes, 10 * gaps))
            if path is None:
                raise NoRouteError(f'I can find no way to {wording.the(landmark)}.')
            pose = arrival(path, pose.yaw)
            phrase = f'to the {SIDES[visit.side]} side of {wording.the(landmark)}'
            waypoint = Waypoint(pose, landmark)
            legs.append(Leg('go' if count == len(visits) else 'pass', path, waypoint, phrase))
        return tuple(legs)

    def _name(self, index: int) -> str:
        return wording.the(self._landmarks[index])
