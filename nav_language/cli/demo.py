"""Watch the embedded robot follow directions in a small flat, then type your own."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from nav_language import demo
from nav_language.dialogue import Conversation
from nav_language.driving import EmbeddedRobot, simulate
from nav_language.interpreter.interpreter import Interpreter
from nav_language.output.text import answer_text
from nav_language.world import World, load_world


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--picture', type=Path, default=Path('route.png'), help='default: route.png'
    )


def run(arguments: argparse.Namespace) -> int:
    from nav_language.output.picture import draw_route  # Matplotlib is slow to import.

    world = load_world(demo.MAP)
    interpreter = Interpreter(world)
    conversation = Conversation(interpreter)
    robot = EmbeddedRobot(demo.START, interpreter.planner)
    for text in _utterances(world):
        answer = conversation.hear(text, robot.pose)
        print(answer_text(answer, world))
        if answer.route:
            progress, track = simulate(robot, answer.route)
            conversation.forget()
            draw_route(
                arguments.picture, world, answer.route.start, answer.route, title=text, track=track
            )
            ending = f'failed ({progress.cause})' if progress.cause else progress.state
            print(f'The robot {ending} at ({robot.pose.x:.2f}, {robot.pose.y:.2f}).')
            print(f'Picture: {arguments.picture}')
    return 0


def _utterances(world: World) -> Iterator[str]:
    print(f'> {demo.DIRECTIONS}')
    yield demo.DIRECTIONS
    places = ', '.join(dict.fromkeys(landmark.name for landmark in world.landmarks))
    print(f'\nNow type your own; an empty line ends. Places: {places}.')
    while True:
        print('> ', end='', flush=True)
        text = sys.stdin.buffer.readline().decode(errors='replace').strip()
        if not text:
            print()
            return
        yield text
