"""Places from the files that people already keep."""

import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from nav_language.files import blaming, read_yaml
from nav_language.places.imports import gazebo, nav2, table
from nav_language.world import Landmark, Pose, read_landmarks
from nav_language.world.geometry import ahead_and_left, unit, wrap
from nav_language.world.landmark_file import MAX_LANDMARKS

MAX_BYTES = 20_000_000


def read_places(
    path: Path, *, origin: Pose | None = None, encoding: str | None = None
) -> list[Landmark]:
    """Read a route graph, dock database, RViz waypoint file, table, world or landmark file.

    Args:
        origin: Where the map frame lies in the file's own frame.
        encoding: Of a table that is neither Unicode nor Windows-1252.

    Raises:
        FileError: The file is unreadable or malformed, or has no places.
    """
    with blaming(path, LookupError):
        places = list(islice(_places(path, encoding), MAX_LANDMARKS + 1))
        if not 0 < len(places) <= MAX_LANDMARKS:
            raise ValueError(f'it must have between 1 and {MAX_LANDMARKS:,} places')
    return [_seen_from(origin, each) for each in places] if origin else places


def _places(path: Path, encoding: str | None) -> Iterable[Landmark]:
    suffix = path.suffix.lower()
    if suffix in ('.yaml', '.yml'):
        document = read_yaml(path)
        if 'docks' in document:
            return nav2.docks(document['docks'])
        if 'waypoints' in document:
            return nav2.waypoints(document['waypoints'])
        return read_landmarks(path)
    with path.open('rb') as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f'it is larger than the limit of {MAX_BYTES:,} bytes')
    if suffix in ('.geojson', '.json'):
        return nav2.route_graph(json.loads(content))
    if suffix in ('.sdf', '.world'):
        return gazebo.models(content)
    if suffix in ('.csv', '.tsv', '.txt'):
        return table.rows(table.decoded(path, content, encoding))
    raise ValueError('expected a .csv, .geojson, .yaml, .sdf or .world file')


def _seen_from(origin: Pose, place: Landmark) -> Landmark:
    points = np.column_stack(ahead_and_left(place.points - origin.point, unit(origin.yaw)))
    front = None if place.front is None else wrap(place.front - origin.yaw)
    return replace(place, points=points, front=front)
