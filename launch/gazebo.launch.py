"""Start Gazebo Harmonic, AMCL and Nav2, with the interpreter and the navigator."""

import atexit
import shutil
import tempfile
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, Shutdown

from nav_language.errors import NavLanguageError
from nav_language.simulation.bringup import Bringup, description
from nav_language.simulation.gazebo import export_world

BRIDGED = [
    '/clock@rosgraph_msgs/msg/Clock[gz.msgs.Clock',
    '/cmd_vel@geometry_msgs/msg/Twist]gz.msgs.Twist',
    '/ground_truth@nav_msgs/msg/Odometry[gz.msgs.Odometry',
    '/odom@nav_msgs/msg/Odometry[gz.msgs.Odometry',
    '/scan@sensor_msgs/msg/LaserScan[gz.msgs.LaserScan',
    '/tf@tf2_msgs/msg/TFMessage[gz.msgs.Pose_V',
]
LIDAR_MOUNT = ['--z', '0.25', '--frame-id', 'base_link', '--child-frame-id', 'base_scan']


def gazebo(bringup: Bringup) -> list[Action]:
    if not shutil.which('gz'):
        raise NavLanguageError('the gz command is missing: install Gazebo Harmonic')
    folder = tempfile.mkdtemp(prefix='nav_language_')
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    server = ['-s', '-r', str(export_world(bringup.stage, Path(folder)))]
    # Run as one command, server and window are forked, and can outlive the launch.
    commands = {'server': server, 'window': ['-g']}
    if bringup.arguments['headless'].lower() == 'true':
        commands = {'server': ['--headless-rendering', *server]}
    return [
        ExecuteProcess(
            cmd=['gz', 'sim', *options], name=f'gazebo_{name}', output='screen', on_exit=Shutdown()
        )
        for name, options in commands.items()
    ]


def processes(context: LaunchContext) -> list[Action]:
    bringup = Bringup(context, simulated_clock=True)
    start = bringup.stage.start
    amcl = {
        'base_frame_id': 'base_link',
        'set_initial_pose': True,
        'initial_pose.x': start.x,
        'initial_pose.y': start.y,
        'initial_pose.yaw': start.yaw,
    }
    clockless = {'use_sim_time': False}
    return [
        *gazebo(bringup),
        bringup.node('ros_gz_bridge', 'parameter_bridge', clockless, arguments=BRIDGED),
        bringup.node('tf2_ros', 'static_transform_publisher', clockless, arguments=LIDAR_MOUNT),
        bringup.node('nav2_amcl', 'amcl', amcl),
        *bringup.localisation('amcl'),
        *bringup.navigation(place_robot=False),
    ]


def generate_launch_description() -> LaunchDescription:
    headless = DeclareLaunchArgument(
        'headless',
        default_value='false',
        choices=['true', 'false', 'True', 'False'],
        description="true to do without Gazebo's window",
    )
    return description(processes, headless)
