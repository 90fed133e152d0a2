"""Hearing recognisers over real ROS topics."""

import sys
import time
import uuid
from types import SimpleNamespace

import pytest

rclpy = pytest.importorskip('rclpy')

from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header, String

from nav_language import NavLanguageError
from nav_language.ros import speech
from nav_language.ros.speech import Ears
from nav_language.ros.transcripts import LIVE_SPEECH, PLAIN, READERS, Transcript

LOSSY = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
OTHER = 'std_msgs/msg/Header'


class Room:
    """A listener, and a recogniser with a context of its own, as another process has."""

    def __init__(self):
        namespace = f'/test_{uuid.uuid4().hex}'
        self.contexts = [rclpy.Context(), rclpy.Context()]
        for context in self.contexts:
            context.init()
        self.node, self.recogniser = (
            rclpy.create_node(name, namespace=namespace, context=context)
            for name, context in zip(('listener', 'recogniser'), self.contexts, strict=True)
        )
        self.executor = SingleThreadedExecutor(context=self.contexts[0])
        self.executor.add_node(self.node)
        self.finals, self.partials = [], []

    def listen(self, *topics):
        return Ears(self.node, topics, self.finals.append, self.partials.append)

    def publisher(self, kind, topic, qos=10):
        publisher = self.recogniser.create_publisher(kind, topic, qos)
        self.wait(publisher.get_subscription_count)
        return publisher

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, (self.finals, self.partials)
            self.executor.spin_once(timeout_sec=0.02)

    def repeat(self, publisher, message, text):
        """For a link that may lose a message."""
        self.wait(lambda: publisher.publish(message) or text in self.finals)


@pytest.fixture
def room():
    room = Room()
    yield room
    room.executor.shutdown()
    room.node.destroy_node()
    room.recogniser.destroy_node()
    for context in room.contexts:
        context.shutdown()


@pytest.fixture
def other_types(monkeypatch):
    """Common messages play the recognisers': a header is speech, and joints are voices."""
    monkeypatch.setitem(READERS, OTHER, lambda message: Transcript(message.frame_id))
    monkeypatch.setattr(JointState, 'ids', JointState.name, raising=False)
    monkeypatch.setattr(speech, 'LIVE_SPEECH', OTHER)
    monkeypatch.setattr(speech, '_VOICES', 'sensor_msgs/msg/JointState')
    monkeypatch.setattr(speech, '_KINDS', (*READERS, speech._VOICES))


@pytest.mark.parametrize(
    ('kind', 'fields', 'meaning'),
    [
        (PLAIN, {'data': 'go left'}, ('go left', True)),
        (PLAIN, {'data': '{\n  "partial" : "go"\n}'}, ('go', False)),
        (PLAIN, {'data': '{"result": [], "text": "go left"}'}, ('go left', True)),
        (PLAIN, {'data': '{"alternatives": [{"text": "go left"}]}'}, ('', True)),
        (PLAIN, {'data': '{"text": 3}'}, ('', True)),
        (PLAIN, {'data': '{cough} stop'}, ('{cough} stop', True)),
        (LIVE_SPEECH, {'incremental': 'go', 'final': ''}, ('go', False)),
        (LIVE_SPEECH, {'incremental': 'go', 'final': 'go left'}, ('go left', True)),
        ('whisper_msgs/msg/Transcription', {'text': 'Go left.'}, ('Go left.', True)),
        ('rai_interfaces/msg/HRIMessage', {'text': 'Go left.'}, ('Go left.', True)),
    ],
)
def test_what_a_message_says(kind, fields, meaning):
    assert READERS[kind](SimpleNamespace(**fields)) == meaning


def test_plain_topics_are_subscribed_once_from_the_start_and_until_closed(room):
    ears = room.listen('speech', f'{room.node.get_namespace()}/speech', 'radio')
    assert len(list(room.node.subscriptions)) == 2
    room.publisher(String, 'speech').publish(String(data=' go left '))
    room.wait(lambda: room.finals)
    assert (room.finals, ears.problems) == (['go left'], [])
    ears.close()
    assert not [*room.node.subscriptions, *room.node.timers]


def test_a_partial_counts_once_for_each_change_and_a_final_every_time(room):
    room.listen('speech')
    publisher = room.publisher(String, 'speech', 20)
    for text in ('', 'stop', 'stop', 'stop it', '', 'stop it'):
        publisher.publish(String(data=f'{{"partial": "{text}"}}'))
    for data in ('stop it', '{"partial": "stop it"}', '', '{"text": "stop it"}', 'stop it'):
        publisher.publish(String(data=data))
    room.wait(lambda: len(room.finals) == 3)
    assert room.partials == ['stop', 'stop it', 'stop it', 'stop it']


def test_best_effort_and_reliable_publishers_are_both_heard(room):
    room.listen('speech')
    lossy, reliable = room.publisher(String, 'speech', LOSSY), room.publisher(String, 'speech')
    room.repeat(lossy, String(data='left'), 'left')
    room.repeat(reliable, String(data='right'), 'right')
    room.recogniser.destroy_publisher(lossy)
    room.wait(
        lambda: (
            [each.qos_profile.reliability for each in room.node.subscriptions]
            == [ReliabilityPolicy.RELIABLE]
        )
    )


def test_a_stored_transcript_is_not_replayed(room):
    publisher = room.recogniser.create_publisher(String, 'speech', LATCHED)
    publisher.publish(String(data='old'))
    room.listen('speech')
    room.wait(publisher.get_subscription_count)
    publisher.publish(String(data='new'))
    room.wait(lambda: 'new' in room.finals)
    assert room.finals == ['new']


def test_a_recogniser_may_start_late_restart_and_change_its_type(room, other_types):
    ears = room.listen('speech')
    for message in (Header(frame_id='one'), Header(frame_id='two'), String(data='three')):
        count = len(room.finals)
        publisher = room.publisher(type(message), 'speech')
        publisher.publish(message)
        room.wait(lambda count=count: len(room.finals) > count)
        room.recogniser.destroy_publisher(publisher)
    assert (room.finals, ears.problems) == (['one', 'two', 'three'], [])


def test_a_second_type_on_a_topic_is_named_and_the_first_still_heard(room, other_types):
    ears = room.listen('speech')
    first = room.publisher(Header, 'speech')
    room.contexts.append(context := rclpy.Context())
    context.init()
    second = rclpy.create_node('second', namespace=room.node.get_namespace(), context=context)
    second.create_publisher(String, 'speech', 10)
    room.wait(lambda: ears.problems)
    second.destroy_node()
    assert 'a topic of its own' in ears.problems[0]
    room.repeat(first, Header(frame_id='left'), 'left')


def test_tracked_voices_are_followed_until_they_have_gone(room, other_types):
    tracked = room.recogniser.create_publisher(JointState, 'voices/tracked', LATCHED)
    tracked.publish(JointState(name=['ann', 'bob', 'not valid']))
    ears = room.listen('voices/tracked')
    ann, bob = (room.publisher(Header, f'voices/{name}/speech') for name in ('ann', 'bob'))
    assert ['not valid' in problem for problem in ears.problems] == [True]
    tracked.publish(JointState())
    room.wait(lambda: not ears.problems)
    for publisher, text in ((ann, 'left'), (bob, 'right')):
        room.repeat(publisher, Header(frame_id=text), text)
        room.recogniser.destroy_publisher(publisher)
    room.wait(lambda: len(list(room.node.subscriptions)) == 1)


def test_an_unknown_type_is_named_while_it_lasts(room):
    ears = room.listen('speech')
    publisher = room.recogniser.create_publisher(Bool, 'speech', 10)
    room.wait(lambda: ears.problems)
    (problem,) = ears.problems
    assert '/speech carries std_msgs/msg/Bool, but speech must be one of' in problem
    room.recogniser.destroy_publisher(publisher)
    room.wait(lambda: not ears.problems)


def test_a_missing_package_is_named_in_one_line(room, other_types, monkeypatch):
    ears = room.listen('speech')
    room.recogniser.create_publisher(JointState, 'speech', 10)
    monkeypatch.setitem(sys.modules, 'sensor_msgs.msg', None)
    room.wait(lambda: ears.problems)
    (problem,) = ears.problems
    assert 'install sensor_msgs' in problem
    assert '\n' not in problem


@pytest.mark.parametrize('name', ['', 'two words', '/a//b', '{what}'])
def test_a_bad_topic_name_is_refused(room, name):
    with pytest.raises(NavLanguageError, match='speech topic'):
        room.listen(name)
