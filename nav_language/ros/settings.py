"""The nodes' parameters; `config/nav_language.yaml` lists the same defaults."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from nav_language.driving import MODES
from nav_language.driving.driver import DEFAULT_ARRIVAL_TOLERANCE
from nav_language.errors import NavLanguageError
from nav_language.files import finite_numbers
from nav_language.interpreter.interpreter import DEFAULT_MIN_CONFIDENCE
from nav_language.route.planner import DEFAULT_RADIUS
from nav_language.world import World, load_world

_Settings = TypeVar('_Settings', bound='Shared')


def _parameter(default: Any, description: str) -> Any:
    return field(default=default, metadata={'description': description})


@dataclass(frozen=True)
class Shared:
    speech_topics: tuple[str, ...] = _parameter(('speech',), 'Topics with final transcripts')
    wake_word: str = _parameter('', 'Spoken directions must begin with it; a stop never needs it')
    map_frame: str = _parameter('map', 'The frame of the map, the landmarks and the goals')
    base_frame: str = _parameter('base_link', "The robot's frame in TF")
    pose_topic: str = _parameter('', "A topic with the robot's pose, to use instead of TF")
    robot_radius: float = _parameter(DEFAULT_RADIUS, 'Metres')
    map_file: str = _parameter('', 'A map.yaml or OpenStreetMap file to use instead of the topic')
    landmarks_file: str = _parameter('', 'The landmarks.yaml of an indoor map')
    datum: str = _parameter('', '"LAT,LON" of the map frame\'s origin, for OpenStreetMap')


@dataclass(frozen=True)
class InterpreterSettings(Shared):
    system: str = _parameter('', "A paper's system to use instead of the robot's own")
    model_file: str = _parameter('', 'A trained model to use instead of the shipped one')
    min_confidence: float = _parameter(DEFAULT_MIN_CONFIDENCE, 'Below this the robot asks')
    answer_timeout: float = _parameter(30.0, 'Seconds for which a question stays open')
    pause_timeout: float = _parameter(300.0, 'Seconds for which a stopped route can be resumed')
    confirm: bool = _parameter(False, 'Read every route back, and drive only after a "yes"')


@dataclass(frozen=True)
class NavigatorSettings(Shared):
    mode: str = _parameter('waypoints', 'Drive by "waypoints" or by TURN/WALK "actions"')
    arrival_tolerance: float = _parameter(DEFAULT_ARRIVAL_TOLERANCE, 'Metres')
    walk_speed: float = _parameter(0.25, 'Metres a second for exact moves and WALK actions')

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise NavLanguageError(f'parameter mode must be one of {", ".join(MODES)}')
        if not (self.arrival_tolerance > 0 and self.walk_speed > 0):
            raise NavLanguageError('parameters arrival_tolerance and walk_speed must be over 0')


@dataclass(frozen=True)
class EmbeddedSettings(NavigatorSettings):
    start: str = _parameter('', '"X,Y,YAW", or outdoors "LAT,LON,BEARING"')
    speed: float = _parameter(0.5, "The embedded robot's metres a second")


def declare(node: Node, kind: type[_Settings]) -> _Settings:
    """Declare read-only parameters on a node, and return their values.

    Raises:
        NavLanguageError: A value is of the wrong type or out of range.
    """
    values: dict[str, Any] = {}
    for each in fields(kind):
        default = list(each.default) if isinstance(each.default, tuple) else each.default
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True, **each.metadata)
        value = node.declare_parameter(each.name, default, descriptor).value
        if isinstance(default, float) and type(value) is int:
            value = float(value)
        if isinstance(default, list) and isinstance(value, str):
            value = [value]
        if type(value) is not type(default):
            raise NavLanguageError(f'parameter {each.name} must be a {type(default).__name__}')
        values[each.name] = tuple(value) if isinstance(value, list) else value
    return kind(**values)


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
