"""People's street directions with their routes: RUN and map2seq."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nav_language.files import blaming, read_json_lines
from nav_language.importing import maptask
from nav_language.language.names import NameIndex
from nav_language.world import Pose, StreetGraph, World, load_world
from nav_language.world.geometry import Floats, Indices, resample
from nav_language.world.tiles import TileMap

RUN_MAPS = ('map_1', 'map_2', 'map_3')
_OSM_TERMS = 'Map data (c) OpenStreetMap contributors, ODbL 1.0.'
CREDITS = {
    'run': {
        'credit': 'Paz-Argaman and Tsarfaty (2019), RUN through the Streets, EMNLP-IJCNLP; '
        'written and validated by crowd workers.',
        'licence': f'Apache-2.0. {_OSM_TERMS}',
    },
    'map2seq': {
        'credit': 'Schumann and Riezler (2021), map2seq v1.0, https://map2seq.schumann.pub; '
        'routes on the panorama graph of Touchdown (Chen et al. 2019).',
        'licence': 'The corpus states none; repositories that distribute it show Apache-2.0 '
        f'and CC BY-SA 4.0. {_OSM_TERMS}',
    },
    'maptask': maptask.CREDIT,
    'marked': {
        'credit': "nav_language's own model-written, model-labelled utterances.",
        'licence': 'Apache-2.0.',
    },
    'encoder': {
        'credit': 'Reimers and Gurevych (2019), Sentence-BERT; a pretrained MiniLM encoder from '
        'https://huggingface.co/sentence-transformers.',
        'licence': 'Apache-2.0.',
    },
    'generated': {
        'credit': 'Composed by nav_language from its own model-written, model-labelled phrases.',
        'licence': 'Apache-2.0.',
    },
}
_SENTENCES_AT_ONCE = (1, 1, 2, 4, 20, 20)
_ON_ROUTE = 3.0


@dataclass(frozen=True, eq=False)
class Streets:
    """A street map, prepared for training."""

    world: World
    graph: StreetGraph
    names: NameIndex

    @classmethod
    def of(cls, world: World) -> 'Streets':
        if not isinstance(world.ground, StreetGraph):
            raise TypeError('expected a street map')
        return cls(world, world.ground, NameIndex(world.landmarks, indoors=False))


@dataclass(frozen=True, eq=False)
class Example:
    """Directions, and the graph poses that their writer meant, from the first to the last."""

    streets: Streets
    text: str
    start: Pose
    route: Indices


Passage = Sequence[Example]
"""Examples that follow one another, each from where the last ended."""


def read_run(root: Path, name: str) -> tuple[TileMap, list[dict[str, Any]]]:
    """One RUN map and its paragraphs."""
    folder = root / 'run'
    return TileMap(folder / f'{name}.json'), read_json_lines(folder / f'{name}.paragraphs.jsonl')


def run_passages(root: Path, maps: Iterable[str]) -> list[Passage]:
    passages: list[Passage] = []
    for name in maps:
        tiles, paragraphs = read_run(root, name)
        streets = Streets.of(tiles.world)
        with blaming(root / 'run' / f'{name}.paragraphs.jsonl', TypeError, IndexError):
            passages += [
                [
                    Example(
                        streets,
                        sentence['text'],
                        tiles.pose(sentence['route'][0]),
                        np.array([tiles.index(pose) for pose in sentence['route']]),
                    )
                    for sentence in paragraph['sentences']
                ]
                for paragraph in paragraphs
            ]
    return passages


def map2seq_world(root: Path) -> World:
    return load_world(root / 'map2seq' / 'manhattan.osm.pbf')


def map2seq_passages(root: Path) -> list[Passage]:
    path = root / 'map2seq' / 'train.jsonl'
    cases = read_json_lines(path)
    world = map2seq_world(root)
    streets = Streets.of(world)
    passages: list[Passage] = []
    with blaming(path, TypeError, IndexError):
        for case in cases:
            line = np.array([world.pose(spot).point for spot in case['expect']['reference']])
            text, start = ' '.join(case['utterances']), world.pose(case['start'])
            passages.append([Example(streets, text, start, _match(streets.graph, line))])
    return passages


def regroup(passage: Passage, rng: random.Random) -> list[Example]:
    """Cut a passage anew, so that the reader meets single sentences and whole paragraphs."""
    examples = []
    while passage:
        count = rng.choice(_SENTENCES_AT_ONCE)
        group, passage = passage[:count], passage[count:]
        text = ' ; '.join(example.text for example in group)
        route = np.concatenate([example.route for example in group])
        examples.append(Example(group[0].streets, text, group[0].start, route))
    return examples


def _match(graph: StreetGraph, line: Floats) -> Indices:
    """The graph poses that lie on a line and face along it, in order."""
    points = resample(line, _ON_ROUTE)
    directions = np.gradient(points, axis=0)
    directions /= np.hypot(*directions.T)[:, None] + 1e-9
    poses = [
        int(pose)
        for point, direction in zip(points, directions, strict=True)
        for pose in graph.near(point, _ON_ROUTE)
        if graph.forward[pose] @ direction > 0.6
    ]
    end = Pose.at(line[-1], np.arctan2(*directions[-1][::-1]))
    return np.array([*poses, *graph.locate(end)])
