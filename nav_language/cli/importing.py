"""Convert your download of a corpus into the files that training reads."""

import argparse
from pathlib import Path

from nav_language.importing import maptask
from nav_language.importing import run as run_corpus
from nav_language.importing.download import Download
from nav_language.training.corpora import CREDITS

_CORPORA = {'run': run_corpus.convert, 'maptask': maptask.convert}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('corpus', choices=_CORPORA)
    add('sources', type=Path, nargs='+', metavar='SOURCE', help='an unpacked download')
    add('--data', type=Path, required=True, help='the folder to write run/ or maptask/ into')


def run(arguments: argparse.Namespace) -> int:
    convert, terms = _CORPORA[arguments.corpus], CREDITS[arguments.corpus]
    corpus = convert(Download(arguments.sources))
    folder = arguments.data / arguments.corpus
    corpus.write(folder)
    counts = ', '.join(f'{count:,} {things}' for things, count in corpus.counts.items())
    print(f'Wrote {folder}: {counts}')
    print(f'Credit: {terms["credit"]}')
    print(f'Licence: {terms["licence"]}')
    return 0
