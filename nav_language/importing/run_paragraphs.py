"""RUN's directions: sentences with their routes, gathered into paragraphs."""

import json
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from nav_language.importing.download import reading
from nav_language.world.tiles import TilePose

Record = dict[str, Any]
"""One sentence as the source gives it."""

_POSE = re.compile(r'side:([12]), street:(\d+), (?:grid_)?x:(\d+), (?:grid_)?y:(\d+)')
_DIRECTION_OF_SIDE = {'1': -1, '2': 1}


def read_records(path: Path, name: str) -> list[Record]:
    """One map's sentences, from any of the JSON layouts that the corpus has had.

    A file holds one object with a list for each map, or else a record a line. Records say which
    map they belong to where a file mixes maps.
    """
    with reading(path):
        text = path.read_text('utf-8').strip()
        first, _ = json.JSONDecoder().raw_decode(text)
        if 'instruction' not in first:
            return list(first[name])
    records = []
    for number, line in enumerate(text.split('\n'), 1):
        with reading(f'{path}, line {number}'):
            record = json.loads(line)
            if record.get('map', name) == name:
                records.append(record)
    return records


def paragraphs_of(
    records: list[Record], tile_map: dict[str, Any], validation: set[int]
) -> list[dict[str, Any]]:
    """Convert a map's records; `validation` holds the indices of those set aside for that.

    Raises:
        ValueError: Sentences are missing, or a route does not fit the map.
    """
    name = tile_map['id']
    least = max(validation, default=0) + 1
    if len(records) < least:
        raise ValueError(f'{name} has {len(records)} sentences, expected at least {least}')
    headings: dict[TilePose, float] = {
        (x, y, street['id'], direction): bearing + reversal
        for street in tile_map['streets']
        for (x, y), bearing in zip(street['tiles'], street['bearings'], strict=True)
        for direction, reversal in ((1, 0), (-1, 180))
    }
    sentences = defaultdict(list)
    for index, record in enumerate(records):
        route = [_pose(text) for text in record['route']]
        if not route or not all(pose in headings for pose in route):
            raise ValueError(f'a route of paragraph {record["id"]} is not on the streets of {name}')
        actions = [_action(before, after, headings) for before, after in pairwise(route)]
        sentences[int(record['id'])].append(
            {
                'text': record['instruction'].strip(),
                'validation': index in validation,
                'actions': [*actions, 'END'],
                'route': route,
            }
        )
    return [{'id': number, 'map': name, 'sentences': each} for number, each in sentences.items()]


def _pose(text: str) -> TilePose:
    match = _POSE.search(text)
    if not match:
        raise ValueError(f'{text!r:.80} is no pose')
    side, street, x, y = match.groups()
    return int(x), int(y), int(street), _DIRECTION_OF_SIDE[side]


def _action(before: TilePose, after: TilePose, headings: dict[TilePose, float]) -> str:
    """What leads from one pose to the next; the source's own actions give no side for a turn."""
    if before[:2] != after[:2]:
        return 'WALK'
    if before[2] == after[2]:
        return 'TURN_AROUND'
    return 'TURN_RIGHT' if (headings[after] - headings[before]) % 360 < 180 else 'TURN_LEFT'
