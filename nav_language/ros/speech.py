"""Listening to speech recognisers, whatever they publish and whenever they start."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from nav_language.errors import NavLanguageError, require
from nav_language.ros.transcripts import LIVE_SPEECH, PLAIN, READERS

_VOICES = 'hri_msgs/msg/IdsList'
_KINDS = (*READERS, _VOICES)
_LOOK_SECONDS = 0.2
_QUEUE = 50


@dataclass
class _Topic:
    """`name` is as it was given, because rclpy remaps it anew on every use."""

    name: str
    kind: str
    is_voice: bool = False
    subscription: Any = None
    last_partial: str = ''


class Ears:
    """Hands on the text of every transcript, and of a partial one whenever it changes.

    A topic is taken for `std_msgs/String` until a publisher shows another type. A list of
    ROS4HRI voices stands for the `speech` topics of those voices.

    Attributes:
        problems: Why a publisher cannot be heard, a line each; every new one is logged.

    Raises:
        NavLanguageError: A topic's name is not valid.
    """

    def __init__(
        self,
        node: Node,
        topics: Iterable[str],
        on_final: Callable[[str], None],
        on_partial: Callable[[str], None],
    ) -> None:
        self.problems: list[str] = []
        self._node = node
        self._on_final, self._on_partial = on_final, on_partial
        self._topics = {self._resolve(name): _Topic(name, PLAIN) for name in topics}
        self._tracked: dict[str, list[str]] = {}
        self._look()
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = node.create_timer(_LOOK_SECONDS, self._look, clock=steady)

    def close(self) -> None:
        self._node.destroy_timer(self._timer)
        for topic in self._topics.values():
            self._unsubscribe(topic)

    def _resolve(self, name: str) -> str:
        try:
            validate_topic_name(name)
            return self._node.resolve_topic_name(name)
        except (NameValidationException, RuntimeError) as error:
            raise NavLanguageError(f'{name!r} is not a valid name for a speech topic') from error

    def _look(self) -> None:
        problems, voices = [], set()
        for name in (name for names in self._tracked.values() for name in names):
            try:
                voices.add(resolved := self._resolve(name))
                self._topics.setdefault(resolved, _Topic(name, LIVE_SPEECH, is_voice=True))
            except NavLanguageError as error:
                problems.append(str(error))
        for resolved, topic in list(self._topics.items()):
            publishers = self._node.get_publishers_info_by_topic(topic.name)
            # A voice's last words may come after it has left the list.
            if topic.is_voice and resolved not in voices and not publishers:
                self._unsubscribe(self._topics.pop(resolved))
            else:
                problems += [f'{resolved} {fault}' for fault in self._tune(topic, publishers)]
        for problem in problems:
            if problem not in self.problems:
                self._node.get_logger().error(problem)
        self.problems = problems

    def _tune(self, topic: _Topic, publishers: list[Any]) -> list[str]:
        """Suit the subscription to the publishers, and say which of them it cannot hear."""
        offered = {publisher.topic_type for publisher in publishers}
        faults = {kind: _fault(kind) for kind in sorted(offered)}
        usable = [kind for kind, fault in faults.items() if not fault]
        kind = usable[0] if usable and topic.kind not in usable else topic.kind
        for other in set(usable) - {kind}:
            faults[other] = f'it also carries {kind}; give each type a topic of its own'
        qos = _quality(kind, [each.qos_profile for each in publishers if each.topic_type == kind])
        if kind != topic.kind and topic.subscription:
            # The executor holds the old type until its next round, and a topic cannot have two.
            self._unsubscribe(topic)
        elif not topic.subscription or topic.subscription.qos_profile != qos:
            self._unsubscribe(topic)
            try:
                hear = partial(self._hear, topic)
                topic.subscription = self._node.create_subscription(
                    _message_class(kind), topic.name, hear, qos
                )
            except Exception as error:  # Each middleware and type support has its own.
                faults[kind] = f'subscribing failed: {" ".join(str(error).split())}'
        topic.kind = kind
        return [f'carries {kind}, but {fault}' for kind, fault in faults.items() if fault]

    def _unsubscribe(self, topic: _Topic) -> None:
        if topic.subscription:
            self._node.destroy_subscription(topic.subscription)
        topic.subscription, topic.last_partial = None, ''

    def _hear(self, topic: _Topic, message: Any) -> None:
        if topic.kind == _VOICES:
            parent = self._resolve(topic.name).rpartition('/')[0]
            self._tracked[topic.name] = [f'{parent}/{voice}/speech' for voice in message.ids]
            return
        text, final = READERS[topic.kind](message)
        text = text.strip()
        repeated = not final and text == topic.last_partial
        topic.last_partial = '' if final else text
        if text and not repeated:
            (self._on_final if final else self._on_partial)(text)


def _message_class(kind: str) -> Any:
    package, _, name = kind.split('/')
    remedy = f'install {package} and source its workspace before starting this node'
    found = getattr(require(f'{package}.msg', remedy), name, None)
    if found is None:
        raise NavLanguageError(f'the {package} that is installed has no {name}')
    return found


def _fault(kind: str) -> str | None:
    if kind not in _KINDS:
        return f'speech must be one of {", ".join(READERS)}'
    try:
        _message_class(kind)
    except NavLanguageError as error:
        return str(error)
    return None


def _quality(kind: str, offers: list[QoSProfile]) -> QoSProfile:
    """As reliable as all publishers allow. An old transcript must never start a drive."""
    lossy = any(offer.reliability == ReliabilityPolicy.BEST_EFFORT for offer in offers)
    stored = {offer.durability for offer in offers} == {DurabilityPolicy.TRANSIENT_LOCAL}
    return QoSProfile(
        depth=_QUEUE,
        reliability=ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE,
        durability=(
            DurabilityPolicy.TRANSIENT_LOCAL
            if stored and kind == _VOICES
            else DurabilityPolicy.VOLATILE
        ),
    )
