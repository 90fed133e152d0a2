"""A route drawn on its map."""

import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from nav_language.files import blaming, replacing
from nav_language.output.explanation import explain
from nav_language.route import Route
from nav_language.world import Landmark, OccupancyGrid, Pose, StreetGraph, World
from nav_language.world.geometry import Floats, points_along, unit
from nav_language.world.grid import UNKNOWN

_ROUTE, _TRACK, _THING, _REGION = '#1565c0', '#ef6c00', '#8d6e63', '#78909c'
_START = '#2e7d32'
_FLOOR_MARGIN, _STREET_MARGIN = 1.0, 90.0


def draw_route(
    path: Path | str,
    world: World,
    start: Pose,
    route: Route | None,
    *,
    title: str = '',
    track: Floats | None = None,
) -> None:
    """Write a picture, in the format that the file's ending names.

    Args:
        track: The positions that a robot really drove through.

    Raises:
        FileError: The file cannot be written, or its ending names no picture format.
    """
    line = route.path if route else start.point[None]
    sights = [each.landmark for each in route.waypoints if each.landmark] if route else []
    figure, axes = _map_round(world, start, line, sights)
    axes.plot(*line.T, color=_ROUTE, linewidth=2.5, label='route')
    if track is not None:
        axes.plot(*track.T, '--', color=_TRACK, linewidth=1.8, label='driven')
        axes.legend(loc='lower right')
    for number, waypoint in enumerate(route.waypoints if route else [], 1):
        _badge(axes, waypoint.pose.point, number, _ROUTE)
    axes.set_title(plain(textwrap.fill(title, 100)), fontsize=11)
    save_figure(figure, Path(path))


def draw_explanation(path: Path | str, world: World, route: Route) -> None:
    """Like `draw_route`, with each stretch in the colour of its words and tied to its landmark."""
    stretches = explain(route)
    sights = [each.landmark for each in stretches if each.landmark]
    figure, axes = _map_round(world, route.start, route.path, sights)
    middles: list[Floats] = []
    for number, stretch in enumerate(stretches, 1):
        colour = f'C{(number - 1) % 10}'
        label = plain(textwrap.fill(f'{number}. "{stretch.words}": {stretch.effect}', 45))
        axes.plot(*stretch.path.T, color=colour, linewidth=4, solid_capstyle='butt', label=label)
        middle = points_along(stretch.path, np.array([stretch.metres / 2]))[0]
        _badge(axes, middle, number, colour, sum(np.allclose(middle, each) for each in middles))
        middles.append(middle)
        if stretch.landmark and stretch.landmark.kind != 'street':
            axes.plot(*np.transpose([middle, stretch.landmark.centre]), ':o', color=colour, ms=4)
    if stretches:
        axes.legend(loc='upper left', bbox_to_anchor=(1.02, 1), fontsize=9)
    save_figure(figure, Path(path))


def _map_round(
    world: World, start: Pose, line: Floats, sights: Sequence[Landmark]
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(10, 7), dpi=110)
    axes = figure.add_subplot()
    if isinstance(world.ground, OccupancyGrid):
        draw_floor(axes, world, world.ground)
    else:
        _draw_streets(axes, world, line, sights)
    draw_start(axes, start)
    axes.set(aspect='equal', xlabel='x (m)', ylabel='y (m)')
    return figure, axes


def _badge(axes: Axes, point: Floats, number: int, colour: str, earlier: int = 0) -> None:
    """`earlier` badges are at the same point, and this one goes beside them."""
    aside = offset_copy(axes.transData, x=22 * earlier, units='dots')
    disc = {'boxstyle': 'circle,pad=0.2', 'color': colour}
    _write(axes, point, str(number), color='white', bbox=disc, zorder=4, transform=aside)


def save_figure(figure: Figure, target: Path) -> None:
    with replacing(target) as stream, blaming(target), warnings.catch_warnings():
        warnings.filterwarnings('ignore', 'Glyph .* missing')  # It is drawn as a box.
        figure.savefig(stream, format=target.suffix[1:].lower() or 'png', bbox_inches='tight')


def draw_start(axes: Axes, start: Pose) -> None:
    axes.plot(*start.point, 'o', color=_START, markersize=10)
    if np.isfinite(start.yaw):
        axes.quiver(*start.point, *unit(start.yaw), color=_START, width=0.005, zorder=3)


def draw_floor(axes: Axes, world: World, grid: OccupancyGrid) -> None:
    extent = grid.extent
    darkness = np.where(grid.cells == UNKNOWN, 20, grid.cells)
    axes.imshow(darkness, 'Greys', vmin=0, vmax=110, origin='lower', extent=extent)
    for landmark in world.landmarks:
        if landmark.is_region:
            axes.fill(
                *landmark.points.T, fill=False, edgecolor=_REGION, linestyle=':', linewidth=0.8
            )
            _write(axes, landmark.centre, landmark.name, color=_REGION, style='italic')
        else:
            if len(landmark.points) == 1:
                axes.plot(*landmark.centre, 'o', color='#d7ccc8')
            axes.fill(*landmark.points.T, facecolor='#d7ccc8', edgecolor=_THING, alpha=0.8)
            _write(axes, landmark.centre, landmark.name, color='#3e2723')
    known = grid.cells != UNKNOWN
    rows, columns = (np.flatnonzero(known.any(axis) | ~known.any())[[0, -1]] for axis in (1, 0))
    low, high = grid.centres(rows, columns) + np.array([[-_FLOOR_MARGIN], [_FLOOR_MARGIN]])
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def _draw_streets(axes: Axes, world: World, line: Floats, sights: Sequence[Landmark]) -> None:
    graph = world.around(line, 2 * _STREET_MARGIN).ground
    if not isinstance(graph, StreetGraph):
        raise TypeError('expected a street map')
    low, high = line.min(axis=0) - _STREET_MARGIN, line.max(axis=0) + _STREET_MARGIN
    poses = graph.near((low + high) / 2, float(np.hypot(*(high - low))))
    poses = poses[graph.departs[poses] & graph.forwards[poses]]
    steps = np.stack([graph.points[poses], graph.points[poses + 1]], axis=1)
    axes.add_collection(LineCollection(list(steps), colors='#cfd8dc', linewidths=4, zorder=1))
    for landmark in sights:
        if landmark.kind != 'street':
            axes.plot(*landmark.points.T, '.', color=_THING)
            _write(axes, landmark.centre + np.array([0, 8]), landmark.label, clip_on=True)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def _write(axes: Axes, point: Floats, text: str, **style: Any) -> None:
    # Unlike plain text, an annotation far off the map does not stretch the picture to reach it.
    axes.annotate(plain(text), tuple(point), ha='center', va='center', fontsize=8, **style)


def plain(text: str) -> str:
    """Keep Matplotlib from reading dollar signs as mathematics, and SVG free of controls."""
    shown = ''.join(each if each.isprintable() or each == '\n' else ' ' for each in text)
    return shown.replace('$', r'\$')
