"""Train a model. After an interruption, the default system's goes on where it was."""

import argparse
from dataclasses import replace
from pathlib import Path

from nav_language.cli.options import add_recipe_options, recipe_from
from nav_language.papers.systems import LEARNED
from nav_language.training.api import train


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_recipe_options(parser, LEARNED, needs_data=False)
    parser.add_argument(
        '--marked', type=Path, nargs='+', default=[], help='your utterances, for --system indoor'
    )
    parser.add_argument('--output', type=Path, default=Path('model.npz'), help='default: model.npz')


def run(arguments: argparse.Namespace) -> int:
    recipe = replace(recipe_from(arguments), marked=tuple(arguments.marked))
    train(recipe, arguments.output, progress=True)
    print(f'Wrote {arguments.output}')
    return 0
