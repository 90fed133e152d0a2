"""What the launch files share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

_OWN_TF = [('/tf', 'tf'), ('/tf_static', 'tf_static')]


def common_arguments() -> list[DeclareLaunchArgument]:
    return [
        argument('landmarks', 'The landmarks.yaml of an indoor map; the log names the default'),
        argument('mode', 'Drive by "waypoints" or by TURN/WALK "actions"'),
        argument('system', "A paper's system to use instead of the robot's own"),
        argument('params_file', 'Parameters of all nodes', _config('nav_language.yaml')),
        argument('namespace', "The robot's namespace"),
        argument('autostart', 'false leaves the nodes to a lifecycle manager'),
        argument('rviz', 'true to show the landmarks, the route and the progress in RViz', 'false'),
        argument('log_level', 'debug, info, warn or error', 'info'),
    ]


def argument(name: str, description: str, default: str = '') -> DeclareLaunchArgument:
    return DeclareLaunchArgument(name, default_value=default, description=description)


def flag(text: str) -> bool | None:
    return text.lower() in ('true', '1') if text else None


def viewers(arguments: Mapping[str, str]) -> list[Node]:
    """RViz, if it is asked for."""
    if not flag(arguments['rviz']):
        return []
    return [
        Node(
            package='rviz2',
            executable='rviz2',
            namespace=arguments['namespace'],
            arguments=['-d', _config('nav_language.rviz')],
            parameters=[{'use_sim_time': bool(flag(arguments.get('use_sim_time', '')))}],
            remappings=_OWN_TF,
        )
    ]


def node(name: str, arguments: Mapping[str, str], **parameters: Any) -> Node:
    """A node whose end ends the launch. A parameter of None leaves the file's in force."""
    given = {
        'landmarks_file': arguments['landmarks'] or None,
        'mode': arguments['mode'] or None,
        'system': arguments['system'] or None,
        'autostart': flag(arguments['autostart']),
        **parameters,
    }
    overrides = {
        key: ParameterValue(value, value_type=type(value))
        for key, value in given.items()
        if value is not None
    }
    return Node(
        package='nav_language',
        executable=f'{name}_node',
        namespace=arguments['namespace'],
        parameters=[arguments['params_file'], overrides],
        remappings=_OWN_TF,
        ros_arguments=['--log-level', arguments['log_level']],
        additional_env={'OPENBLAS_NUM_THREADS': '1'},  # More would only take cores from Nav2.
        output='screen',
        on_exit=Shutdown(),
    )


def _config(name: str) -> str:
    return str(Path(get_package_share_directory('nav_language')) / 'config' / name)
