"""The handling of Nav2's goals, against stand-in action clients."""

import uuid
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

pytest.importorskip('rclpy')

from action_msgs.msg import GoalStatus
from rclpy.clock import Clock

from nav_language import Pose
from nav_language.ros import nav2_mover
from nav_language.ros.settings import NavigatorSettings

GOAL = [Pose(1, 2, 0)]


class Sent:
    def __init__(self, request):
        self.request, self.answer, self.result = request, Future(), Future()
        self.accepted, self.cancelled = True, False
        self.goal_id = SimpleNamespace(uuid=uuid.uuid4().bytes)

    def accept(self):
        self.answer.set_result(self)

    def end(self, status, code=0):
        self.result.set_result(
            SimpleNamespace(status=status, result=SimpleNamespace(error_code=code))
        )

    def get_result_async(self):
        return self.result

    def cancel_goal_async(self):
        self.cancelled = True


class Client:
    def __init__(self):
        self.ready, self.sent = True, []

    def server_is_ready(self):
        return self.ready

    def send_goal_async(self, request, feedback):
        self.feedback = feedback
        self.sent.append(Sent(request))
        return self.sent[-1].answer


@pytest.fixture
def client():
    return Client()


class Canceller:
    busy = False

    def __init__(self, *_):
        self.cancelled = []

    def cancel(self, actions):
        self.cancelled += actions


@pytest.fixture
def mover(client, monkeypatch):
    monkeypatch.setattr(nav2_mover, 'Canceller', Canceller)
    for part in ('Nav2View', 'Footprint'):
        monkeypatch.setattr(nav2_mover, part, lambda *_: SimpleNamespace(goals_under_way=set()))
    action = SimpleNamespace(Goal=lambda **fields: SimpleNamespace(poses=[], **fields))
    actions = SimpleNamespace(NavigateThroughPoses=action, BackUp=action, DriveOnHeading=action)
    clients = nav2_mover.Clients(actions, client, client, client, client)
    return nav2_mover.Nav2Mover(SimpleNamespace(get_clock=Clock), clients, NavigatorSettings())


def test_a_stop_before_acceptance_cancels_once_there_is_a_handle(mover, client):
    mover.travel(GOAL)
    mover.cancel()
    (sent,) = client.sent
    sent.accept()
    assert sent.cancelled
    assert mover.busy
    sent.end(GoalStatus.STATUS_CANCELED)
    assert (mover.busy, mover.failure) == (False, None)


def test_the_abort_of_a_replaced_goal_is_no_failure(mover, client):
    mover.travel(GOAL * 2)
    mover.travel(GOAL)
    old, new = client.sent
    old.accept()
    new.accept()
    old.end(GoalStatus.STATUS_ABORTED)
    assert (mover.busy, mover.failure, new.cancelled) == (True, None, False)
    new.end(GoalStatus.STATUS_ABORTED, 308)
    assert (mover.busy, mover.failure) == (False, 'Nav2 found no path')


def test_a_refusal_is_reported(mover, client):
    mover.travel(GOAL)
    client.sent[0].accepted = False
    client.sent[0].accept()
    assert (mover.busy, mover.failure) == (False, 'Nav2 refused')


def test_nothing_is_queued_for_a_nav2_that_is_not_there(mover, client):
    client.ready = False
    mover.travel(GOAL)
    assert (mover.busy, mover.failure, client.sent) == (False, 'Nav2 is not running', [])


def test_a_goal_that_is_accepted_too_late_is_cancelled(mover, client, monkeypatch):
    monkeypatch.setattr(nav2_mover, '_ANSWER_SECONDS', -1)
    mover.travel(GOAL)
    assert (mover.busy, mover.failure) == (False, 'Nav2 stopped answering')
    client.sent[0].accept()
    assert client.sent[0].cancelled


def test_the_controller_is_stopped_when_feedback_ends(mover, client, monkeypatch):
    monkeypatch.setattr(nav2_mover, '_SILENT_SECONDS', -1)
    mover.travel(GOAL)
    client.sent[0].accept()
    assert mover.busy
    client.feedback(None)
    assert (mover.busy, mover.failure) == (False, 'Nav2 stopped answering')
    assert mover._canceller.cancelled == ['follow_path']


def test_goals_fit_the_message_of_kilted_and_later(mover, client):
    goals = SimpleNamespace(header=None, goals=[])
    mover._actions.NavigateThroughPoses.Goal = lambda: SimpleNamespace(poses=goals)
    mover.travel(GOAL)
    assert (goals.header.frame_id, goals.goals[0].pose.position.y) == ('map', 2)


def test_a_result_without_an_error_code_is_read_as_on_humble(mover, client):
    mover.travel(GOAL)
    client.sent[0].accept()
    client.sent[0].result.set_result(
        SimpleNamespace(status=GoalStatus.STATUS_ABORTED, result=object())
    )
    assert (mover.failure, mover.may_retry) == ('Nav2 gave up', False)


def test_a_dropped_goal_may_be_retried_unless_another_program_took_over(mover, client):
    mover.travel(GOAL)
    client.sent[0].accept()
    client.sent[0].end(GoalStatus.STATUS_ABORTED)
    assert mover.may_retry
    mover._view.goals_under_way = {uuid.uuid4().bytes}
    assert (mover.failure, mover.may_retry) == ('another program has given Nav2 a goal', False)


def test_our_own_goals_on_a_list_that_lags_are_no_other_programs(mover, client):
    for _ in range(2):
        mover.travel(GOAL)
        client.sent[-1].accept()
    for sent in client.sent:
        sent.end(GoalStatus.STATUS_ABORTED)
    mover._view.goals_under_way = {sent.goal_id.uuid for sent in client.sent}
    assert (mover.failure, mover.may_retry) == ('Nav2 gave up', True)


def test_backing_up_is_given_time_for_its_distance(mover, client):
    mover.drive(-5)
    request = client.sent[0].request
    assert request.target.x == 5
    assert request.time_allowance.sec * request.speed > 5
