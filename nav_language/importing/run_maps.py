"""RUN's maps: tiles, the streets through them and the things on them."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from nav_language.files import finite_number

_DEGREE_DIGITS = 7


def frame_of(tiles: list[dict[str, Any]]) -> dict[str, Any]:
    """Where a map lies and how large it is, from its entry in `grids.pickle`."""
    corner = min(tiles, key=_position)
    left, right, bottom = (
        finite_number(corner[edge], edge) for edge in ('left', 'right', 'bottom')
    )
    columns, rows = zip(*map(_position, tiles), strict=True)
    return {
        'origin': {'lat': round(bottom, _DEGREE_DIGITS), 'lon': round(left, _DEGREE_DIGITS)},
        'tile_degrees': round(right - left, _DEGREE_DIGITS),
        'width': max(columns) + 1,
        'height': max(rows) + 1,
    }


def features_of(source: dict[str, Any]) -> dict[str, Any]:
    """A map's streets and entities, from its entry in `maps.pickle`."""
    return {
        'streets': [_street(street) for street in source['streets']],
        'entities': _entities(source['grids']),
    }


def _position(tile: dict[str, Any]) -> tuple[int, int]:
    return int(tile['x']), int(tile['y'])


def _street(source: dict[str, Any]) -> dict[str, Any]:
    tiles = source['grids']
    return {
        'id': int(source['street_id']),
        'name': str(source['street_name']),
        'tiles': [_position(tile) for tile in tiles],
        # The source's azimuth points against the order of the tiles.
        'bearings': [
            round((finite_number(tile['azimuth'], 'an azimuth') + 180) % 360, 1) for tile in tiles
        ],
    }


def _entities(tiles: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The source tags tiles, not things: touching tiles with the same tag are taken as one."""
    tagged = defaultdict(set)
    for tile in tiles:
        for tag in tile['tags']:
            description = (
                str(tag['name']),
                str(tag['amenity']),
                bool(tag['building']),
                str(tag['house_number'] or ''),
            )
            tagged[description].add(_position(tile))
    return [
        {'name': name, 'type': kind, 'building': building, 'house_number': number, 'tiles': patch}
        for (name, kind, building, number), positions in tagged.items()
        for patch in _patches(positions)
    ]


def _patches(positions: set[tuple[int, int]]) -> list[list[list[int]]]:
    """Group the tiles that touch at an edge or a corner."""
    tiles = np.array(sorted(positions))
    tree = KDTree(tiles)
    touching = tree.sparse_distance_matrix(tree, 1, p=np.inf, output_type='coo_matrix')
    count, labels = connected_components(touching, directed=False)
    return [tiles[labels == label].tolist() for label in range(count)]
