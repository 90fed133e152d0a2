"""A checked floor as a picture."""

from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from nav_language.checking.floor import FloorReport
from nav_language.indoor.relations import centres
from nav_language.output.picture import draw_floor, draw_start, save_figure
from nav_language.world import OccupancyGrid, Pose, World

_DOOR, _JUNCTION, _FAULT, _CUT_OFF = '#1565c0', '#7b1fa2', '#d32f2f', '#ffcdd2'
_INCHES_A_METRE, _INCHES = 0.3, (10, 30)  # A large building needs room for its names.


def draw_report(path: Path, grid: OccupancyGrid, report: FloorReport, start: Pose | None) -> None:
    """Raises `FileError` if the file cannot be written, or its ending names no picture format."""
    figure = Figure(dpi=110)
    axes = figure.add_subplot()
    draw_floor(axes, World(grid, report.places), grid)
    size = np.clip(_INCHES_A_METRE * max(axes.viewLim.size), *_INCHES)
    figure.set_size_inches(size, size)
    x, y = report.cut_off.T
    axes.plot(x, y, 's', color=_CUT_OFF, ms=3, zorder=0.5, rasterized=True, label='out of reach')
    doors = [door.points for door in report.doors]
    axes.add_collection(LineCollection(doors, colors=_DOOR, linewidths=3, label='door'))
    axes.plot(*report.junctions.T, 'P', color=_JUNCTION, markersize=9, label='junction')
    faulty = centres([place for finding in report.findings for place in finding.places])
    axes.plot(*faulty.T, 'o', color=_FAULT, fillstyle='none', markersize=18, label='see the report')
    if start:
        draw_start(axes, start)
    axes.legend(loc='lower center', bbox_to_anchor=(0.5, 1), ncol=4, frameon=False)
    axes.set(xlabel='x (m)', ylabel='y (m)')
    save_figure(figure, path)
