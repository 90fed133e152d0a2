"""An answer for a terminal."""

import math

from nav_language.answer import Answer
from nav_language.route import Action, actions_of
from nav_language.world import World


def answer_text(answer: Answer, world: World) -> str:
    """The route's sentence, waypoints and actions, or else the reply."""
    route = answer.route
    if route is None:
        return answer.reply or 'No directions in that: the robot stays.'
    lines = [f'{route.description}. ({route.length:.1f} m, confidence {route.confidence:.2f})']
    digits = 2 if world.indoors else 6
    for number, waypoint in enumerate(route.waypoints, 1):
        first, second = world.positions(waypoint.pose.point[None])[0]
        label = f' {waypoint.landmark.label}' if waypoint.landmark else ''
        side = f', on its {waypoint.side}' if waypoint.side else ''
        lines.append(f'  {number}. ({first:.{digits}f}, {second:.{digits}f}){label}{side}')
    lines.append('  ' + ', '.join(_action_text(action) for action in actions_of(route)))
    return '\n'.join(lines)


def _action_text(action: Action) -> str:
    if action.name == 'TURN' and math.isnan(action.amount):
        return f'TURN to yaw {action.pose.yaw:.2f}'
    if action.name == 'TURN':
        side = 'left' if action.amount > 0 else 'right'
        return f'TURN {side} {math.degrees(abs(action.amount)):.0f} deg'
    return f'WALK {action.amount:.2f} m' if action.name == 'WALK' else action.name
