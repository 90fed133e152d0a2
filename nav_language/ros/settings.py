"""The nodes' parameters; `config/nav_language.yaml` lists the same defaults."""

import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from nav_language.driving import MODES, Limits
from nav_language.errors import NavLanguageError
from nav_language.files import finite_numbers
from nav_language.interpreter.interpreter import DEFAULT_MIN_CONFIDENCE
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.world import World, load_world

_Settings = TypeVar('_Settings', bound='Shared')
_TYPE_NAMES = {float: 'a number', str: 'text', bool: 'true or false', tuple: 'a list of texts'}
_ANY_TIME = (0, math.inf)


def _parameter(default: Any, description: str, within: tuple[float, float] | None = None) -> Any:
    return field(default=default, metadata={'description': description, 'within': within})


@dataclass(frozen=True)
class Shared:
    autostart: bool = _parameter(True, 'Configure and activate without a lifecycle manager')
    speech_topics: tuple[str, ...] = _parameter(('speech',), 'Topics with transcripts')
    wake_word: str = _parameter('', 'Spoken directions must begin with it; a stop never needs it')
    map_frame: str = _parameter('map', 'The frame of the map, the landmarks and the goals')
    base_frame: str = _parameter('base_link', "The robot's frame in TF")
    pose_topic: str = _parameter('', "A topic with the robot's pose, to use instead of TF")
    robot_radius: float = _parameter(
        DEFAULT_RADIUS, "Metres, unless Nav2's footprint is wider", (0.01, 5)
    )
    map_file: str = _parameter('', 'A map.yaml or OpenStreetMap file to use instead of the topic')
    landmarks_file: str = _parameter(
        '', "An indoor map's places; by default beside map_file, or under ROS_HOME"
    )
    datum: str = _parameter('', '"LAT,LON" of the map frame\'s origin, for OpenStreetMap')
    heartbeat_timeout: float = _parameter(
        1.5, 'Seconds of silence from the other node that end a drive', (0.3, 60)
    )


@dataclass(frozen=True)
class InterpreterSettings(Shared):
    system: str = _parameter('', "A paper's system to use instead of the robot's own")
    model_file: str = _parameter('', 'A trained model to use instead of the shipped one')
    min_confidence: float = _parameter(DEFAULT_MIN_CONFIDENCE, 'Below this the robot asks', (0, 1))
    answer_timeout: float = _parameter(30.0, 'Seconds for which a question stays open', _ANY_TIME)
    pause_timeout: float = _parameter(
        300.0, 'Seconds for which a stopped route can be resumed', _ANY_TIME
    )
    confirm: bool = _parameter(False, 'Read every route back, and drive only after a "yes"')
    keepout_topic: str = _parameter('keepout_filter_mask', "The topic of Nav2's keepout mask")
    click_topic: str = _parameter('clicked_point', "RViz's clicks, which show a place to name")
    fix_topic: str = _parameter('gps/fix', 'NavSatFix, which places a street map that has no datum')


@dataclass(frozen=True)
class NavigatorSettings(Shared):
    mode: str = _parameter('waypoints', 'Drive by "waypoints" or by TURN/WALK "actions"')
    arrival_tolerance: float = _parameter(
        Limits.arrival_tolerance,
        'Metres from a goal within which the robot has arrived',
        (0.01, 100),
    )
    stall_timeout: float = _parameter(
        Limits.stall_timeout, 'Seconds without headway that end a drive', (1, math.inf)
    )
    walk_speed: float = _parameter(
        0.25, 'Metres a second for exact moves and WALK actions', (0.01, 10)
    )

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise NavLanguageError(f'parameter mode must be one of {", ".join(MODES)}')


@dataclass(frozen=True)
class EmbeddedSettings(NavigatorSettings):
    start: str = _parameter('', '"X,Y,YAW", or outdoors "LAT,LON,BEARING"')
    speed: float = _parameter(0.5, "The embedded robot's metres a second", (0.01, 1000))


def names_of(kind: type[Shared]) -> set[str]:
    return {each.name for each in fields(kind)}


def declare(node: Node, kind: type[Shared]) -> None:
    """The types are dynamic, so that 1 will do for 1.0; `settings_of` checks them."""
    for each in fields(kind):
        within = each.metadata['within']
        descriptor = ParameterDescriptor(
            description=each.metadata['description'],
            additional_constraints=f'From {within[0]:g} to {within[1]:g}' if within else '',
            dynamic_typing=True,
        )
        default = list(each.default) if isinstance(each.default, tuple) else each.default
        node.declare_parameter(each.name, default, descriptor)


def settings_of(
    node: Node, kind: type[_Settings], changes: Mapping[str, Any] | None = None
) -> _Settings:
    """The values of a node's parameters, as they would be after some changes.

    Raises:
        NavLanguageError: A value is of the wrong type or out of range.
    """
    given = {name: node.get_parameter(name).value for name in names_of(kind)} | dict(changes or {})
    return kind(**{each.name: _checked(each, given[each.name]) for each in fields(kind)})


def _checked(parameter: 'Field[Any]', value: Any) -> Any:
    expected: type = type(parameter.default)
    within = parameter.metadata['within']
    if expected is float and type(value) is int:
        value = float(value)
    if expected is tuple and isinstance(value, str | list):
        value = (value,) if isinstance(value, str) else tuple(value)
    if type(value) is not expected or (isinstance(value, tuple) and set(map(type, value)) - {str}):
        raise NavLanguageError(f'parameter {parameter.name} must be {_TYPE_NAMES[expected]}')
    if within and not within[0] <= value <= within[1]:
        raise NavLanguageError(
            f'parameter {parameter.name} must be from {within[0]:g} to {within[1]:g}'
        )
    return value


def world_from(settings: Shared, default_map: Path | None = None) -> World:
    """Read the map file that the parameters name."""
    datum = None
    if settings.datum:
        try:
            latitude, longitude = finite_numbers(settings.datum.split(','), 2, 'parameter datum')
        except ValueError as error:
            raise NavLanguageError(str(error)) from error
        datum = (latitude, longitude)
    map_file = settings.map_file or default_map or ''
    return load_world(map_file, settings.landmarks_file or None, datum=datum)
