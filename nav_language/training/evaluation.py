"""Scoring on RUN and map2seq."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from nav_language.dialogue.cases import answer_case
from nav_language.files import blaming, read_json_lines
from nav_language.interpreter.interpreter import Interpreter
from nav_language.interpreter.model import AnyModel, Model
from nav_language.language.words import spoken_words
from nav_language.output.records import Record
from nav_language.training.corpora import map2seq_world, read_run
from nav_language.world.tiles import TilePose

_TOLERANCE_TILES = 5
TileRoute = Sequence[Sequence[int]]


def predict_run(root: Path, name: str, model: Model, *, spoken: bool = False) -> list[Record]:
    """Routes for each sentence and each whole paragraph of one RUN map.

    Args:
        spoken: Remove capitals and punctuation first.
    """
    tiles, paragraphs = read_run(root, name)
    interpreter = Interpreter(tiles.world, model)

    def follow(texts: Sequence[str], start: TilePose) -> list[TilePose]:
        route = interpreter.interpret(' '.join(texts), tiles.pose(start), always_move=True).route
        return tiles.tile_route(start, route.graph_poses if route else ())

    return run_predictions(name, paragraphs, follow, spoken=spoken)


def run_predictions(
    name: str,
    paragraphs: Sequence[Record],
    follow: Callable[[Sequence[str], TilePose], list[TilePose]],
    *,
    spoken: bool,
) -> list[Record]:
    """What `follow` makes of each sentence from its own start, and of each whole paragraph."""

    def route_for(sentences: Sequence[Record]) -> list[TilePose]:
        texts = [sentence['text'] for sentence in sentences]
        heard = [_heard(' '.join(texts), spoken)] if spoken else texts
        return follow(heard, sentences[0]['route'][0])

    return [
        {
            'map': name,
            'id': paragraph['id'],
            'sentences': [route_for([sentence]) for sentence in paragraph['sentences']],
            'paragraph': route_for(paragraph['sentences']),
        }
        for paragraph in paragraphs
    ]


def score_run(root: Path, predictions: Sequence[Record]) -> dict[str, float]:
    """The percentages of sentences and paragraphs that are right, by the published measure."""
    given = {(each['map'], each['id']): each for each in predictions}
    sentences, paragraphs = [], []
    for name in sorted({each['map'] for each in predictions}):
        for paragraph in read_run(root, name)[1]:
            guess = given[name, paragraph['id']]
            truths = [sentence['route'] for sentence in paragraph['sentences']]
            sentences += [
                routes_agree(*pair) for pair in zip(guess['sentences'], truths, strict=True)
            ]
            whole = [pose for truth in truths for pose in truth]
            paragraphs.append(routes_agree(guess['paragraph'], whole, last_leg=False))
    return {'sentence': _percentage(sentences), 'paragraph': _percentage(paragraphs)}


def evaluate_map2seq(
    root: Path, split: str, model: AnyModel | None, *, spoken: bool = False
) -> tuple[dict[str, float], list[Record]]:
    """The percentage of a split's best guesses that end in their goal, and the answers."""
    path = root / 'map2seq' / f'{split}.jsonl'
    cases = read_json_lines(path)
    interpreter = Interpreter(map2seq_world(root), model)
    answers, hits = [], []
    for case in cases:
        with blaming(path, TypeError):
            *goal, radius = case['expect']['goal']['circle']
            heard = {**case, 'utterances': [_heard(text, spoken) for text in case['utterances']]}
        answers.append(answer_case(interpreter, heard, always_move=True))
        end = interpreter.world.pose(answers[-1]['path'][-1])
        hits.append(end.distance_to(interpreter.world.pose(goal)) <= radius)
    return {'right': _percentage(hits)}, answers


def _heard(text: str, spoken: bool) -> str:
    return ' '.join(spoken_words(text)) if spoken else text


def routes_agree(route: TileRoute, truth: TileRoute, *, last_leg: bool = True) -> bool:
    """Whether a route ends near the true one, having followed the same streets the same way."""
    compared = slice(None if last_leg else -1)
    close = math.dist(route[-1][:2], truth[-1][:2]) <= _TOLERANCE_TILES
    return close and _legs(route)[compared] == _legs(truth)[compared]


def _legs(route: TileRoute) -> list[Any]:
    walked = [after for before, after in pairwise(route) if before[:2] != after[:2]]
    return [leg for leg, _ in groupby(tuple(pose[2:]) for pose in (route[0], *walked, route[-1]))]


def _percentage(hits: Sequence[bool]) -> float:
    return round(100 * sum(hits) / max(len(hits), 1), 2)
