"""Train a model. If it is interrupted, the same command goes on where it was."""

import argparse
from pathlib import Path

from nav_language.cli.options import add_recipe_options, recipe_from
from nav_language.training.api import train


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_recipe_options(parser, needs_data=False)
    parser.add_argument('--output', type=Path, default=Path('model.npz'), help='default: model.npz')


def run(arguments: argparse.Namespace) -> int:
    train(recipe_from(arguments), arguments.output, progress=True)
    print(f'Wrote {arguments.output}')
    return 0
