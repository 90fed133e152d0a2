"""Training and testing the systems of the RUN paper on its corpus."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING

from nav_language.files import blaming
from nav_language.language.names import NameIndex
from nav_language.output.records import Record
from nav_language.papers.cga.baselines import jump, random_walk
from nav_language.papers.cga.entities import EntityFinder
from nav_language.papers.cga.execution import WALK, TileWorld
from nav_language.training.corpora import read_run
from nav_language.training.evaluation import routes_agree, run_predictions
from nav_language.training.recipe import Progress, Recipe
from nav_language.world.tiles import TilePose

if TYPE_CHECKING:
    from nav_language.papers.cga.model import CgaModel
    from nav_language.papers.cga.network import Network

_Follow = Callable[[Sequence[str], int], list[int]]


class _Area:
    """One RUN map with its paragraphs."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self.map, self.paragraphs = read_run(root, name)
        self.tiles = TileWorld(self.map.world, self.map.graph)
        self.finder = EntityFinder(self.tiles, NameIndex(self.map.world.landmarks, indoors=False))
        self._path = root / 'run' / f'{name}.paragraphs.jsonl'

    def sentences(self) -> Iterator[tuple[Record, list[int]]]:
        """Each sentence with the poses of its route."""
        with blaming(self._path, TypeError, IndexError):
            for paragraph in self.paragraphs:
                for sentence in paragraph['sentences']:
                    yield sentence, [self.map.index(pose) for pose in sentence['route']]

    def route(self, follow: _Follow, texts: Sequence[str], start: TilePose) -> list[TilePose]:
        return self.map.tile_route(start, follow(texts, self.map.index(start)))

    def predictions(self, follow: _Follow, spoken: bool) -> list[Record]:
        return run_predictions(
            self.name, self.paragraphs, lambda *given: self.route(follow, *given), spoken=spoken
        )

    def walking(self, network: 'Network') -> _Follow:
        from nav_language.papers.cga.model import Walker

        walker = Walker(network, self.tiles, self.finder)
        return lambda texts, start: walker.follow(texts, start)[0]


def fit_cga(recipe: Recipe, progress: Progress) -> 'CgaModel':
    """Learn from the recipe's maps, and keep the epoch that does best on their validation part."""
    from nav_language.papers.cga.fitting import Lesson, fit
    from nav_language.papers.cga.model import CgaModel

    lessons, held_out = [], []
    for area in (_Area(recipe.folder, name) for name in recipe.run_maps):
        for record, route in area.sentences():
            if record.get('validation'):
                held_out.append((area, record))
            else:
                sentence = area.finder.abstract(record['text'], route[0])
                entities = sentence.entities if recipe.system == 'cgaew' else {}
                states = area.finder.world_states(entities)
                lessons.append(Lesson.of(area.tiles, sentence, states, route))

    def validate(network: 'Network') -> float:
        return sum(
            routes_agree(
                area.route(area.walking(network), [record['text']], record['route'][0]),
                record['route'],
            )
            for area, record in held_out
        )

    usable = [lesson for lesson in lessons if lesson]
    network = fit(
        recipe.system, usable, validate, epochs=recipe.passes, seed=recipe.seed, progress=progress
    )
    return CgaModel(network, recipe.card)


def predict_cga(root: Path, name: str, network: 'Network', *, spoken: bool) -> list[Record]:
    area = _Area(root, name)
    return area.predictions(area.walking(network), spoken)


def predict_baseline(recipe: Recipe, name: str, *, spoken: bool) -> list[Record]:
    area, rng = _Area(recipe.folder, name), random.Random(recipe.seed)
    others = [_Area(recipe.folder, other) for other in recipe.run_maps]
    actions = [each.tiles.actions_along(route) for each in others for _, route in each.sentences()]
    walks = round(mean(each.count(WALK) for each in actions if each))

    def follow(texts: Sequence[str], start: int) -> list[int]:
        poses = [start]
        for text in texts:
            if recipe.system == 'random':
                poses += random_walk(area.tiles, poses[-1], walks, rng)[1:]
            elif recipe.system == 'jump':
                poses += jump(area.tiles, area.finder, text, poses[-1], rng)[1:]
        return poses

    return area.predictions(follow, spoken)
