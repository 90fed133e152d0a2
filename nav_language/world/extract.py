"""A street map as flat arrays, from which the features of any district are quickly taken."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nav_language.errors import NavLanguageError
from nav_language.world.access import Tags
from nav_language.world.geometry import Floats, Indices
from nav_language.world.lines import Lines, spans
from nav_language.world.projection import Projection

UNITS_A_DEGREE = 10_000_000


class Role(IntEnum):
    POINT = 0
    LIGHT = 1
    AREA = 2
    ROAD = 3
    PATH = 4
    WALL = 5
    NUMBERING = 6


STREETS, THINGS = (Role.ROAD, Role.PATH), (Role.POINT, Role.AREA)


class Feature(NamedTuple):
    role: int
    tags: Tags
    points: Floats
    ids: Indices


@dataclass(frozen=True, eq=False)
class Extract:
    """Features are numbered, and so are the sets of tags that they share.

    Attributes:
        middle: The latitude and longitude of the origin of `plane`.
        roles, tag_sets, sizes: For each feature, its `Role`, its tags and how many nodes it has.
        weights: What each feature costs to lay out: its nodes, and a point for every 10 m.
        boxes: Rows of the features' west, south, east and north edges, in metres on `plane`.
        ids, positions: The nodes of one feature after another, in `UNITS_A_DEGREE`.
        text, text_starts: The keys and values of all sets of tags, with zeros between.
    """

    middle: Floats
    roles: Indices
    tag_sets: Indices
    sizes: Indices
    weights: Floats
    boxes: Floats
    ids: Indices
    positions: Indices
    text: Indices
    text_starts: Indices

    @cached_property
    def plane(self) -> Projection:
        return Projection(*self.middle.tolist())

    def tags(self, tag_set: int) -> Tags:
        text = self.text[self.text_starts[tag_set] : self.text_starts[tag_set + 1]]
        words = text.tobytes().decode().split('\0')
        return dict(zip(words[::2], words[1::2], strict=True))

    def gaps(self, low: ArrayLike, high: ArrayLike, among: Indices | slice = slice(None)) -> Floats:
        """By how many metres a box on `plane` must be widened to meet each feature's."""
        west, south, east, north = self.boxes[:, among]
        (left, bottom), (right, top) = np.array([low, high], np.float32)
        across = np.maximum(west - right, left - east)
        return np.maximum(across, np.maximum(south - top, bottom - north))

    def features(self, chosen: Indices, projection: Projection) -> list[Feature]:
        nodes = spans(self._firsts[chosen], self.sizes[chosen])
        points = projection.to_metres(self.positions[nodes] / UNITS_A_DEGREE)
        if not np.isfinite(points).all():
            raise NavLanguageError(f'the datum {projection.datum} is too far from the map')
        ids, tag_sets = self.ids[nodes], self.tag_sets[chosen].tolist()
        tags = {each: self.tags(each) for each in set(tag_sets)}
        parts = Lines(points, self.sizes[chosen]).slices
        return [
            Feature(role, tags[tag_set], points[part], ids[part])
            for role, tag_set, part in zip(
                self.roles[chosen].tolist(), tag_sets, parts, strict=True
            )
        ]

    def with_numbering(self, houses: Indices) -> Indices:
        """Some features, and the interpolation lines or their points that begin on them."""
        ids = self.ids[spans(self._firsts[houses], self.sizes[houses])]
        others = np.flatnonzero(np.isin(self.roles, (Role.POINT, Role.NUMBERING)))
        return np.union1d(houses, others[np.isin(self.ids[self._firsts[others]], ids)])

    @cached_property
    def _firsts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes
