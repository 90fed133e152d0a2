"""Landmarks and the route as RViz markers."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from nav_language.ros.messages import pose_message
from nav_language.route import Route
from nav_language.world import Landmark, World
from nav_language.world.geometry import Floats, distances_along, points_along

_COLOURS = {
    'landmarks': ColorRGBA(r=0.55, g=0.35, b=0.2, a=1.0),
    'route': ColorRGBA(r=0.1, g=0.4, b=0.8, a=1.0),
    'clicks': ColorRGBA(r=0.9, g=0.2, b=0.6, a=1.0),
    'progress': ColorRGBA(r=0.1, g=0.7, b=0.3, a=1.0),
}


def markers_of(
    world: World, route: Route | None, header: Header, clicks: Floats, done: float = 0.0
) -> MarkerArray:
    """Every landmark of a floor, or those of a street route; they replace all earlier markers.

    Args:
        clicks: Points that wait for a name.
        done: The share of the route to draw as driven.
    """
    spoken_of = [w.landmark for w in route.waypoints if w.landmark] if route else []
    markers = [Marker(header=header, action=Marker.DELETEALL)]
    markers += _landmarks(world.landmarks if world.indoors else tuple(spoken_of), header.frame_id)
    if route:
        markers.append(_line('route', route.path, header))
        for waypoint in route.waypoints:
            arrow = Vector3(x=0.4, y=0.08, z=0.08)
            markers.append(
                _marker(
                    'route', Marker.ARROW, header, pose=pose_message(waypoint.pose), scale=arrow
                )
            )
    if route and done:
        path, metres = route.path, done * route.length
        behind = [path[distances_along(path) < metres], points_along(path, np.array([metres]))]
        markers.append(_line('progress', np.vstack(behind), header, width=0.1))
    if len(clicks):
        dots, size = [_point(click) for click in clicks], Vector3(x=0.15, y=0.15, z=0.15)
        markers.append(_marker('clicks', Marker.SPHERE_LIST, header, points=dots, scale=size))
    if len(clicks) > 2:
        markers.append(_line('clicks', np.vstack([clicks, clicks[:1]]), header))
    for number, marker in enumerate(markers):
        marker.id = number
    return MarkerArray(markers=markers)


@lru_cache(maxsize=1)
def _landmarks(landmarks: tuple[Landmark, ...], frame: str) -> list[Marker]:
    """Kept, because making a floor's messages takes longer than finding a route."""
    header = Header(frame_id=frame)
    return [marker for landmark in landmarks for marker in _landmark_markers(landmark, header)]


def _landmark_markers(landmark: Landmark, header: Header) -> Iterator[Marker]:
    label = _marker(
        'landmarks', Marker.TEXT_VIEW_FACING, header, text=landmark.label, scale=Vector3(z=0.25)
    )
    label.pose.position = _point(landmark.centre, height=0.3)
    yield label
    if len(landmark.points) > 2 and landmark.kind != 'street':
        yield _line('landmarks', np.vstack([landmark.points, landmark.points[:1]]), header)


def _line(group: str, line: Floats, header: Header, width: float = 0.04) -> Marker:
    points = [_point(point) for point in line]
    return _marker(group, Marker.LINE_STRIP, header, points=points, scale=Vector3(x=width))


def _marker(group: str, shape: int, header: Header, **content: Any) -> Marker:
    return Marker(header=header, ns=group, type=shape, color=_COLOURS[group], **content)


def _point(point: Floats, height: float = 0.0) -> Point:
    return Point(x=float(point[0]), y=float(point[1]), z=height)
