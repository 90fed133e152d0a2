"""Both nodes' logic on a stand-in network and Nav2, with events in any order."""

import json
import time
from collections import Counter, defaultdict, deque
from functools import cache
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip('rclpy')

from action_msgs.msg import GoalStatus
from rclpy.clock import Clock
from std_msgs.msg import String
from test_nav2_mover import Canceller, Client

from nav_language import demo
from nav_language.ros import dispatcher, inbox, link, nav2_mover, navigator
from nav_language.ros.messages import pose_from
from nav_language.ros.settings import InterpreterSettings, NavigatorSettings

PLACES = ('bed', 'fridge')
EVENTS = (
    *PLACES,
    *('stop', 'spoken stop', 'chatter'),
    *['interpreter hears', 'navigator hears', 'interpret'] * 3,
    *('accept', 'accept', 'refuse', 'arrive', 'succeed short', 'abort', 'moment', 'long wait'),
)
OUTCOMES = ('arrived', 'stopped', 'failed', 'ignored')


class Node:
    """Messages wait, a queue for each topic, until the test lets the node take one."""

    def __init__(self, network):
        self.network, self.inbox, self.timers = network, [], []
        self.get_clock, self.get_logger = Clock, Mock()

    def create_subscription(self, kind, topic, callback, qos):
        self.inbox.append((queue := deque(), callback))
        self.network[topic].append(queue)

    def create_publisher(self, kind, topic, qos):
        return SimpleNamespace(
            publish=lambda message: [queue.append(message) for queue in self.network[topic]],
            get_subscription_count=lambda: len(self.network[topic]),
        )

    def create_timer(self, seconds, callback, clock):
        self.timers.append(callback)
        return Mock()

    def take(self, choice=0):
        waiting = [each for each in self.inbox if each[0]]
        if waiting:
            queue, callback = waiting[choice % len(waiting)]
            callback(queue.popleft())
        return bool(waiting)


def ears(node, topics, on_final, on_partial):
    node.create_subscription(String, 'speech', lambda message: on_final(message.data), 0)


class System:
    def __init__(self, patch, interpreter):
        self.now, self.pose, self.jobs, self.nav2 = 0.0, demo.START, deque(), Client()
        self.network, self.asked, self.goals_seen = defaultdict(list), [], 0
        self.network['nav_language/status'].append(statuses := deque())
        self.statuses = statuses
        maps = SimpleNamespace(current=interpreter, problem=None, interpreter=lambda: interpreter)
        for module in (dispatcher, inbox, navigator, nav2_mover):
            patch.setattr(
                module, 'time', SimpleNamespace(monotonic=lambda: time.monotonic() + self.now)
            )
        for module, name, stand_in in (
            (dispatcher, 'Maps', lambda *_: maps),
            (inbox, 'Ears', ears),
            (dispatcher, 'locator_for', lambda *_: SimpleNamespace(pose=lambda: self.pose)),
            (dispatcher, 'ThreadPoolExecutor', lambda _: SimpleNamespace(submit=self.jobs.append)),
            (navigator, 'Ears', ears),
            (link, 'Canceller', Canceller),
            (nav2_mover, 'Canceller', Canceller),
            (
                nav2_mover,
                'Nav2View',
                lambda *_: SimpleNamespace(plan=None, costmap=None, goals_under_way=set()),
            ),
        ):
            patch.setattr(module, name, stand_in)
        self.nodes = Node(self.network), Node(self.network)
        action = SimpleNamespace(Goal=lambda: SimpleNamespace(poses=[]))
        clients = nav2_mover.Clients(SimpleNamespace(NavigateThroughPoses=action), *[self.nav2] * 4)
        mover = nav2_mover.Nav2Mover(self.nodes[1], clients, NavigatorSettings())
        driving = navigator.Navigator(self.nodes[1], NavigatorSettings(), mover, lambda: self.pose)
        mover.on_news = driving.tick
        driving.activate()
        dispatcher.Dispatcher(self.nodes[0], InterpreterSettings()).activate()

    def request(self, text):
        content = json.dumps({'id': len(self.asked), 'text': text})
        self.asked.append(text)
        self.nodes[0].create_publisher(String, 'nav_language/request', 0).publish(
            String(data=content)
        )

    def happen(self, event, choice):
        unanswered = [goal for goal in self.nav2.sent if not goal.answer.done()]
        if event in PLACES:
            self.request(f'go to the {event}')
        elif event in ('stop', 'chatter'):
            self.request('stop' if event == 'stop' else 'thank you')
        elif event == 'spoken stop':
            self.deliver()  # Nothing orders the messages of two topics.
            self.asked.append('spoken stop')
            self.nodes[0].create_publisher(String, 'speech', 0).publish(String(data='stop'))
            self.nodes[choice % 2].take()
            self.deliver()
        elif event.endswith('hears'):
            self.nodes[event.startswith('navigator')].take(choice)
        elif event == 'interpret' and self.jobs:
            self.jobs.popleft()()
        elif event in ('accept', 'refuse') and unanswered:
            unanswered[0].accepted = event == 'accept'
            unanswered[0].accept()
        elif event in ('arrive', 'succeed short', 'abort') and self.running:
            goal = self.running[0]
            if event == 'arrive':
                self.pose = self.end_of(goal)
            goal.end(GoalStatus.STATUS_ABORTED if event == 'abort' else GoalStatus.STATUS_SUCCEEDED)
        elif event in ('moment', 'long wait'):
            self.deliver()
            self.now += 0.1 if event == 'moment' else 6
            for timer in (*self.nodes[0].timers, *self.nodes[1].timers):
                timer()

    def deliver(self):
        while self.nodes[0].take() | self.nodes[1].take():
            pass

    def settle(self):
        for _ in range(len(self.jobs) + len(self.nav2.sent) + 20):
            for event in ('moment', 'interpret', 'accept'):
                self.happen(event, 0)

    @property
    def running(self):
        accepted = [goal for goal in self.nav2.sent if goal.answer.done() and goal.accepted]
        return [goal for goal in accepted if not goal.result.done()]

    @staticmethod
    def end_of(goal):
        pose = goal.request.poses[-1].pose
        return pose_from(pose.position, pose.orientation)


@pytest.fixture(scope='module')
def quick(interpreter):
    """It plans each route once."""
    plan = cache(interpreter.interpret)
    return SimpleNamespace(
        world=interpreter.world, interpret=lambda text, pose, **_: plan(text, pose)
    )


@settings(max_examples=100)
@given(st.lists(st.tuples(st.sampled_from(EVENTS), st.integers(0, 3)), min_size=15, max_size=50))
def test_stop_wins_and_every_request_gets_one_true_outcome(quick, events):
    with pytest.MonkeyPatch.context() as patch:
        system, visited = System(patch, quick), {demo.START}
        for event, choice in events:
            orders = [text for text in system.asked if text != 'thank you']
            stopped = not orders or orders[-1].endswith('stop')
            heard = not any(queue for node in system.nodes for queue, _ in node.inbox)
            sent = len(system.nav2.sent)
            system.happen(event, choice)
            visited.add(system.pose)
            assert not (stopped and heard) or len(system.nav2.sent) == sent
            assert sum(not goal.cancelled for goal in system.running) <= 1
        system.request('stop')
        system.deliver()
        sent = len(system.nav2.sent)
        system.settle()
    assert len(system.nav2.sent) == sent
    assert all(goal.cancelled for goal in system.running)
    statuses = [json.loads(message.data) for message in system.statuses]
    ends = [each for each in statuses if each['state'] in OUTCOMES and type(each['id']) is int]
    requested = [number for number, text in enumerate(system.asked) if text != 'spoken stop']
    assert Counter(each['id'] for each in ends) == Counter(requested)
    for status in (each for each in ends if each['state'] == 'arrived'):
        name = system.asked[status['id']].split()[-1]
        (place,) = (each for each in quick.world.landmarks if each.name == name)
        assert min(place.distance_to(pose.point) for pose in visited) < 1.2


@given(st.lists(st.sampled_from(['both', 'relay first', 'interpreter', 'navigator']), max_size=8))
def test_a_transcript_counts_once_whichever_nodes_it_reaches(quick, reaches):
    with pytest.MonkeyPatch.context() as patch:
        system = System(patch, quick)
        for number, reached in enumerate(reaches):
            for name, queue in zip(
                ('navigator', 'interpreter'), system.network['speech'], strict=True
            ):
                if reached in (name, 'both', 'relay first'):
                    queue.append(String(data=f'go forward {number + 1}0 centimetres'))
                if reached == 'relay first':
                    system.deliver()
            system.deliver()
            system.now += 1
        assert len(system.jobs) == len(reaches)
