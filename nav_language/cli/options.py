"""Options that several commands share."""

import argparse
from pathlib import Path

from nav_language.interpreter.interpreter import DEFAULT_MIN_CONFIDENCE, Interpreter
from nav_language.interpreter.model import load_model
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.training.recipe import CORPORA, DEFAULT_EPOCHS, Recipe
from nav_language.world import load_world


def add_interpreter_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        '--map', type=Path, required=True, help='a ROS map.yaml, an OpenStreetMap file or a RUN map'
    )
    add('--landmarks', type=Path, help='default: the landmarks.yaml beside a ROS map')
    add('--model', type=Path, help='a trained model; default: the shipped one')
    add('--radius', type=float, default=DEFAULT_RADIUS, help='in metres; default: %(default)s')
    add(
        '--min-confidence',
        type=float,
        default=DEFAULT_MIN_CONFIDENCE,
        help='ask below this; default: %(default)s',
    )
    add('--always-move', action='store_true', help='take the best guess instead of asking')


def interpreter_from(arguments: argparse.Namespace) -> Interpreter:
    return Interpreter(
        load_world(arguments.map, arguments.landmarks),
        load_model(arguments.model),
        radius=arguments.radius,
        min_confidence=arguments.min_confidence,
    )


def add_recipe_options(parser: argparse.ArgumentParser, *, needs_data: bool) -> None:
    add = parser.add_argument
    add('--data', type=Path, required=needs_data, help='the folder that holds run/ and map2seq/')
    add(
        '--without',
        nargs='+',
        action='extend',
        choices=CORPORA,
        default=[],
        help='corpora not to train on',
    )
    add('--epochs', type=int, default=DEFAULT_EPOCHS, help='default: %(default)s')
    add('--seed', type=int, default=0, help='default: %(default)s')


def recipe_from(arguments: argparse.Namespace) -> Recipe:
    return Recipe(arguments.data, tuple(arguments.without), arguments.epochs, arguments.seed)
