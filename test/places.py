"""Small maps for the tests."""

import json
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from nav_language.world import Landmark, OccupancyGrid, World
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


def write_map_task(root):
    """Four sketch maps, whose routes go over one landmark and under the next, or the reverse."""
    folder = root / 'maptask'
    (folder / 'maps').mkdir(parents=True)
    dialogs = []
    for number in range(4):
        sign = (-1) ** number
        marks = {'old mill': (200, 300), 'round pond': (400, 300), 'far hill': (300, 560)}
        landmarks = [
            {
                'id': name,
                'name': name,
                'x': x,
                'y': y,
                'polygon': [[x - 15, y - 15], [x + 15, y - 15], [x + 15, y + 15], [x - 15, y + 15]],
                'can_cross': False,
            }
            for name, (x, y) in marks.items()
        ]
        over, under = 300 + 65 * sign, 300 - 65 * sign
        route = [[40, over], [300, over], [300, under], [600, under]]
        sketch = {'width': 700, 'height': 620, 'landmarks': landmarks, 'route': route}
        sketch |= {'start': route[0], 'finish': route[-1]}
        (folder / 'maps' / f'map_{number:02d}.json').write_text(json.dumps(sketch))
        first, second = ('above', 'below')[::sign]
        said = ['okay', f'go {first} the old mill', 'mm', f'now {second} the round pond', 'finish']
        utterances = [{'speaker': 'giver', 'text': text} for text in said]
        utterances.append({'speaker': 'follower', 'text': 'the far hill'})
        dialogs += [
            {'id': f'{number}-{copy}', 'map': number, 'utterances': utterances}
            for copy in range(40 if number < 2 else 1)
        ]
    (folder / 'dialogs_pause.jsonl').write_text('\n'.join(map(json.dumps, dialogs)))
    splits = {'train': [0, 1], 'test': [2, 3], 'route_folds': [[0, 2], [1, 3]]}
    (folder / 'splits.json').write_text(json.dumps(splits))
    return root


def office(angle=0.0, noise=0):
    """A corridor along x with four rooms to the north, two to the south and a turning between.

    Returns the world, turned by an angle, and a function from plan positions to its own.
    """
    walls = [(0, 0, 24, 0.15), (0, 13, 24, 13.15), (0, 0, 0.15, 13), (23.85, 0, 24, 13.15)]
    walls += [(x, 8, x + 0.15, 13) for x in (6, 12, 18)] + [(x, 0, x + 0.15, 5.6) for x in (10, 13)]
    walls += [(a, 7.9, b, 8.05) for a, b in ((0, 2.5), (3.5, 8.5), (9.5, 14.5), (15.5, 20.5))]
    walls += [(21.5, 7.9, 24, 8.05)]
    walls += [(a, 5.5, b, 5.65) for a, b in ((0, 5.5), (6.5, 10.15), (13, 18.5), (19.5, 24))]
    cos, sin = math.cos(angle), math.sin(angle)
    rotation = np.array([[cos, sin], [-sin, cos]])
    xs = np.arange(-16, 30, 0.05) + 0.025
    x, y = (np.stack(np.meshgrid(xs, xs), axis=-1) @ rotation.T).transpose(2, 0, 1)
    x, y = (
        each + np.random.default_rng(noise).normal(0, 0.02 * bool(noise), x.shape)
        for each in (x, y)
    )
    cells = np.where((x > 0) & (x < 24) & (y > 0) & (y < 13.15), 0, -1).astype(np.int8)
    for left, bottom, right, top in walls:
        cells[(x >= left) & (x <= right) & (y >= bottom) & (y <= top)] = 100
    rooms = [box(f'room {n}', 6 * n - 6, 8, 6 * n, 13, 'room') for n in range(1, 5)]
    things = [box('printer', 16.5, 5.7, 17.3, 6.1), box('table', 17, 2, 19, 3)]
    landmarks = [replace(each, points=each.points @ rotation) for each in (*rooms, *things)]
    world = World(OccupancyGrid(cells, 0.05, (-16.0, -16.0)), tuple(landmarks))
    return world, lambda point: np.asarray(point, float) @ rotation
