"""What the two nodes tell each other.

The interpreter sends a route to drive, a stop, or a beat that asks how a drive stands. The
navigator answers with its progress. Either takes silence for the other's death. Each relays
what it hears, since a short-lived publisher may have found only one of them.
"""

from typing import get_args

import numpy as np

from nav_language.files import finite_number, finite_numbers
from nav_language.output.records import Record
from nav_language.route import Leg, Route, Waypoint
from nav_language.route.route import LegKind, Zone
from nav_language.world import Landmark, Pose
from nav_language.world.geometry import Floats

COMMAND_TOPIC = 'nav_language/command'
PROGRESS_TOPIC = 'nav_language/progress'
HEARD_TOPIC = 'nav_language/heard'
BEAT_SECONDS = 0.1
HEARD_CHARACTERS = 100  # Of a stop's words, to tell it from another.


def route_content(route: Route) -> Record:
    """All that driving needs of a route."""
    return {
        'start': _pose(route.start),
        'graph_poses': np.asarray(route.graph_poses).tolist(),
        'legs': [
            {
                'kind': leg.kind,
                'path': leg.path.tolist(),
                'end': _pose(leg.end),
                'phrase': leg.phrase,
                'amount': leg.amount,
                'pinned': leg.pinned,
                'strict': leg.strict,
                'pivots': [pivot.tolist() for pivot in leg.pivots],
            }
            for leg in route.legs
        ],
        'zones': [
            {
                'name': zone.place.label,
                'kind': zone.place.kind,
                'points': zone.place.points.tolist(),
                'margin': zone.margin,
            }
            for zone in route.zones
        ],
    }


def route_from(content: Record) -> Route:
    """The reverse of `route_content`; raises `KeyError`, `TypeError` or `ValueError`."""
    zones = tuple(
        Zone(
            Landmark(str(zone['name']), _points(zone['points']), zone['kind']),
            finite_number(zone['margin'], 'a margin'),
        )
        for zone in content['zones']
    )
    start = Pose(*finite_numbers(content['start'], 3, 'the start'))
    return Route(start, tuple(map(_leg, content['legs'])), 1.0, content['graph_poses'], zones)


def _leg(content: Record) -> Leg:
    if content['kind'] not in get_args(LegKind):
        raise ValueError('a leg needs a known kind')
    return Leg(
        content['kind'],
        _points(content['path']),
        Waypoint(Pose(*finite_numbers(content['end'], 3, 'a pose'))),
        str(content['phrase']),
        finite_number(content['amount'], 'an amount'),
        pinned=bool(content['pinned']),
        strict=bool(content['strict']),
        pivots=tuple(_points([pivot])[0] for pivot in content['pivots']),
    )


def _pose(pose: Pose) -> list[float]:
    return [pose.x, pose.y, pose.yaw]


def _points(listed: list[list[float]]) -> Floats:
    points = np.array(listed, float)
    if points.shape[1:] != (2,) or not np.isfinite(points).all():
        raise ValueError('expected a list of points')
    return points
