"""Turn directions into a route, as text, JSON or a picture."""

import argparse
import json
from pathlib import Path

from nav_language.cli.options import add_directions_options, interpreter_from
from nav_language.dialogue import follow
from nav_language.output.records import answer_record, route_record
from nav_language.output.text import answer_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_directions_options(parser)
    parser.add_argument('--json', action='store_true', help='print JSON instead of text')
    parser.add_argument('--picture', type=Path, help='also draw the route: a .png, .svg or .pdf')


def run(arguments: argparse.Namespace) -> int:
    interpreter = interpreter_from(arguments)
    world = interpreter.world
    start = world.pose(arguments.start)
    answer = follow(interpreter, arguments.text, start, always_move=arguments.always_move)
    if arguments.picture:
        from nav_language.output.picture import draw_route  # Matplotlib is slow to import.

        draw_route(arguments.picture, world, start, answer.route, title=answer.reply)
    if arguments.json:
        print(json.dumps(route_record(answer.route, world) | answer_record(answer, start, world)))
    else:
        print(answer_text(answer, world))
    return 0
