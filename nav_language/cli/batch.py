"""Answer cases, one JSON line each, from standard input to standard output."""

import argparse
import json
import sys

from nav_language.cli.options import add_interpreter_options, interpreter_from
from nav_language.dialogue.cases import answer_case
from nav_language.errors import NavLanguageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_interpreter_options(parser)


def run(arguments: argparse.Namespace) -> int:
    interpreter = interpreter_from(arguments)
    interpreter.prepare()
    status = 0
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        case = None
        try:
            case = json.loads(line)
            answer = answer_case(interpreter, case, always_move=arguments.always_move)
        except (NavLanguageError, ValueError, RecursionError) as error:
            print(f'nav-language: standard input, line {number}: {error}', file=sys.stderr)
            name = case.get('id') if isinstance(case, dict) else None
            answer, status = {'id': name, 'outcome': 'error', 'error': str(error)}, 1
        print(json.dumps(answer), flush=True)
    return status
