"""A new landmark from where the robot stands, or from points on the map."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from nav_language.errors import NavLanguageError
from nav_language.places import shapes
from nav_language.world import Landmark, OccupancyGrid, Pose
from nav_language.world.geometry import Floats, yaw_of
from nav_language.world.grid import FREE
from nav_language.world.landmark import Kind
from nav_language.world.landmark_file import landmark_from, shape_of
from nav_language.world.map_mark import MapMark

_POINTED_AT, _STOOD_AT = 3.0, 1.2  # Metres to the thing that is meant.
_ALL_FLOOR = 0.9


class Site:
    """A floor with its landmarks. The methods raise `NavLanguageError` if no place is there."""

    def __init__(self, grid: OccupancyGrid, landmarks: Sequence[Landmark]) -> None:
        self.grid, self.landmarks = grid, landmarks

    def at(self, name: str, kind: Kind | None, points: Floats) -> Landmark:
        """Within an outline, or at a point, which grows to the room, door or thing there."""
        cells = self.grid.cells[self.grid.cover(points)]
        if not cells.size:
            raise NavLanguageError('that is off the map')
        kind = kind or ('area' if np.mean(cells == FREE) > _ALL_FLOOR else 'object')
        if len(points) == 1 and (outline := self._outline(kind, points[0])) is not None:
            points = outline
        try:
            return self.marked(landmark_from({'name': name, 'kind': kind, **shape_of(points)}))
        except ValueError as error:
            raise NavLanguageError(error) from error

    def by(self, name: str, kind: Kind | None, pose: Pose, bearing: float | None) -> Landmark:
        """Where the robot stands, or the thing that it has at a bearing or close ahead."""
        if bearing is None and kind != 'object':
            return self.at(name, kind, pose.point[None])
        reach = _STOOD_AT if bearing is None else _POINTED_AT
        point = shapes.first_obstacle(self.grid, pose.turned(bearing or 0), reach)
        if point is None and bearing is None:
            return self.at(name, 'area', pose.point[None])
        if point is None:
            raise NavLanguageError('my map shows nothing there within three metres')
        thing = self.at(name, kind or 'object', point[None])
        # A point in a wall does not tell which side of the wall is meant.
        return thing if len(thing.points) > 1 else replace(thing, front=yaw_of(pose.point - point))

    def marked(self, landmark: Landmark) -> Landmark:
        """Tied to this map, by the same mark as the places that were named on it before."""
        marks = (each.map_mark for each in self.landmarks if each.map_mark)
        return replace(landmark, map_mark=next(marks, None) or self._own_mark)

    @cached_property
    def _own_mark(self) -> MapMark | None:
        return MapMark.of(self.grid)

    def room_at(self, point: Floats) -> Landmark | None:
        rooms = (each for each in self.landmarks if each.kind == 'room')
        return next((room for room in rooms if not room.distance_to(point)), None)

    def _outline(self, kind: Kind, point: Floats) -> Floats | None:
        if kind == 'door':
            return shapes.door_near(self.grid, point)
        if kind == 'object':
            return shapes.thing_at(self.grid, point)
        outline = shapes.room_around(self.grid, self.landmarks, point) if kind == 'room' else None
        named = self.room_at(point)
        if named is None or outline is None:
            return outline
        # If that is the room that already has a name, the new name is for a part of it.
        return outline if replace(named, points=outline).distance_to(named.centre) else None
