"""Make a Gazebo world, with a robot in it, from a ROS map and its landmarks."""

import argparse
from pathlib import Path

from nav_language.simulation.gazebo import export_world
from nav_language.simulation.stage import load_stage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('format', choices=['gazebo'])
    add('--map', type=Path, required=True, help='a ROS map.yaml')
    add('--landmarks', type=Path, help='default: the landmarks.yaml beside the map')
    add('--output', type=Path, required=True, help='the folder for world.sdf and its meshes')
    add('--start', help='X,Y,YAW in metres and radians; default: an open spot')


def run(arguments: argparse.Namespace) -> int:
    stage = load_stage(arguments.map, arguments.landmarks, arguments.start)
    world = export_world(stage, arguments.output)
    start = stage.start
    print(f'Wrote {world}, with the robot at {start.x:.2f},{start.y:.2f},{start.yaw:.2f}')
    return 0
