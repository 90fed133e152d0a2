"""Start everything on the embedded robot, in the demo flat or on a map of your own."""

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node

from nav_language import demo
from nav_language.ros.launching import argument, common_arguments, node, viewers


def nodes(context: LaunchContext) -> list[Node]:
    arguments = context.launch_configurations
    map_file = arguments['map']
    return [
        node(
            'interpreter',
            arguments,
            map_file=map_file or str(demo.MAP),
            pose_topic='pose',
            fix_topic='',
        ),
        node(
            'embedded_navigator',
            arguments,
            map_file=map_file or None,
            pose_topic='pose',
            start=arguments['start'] or None,
        ),
        *viewers(arguments),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            argument('map', 'A map.yaml or an OpenStreetMap file; by default the demo flat'),
            argument('start', 'X,Y,YAW, or outdoors LAT,LON,BEARING'),
            *common_arguments(),
            OpaqueFunction(function=nodes),
        ]
    )
