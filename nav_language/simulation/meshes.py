"""Cells of a grid as few triangles, and those as an STL file."""

import numpy as np

from nav_language.world.geometry import Flags, Floats, Indices

_FACET = np.dtype([('normal', '<f4', 3), ('corners', '<f4', (3, 3)), ('unused', '<u2')])
_ANTICLOCKWISE = [[0, 1], [2, 1], [2, 3], [0, 3]]


def rectangles_of(mask: Flags) -> Indices:
    """Disjoint rectangles that cover the set cells: left, bottom, right and top, in cells."""
    rows, edges = np.nonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))), axis=1))
    rows, lefts, rights = rows[::2], edges[::2], edges[1::2]
    order = np.lexsort((rows, rights, lefts))
    runs = np.stack([lefts, rows, rights, rows + 1], axis=1)[order]
    begins = np.ones(len(runs), bool)
    begins[1:] = (np.diff(runs, axis=0) != [0, 1, 0, 1]).any(axis=1)
    return np.column_stack([runs[begins, :3], runs[np.roll(begins, -1), 3]])


def sheets(rectangles: Floats, height: float) -> Floats:
    """Triangles that face up, of shape (n, 3, 3)."""
    return _triangles(_corners(rectangles, height))


def blocks(rectangles: Floats, height: float) -> Floats:
    """The triangles of the tops and sides of boxes that stand on the floor."""
    low, high = _corners(rectangles, 0.0), _corners(rectangles, height)
    sides = np.stack([low, np.roll(low, -1, axis=1), np.roll(high, -1, axis=1), high], axis=2)
    return _triangles(np.concatenate([high, sides.reshape(-1, 4, 3)]))


def stl_of(triangles: Floats, header: bytes) -> bytes:
    facets = np.zeros(len(triangles), _FACET)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    facets['normal'] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    facets['corners'] = triangles
    return header.ljust(80) + len(facets).to_bytes(4, 'little') + facets.tobytes()


def _corners(rectangles: Floats, height: float) -> Floats:
    flat = rectangles[:, _ANTICLOCKWISE]
    return np.dstack([flat, np.full(flat.shape[:2], height)])


def _triangles(quads: Floats) -> Floats:
    return quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)
