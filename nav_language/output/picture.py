"""A route drawn on its map."""

import textwrap
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from nav_language.files import blaming, replacing
from nav_language.route import Route
from nav_language.world import OccupancyGrid, Pose, StreetGraph, World
from nav_language.world.geometry import Floats, unit
from nav_language.world.grid import UNKNOWN

_ROUTE, _TRACK, _THING, _REGION = '#1565c0', '#ef6c00', '#8d6e63', '#78909c'
_START = '#2e7d32'
_STREET_MARGIN = 90.0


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
    figure = Figure(figsize=(10, 7), dpi=110)
    axes = figure.add_subplot()
    line = route.path if route else start.point[None]
    if isinstance(world.ground, OccupancyGrid):
        draw_floor(axes, world, world.ground)
    else:
        _draw_streets(axes, world.ground, line, route)
    axes.plot(*line.T, color=_ROUTE, linewidth=2.5, label='route')
    if track is not None:
        axes.plot(*track.T, '--', color=_TRACK, linewidth=1.8, label='driven')
        axes.legend(loc='lower right')
    draw_start(axes, start)
    for number, waypoint in enumerate(route.waypoints if route else [], 1):
        badge = {'boxstyle': 'circle,pad=0.2', 'color': _ROUTE}
        _write(axes, waypoint.pose.point, str(number), color='white', bbox=badge, zorder=4)
    axes.set(aspect='equal', xlabel='x (m)', ylabel='y (m)')
    axes.set_title(plain(textwrap.fill(title, 100)), fontsize=11)
    save_figure(figure, Path(path))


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
            _write(axes, landmark.centre, landmark.name, color=_REGION, style='italic')
        else:
            if len(landmark.points) == 1:
                axes.plot(*landmark.centre, 'o', color='#d7ccc8')
            axes.fill(*landmark.points.T, facecolor='#d7ccc8', edgecolor=_THING, alpha=0.8)
            _write(axes, landmark.centre, landmark.name, color='#3e2723')
    axes.set(xlim=extent[:2], ylim=extent[2:])


def _draw_streets(axes: Axes, graph: StreetGraph, line: Floats, route: Route | None) -> None:
    low, high = line.min(axis=0) - _STREET_MARGIN, line.max(axis=0) + _STREET_MARGIN
    poses = graph.near((low + high) / 2, float(np.hypot(*(high - low))))
    poses = poses[graph.departs[poses] & graph.forwards[poses]]
    steps = np.stack([graph.points[poses], graph.points[poses + 1]], axis=1)
    axes.add_collection(LineCollection(list(steps), colors='#cfd8dc', linewidths=4, zorder=1))
    for waypoint in route.waypoints if route else []:
        if waypoint.landmark and waypoint.landmark.kind != 'street':
            axes.plot(*waypoint.landmark.points.T, '.', color=_THING)
            _write(axes, waypoint.landmark.centre + np.array([0, 8]), waypoint.landmark.label)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def _write(axes: Axes, point: Floats, text: str, **style: Any) -> None:
    # Unlike plain text, an annotation far off the map does not stretch the picture to reach it.
    axes.annotate(plain(text), tuple(point), ha='center', va='center', fontsize=8, **style)


def plain(text: str) -> str:
    """Keep Matplotlib from reading dollar signs as mathematics, and SVG free of controls."""
    shown = ''.join(each if each.isprintable() or each == '\n' else ' ' for each in text)
    return shown.replace('$', r'\$')
