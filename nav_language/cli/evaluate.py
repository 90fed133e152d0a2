"""Measure the interpreter: on RUN, by training three folds; on map2seq, with a trained model."""

import argparse
import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

from nav_language.cli.options import add_recipe_options, recipe_from
from nav_language.files import replacing
from nav_language.interpreter.model import load_model
from nav_language.training.api import cross_validate_run
from nav_language.training.evaluation import evaluate_map2seq


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpora = parser.add_subparsers(dest='corpus', required=True)
    on_run = corpora.add_parser('run', help='train without each map in turn, and test on it')
    add_recipe_options(on_run, needs_data=True)
    on_run.add_argument(
        '--models', type=Path, help="a folder to keep the folds' models in and resume from"
    )
    on_map2seq = corpora.add_parser('map2seq', help='test a trained model')
    on_map2seq.add_argument(
        '--data', type=Path, required=True, help='the folder that holds map2seq/'
    )
    on_map2seq.add_argument('--split', choices=('val', 'test_seen'), default='test_seen')
    on_map2seq.add_argument('--model', type=Path, help='default: the shipped one')
    for corpus in (on_run, on_map2seq):
        corpus.add_argument('--predictions', type=Path, help='write the routes here, as JSON lines')
        corpus.add_argument('--spoken', action='store_true', help='remove capitals and punctuation')


def run(arguments: argparse.Namespace) -> int:
    with ExitStack() as stack:
        # Opened first, so that a bad path does not cost an hour of training.
        output = arguments.predictions and stack.enter_context(replacing(arguments.predictions))
        if arguments.corpus == 'run':
            folder = arguments.models or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            folder.mkdir(parents=True, exist_ok=True)
            figures, predictions = cross_validate_run(
                recipe_from(arguments), folder, spoken=arguments.spoken, progress=True
            )
        else:
            figures, predictions = evaluate_map2seq(
                arguments.data,
                arguments.split,
                load_model(arguments.model),
                spoken=arguments.spoken,
            )
        if output:
            output.writelines(f'{json.dumps(each)}\n'.encode() for each in predictions)
    print(json.dumps(figures))
    return 0
