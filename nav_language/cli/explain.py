"""Show which words move the robot where, and which landmarks they are tied to."""

import argparse
from pathlib import Path

from nav_language.cli.options import add_directions_options, interpreter_from
from nav_language.dialogue import follow
from nav_language.output.explanation import explain
from nav_language.output.picture import draw_explanation
from nav_language.output.text import answer_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_directions_options(parser)
    parser.add_argument(
        '--picture',
        type=Path,
        default=Path('explanation.png'),
        help='a .png, .svg or .pdf; default: %(default)s',
    )


def run(arguments: argparse.Namespace) -> int:
    interpreter = interpreter_from(arguments)
    world = interpreter.world
    start = world.pose(arguments.start)
    answer = follow(interpreter, arguments.text, start, always_move=arguments.always_move)
    print(answer.reply or answer_text(answer, world))
    if route := answer.route or answer.guess:
        for number, stretch in enumerate(explain(route), 1):
            print(f'  {number}. "{stretch.words}": {stretch.effect}')
        draw_explanation(arguments.picture, world, route)
        print(f'Drew {arguments.picture}')
    return 0
