"""Choosing the reader for a map file."""

from pathlib import Path

from nav_language.errors import FileError
from nav_language.files import blaming
from nav_language.world.landmark_file import read_landmarks
from nav_language.world.osm import read_osm
from nav_language.world.ros_map import read_ros_map
from nav_language.world.sketches import SketchMap, is_sketch
from nav_language.world.tiles import TileMap
from nav_language.world.world import World


def load_world(
    map_file: Path | str,
    landmarks_file: Path | str | None = None,
    *,
    datum: tuple[float, float] | None = None,
) -> World:
    """Read a ROS `map.yaml`, an OpenStreetMap file, a RUN map or a sketch map.

    Args:
        landmarks_file: For a ROS map; by default the `landmarks.yaml` beside it, if any.
        datum: For OpenStreetMap, the latitude and longitude of the map frame's origin.

    Raises:
        FileError: A file is unreadable or malformed.
    """
    path = Path(map_file)
    name = path.name.lower()
    if name.endswith(('.yaml', '.yml')):
        grid = read_ros_map(path)
        beside = path.with_name('landmarks.yaml')
        if landmarks_file is None and not beside.exists():
            return World(grid)
        return World(grid, read_landmarks(landmarks_file or beside, grid))
    # Overpass names its downloads "map" and "interpreter".
    if '.osm' not in name and path.suffix.lower() not in ('', '.xml', '.pbf', '.json'):
        raise FileError(path, 'expected a map.yaml, .osm, .osm.gz, .osm.pbf or RUN .json file')
    if landmarks_file is not None:
        raise FileError(landmarks_file, 'a street map has its own landmarks; leave this file out')
    if name.endswith('.json'):
        with blaming(path), path.open('rb') as stream:
            if b'"osm3s"' in stream.read(1000):
                raise ValueError('it is JSON from Overpass; ask it for [out:xml]')
        return (SketchMap(path) if is_sketch(path) else TileMap(path)).world
    return read_osm(path, datum)
