"""OpenStreetMap's features laid out as a street graph and its landmarks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from nav_language.world import access
from nav_language.world.addresses import houses
from nav_language.world.extract import STREETS, THINGS, Feature, Role
from nav_language.world.geometry import Flags, Indices
from nav_language.world.landmark import Landmark
from nav_language.world.lines import Lines
from nav_language.world.streets import StreetGraph, ways_along
from nav_language.world.tagging import aliases_of, categories_of
from nav_language.world.traits import traits_of
from nav_language.world.walls import Walls

_OUTLINE_STEP = 12.0
_BARRIER_ARMS = 1.5 * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])


def laid_out(features: Sequence[Feature]) -> tuple[StreetGraph, tuple[Landmark, ...]]:
    """The graph of some features, one of them a street, and the landmarks: first the streets."""
    streets = [_with_traffic(f) for f in features if f.role in STREETS]
    aliases: defaultdict[str, set[str]] = defaultdict(set)
    for street in streets:
        aliases[street.tags.get('name', '')].update(aliases_of(street.tags))
    names = sorted(aliases.keys() - {''})
    graph = _graph(streets, features, {name: index for index, name in enumerate(names)})
    lines = defaultdict(list)
    for way in graph.ways:
        lines[way.street].append(way.points)
    landmarks = [
        Landmark(name, np.concatenate(lines[index]), 'street', tuple(sorted(aliases[name])))
        for index, name in enumerate(names)
    ]
    return graph, (*landmarks, *_things(features), *houses(features, set(names)))


def _with_traffic(street: Feature) -> Feature:
    order = -1 if street.tags.get('oneway') == '-1' else 1
    return street._replace(points=street.points[::order], ids=street.ids[::order])


def _things(features: Sequence[Feature]) -> Iterator[Landmark]:
    things = [
        each
        for each in features
        if each.role in THINGS
        if each.tags.get('name') or categories_of(each.tags)
    ]
    outlines = Lines.of(each.points for each in things).resampled(_OUTLINE_STEP).apart()
    for (_, tags, _, _), points in zip(things, outlines, strict=True):
        name = tags.get('name', '')
        yield Landmark(name, points, aliases=aliases_of(tags), categories=categories_of(tags))


def _graph(
    streets: Sequence[Feature], features: Sequence[Feature], index_of: dict[str, int]
) -> StreetGraph:
    lines, ids = Lines.of(each.points for each in streets), np.concatenate([s.ids for s in streets])
    tagged = {int(f.ids[0]): f.tags for f in features if f.role in (Role.POINT, Role.LIGHT)}
    nodes = {node: tagged[node] for node in tagged.keys() & ids.tolist()}
    barriers = {node: cause for node, tags in nodes.items() if (cause := access.node_closure(tags))}
    mini_roundabouts = {
        node: tags.get('direction') == 'clockwise'
        for node, tags in nodes.items()
        if tags.get('highway') == 'mini_roundabout'
    }
    closures = [access.way_closure(each.tags) for each in streets]
    closed = np.array(closures) != ''
    grounded = np.array([access.is_on_the_ground(each.tags) for each in streets])
    outlines = [each.points for each in features if each.role == Role.WALL]
    # A wall that shares a node with the street has an opening there, or a tagged barrier.
    lines, before = _with_crossings(lines, grounded & ~closed, Walls(outlines))
    new_ids = ids.max() + 1 + np.arange(len(before))
    ids = np.insert(ids, before, new_ids)
    barriers |= dict.fromkeys(new_ids.tolist(), 'a wall or fence')
    outlines += [each.points for each in compress(streets, grounded & closed)]
    for point in lines.points[np.isin(ids, list(barriers))]:
        outlines.extend(point + _BARRIER_ARMS)  # So that the robot does not start on its far side.
    named = [
        (lines.points[part], ids[part], index_of.get(street.tags.get('name', ''), -1))
        for street, part in zip(streets, lines.slices, strict=True)
    ]
    ways = list(ways_along(named, closures, barriers, [traits_of(each.tags) for each in streets]))
    lights = Lines.of(each.points for each in features if each.role == Role.LIGHT).points
    return StreetGraph(ways, lights, barriers, Walls(outlines), mini_roundabouts)


def _with_crossings(lines: Lines, exposed: Flags, walls: Walls) -> tuple[Lines, Indices]:
    """Lines with a point wherever a wall crosses an exposed one, and before which old points."""
    owners = np.repeat(np.arange(len(lines.sizes)), lines.sizes)
    starts = np.setdiff1d(np.flatnonzero(exposed[owners]), lines.lasts)
    stretches, along = walls.crossings(lines.points[starts], lines.points[starts + 1])
    order = np.lexsort((along, stretches))
    starts, along = starts[stretches[order]], along[order]
    steps = lines.points[starts + 1] - lines.points[starts]
    crossings = lines.points[starts] + steps * (along / np.hypot(*steps.T))[:, None]
    sizes = lines.sizes + np.bincount(owners[starts], minlength=len(lines.sizes))
    return Lines(np.insert(lines.points, starts + 1, crossings, axis=0), sizes), starts + 1
