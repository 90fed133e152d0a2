"""A trained CGA, CGAE or CGAEW, and how it follows directions on a street map."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from nav_language.errors import NavLanguageError
from nav_language.interpreter.model import Router
from nav_language.language.names import NameIndex
from nav_language.model_file import DAMAGED, ModelFile
from nav_language.papers.cga.entities import EntityFinder
from nav_language.papers.cga.execution import TileWorld
from nav_language.papers.cga.network import Network
from nav_language.papers.cga.search import Hypothesis, beam_search
from nav_language.route import Route
from nav_language.route.floor import Floor
from nav_language.route.route import NO_HEADING, NoRouteError
from nav_language.route.street import locate, street_route
from nav_language.world import Pose, StreetGraph, World

_SENTENCE_END = re.compile(r'(?<!\b[NSEW]\.)(?<!\bSt\.)(?<=[.!?;])\s+|,?\s+(?:and )?(?=then\b)')
_SAME_END = 45.0


@dataclass(frozen=True)
class CgaModel:
    network: Network
    card: Mapping[str, Any]

    @classmethod
    def of(cls, stored: ModelFile) -> 'CgaModel':
        network = Network(stored.card['system'], stored.vocabulary)
        try:
            network.load_state_dict(
                {name: torch.from_numpy(array) for name, array in stored.weights.items()}
            )
        except RuntimeError as error:
            raise ValueError(DAMAGED) from error
        return cls(network.eval(), stored.card)

    def save(self, path: Path | str) -> None:
        weights = {name: array.numpy() for name, array in self.network.state_dict().items()}
        ModelFile(self.card, self.network.vocabulary, weights).write(path)

    def router(self, world: World, ground: Floor | StreetGraph, names: NameIndex) -> Router:
        if isinstance(ground, Floor):
            raise NavLanguageError(
                f'{self.network.system} walks along streets, so it needs an OpenStreetMap file '
                'or a RUN map, not a ROS map'
            )
        tiles = TileWorld(world, ground)
        return Walker(self.network, tiles, EntityFinder(tiles, names)).route


@dataclass(frozen=True)
class Walker:
    """A network at work in one tile world."""

    network: Network
    tiles: TileWorld
    finder: EntityFinder

    def route(self, text: str, start: Pose) -> tuple[Route, list[str]]:
        if math.isnan(start.yaw):
            raise NoRouteError(NO_HEADING)
        graph = self.tiles.graph
        sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
        poses, confidence = self.follow(sentences, int(locate(graph, start)[0]))
        return street_route(self.tiles.world, graph, start, poses, {}, confidence), []

    def follow(self, sentences: Sequence[str], start: int) -> tuple[list[int], float]:
        """The poses of each sentence's best actions in turn, and the least agreement on any."""
        poses, confidence = [start], 1.0
        for text in sentences:
            sentence = self.finder.abstract(text, poses[-1])
            seen = self.finder.world_states(sentence.entities if self.network.sees_world else {})
            finished = beam_search(self.network, self.tiles, sentence, seen, poses[-1])
            poses += self.tiles.execute(poses[-1], finished[0].actions)[1:]
            confidence = min(confidence, self._agreement(finished))
        return poses, confidence

    def _agreement(self, finished: Sequence[Hypothesis]) -> float:
        """The share of the beam's probability that ends about where and as the best one does."""
        graph, ends = self.tiles.graph, [hypothesis.pose for hypothesis in finished]
        close = np.hypot(*(graph.points[ends] - graph.points[ends[0]]).T) <= _SAME_END
        aligned = graph.forward[ends] @ graph.forward[ends[0]] > 0.7
        shares = softmax([hypothesis.log_probability for hypothesis in finished])
        return min(float(shares[close & aligned].sum()), 1.0)
