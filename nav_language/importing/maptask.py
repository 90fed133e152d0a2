"""The HCRC Map Task: dialogs in which one speaker talks another along a route on a map."""

import re
from pathlib import Path

from nav_language.errors import FileError
from nav_language.importing.corpus import Corpus, json_lines
from nav_language.importing.download import Download, reading
from nav_language.importing.maptask_maps import read_map
from nav_language.importing.maptask_speech import SPEAKERS, cut_at_pauses, read_moves, read_words

CREDIT = {
    'credit': 'Anderson et al. (1991), The HCRC Map Task Corpus, (c) 2007 Human Communication '
    'Research Centre, Universities of Edinburgh and Glasgow; '
    'maps digitised by Levit and Roy (2007).',
    'licence': 'CC BY 4.0 for the dialogs and the original maps. '
    'The digitised coordinates state none.',
}
_TEXT_SOURCE = 'https://github.com/jacobandreas/instructions'
_TIMES_SOURCE = (
    'the word times: also download https://github.com/innerfirexy/hcrc-map-task, or the NXT '
    'release 2.1 from https://groups.inf.ed.ac.uk/maptask/maptasknxt.html, and give both folders'
)
_MAPS = list(range(16))
_SPLITS = {
    'note': 'Numbers are map ids. train and test are those of Andreas and Klein (2015). Each fold '
    'lists its test maps. Maps with equal ids modulo 4 share a route, so only route_folds tests '
    'on routes that training has not seen.',
    'train': _MAPS[:12],
    'test': _MAPS[12:],
    'folds': [_MAPS[first : first + 4] for first in _MAPS[::4]],
    'route_folds': [_MAPS[first::4] for first in range(4)],
}


def convert(download: Download) -> Corpus:
    """Convert the digitised maps and the transcripts, joined to the word times.

    Raises:
        FileError: A file is missing or unusable.
    """
    maps = [read_map(download.find(f'{number}g.xml', _TEXT_SOURCE), number) for number in _MAPS]
    map_of_dialog = _read_dialog_table(download.find('correspondences.txt', _TEXT_SOURCE))
    by_moves, by_pauses = [], []
    word_count = 0
    for name, number in sorted(map_of_dialog.items()):
        transcript = download.find(f'{name}.txt', _TEXT_SOURCE)
        words = {
            speaker: read_words(download.find(f'{name}.{code}.timed-units.xml', _TIMES_SOURCE))
            for code, speaker in SPEAKERS.items()
        }
        by_moves.append({'id': name, 'map': number, 'utterances': read_moves(transcript, words)})
        by_pauses.append({'id': name, 'map': number, 'utterances': cut_at_pauses(words)})
        word_count += sum(map(len, words.values()))
    files = {f'maps/map_{each["id"]:02}.json': json_lines([each]) for each in maps} | {
        'dialogs.jsonl': json_lines(by_moves),
        'dialogs_pause.jsonl': json_lines(by_pauses),
        'splits.json': json_lines([_SPLITS]),
    }
    counts = {
        'maps': len(maps),
        'landmarks': sum(len(each['landmarks']) for each in maps),
        'dialogs': len(by_moves),
        'words': word_count,
    }
    return Corpus(files, counts)


def _read_dialog_table(path: Path) -> dict[str, int]:
    with reading(path):
        rows = path.read_text('utf-8').split()
    table = {}
    for row in rows:
        match = re.fullmatch(r'(\w+),(\d\d?)', row)
        if not match or int(match[2]) not in _MAPS:
            raise FileError(path, f'expected a dialog and its map, as "q1ec1,12", not {row!r:.40}')
        table[match[1]] = int(match[2])
    if unused := set(_MAPS) - set(table.values()):
        raise FileError(path, f'it lists no dialog for map {min(unused)}')
    return table
