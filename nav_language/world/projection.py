"""Latitude and longitude as metres east and north of a datum."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nav_language.world.geometry import Floats

_REFINEMENTS = 4


class Projection:
    """A transverse Mercator plane that touches the earth at the datum."""

    def __init__(self, latitude: float, longitude: float) -> None:
        import pyproj  # Slow to import, and indoor maps do without it.

        self.datum = (latitude, longitude)
        self._plane = pyproj.Proj(proj='tmerc', lat_0=latitude, lon_0=longitude, ellps='WGS84')

    def to_metres(self, degrees: ArrayLike) -> Floats:
        """Rows of latitude and longitude as rows of x and y."""
        latitudes, longitudes = _columns(degrees)
        return np.column_stack(self._plane(longitudes, latitudes))

    def to_degrees(self, points: ArrayLike) -> Floats:
        """Rows of x and y as rows of latitude and longitude."""
        east, north = _columns(points)
        return np.column_stack(self._plane(east, north, inverse=True)[::-1])


def _columns(rows: ArrayLike) -> Any:
    columns = np.asarray(rows, float).reshape(-1, 2).T
    return columns.tolist() if columns.size == 2 else columns  # Pyproj warns of arrays of one.


def datum_of(degrees: Floats, point: Floats) -> Floats:
    """The datum whose plane has a latitude and longitude at a given x and y."""
    datum = degrees
    for _ in range(_REFINEMENTS):  # North at the datum is not quite north at the point.
        plane = Projection(*datum)
        datum = plane.to_degrees(plane.to_metres(degrees) - point)[0]
    return datum


def middle_of(degrees: Floats) -> tuple[tuple[float, float], float]:
    """The median of rows of latitude and longitude, and the metres to the farthest of them."""
    plane = Projection(*degrees[0])
    points = plane.to_metres(degrees)
    middle = np.median(points, axis=0)
    latitude, longitude = plane.to_degrees(middle)[0].tolist()
    return (latitude, longitude), float(np.hypot(*(points - middle).T).max())
