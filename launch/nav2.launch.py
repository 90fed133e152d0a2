"""Add the interpreter and the navigator to a running Nav2."""

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node

from nav_language.ros.launching import argument, common_arguments, flag, node, viewers


def nodes(context: LaunchContext) -> list[Node]:
    arguments = context.launch_configurations
    simulated = flag(arguments['use_sim_time'])
    ours = [node(name, arguments, use_sim_time=simulated) for name in ('interpreter', 'navigator')]
    return ours + viewers(arguments)


def generate_launch_description() -> LaunchDescription:
    clock = argument('use_sim_time', 'true if Nav2 runs on a simulated clock')
    return LaunchDescription([*common_arguments(), clock, OpaqueFunction(function=nodes)])
