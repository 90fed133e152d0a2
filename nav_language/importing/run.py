"""The RUN corpus: walking directions on three maps of Manhattan."""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from nav_language.importing.corpus import Corpus, json_lines
from nav_language.importing.download import Download, reading
from nav_language.importing.pickles import read_pickle
from nav_language.importing.run_maps import features_of, frame_of
from nav_language.importing.run_paragraphs import paragraphs_of, read_records

_SOURCE = 'https://github.com/OnlpLab/RUN at commit f164d2ff'
_MAPS = ('map_1', 'map_2', 'map_3')


def convert(download: Download) -> Corpus:
    """Convert a copy of the corpus's repository.

    Raises:
        FileError: A file is missing or unusable.
    """
    frames = _for_each_map(download.find('grids.pickle', _SOURCE), frame_of)
    features = _for_each_map(download.find('maps.pickle', _SOURCE), features_of)
    validation = _for_each_map(download.find('valselect.pickle', _SOURCE), _indices)
    files = {}
    everything = []
    for name in _MAPS:
        tile_map = {'id': name} | frames[name] | features[name]
        path = _sentence_file(download, name)
        with reading(path):
            paragraphs = paragraphs_of(read_records(path, name), tile_map, validation[name])
        everything += paragraphs
        files[f'{name}.json'] = json_lines([tile_map])
        files[f'{name}.paragraphs.jsonl'] = json_lines(paragraphs)
        files[f'{name}.osm.gz'] = _compressed_xml(download.find(f'{name}.osm', _SOURCE))
    sentences = sum(len(paragraph['sentences']) for paragraph in everything)
    return Corpus(
        files, {'maps': len(_MAPS), 'paragraphs': len(everything), 'sentences': sentences}
    )


def _for_each_map(path: Path, convert_entry: Callable[[Any], Any]) -> dict[str, Any]:
    entries = read_pickle(path)
    with reading(path):
        return {name: convert_entry(entries[name]) for name in _MAPS}


def _indices(values: list[Any]) -> set[int]:
    return set(map(int, values))


def _sentence_file(download: Download, name: str) -> Path:
    """Later commits merge the maps' own files into one."""
    own, merged = f'dataset_{name}.json', 'dataset.json'
    return download.find(merged if merged in download and own not in download else own, _SOURCE)


def _compressed_xml(path: Path) -> bytes:
    with reading(path):
        content = path.read_bytes()
        ElementTree.fromstring(content)  # Refuses a file that was cut short.
    return gzip.compress(content, mtime=0)
