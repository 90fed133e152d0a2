"""Answer cases, one JSON line each, from standard input to standard output."""

import argparse
import json
import sys

from nav_language.cli.options import add_interpreter_options, interpreter_from
from nav_language.dialogue.cases import answer_case, id_of
from nav_language.errors import NavLanguageError
from nav_language.files import json_value, numbered_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_interpreter_options(parser)


def run(arguments: argparse.Namespace) -> int:
    interpreter = interpreter_from(arguments)
    interpreter.prepare()
    status = 0
    for number, line in numbered_lines(sys.stdin.buffer):
        case = None
        try:
            case = json_value(line)
            answer = answer_case(interpreter, case, always_move=arguments.always_move)
        except Exception as error:  # Not even a fault of ours may cost the other lines.
            cause = str(error) if isinstance(error, NavLanguageError | ValueError) else repr(error)
            print(f'nav-language: standard input, line {number}: {cause}', file=sys.stderr)
            answer, status = {'id': id_of(case), 'outcome': 'error', 'error': cause}, 1
        print(json.dumps(answer), flush=True)
    return status
