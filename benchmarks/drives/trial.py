"""Driving one case.

A venue has `user`, `reset(start)`, `wait_until_still()`, and a `robot` with `held`, `pose`,
`track`, `collisions` and `add_obstacle(box)`. The rig's `Stack` is one.
"""

import time
from contextlib import suppress
from functools import partial

import numpy as np
from system.rig.track import length_of

from .obstacle import obstacle_on

_PATIENCE, _PATIENCE_A_METRE = 60.0, 8.0
_CANCELLING_SECONDS = 2.0  # Nav2 aborts a goal that comes while it is halting the last one.


def drive_case(venue, world, case, *, plain=None, obstacle=False):
    """An answer as `batch` gives it, whose path is the driven track, and how the drive went."""
    user, robot = venue.user, venue.robot
    x, y, yaw = case['start']
    venue.reset((x, y, yaw or 0.0))
    robot.held = True
    standing = _hear(user, case['utterances'])
    state, cause = standing['state'], standing['cause']
    outcome = 'ask' if state == 'asking' else 'stay'
    route, planned, box = None, np.array([[x, y]]), None
    if state in ('accepted', 'driving'):
        outcome, (route, planned) = 'move', user.plan(standing['id'])
        box = obstacle_on(planned, route, world) if obstacle else None
        if plain or box:
            user.cancel()
            time.sleep(_CANCELLING_SECONDS)
            venue.wait_until_still()
        if box:  # This can take Gazebo so long that a held drive would count as stuck.
            robot.add_obstacle(box)
            if not plain:
                standing = _hear(user, case['utterances'])
    robot.held = False
    began = time.monotonic()
    if route:
        if plain:
            plain.send(route)
        ending = plain.outcome if plain else partial(user.outcome, standing['id'])
        state, cause = _end(ending, robot, length_of(planned))
    seconds = time.monotonic() - began
    if state == 'timeout':
        (plain or user).cancel()
    venue.wait_until_still()
    track = robot.track
    return {
        'id': case['id'],
        'outcome': outcome,
        'path': track.thinned().round(3).tolist(),
        'yaw': round(robot.pose[2], 3),
        'confidence': route and route['confidence'],
        'question': cause if outcome == 'ask' else None,
        'state': state,
        'cause': cause,
        'seconds': round(seconds, 1),
        'planned_path': planned.round(3).tolist(),
        'planned_yaw': route and route['actions'][-1]['pose'][2],
        'planned_length': round(length_of(planned), 2),
        'driven_length': round(length_of(track.thinned()), 2),
        'collisions': robot.collisions,
        'halts': np.round(track.halts(), 2).tolist(),
        'obstacle': box and np.round(box, 3).tolist(),
    }


def _hear(user, utterances):
    """The first status of the last utterance that changed anything."""
    standing = None
    for text in utterances:
        status = user.status(user.request(text))
        if status['state'] != 'ignored' or standing is None:
            standing = status
    return standing


def _end(outcome, robot, metres):
    """The state and cause; "timeout" if it takes far too long, or goes to and fro without end."""
    deadline = time.monotonic() + _PATIENCE + _PATIENCE_A_METRE * metres
    while time.monotonic() < deadline and robot.track.length < 2 * metres + 10:
        with suppress(TimeoutError):
            status = outcome(seconds=2)
            return status['state'], status['cause']
    return 'timeout', None
