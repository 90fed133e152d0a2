"""List, add, forget, alias or import the places of an indoor map."""

import argparse
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from textwrap import shorten

import numpy as np

from nav_language.errors import NavLanguageError
from nav_language.files import finite_numbers
from nav_language.places.merging import rivals_of
from nav_language.places.names import called, kind_of, moved, namesakes, with_alias, without_name
from nav_language.places.place_file import PlaceFile
from nav_language.places.siting import Site
from nav_language.world import Landmark, OccupancyGrid, Pose
from nav_language.world.landmark import belonging_on
from nav_language.world.landmark_file import KINDS, landmark_from, shape_of
from nav_language.world.ros_map import read_ros_map

_Change = tuple[Landmark | None, Landmark | None]
_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest='action', required=True)
    made = {
        name: actions.add_parser(name, help=purpose, description=purpose)
        for name, purpose in (
            ('list', 'Show the places.'),
            ('add', 'Name a point, the room or thing that is there, or an outline.'),
            ('forget', 'Remove a place, or one of its aliases.'),
            ('alias', 'Give a place more names.'),
            ('import', 'Add the places of a table, route graph, dock or waypoint file, or world.'),
        )
    }
    for name in ('add', 'forget', 'alias'):
        made[name].add_argument('name')
    add = made['add'].add_argument
    add('points', type=point, nargs='+', metavar='X,Y', help='one point, or 3 or more corners')
    add('--kind', choices=KINDS, help='default: by the name')
    add('--front', type=float, help='the yaw that it faces, in radians')
    add('--alias', action='append', default=[], help='another name; may be repeated')
    made['alias'].add_argument('aliases', nargs='+', metavar='alias')
    add = made['import'].add_argument
    add('source', type=Path, help='a .csv, .geojson, .yaml, .sdf or .world file')
    add('--origin', type=pose, metavar='X,Y,YAW', help="the map frame's origin in the source")
    add('--encoding', help='of a table that is neither Unicode nor Windows-1252')
    for name in ('add', 'import'):
        add = made[name].add_mutually_exclusive_group().add_argument
        add('--replace', action='store_true', help='take the place of what has the same name')
        add('--another', action='store_true', help='keep what has the same name as well')
    for name in ('forget', 'alias'):
        add = made[name].add_mutually_exclusive_group().add_argument
        add('--near', type=point, metavar='X,Y', help='of several, the closest to this point')
        add('--all', action='store_true', help='of several, all')
    for each in made.values():
        add = each.add_argument
        add('--map', type=Path, help='a ROS map.yaml, which gives outlines and is remembered')
        add('--landmarks', type=Path, help="default: landmarks.yaml beside the map, or the node's")


def point(text: str) -> list[float]:
    return finite_numbers(text.split(','), 2, 'a point')


def pose(text: str) -> Pose:
    return Pose(*finite_numbers(text.split(','), 3, 'a pose'))


def run(arguments: argparse.Namespace) -> int:
    file = PlaceFile(arguments.landmarks, arguments.map)
    grid = read_ros_map(arguments.map) if arguments.map else None
    if arguments.action == 'list':
        file.reload()
        here = set(_on(grid, file.landmarks))
        for each in file.landmarks:
            print(_line(each) + ('' if each in here else ', on a different map'))
        print(f'{len(file.landmarks)} in {file.path}')
        return 0
    with file.editing() as draft:
        known = _on(grid, draft.landmarks)
        if arguments.action in ('forget', 'alias'):
            changes = _revisions(arguments, known)
        else:
            site = Site(grid, known) if grid else None
            find = _added if arguments.action == 'add' else _imported
            changes = _additions(arguments, find(arguments, site), known)
        for old, new in changes:
            draft.change(old, new)
    for old, new in changes:
        if place := new or old:
            print('Changed' if old and new else 'Added' if new else 'Forgot', _line(place))
    print(f'{len(draft.landmarks)} in {file.path}')
    return 0


def _on(grid: OccupancyGrid | None, landmarks: Sequence[Landmark]) -> Sequence[Landmark]:
    return belonging_on(grid, landmarks) if grid else tuple(landmarks)


def _added(arguments: argparse.Namespace, site: Site | None) -> list[Landmark]:
    points, kind = np.array(arguments.points), arguments.kind or kind_of(arguments.name)
    if len(points) == 2 and kind != 'door':
        raise NavLanguageError('give one point, or at least 3 corners')
    entry = {'name': arguments.name, 'kind': kind, 'front': arguments.front, **shape_of(points)}
    given = landmark_from({**entry, 'aliases': arguments.alias})
    if site is None:
        return [given]
    found = site.at(given.name, kind, points)
    if kind == 'room' and len(found.points) == 1:
        _log.warning(
            'no enclosed room is there, so only the spot is kept; corners would outline it'
        )
    return [replace(found, aliases=given.aliases, front=given.front)]


def _imported(arguments: argparse.Namespace, site: Site | None) -> list[Landmark]:
    from nav_language.places.imports import read_places

    places = read_places(arguments.source, origin=arguments.origin, encoding=arguments.encoding)
    if site is None:
        return places
    if astray := [each for each in places if not site.grid.cover(each.points)[0].size]:
        _log.warning(
            'off the map, but kept: %s; --origin gives the shift between frames', _names(astray)
        )
    return [site.marked(each) for each in places]


def _additions(
    arguments: argparse.Namespace, new: list[Landmark], known: Sequence[Landmark]
) -> list[_Change]:
    rivals = rivals_of(new, known)
    if arguments.replace:
        return [(old, moved(old, place) if old else place) for place, old in rivals.items()]
    if (taken := [place for place, old in rivals.items() if old]) and not arguments.another:
        raise NavLanguageError(
            f'known in another place: {_names(taken)}; give --replace or --another'
        )
    return [(None, place) for place in rivals]


def _revisions(arguments: argparse.Namespace, known: Sequence[Landmark]) -> list[_Change]:
    name = arguments.name
    meant = called(name, known)
    if not meant:
        raise NavLanguageError(f'no place is called "{name}"; there are: {_names(known) or "none"}')
    if arguments.near:
        meant = [min(meant, key=lambda each: each.distance_to(np.array(arguments.near)))]
    if len(meant) > 1 and not arguments.all:
        raise NavLanguageError(f'{len(meant)} places are called "{name}"; give --near X,Y or --all')
    if arguments.action == 'forget':
        return [(each, without_name(each, name)) for each in meant]
    if others := [
        each for alias in arguments.aliases for each in namesakes(alias, meant[0], known)
    ]:
        raise NavLanguageError(f'that name is taken by: {_names(others)}')
    return [(each, reduce(with_alias, arguments.aliases, each)) for each in meant]


def _names(places: Sequence[Landmark]) -> str:
    return shorten(', '.join(dict.fromkeys(each.name for each in places)), 300)


def _line(place: Landmark) -> str:
    also = f' ({", ".join(place.aliases)})' if place.aliases else ''
    (x, y), (width, height) = place.centre, np.ptp(place.points, axis=0)
    size = f', {width:.1f} by {height:.1f} m' if len(place.points) > 1 else ''
    return f'{place.name}{also}: {place.kind} at {x:.2f},{y:.2f}{size}'
