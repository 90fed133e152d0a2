"""Options that several commands share."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from nav_language.interpreter.interpreter import DEFAULT_MIN_CONFIDENCE, Interpreter
from nav_language.interpreter.model import AnyModel
from nav_language.papers import systems
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.training.recipe import CORPORA, Recipe
from nav_language.world import load_world


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('--system', choices=systems.LEARNED, help="default: the model's, or else the robot's own")
    add('--model', type=Path, help="a trained model; default: the system's shipped one")


def model_from(arguments: argparse.Namespace) -> AnyModel | None:
    return systems.chosen_model(arguments.model, arguments.system)


def add_interpreter_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        '--map',
        type=Path,
        required=True,
        help='a ROS map.yaml, an OpenStreetMap file, or a RUN or Map Task map',
    )
    add('--landmarks', type=Path, help='default: the landmarks.yaml beside a ROS map')
    add_model_options(parser)
    add('--radius', type=float, default=DEFAULT_RADIUS, help='in metres; default: %(default)s')
    add(
        '--min-confidence',
        type=float,
        default=DEFAULT_MIN_CONFIDENCE,
        help='ask below this; default: %(default)s',
    )
    add('--always-move', action='store_true', help='take the best guess instead of asking')


def add_directions_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('text', nargs='+', help='the directions, in quotes; several follow in order')
    add(
        '--start',
        required=True,
        help='X,Y,YAW in metres and radians, or LAT,LON,BEARING; the heading may be left out',
    )
    add_interpreter_options(parser)


def interpreter_from(arguments: argparse.Namespace) -> Interpreter:
    return Interpreter(
        load_world(arguments.map, arguments.landmarks),
        model_from(arguments),
        radius=arguments.radius,
        min_confidence=arguments.min_confidence,
    )


def add_recipe_options(
    parser: argparse.ArgumentParser, offered: Sequence[str], *, needs_data: bool
) -> None:
    add = parser.add_argument
    add('--data', type=Path, required=needs_data, help='the folder that holds the corpora')
    add('--system', choices=offered, default=systems.DEFAULT, help="default: the robot's own")
    add(
        '--without',
        nargs='+',
        action='extend',
        choices=CORPORA,
        default=[],
        help='corpora not to train on',
    )
    add('--epochs', type=int, help="default: the system's usual number")
    add('--seed', type=int, default=0, help='default: %(default)s')


def recipe_from(arguments: argparse.Namespace) -> Recipe:
    return Recipe(
        arguments.data,
        tuple(arguments.without),
        arguments.epochs,
        arguments.seed,
        system=arguments.system,
    )
