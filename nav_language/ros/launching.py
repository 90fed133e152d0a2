"""What the launch files share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue


def common_arguments() -> list[DeclareLaunchArgument]:
    defaults = Path(get_package_share_directory('nav_language')) / 'config' / 'nav_language.yaml'
    return [
        argument('landmarks', 'The landmarks.yaml of an indoor map'),
        argument('mode', 'Drive by "waypoints" or by TURN/WALK "actions"'),
        argument('system', "A paper's system to use instead of the robot's own"),
        argument('params_file', 'Parameters of all nodes', str(defaults)),
        argument('namespace', "The robot's namespace"),
        argument('log_level', 'debug, info, warn or error', 'info'),
    ]


def argument(name: str, description: str, default: str = '') -> DeclareLaunchArgument:
    return DeclareLaunchArgument(name, default_value=default, description=description)


def node(name: str, arguments: Mapping[str, str], **parameters: Any) -> Node:
    """A node whose end ends the launch. Empty parameters leave those of the file in force."""
    given = {'landmarks_file': arguments['landmarks'], **parameters}
    given |= {key: arguments[key] for key in ('mode', 'system')}
    overrides = {
        key: ParameterValue(value, value_type=type(value))
        for key, value in given.items()
        if value != ''
    }
    return Node(
        package='nav_language',
        executable=f'{name}_node',
        namespace=arguments['namespace'],
        parameters=[arguments['params_file'], overrides],
        remappings=[('/tf', 'tf'), ('/tf_static', 'tf_static')],
        ros_arguments=['--log-level', arguments['log_level']],
        additional_env={'OPENBLAS_NUM_THREADS': '1'},  # More would only take cores from Nav2.
        output='screen',
        on_exit=Shutdown(),
    )
