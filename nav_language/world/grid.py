"""An indoor floor as ROS holds it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from nav_language.errors import NavLanguageError
from nav_language.world.geometry import Flags, Floats, Indices

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
MAX_CELLS = 64_000_000


@dataclass(frozen=True, eq=False)
class OccupancyGrid:
    """The contents of a `nav_msgs/OccupancyGrid`.

    Attributes:
        cells: Occupancy from 0 to 100, or -1 where unknown; row 0 is at the bottom.
        resolution: Metres a cell.
        origin: The lower left corner. Like Nav2's costmaps, we give it no yaw.
    """

    cells: NDArray[np.int8]
    resolution: float
    origin: tuple[float, float]

    def __post_init__(self) -> None:
        if not 0 < self.cells.size <= MAX_CELLS:
            raise NavLanguageError(f'a map must have between 1 and {MAX_CELLS:,} cells')
        if not (0.001 <= self.resolution <= 10 and np.isfinite(self.origin).all()):
            raise NavLanguageError('a map needs a finite origin and a resolution of 0.001 to 10 m')

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Its left, right, bottom and top edge, in metres."""
        (left, bottom), (height, width) = self.origin, self.cells.shape
        return left, left + width * self.resolution, bottom, bottom + height * self.resolution

    def index(self, points: Floats) -> tuple[Indices, Indices]:
        """The rows and columns under points, which may lie off the grid."""
        cells = np.floor(((points - self.origin) / self.resolution).clip(-1e9, 1e9)).astype(int)
        return cells[..., 1], cells[..., 0]

    def centres(self, rows: Indices, columns: Indices) -> Floats:
        return (np.stack([columns, rows], axis=-1) + 0.5) * self.resolution + self.origin

    def sample(self, layer: NDArray[np.generic], points: Floats) -> Floats:
        """The values of a layer of this grid's shape under points; zero off the grid."""
        rows, columns = self.index(points)
        height, width = self.cells.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        return np.where(inside, layer[rows * inside, columns * inside], 0)

    def sample_grid(self, other: 'OccupancyGrid') -> NDArray[np.int8]:
        """Another grid's cells under this one's; unknown where it does not reach."""
        height, width = self.cells.shape
        steps = np.arange(max(height, width))
        rows, columns = other.index(self.centres(steps, steps))
        rows = np.clip(rows[:height] + 1, 0, other.cells.shape[0] + 1)
        columns = np.clip(columns[:width] + 1, 0, other.cells.shape[1] + 1)
        return np.pad(other.cells, 1, constant_values=UNKNOWN)[np.ix_(rows, columns)]

    def cover(self, polygon: Floats) -> tuple[Indices, Indices]:
        """The rows and columns of the cells that a polygon or point covers."""
        cells = np.stack(self.index(polygon), axis=-1)
        low = np.maximum(cells.min(axis=0), 0)
        height, width = np.maximum(np.minimum(cells.max(axis=0) + 1, self.cells.shape) - low, 0)
        if not height or not width:
            return np.array([], int), np.array([], int)
        image = Image.new('1', (int(width), int(height)))
        outline = [(int(column), int(row)) for row, column in cells - low]
        ImageDraw.Draw(image).polygon([*outline, outline[0]], fill=1, outline=1)
        rows, columns = np.nonzero(np.array(image, bool))
        return rows + low[0], columns + low[1]

    def free(self) -> Flags:
        return self.cells == FREE
