"""Measure a system: on RUN or the Map Task, by training folds; on map2seq, with a trained model."""

import argparse
import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

from nav_language.cli.options import (
    add_model_options,
    add_recipe_options,
    model_from,
    recipe_from,
)
from nav_language.files import replacing
from nav_language.output.records import Record
from nav_language.papers import systems
from nav_language.training.api import cross_validate_map_task, cross_validate_run
from nav_language.training.evaluation import evaluate_map2seq
from nav_language.training.map_task import SPLITS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpora = parser.add_subparsers(dest='corpus', required=True)
    on_run = corpora.add_parser('run', help='train without each map in turn, and test on it')
    on_map_task = corpora.add_parser('maptask', help='train without the test maps of each fold')
    for corpus, others in (
        (on_run, (*systems.RUN_BASELINES, *systems.RUN_SYSTEMS)),
        (on_map_task, (*systems.MAP_TASK_BASELINES, *systems.MAP_TASK_SYSTEMS)),
    ):
        add_recipe_options(corpus, (systems.DEFAULT, *others), needs_data=True)
        corpus.add_argument(
            '--models', type=Path, help="a folder to keep the folds' models in and resume from"
        )
    on_run.add_argument('--split', choices=SPLITS[:1], help='RUN has only this one')
    on_map_task.add_argument('--split', choices=SPLITS, default=SPLITS[0])
    on_map_task.add_argument(
        '--pictures', type=Path, help='a folder to draw the routes and the word weights in'
    )
    on_map2seq = corpora.add_parser('map2seq', help='test a trained model')
    on_map2seq.add_argument(
        '--data', type=Path, required=True, help='the folder that holds map2seq/'
    )
    on_map2seq.add_argument('--split', choices=('val', 'test_seen'), default='test_seen')
    add_model_options(on_map2seq)
    for corpus in (on_run, on_map_task, on_map2seq):
        corpus.add_argument('--predictions', type=Path, help='write the routes here, as JSON lines')
    for corpus in (on_run, on_map2seq):
        corpus.add_argument('--spoken', action='store_true', help='remove capitals and punctuation')


def run(arguments: argparse.Namespace) -> int:
    with ExitStack() as stack:
        # Opened first, so that a bad path does not cost an hour of training.
        output = arguments.predictions and stack.enter_context(replacing(arguments.predictions))
        figures, predictions = _measure(arguments, stack)
        if output:
            output.writelines(f'{json.dumps(each)}\n'.encode() for each in predictions)
    print(json.dumps(figures))
    return 0


def _measure(
    arguments: argparse.Namespace, stack: ExitStack
) -> tuple[dict[str, float], list[Record]]:
    if arguments.corpus == 'map2seq':
        model = model_from(arguments)
        return evaluate_map2seq(arguments.data, arguments.split, model, spoken=arguments.spoken)
    recipe = recipe_from(arguments)
    folder = arguments.models or Path(stack.enter_context(tempfile.TemporaryDirectory()))
    folder.mkdir(parents=True, exist_ok=True)
    if arguments.corpus == 'run':
        return cross_validate_run(recipe, folder, spoken=arguments.spoken, progress=True)
    if arguments.pictures:
        arguments.pictures.mkdir(parents=True, exist_ok=True)
    return cross_validate_map_task(
        recipe, folder, split=arguments.split, pictures=arguments.pictures, progress=True
    )
