"""Choosing a command, and turning errors into one line."""

import argparse
import importlib
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NoReturn

from nav_language import __version__
from nav_language.errors import NavLanguageError

_COMMANDS = (
    *('demo', 'follow', 'batch', 'explain', 'places', 'check'),
    *('export', 'import', 'train', 'evaluate'),
)
_MODULES = {'import': 'importing'}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._negative_number_matcher = re.compile(r'-\.?\d')  # As in "--start -3.2,1,0".

    def error(self, message: str) -> NoReturn:
        self.exit(2, f'{self.prog}: {message} (see --help)\n')


def _module(command: str) -> ModuleType:
    return importlib.import_module(f'nav_language.cli.{_MODULES.get(command, command)}')


def main(argv: Sequence[str] | None = None) -> int:
    parser = _Parser(prog='nav-language', description='Follow spoken route directions.')
    parser.add_argument('--version', action='version', version=__version__)
    commands = parser.add_subparsers(dest='command', required=True)
    argv = sys.argv[1:] if argv is None else argv
    # Only the chosen command is imported: the others would slow its start.
    names = argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS
    for name in names:
        module = _module(name)
        module.add_arguments(
            commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        )
    arguments = parser.parse_args(argv)
    logging.basicConfig(format='nav-language: %(message)s')
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors='backslashreplace')
    try:
        return int(_module(arguments.command).run(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (NavLanguageError, OSError) as error:
        print(f'nav-language: {error}', file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print('nav-language: interrupted', file=sys.stderr)
        return 130
