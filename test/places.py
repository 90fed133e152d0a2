"""Small maps for the tests."""

import json
from itertools import pairwise

import numpy as np

from nav_language.world import Landmark, OccupancyGrid
from nav_language.world.projection import Projection

DATUM = (52.0, 5.0)
AVENUES = ('Alder Avenue', 'Birch Avenue', 'Cedar Avenue', 'Dogwood Avenue', 'Elm Avenue')
STREETS = ('Oak Street', 'Pine Street', 'Quince Street', 'Rowan Street', 'Spruce Street')
SHOPS = {
    'Velvet Bean': ('cafe', 250, 112),
    'Harlow Savings': ('bank', 288, 240),
    'Green Cross': ('pharmacy', 112, 340),
}


def write_town(path, block=100):
    """Five avenues that run north, crossed by five streets, with lights at every junction."""
    projection = Projection(*DATUM)

    def node(number, x, y, **tags):
        latitude, longitude = projection.to_degrees([x, y])[0]
        return (
            f'<node id="{number}" lat="{latitude:.7f}" lon="{longitude:.7f}">{tagged(tags)}</node>'
        )

    def way(number, nodes, **tags):
        references = ''.join(f'<nd ref="{each}"/>' for each in nodes)
        return f'<way id="{number}">{references}{tagged(tags)}</way>'

    def tagged(tags):
        return ''.join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())

    ids = np.arange(1, 26).reshape(5, 5)
    lines = [
        node(ids[row, column], column * block, row * block, highway='traffic_signals')
        for row, column in np.ndindex(5, 5)
    ]
    for number, (name, (kind, x, y)) in enumerate(SHOPS.items(), 100):
        lines.append(node(number, x, y, name=name, amenity=kind))
    for number, (name, nodes) in enumerate(zip(STREETS + AVENUES, [*ids, *ids.T], strict=True), 1):
        lines.append(way(number, nodes, name=name, highway='residential'))
    lines.append(way(20, [1, 7], highway='steps'))
    lines.append(way(21, [7, 13], highway='motorway'))
    lines.append(way(22, [13, 999, 19], highway='residential'))  # Cut at the extract's edge.
    path.write_text('<osm version="0.6">\n' + '\n'.join(lines) + '\n</osm>')
    return path


def write_tile_corpus(root):
    """Three RUN-like maps of one crossroads, each with a short route and a long one."""
    folder = root / 'run'
    folder.mkdir()
    east, north = [[x, 8] for x in range(17)], [[8, y] for y in range(17)]
    streets = [
        {'id': 0, 'name': 'Oak Street', 'tiles': east, 'bearings': [90] * 17},
        {'id': 1, 'name': 'Elm Avenue', 'tiles': north, 'bearings': [0] * 17},
    ]
    approach = [[x, 8, 0, 1] for x in range(9)]
    routes = {
        'Stop at the junction.': approach,
        'Follow this road all the way to its end.': [[x, 8, 0, 1] for x in range(17)],
    }
    for name in ('map_1', 'map_2', 'map_3'):
        tiles = {'origin': {'lat': 40.7, 'lon': -74.0}, 'tile_degrees': 0.0001, 'height': 17}
        entities = [{'name': 'Velvet Bean', 'type': 'cafe', 'tiles': [[3, 9]]}]
        (folder / f'{name}.json').write_text(
            json.dumps(tiles | {'streets': streets, 'entities': entities})
        )
        paragraphs = [
            {
                'id': number,
                'sentences': [{'text': text, 'route': route}],
            }
            for number, (text, route) in enumerate([*routes.items()] * 4)
        ]
        (folder / f'{name}.paragraphs.jsonl').write_text('\n'.join(map(json.dumps, paragraphs)))
    return root


def box(name, left, bottom, right, top, kind='object'):
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return Landmark(name, np.array(corners, float), kind)


def hall(width, height, walls=(), resolution=0.05):
    """An open floor from the origin, with walls given as (left, bottom, right, top)."""
    cells = np.zeros((round(height / resolution), round(width / resolution)), np.int8)
    for wall in walls:
        left, bottom, right, top = (round(edge / resolution) for edge in wall)
        cells[bottom:top, left:right] = 100
    return OccupancyGrid(cells, resolution, (0.0, 0.0))


def crossings(path, x):
    """The y of each place where a path crosses a vertical line."""
    return [
        a[1] + (x - a[0]) / (b[0] - a[0]) * (b[1] - a[1])
        for a, b in pairwise(path)
        if (a[0] < x) != (b[0] < x)
    ]
