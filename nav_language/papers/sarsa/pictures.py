"""The paper's pictures: routes beside the reference (Figure 4), and word weights (Figure 5)."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nav_language.output.picture import draw_floor, plain, save_figure
from nav_language.papers.sarsa.process import SPATIAL, SPATIAL_SHAPE, SPATIAL_TERMS
from nav_language.sketch.visits import DIRECTIONS, SIDES
from nav_language.world.geometry import Floats
from nav_language.world.sketches import SketchMap

_ROUTES_A_ROW, _TERMS_A_ROW = 4, 8


def draw_routes(path: Path, sketch: SketchMap, paths: Mapping[str, Floats]) -> None:
    """A panel for each dialog: the reference dashed in black, the path followed in red."""
    rows = math.ceil(len(paths) / _ROUTES_A_ROW)
    figure = Figure(figsize=(5 * _ROUTES_A_ROW, 6.6 * rows), dpi=90, layout='tight')
    for panel, (dialog, followed) in enumerate(paths.items(), 1):
        axes = figure.add_subplot(rows, _ROUTES_A_ROW, panel)
        draw_floor(axes, sketch.world, sketch.grid)
        axes.plot(*sketch.route.T, '--', color='black')
        axes.plot(*followed.T, color='red')
        axes.plot(*sketch.start, 'o', color='black')
        axes.set(title=plain(dialog), xticks=[], yticks=[])
    save_figure(figure, path)


def draw_weights(path: Path, weights: Floats) -> None:
    """For each term, how it shares its weight among sides passed and among directions moved."""
    spatial = weights[SPATIAL:].reshape(SPATIAL_SHAPE)
    spatial = spatial - np.median(spatial, axis=0)  # What all terms share is no term's meaning.
    spatial = spatial - spatial.min(axis=2, keepdims=True)
    angles = np.arctan2(DIRECTIONS[:, 1], DIRECTIONS[:, 0])
    rows = 2 * math.ceil(len(SPATIAL_TERMS) / _TERMS_A_ROW)
    figure = Figure(figsize=(2 * _TERMS_A_ROW, 2.3 * rows), dpi=90, layout='tight')
    for index, term in enumerate(SPATIAL_TERMS):
        band, column = divmod(index, _TERMS_A_ROW)
        for frame, name in enumerate(('allocentric', 'egocentric')):
            panel = (2 * band + frame) * _TERMS_A_ROW + column + 1
            axes = figure.add_subplot(rows, _TERMS_A_ROW, panel, polar=True)
            axes.bar(angles, spatial[index, frame], width=1.1, color=f'C{frame}')
            axes.set_xticks(angles % math.tau, [side[0].upper() for side in SIDES])
            axes.set(title=f'{term}: {name}', yticks=[], ylim=(0, spatial.max() or 1))
    save_figure(figure, path)
