"""Looking at a running ROS system. It only listens and asks, and moves nothing."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import rclpy
from lifecycle_msgs.srv import GetState
from nav_msgs import msg as navigation
from rcl_interfaces.srv import GetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock

from nav_language.checking.system import ASKED_OF_NAV2, INTERPRETER, NAV2_NODES, NAVIGATOR, Survey
from nav_language.errors import NavLanguageError
from nav_language.ros.footprint import Footprint
from nav_language.ros.localisation import Locator, locator_for
from nav_language.ros.messages import LATCHED, grid_from
from nav_language.ros.settings import InterpreterSettings, declare, names_of, settings_of
from nav_language.ros.speech import Ears
from nav_language.ros.unexplored import ServedFile
from nav_language.world import OccupancyGrid, Pose

_NAME = 'nav_language_check'
_SETTLING_SECONDS = 2.0  # Nothing tells when discovery is done, or that no footprint will come.
_MOST_ROUNDS = 5
_STATUS = '/_action/status'
# A parameter that a node may lack is asked for on its own, since it would empty the whole answer.
_ASKED: dict[str, list[tuple[str, ...]]] = {
    **{name: [(key,) for key in ASKED_OF_NAV2] for name in NAV2_NODES},
    INTERPRETER: [('use_sim_time', *names_of(InterpreterSettings))],
    NAVIGATOR: [('use_sim_time',), ('speed',)],
}


def survey_ros(namespace: str, ros_args: Sequence[str], patience: float) -> Survey | None:
    """None if no other node is running.

    Args:
        ros_args: Remappings and parameters, as our nodes would get them.
        patience: Seconds to wait for each of a first node, their answers, a map and a pose.

    Raises:
        NavLanguageError: The namespace, an argument or a parameter is wrong.
    """
    own_tf = ['-r', '/tf:=tf', '-r', '/tf_static:=tf_static']  # As in the launch files.
    context = rclpy.Context()
    try:
        rclpy.init(
            args=['--ros-args', *ros_args, *own_tf],
            context=context,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        node = Node(_NAME, namespace=namespace, context=context, enable_rosout=False)
    except Exception as error:  # rclpy's have no common base.
        context.try_shutdown()
        raise NavLanguageError(f'ROS refused to start: {" ".join(str(error).split())}') from error
    try:
        return _Surveyor(node, patience).survey()
    finally:
        node.destroy_node()
        context.try_shutdown()


class _Surveyor:
    def __init__(self, node: Node, patience: float) -> None:
        self._node, self._patience = node, patience
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self._grids: dict[str, Any] = {}
        self._times: set[tuple[int, int]] = set()
        declare(node, InterpreterSettings)
        node.create_subscription(Clock, '/clock', self._on_clock, qos_profile_sensor_data)

    def survey(self) -> Survey | None:
        node = self._node
        if not (running := self._discover()):
            return None
        names = [name for name in _ASKED if (name, node.get_namespace()) in running]
        states, parameters = self._ask(names)
        settings = settings_of(node, InterpreterSettings, parameters.get(INTERPRETER))
        simulated = bool(node.count_publishers('/clock'))
        node.set_parameters([Parameter('use_sim_time', value=simulated)])
        footprint = Footprint(node, settings.robot_radius)
        ears = Ears(node, settings.speech_topics, lambda _: None, lambda _: None)
        pose, grid = self._locate(settings)
        mask = self._grid(settings.keepout_topic, settings) if settings.keepout_topic else None
        speech = [node.resolve_topic_name(name) for name in settings.speech_topics]
        return Survey(
            namespace=node.get_namespace(),
            settings=asdict(settings),
            pose=pose,
            grid=grid,
            radius=footprint.radius,
            mask=mask if isinstance(mask, OccupancyGrid) else None,
            clock=len(self._times) > 1 if simulated else None,
            states=states,
            parameters=parameters,
            actions=[
                topic.removesuffix(_STATUS)
                for topic, _ in node.get_topic_names_and_types()
                if topic.endswith(_STATUS) and node.count_publishers(topic)
            ],
            deafness=ears.problems,
            silent=[topic for topic in speech if not node.count_publishers(topic)],
        )

    def _discover(self) -> set[tuple[str, str]]:
        """The other nodes' names and namespaces, once no more turn up; not the hidden ones."""

        def others() -> set[tuple[str, str]]:
            found = self._node.get_node_names_and_namespaces()
            return {each for each in found if not each[0].startswith(('_', _NAME))}

        self._spin(self._patience, lambda: bool(others()))
        for _ in range(_MOST_ROUNDS):
            before = others()
            self._spin(_SETTLING_SECONDS)
            if others() <= before:
                break
        return others()

    def _ask(self, names: list[str]) -> tuple[dict[str, str | None], dict[str, dict[str, Any]]]:
        """Each node's state and parameters."""
        create = self._node.create_client
        staters = {name: create(GetState, f'{name}/get_state') for name in names}
        getters = {name: create(GetParameters, f'{name}/get_parameters') for name in names}
        clients = [*staters.values(), *getters.values()]
        self._spin(self._patience, lambda: all(each.service_is_ready() for each in clients))
        states = {name: staters[name].call_async(GetState.Request()) for name in names}
        values = {
            (name, keys): getters[name].call_async(GetParameters.Request(names=keys))
            for name in names
            for keys in _ASKED[name]
        }
        answers = [*states.values(), *values.values()]
        self._spin(self._patience, lambda: all(each.done() for each in answers))
        parameters: dict[str, dict[str, Any]] = {}
        for (name, keys), answer in values.items():
            given = answer.result().values if answer.done() else ()
            for key, value in zip(keys, given, strict=False):
                if value.type:
                    parameters.setdefault(name, {})[key] = parameter_value_to_python(value)
        return {
            name: answer.result().current_state.label if answer.done() else None
            for name, answer in states.items()
        }, parameters

    def _locate(self, settings: InterpreterSettings) -> tuple[Pose | str, OccupancyGrid | str]:
        """The robot's pose and the map, as the interpreter would get them."""
        node = self._node
        for topic in filter(None, ('map', settings.keepout_topic)):
            keep = partial(self._grids.__setitem__, topic)
            node.create_subscription(navigation.OccupancyGrid, topic, keep, LATCHED)
        pose: Callable[[], Pose | str]
        try:
            pose = partial(_pose_of, locator_for(node, settings))
        except NavLanguageError as error:
            pose = partial(str, error)
        self._spin(self._patience, lambda: 'map' in self._grids or bool(settings.map_file))
        grid, served = self._grid('map', settings), ServedFile(node, lambda: None)
        if isinstance(grid, OccupancyGrid):
            served.look_for(grid)
        self._spin(_SETTLING_SECONDS)
        self._spin(self._patience - _SETTLING_SECONDS, lambda: isinstance(pose(), Pose))
        return pose(), served.restored(grid) if isinstance(grid, OccupancyGrid) else grid

    def _grid(self, topic: str, settings: InterpreterSettings) -> OccupancyGrid | str:
        message, name = self._grids.get(topic), self._node.resolve_topic_name(topic)
        if message is None and self._node.count_publishers(name):
            return f'no map has come on {name}; its publisher must be active and transient local'
        if message is None:
            return f'nothing publishes {name}; start map_server or SLAM, or set map_file'
        if (frame := message.header.frame_id) not in ('', settings.map_frame):
            return f'{name} is in the frame {frame}; set map_frame to that'
        try:
            return grid_from(message)
        except NavLanguageError as error:
            return f'{name}: {error}'

    def _on_clock(self, message: Clock) -> None:
        self._times.add((message.clock.sec, message.clock.nanosec))

    def _spin(self, seconds: float, done: Callable[[], bool] = lambda: False) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not done():
            self._executor.spin_once(timeout_sec=0.05)


def _pose_of(locator: Locator) -> Pose | str:
    try:
        return locator.pose()
    except NavLanguageError as error:
        return str(error)
