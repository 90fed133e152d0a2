"""OpenStreetMap files drawn in metres."""

import math

import numpy as np
from places import DATUM

from nav_language import load_world
from nav_language.world.projection import Projection

ROAD = {'highway': 'residential'}


def named(name, **tags):
    return ROAD | {'name': name} | tags


def ring(centre, radius, *, clockwise=False):
    """A roundabout with a node every 45 degrees, the first due east of its centre."""
    angles = np.arange(9) * math.pi / 4 * (-1 if clockwise else 1)
    points = np.round(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    return [tuple(point) for point in points.tolist()], ROAD | {'junction': 'roundabout'}


def load_city(folder, ways, nodes=None, relations=()):
    """Ways are points with tags, and meet where they share one; relations list ways by index."""
    nodes = {point: {} for line, _ in ways for point in line} | (nodes or {})
    ids = {point: number for number, point in enumerate(nodes, 1)}
    degrees = Projection(*DATUM).to_degrees(list(nodes))
    xml = [
        f'<node id="{ids[point]}" lat="{lat:.7f}" lon="{lon:.7f}">{_tagged(nodes[point])}</node>'
        for point, (lat, lon) in zip(nodes, degrees, strict=True)
    ]
    for number, (line, tags) in enumerate(ways, 1):
        references = ''.join(f'<nd ref="{ids[point]}"/>' for point in line)
        xml.append(f'<way id="{number}">{references}{_tagged(tags)}</way>')
    for number, (members, tags) in enumerate(relations, 1):
        listed = ''.join(f'<member type="way" ref="{each + 1}" role="outer"/>' for each in members)
        xml.append(f'<relation id="{number}">{listed}{_tagged(tags)}</relation>')
    path = folder / 'map.osm'
    path.write_text(f'<osm version="0.6">{"".join(xml)}</osm>', 'utf-8')
    return load_world(path, datum=DATUM)


def _tagged(tags):
    return ''.join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
