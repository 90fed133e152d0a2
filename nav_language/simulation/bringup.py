"""What the launch files of the simulated robots share: their arguments, and Nav2."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.action import Action
from launch.actions import (
    DeclareLaunchArgument,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
    SetLaunchConfiguration,
    Shutdown,
)
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from nav_language import demo
from nav_language.errors import FileError, NavLanguageError
from nav_language.simulation.stage import Stage, load_stage

_TO_SMOOTHER = [('cmd_vel', 'cmd_vel_nav')]
_SERVERS = {
    'controller_server': ('nav2_controller', _TO_SMOOTHER),
    'planner_server': ('nav2_planner', []),
    'behavior_server': ('nav2_behaviors', _TO_SMOOTHER),
    'velocity_smoother': (
        'nav2_velocity_smoother',
        [*_TO_SMOOTHER, ('cmd_vel_smoothed', 'cmd_vel')],
    ),
    'bt_navigator': ('nav2_bt_navigator', []),
}


class Bringup:
    """The stage that the launch arguments name, and the processes of Nav2 on it."""

    def __init__(self, context: LaunchContext, *, simulated_clock: bool) -> None:
        self.arguments = arguments = context.launch_configurations
        if arguments.get('namespace'):
            raise NavLanguageError('the simulated robots take no namespace')
        self._simulated_clock = simulated_clock
        self._parameters = Path(arguments['nav2_params_file']).expanduser()
        if not self._parameters.is_file():
            raise FileError(self._parameters, 'no such file')
        self._map = Path(arguments['map'] or demo.MAP).expanduser().absolute()
        beside = self._map.with_name('landmarks.yaml')
        landmarks = arguments['landmarks'] or (beside if beside.exists() else None)
        self._landmarks = Path(landmarks).expanduser().absolute() if landmarks else None
        start = arguments['start']
        if not start and not arguments['map']:
            start = f'{demo.START.x},{demo.START.y},{demo.START.yaw}'
        self.stage: Stage = load_stage(self._map, self._landmarks, start)

    def node(
        self, package: str, executable: str, parameters: dict[str, Any], **options: Any
    ) -> Node:
        """A node whose end ends the launch; `parameters` overrule the file's."""
        overrides = {
            key: ParameterValue(value, value_type=str) if isinstance(value, str) else value
            for key, value in {'use_sim_time': self._simulated_clock, **parameters}.items()
        }
        return Node(
            package=package,
            executable=executable,
            parameters=[self._parameters, overrides],
            output='screen',
            on_exit=Shutdown(),
            **options,
        )

    def localisation(self, *others: str) -> list[Action]:
        """The map server, and a manager for it and for the other nodes named."""
        return [
            self.node('nav2_map_server', 'map_server', {'yaml_filename': str(self._map)}),
            self._manager('localization', ['map_server', *others]),
        ]

    def navigation(self, *, place_robot: bool) -> list[Action]:
        """Nav2's servers, activated once the robot has a pose, and our nodes' settings."""
        start = self.stage.start
        place = [f'--place={start.x},{start.y},{start.yaw}'] if place_robot else []
        example = demo.DIRECTIONS if self._map == demo.MAP else 'turn around'
        hint = f'ros2 topic pub --once /speech std_msgs/msg/String "{{data: \'{example}\'}}"'
        activation = [
            self._manager('navigation', list(_SERVERS)),
            after(['nav2'], [LogInfo(msg=f'Ready for directions, such as: {hint}')]),
        ]
        return [
            *(
                self.node(package, name, {'enable_stamped_cmd_vel': False}, remappings=remappings)
                for name, (package, remappings) in _SERVERS.items()
            ),
            after(['robot', *place], activation),
            SetLaunchConfiguration('landmarks', str(self._landmarks or '')),
            SetLaunchConfiguration('use_sim_time', str(self._simulated_clock).lower()),
        ]

    def _manager(self, name: str, nodes: list[str]) -> Node:
        # Without bonds: on a busy computer a late heartbeat would take Nav2 down.
        settings = {'autostart': True, 'node_names': nodes, 'bond_timeout': 0.0}
        return self.node(
            'nav2_lifecycle_manager',
            'lifecycle_manager',
            settings | {'use_sim_time': False},
            name=f'lifecycle_manager_{name}',
        )


def after(part: Sequence[str], actions: list[Action]) -> Node:
    """Start the actions once a part is up, or end the launch if it stays down."""

    def proceed(event: ProcessExited, context: LaunchContext) -> list[Action]:
        if context.is_shutdown:
            return []
        return [Shutdown(reason=f'{part[0]} did not come up')] if event.returncode else actions

    return Node(
        package='nav_language',
        executable='wait_for_simulation',
        arguments=list(part),
        output='screen',
        on_exit=proceed,
    )


def description(
    processes: Callable[[LaunchContext], list[Action]], *arguments: DeclareLaunchArgument
) -> LaunchDescription:
    """A simulator's processes, followed by the launch file that a real robot uses."""
    share = Path(get_package_share_directory('nav_language'))
    shared = [
        ('map', '', 'A ROS map.yaml; by default the demo flat'),
        ('landmarks', '', 'By default the landmarks.yaml beside the map'),
        ('start', '', 'X,Y,YAW; by default an open spot'),
        ('nav2_params_file', str(share / 'config' / 'nav2_demo.yaml'), "Nav2's parameters"),
    ]
    ours = PythonLaunchDescriptionSource(str(share / 'launch' / 'nav2.launch.py'))
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=meaning)
                for name, default, meaning in shared
            ),
            *arguments,
            OpaqueFunction(function=processes),
            IncludeLaunchDescription(ours),
        ]
    )
