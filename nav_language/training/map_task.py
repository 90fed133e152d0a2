"""The Map Task corpus: learning from it, and testing any system on it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from nav_language.files import blaming, read_json_lines
from nav_language.interpreter.interpreter import Interpreter
from nav_language.interpreter.model import AnyModel
from nav_language.output.records import Record
from nav_language.papers.sarsa.learning import Episode, learn
from nav_language.papers.sarsa.model import Follower, LinearModel
from nav_language.papers.sarsa.process import Process
from nav_language.route.floor import Floor
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.route.route import Route
from nav_language.sketch.visits import SIDES, Expert, Visit, score_visits
from nav_language.training.recipe import Progress, Recipe
from nav_language.world import Pose
from nav_language.world.geometry import Floats
from nav_language.world.sketches import PIXEL, SketchMap

SPLITS = ('published', 'route_folds')


@dataclass(frozen=True, eq=False)
class Dialogs:
    """What the givers said on one map, by dialog, cut at their pauses."""

    number: int
    sketch: SketchMap
    texts: dict[str, list[str]]

    @property
    def start(self) -> Pose:
        return Pose.at(self.sketch.start, np.pi / 2)  # Speakers' left and right are the page's.

    @property
    def whole(self) -> dict[str, str]:
        return {name: '. '.join(texts) for name, texts in self.texts.items()}

    @cached_property
    def expert(self) -> Expert:
        return Expert.along(self.sketch.marks, self.sketch.route, ids=self.sketch.ids)


@dataclass(frozen=True, eq=False)
class Attempt:
    """Where a system went on one dialog."""

    dialogs: Dialogs
    name: str
    visits: list[Visit]
    path: Floats

    @property
    def record(self) -> Record:
        ids = self.dialogs.sketch.ids
        return {
            'id': self.name,
            'visits': [[ids[visit.landmark], SIDES[visit.side]] for visit in self.visits],
            'path': np.round(self.path / PIXEL, 2).tolist(),
        }


def read_dialogs(root: Path, maps: Iterable[int] | None = None) -> list[Dialogs]:
    """The dialogs of some maps, by default all."""
    path = root / 'maptask' / 'dialogs_pause.jsonl'
    texts: dict[int, dict[str, list[str]]] = {}
    records = read_json_lines(path)
    with blaming(path, TypeError):
        for record in records:
            said = [each['text'] for each in record['utterances'] if each['speaker'] == 'giver']
            texts.setdefault(int(record['map']), {})[record['id']] = said
        return [
            Dialogs(each, SketchMap(path.parent / 'maps' / f'map_{each:02d}.json'), texts[each])
            for each in (sorted(texts) if maps is None else maps)
        ]


def read_folds(root: Path, split: str) -> list[tuple[list[int], list[int]]]:
    """The training maps and the test maps of each fold."""
    path = root / 'maptask' / 'splits.json'
    with blaming(path, TypeError):
        splits = json.loads(path.read_bytes())
        if split == 'published':
            return [(splits['train'], splits['test'])]
        maps = sorted(number for fold in splits[split] for number in fold)
        return [([each for each in maps if each not in fold], fold) for fold in splits[split]]


def fit_linear(recipe: Recipe, progress: Progress) -> LinearModel:
    episodes = []
    for dialogs in read_dialogs(recipe.folder, recipe.map_task_maps):
        sketch = dialogs.sketch
        process, expert = Process(sketch.world.landmarks, sketch.marks), dialogs.expert
        episodes += [
            Episode(process, [process.read(text) for text in texts], sketch.start, expert)
            for texts in dialogs.texts.values()
        ]
    weights = learn(
        recipe.system, episodes, epochs=recipe.passes, seed=recipe.seed, progress=progress
    )
    return LinearModel(weights, recipe.card)


def attempts_of_policy(weights: Floats, dialogs: Dialogs) -> Iterator[Attempt]:
    sketch, landmarks = dialogs.sketch, dialogs.sketch.world.landmarks
    floor = Floor(sketch.grid, landmarks, DEFAULT_RADIUS)
    follower = Follower(weights, floor, landmarks, sketch.marks)
    for name, texts in dialogs.texts.items():
        visits = follower.visits(texts, dialogs.start)
        route = Route(dialogs.start, follower.legs(visits, dialogs.start), 1.0)
        yield Attempt(dialogs, name, visits, route.path)


def attempts_of_robot(model: AnyModel, dialogs: Dialogs) -> Iterator[Attempt]:
    """The robot hears all that the giver says, and its visits are read off its path."""
    interpreter = Interpreter(dialogs.sketch.world, model)
    for name, text in dialogs.whole.items():
        route = interpreter.interpret(text, dialogs.start, always_move=True).route
        path = route.path if route else dialogs.start.point[None]
        visits = Expert.along(dialogs.sketch.marks, path, ids=dialogs.sketch.ids).visits
        yield Attempt(dialogs, name, visits, path)


def score_map_task(attempts: Sequence[Attempt]) -> dict[str, float]:
    return score_visits([(attempt.visits, attempt.dialogs.expert) for attempt in attempts])
