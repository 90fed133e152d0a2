"""Draw a map with its places, and report what will go wrong there or in a running ROS system."""

import argparse
import importlib.util
from pathlib import Path
from typing import get_args

from nav_language.checking.findings import Finding, Level, logged_findings
from nav_language.checking.floor import check_floor
from nav_language.checking.system import Survey, system_findings
from nav_language.errors import FileError, NavLanguageError
from nav_language.places.place_file import PlaceFile
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.world import OccupancyGrid, Pose, World, load_world


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('--map', type=Path, help="a map file; default: the running robot's map")
    add('--landmarks', type=Path, help="default: those beside --map, or the running robot's")
    add('--start', help="X,Y in metres; default: the robot's pose, or else the largest floor")
    add('--radius', type=float, help=f"in metres; default: the robot's, or else {DEFAULT_RADIUS}")
    add('--picture', type=Path, default='check.png', help='default: %(default)s')
    add('--no-ros', action='store_true', help='check only the files')
    add('--namespace', default='', help="the robot's")
    add('--wait', type=float, default=5.0, help='seconds for each answer; default: %(default)s')
    add('--ros-args', nargs=argparse.REMAINDER, default=[], help='as for a node; comes last')


def run(arguments: argparse.Namespace) -> int:
    with logged_findings() as findings:
        try:
            PlaceFile(arguments.landmarks, arguments.map).check_libraries()
        except FileError as error:
            findings.append(Finding('error', error.cause))
        survey = _survey(arguments)
        world = load_world(arguments.map, arguments.landmarks) if arguments.map else None
        if survey:
            findings += system_findings(survey, world)
            world = world or _robots_world(survey, arguments.landmarks)
        elif world is None:
            raise NavLanguageError('there is nothing to check; give --map, or start the robot')
        if world and isinstance(world.ground, OccupancyGrid):
            findings += _check_floor(arguments, survey, world, world.ground)
        elif world:
            print(f'Street map: {len(world.landmarks)} landmarks. Only indoor maps are drawn.')
    levels = get_args(Level)
    for finding in sorted(dict.fromkeys(findings), key=lambda each: levels.index(each.level)):
        print(finding)
    if all(finding.level == 'note' for finding in findings):
        print('Nothing is wrong.')
    return int(any(finding.level == 'error' for finding in findings))


def _survey(arguments: argparse.Namespace) -> Survey | None:
    if arguments.no_ros or not importlib.util.find_spec('rclpy'):
        print('ROS: not checked.' if arguments.no_ros else 'ROS: not sourced, so not checked.')
        return None
    from nav_language.ros.survey import survey_ros

    survey = survey_ros(arguments.namespace, arguments.ros_args, arguments.wait)
    print(f'ROS: checked in {survey.namespace}.' if survey else 'ROS: no node is running.')
    return survey


def _robots_world(survey: Survey, landmarks_file: Path | None) -> World | None:
    map_file = survey.settings['map_file']
    named = landmarks_file or survey.settings['landmarks_file'] or None
    world = load_world(map_file, named) if map_file else None
    ground = world.ground if world else survey.grid
    if not isinstance(ground, OccupancyGrid):
        return world
    places = PlaceFile(named, map_file)
    places.reload()
    return World(ground, places.landmarks, keepout_mask=survey.mask)


def _check_floor(
    arguments: argparse.Namespace, survey: Survey | None, world: World, grid: OccupancyGrid
) -> list[Finding]:
    from nav_language.checking.drawing import draw_report  # Matplotlib is slow to import.

    start = survey.pose if survey and isinstance(survey.pose, Pose) else None
    start = world.pose(arguments.start) if arguments.start else start
    radius = survey.radius if survey else DEFAULT_RADIUS
    radius = radius if arguments.radius is None else arguments.radius
    report = check_floor(world, grid, radius, start)
    draw_report(arguments.picture, grid, report, start)
    print(
        f'Map: {len(report.places)} places, {len(report.doors)} doors and '
        f'{len(report.junctions)} junctions for a radius of {radius:g} m; see {arguments.picture}.'
    )
    return report.findings
