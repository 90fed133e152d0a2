"""Writing the files that map_server and our nodes read."""

import numpy as np
import yaml
from PIL import Image

from nav_language.world import OccupancyGrid


def write_map(folder, grid, landmarks=()):
    folder.mkdir(parents=True, exist_ok=True)
    greys = np.select([grid.cells == 0, grid.cells < 0], [254, 205], 0).astype(np.uint8)
    Image.fromarray(greys[::-1]).save(folder / 'map.pgm')
    meta = {
        'image': 'map.pgm',
        'resolution': grid.resolution,
        'origin': [*grid.origin, 0.0],
        'negate': 0,
        'occupied_thresh': 0.65,
        'free_thresh': 0.196,
    }
    (folder / 'map.yaml').write_text(yaml.safe_dump(meta))
    if landmarks:
        records = [
            {'name': each.name, 'kind': each.kind, 'polygon': each.points.tolist()}
            for each in landmarks
        ]
        (folder / 'landmarks.yaml').write_text(yaml.safe_dump({'landmarks': records}))
    return folder / 'map.yaml'


def write_mask(folder, grid, shapes):
    centres = grid.centres(*np.indices(grid.cells.shape))
    cells = 100 * np.any([shape.covers(centres) for shape in shapes], axis=0).astype(np.int8)
    return write_map(folder, OccupancyGrid(cells, grid.resolution, grid.origin))
