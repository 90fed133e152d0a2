"""The JSON forms of a route and an answer."""

import math
from typing import Any

from nav_language.answer import Answer
from nav_language.route import Route, actions_of
from nav_language.world import Pose, World

SCHEMA_VERSION = 1
Record = dict[str, Any]


def route_record(route: Route | None, world: World) -> Record:
    """Waypoints and actions; both are empty for no route."""
    return {
        'version': SCHEMA_VERSION,
        'description': route.description if route else None,
        'confidence': round(route.confidence, 4) if route else None,
        'waypoints': [
            {
                'landmark': waypoint.landmark.label if waypoint.landmark else None,
                'side': waypoint.side,
                'pose': _pose(waypoint.pose, world),
            }
            for waypoint in (route.waypoints if route else [])
        ],
        'actions': [
            {
                'action': action.name,
                'amount': None if math.isnan(action.amount) else round(action.amount, 4),
                'pose': _pose(action.pose, world),
            }
            for action in (actions_of(route) if route else [])
        ],
    }


def answer_record(answer: Answer, start: Pose, world: World) -> Record:
    """The outcome, and the positions that the robot would drive through."""
    route, rated = answer.route, answer.route or answer.guess
    return {
        'outcome': 'stay' if answer.outcome == 'stop' else answer.outcome,
        'path': world.positions(route.path if route else start.point[None]),
        'yaw': world.heading((route.end if route else start).yaw),
        'confidence': round(rated.confidence, 4) if rated else None,
        'question': answer.reply if answer.outcome == 'ask' else None,
    }


def _pose(pose: Pose, world: World) -> list[float | None]:
    return [*world.positions(pose.point[None])[0], world.heading(pose.yaw)]
