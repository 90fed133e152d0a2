"""A running ROS system, judged by what was seen of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nav_language.checking.findings import Finding
from nav_language.route.wording import listing
from nav_language.world import OccupancyGrid, Pose, StreetGraph, World
from nav_language.world.grid import FREE, UNKNOWN

INTERPRETER, NAVIGATOR = 'nav_language_interpreter', 'nav_language_navigator'
NAV2_NODES = (
    *('map_server', 'amcl', 'bt_navigator', 'planner_server', 'controller_server'),
    *('behavior_server', 'velocity_smoother', 'collision_monitor'),
)
TRAVEL, MANOEUVRES = 'navigate_through_poses', ('spin', 'backup', 'drive_on_heading')
_FRAMES = {'map_frame': 'global_frame', 'base_frame': 'robot_base_frame'}
ASKED_OF_NAV2 = ('use_sim_time', *_FRAMES.values())


@dataclass
class Survey:
    """What was seen in one namespace; nodes go by their names in it.

    Attributes:
        settings: The running interpreter's parameters, or else those that it would have.
        states: The lifecycle state of each of our nodes and Nav2's; None if it did not answer.
        actions: The full names of the actions that are served, in any namespace.
        clock: Whether a simulated clock advances; None if there is none.
        pose, grid: Either that, or why there is none.
        deafness: Why a speech topic cannot be heard.
        silent: The speech topics that nothing publishes.
    """

    namespace: str
    settings: Mapping[str, Any]
    pose: Pose | str
    grid: OccupancyGrid | str
    radius: float
    mask: OccupancyGrid | None = None
    clock: bool | None = None
    states: Mapping[str, str | None] = field(default_factory=dict)
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    actions: Sequence[str] = ()
    deafness: Sequence[str] = ()
    silent: Sequence[str] = ()


def system_findings(survey: Survey, stored: World | None) -> Iterator[Finding]:
    """`stored` is the map that was read from a file, if any."""
    yield from _nodes(survey)
    if not survey.parameters.get(NAVIGATOR, {}).get('speed'):  # Only the embedded robot has one.
        yield from _servers(survey)
    yield from _clock(survey)
    yield from _frames(survey)
    ground = stored.ground if stored else None
    if not (survey.settings['map_file'] or isinstance(ground, StreetGraph)):
        yield from _map(survey.grid, ground)
    yield from (Finding('error', problem) for problem in survey.deafness)
    for topic in survey.silent:
        yield Finding('note', f"nothing publishes {topic}; set speech_topics to your recogniser's")


def _nodes(survey: Survey) -> Iterator[Finding]:
    if missing := [name for name in (INTERPRETER, NAVIGATOR) if name not in survey.states]:
        yield Finding(
            'error' if len(missing) == 1 else 'note',
            f'{listing(missing, "and")} {"is" if len(missing) == 1 else "are"} not running; '
            'use ros2 launch nav_language nav2.launch.py',
        )
    for state in sorted({*survey.states.values()} - {'active'}, key=str):
        names = listing([name for name, its in survey.states.items() if its == state], 'and')
        if state is None:
            yield Finding('warning', f'no answer from {names}; a node may be stuck or overloaded')
        else:
            yield Finding(
                'error',
                f'{state}, not active: {names}; launch with autostart:=true, or see the log. '
                "Nav2's servers wait for a map and the robot's pose",
            )


def _servers(survey: Survey) -> Iterator[Finding]:
    missing = [
        action
        for action in (TRAVEL, *MANOEUVRES)
        if f'{survey.namespace.rstrip("/")}/{action}' not in survey.actions
    ]
    if TRAVEL in missing:
        elsewhere = [name.rpartition('/')[0] or '/' for name in survey.actions if TRAVEL in name]
        remedy = 'start Nav2, with that action among the navigators of bt_navigator'
        if elsewhere:
            remedy = f'Nav2 is in {elsewhere[0]}, so give that as the namespace, here and at launch'
        yield Finding('error', f'nothing serves {TRAVEL} in {survey.namespace}; {remedy}')
    elif missing:
        yield Finding(
            'error',
            f'nothing serves {listing(missing, "or")}, which exact turns and moves need; '
            "add to behavior_server's behavior_plugins",
        )


def _clock(survey: Survey) -> Iterator[Finding]:
    simulated = survey.clock is not None
    if survey.clock is False:
        yield Finding('error', '/clock stands still; unpause the simulator')
    wrong = [
        name for name, its in survey.parameters.items() if its.get('use_sim_time') is not simulated
    ]
    if wrong:
        yield Finding(
            'error',
            f'/clock is {"" if simulated else "not "}published, so set use_sim_time to '
            f'{str(simulated).lower()} for {listing(wrong, "and")}',
        )


def _frames(survey: Survey) -> Iterator[Finding]:
    nav2 = survey.parameters.get('bt_navigator', {})
    if isinstance(survey.pose, str):
        yield Finding(
            'error',
            f"{survey.pose}; set the robot's pose in RViz, or correct map_frame, base_frame "
            'or pose_topic',
        )
    for ours, theirs in _FRAMES.items():
        frame = nav2.get(theirs)
        # Base frames mostly differ only in height, so that matters only if ours is not found.
        matters = ours == 'map_frame' or isinstance(survey.pose, str)
        if frame and frame != survey.settings[ours] and matters:
            yield Finding('error', f"Nav2's {theirs} is {frame}; set {ours} to that")


def _map(served: OccupancyGrid | str, stored: OccupancyGrid | None) -> Iterator[Finding]:
    if isinstance(served, str):
        yield Finding('error', served)
    elif stored:
        known = stored.cells != UNKNOWN
        if (stored.sample_grid(served) != stored.cells)[known].sum() > 0.01 * known.sum():
            yield Finding('warning', 'the map on the topic is not the one in the file')
    elif UNKNOWN not in served.cells and np.all(served.cells[[0, -1]][:, [0, -1]] == FREE):
        yield Finding(
            'warning',
            'the map on the topic is floor up to its corners, with nothing unexplored; '
            'if its free_thresh is 0.25, use 0.196',
        )
