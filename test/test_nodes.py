"""The interpreter and the embedded navigator, over real ROS topics."""

import subprocess
import sys
import threading
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

pytest.importorskip('rclpy')

from places import crossings
from robots import in_town
from std_msgs.msg import Header

from nav_language import Interpreter, NavLanguageError, demo
from nav_language.ros import messages
from nav_language.ros.embedded_node import EmbeddedNavigatorNode
from nav_language.ros.interpreter_node import InterpreterNode
from nav_language.ros.settings import EmbeddedSettings, InterpreterSettings


@pytest.mark.parametrize(('mode', 'side'), [('waypoints', 'right'), ('actions', 'left')])
def test_a_transcript_drives_the_robot_past_the_side_asked_for(robot, flat, mode, side):
    robot.start(mode=mode, speech_topics=['speech', 'radio'])
    robot.say(f'go past the sofa on its {side} and stop at the fridge', 'radio')
    status = robot.wait_for_state('arrived')
    robot.watch(3)
    (y,) = crossings(robot.track, 4)
    assert y > 2.8 if side == 'left' else y < 1.9
    route = robot.json('route')[-1]
    assert robot.track[-1] == pytest.approx(route['waypoints'][-1]['pose'][:2], abs=0.1)
    assert [(w['landmark'], w['side']) for w in route['waypoints']] == [
        ('sofa', side),
        ('fridge', None),
    ]
    assert {action['action'] for action in route['actions']} == {'TURN', 'WALK', 'END'}
    assert (status['version'], status['id'], status['progress']) == (1, route['id'], 1)
    assert len(robot.heard['waypoints'][-1].poses) == 2
    assert robot.heard['path'][-1].header.frame_id == 'map'
    assert {'sofa', 'kitchen'} < {marker.text for marker in robot.heard['markers'][-1].markers}
    assert robot.heard['reply'][-1].data == 'I have arrived.'


@pytest.mark.parametrize(('text', 'state'), [('stop', 'stopped'), ('go to the piano', 'asking')])
def test_a_drive_is_ended_by(robot, text, state):
    robot.start(speed=0.3)
    robot.say('go to the fridge')
    robot.wait(lambda: robot.track[-1][0] > 1.1)
    robot.say('Thank you.')
    assert len(robot.watch(8)) == 8
    robot.say(text)
    robot.wait_for_state(state)
    robot.watch(5)
    assert len(robot.watch(8)) == 1
    assert robot.json('status')[-1]['state'] == state
    assert robot.json('route')[-1]['waypoints'] == []


def test_stop_does_not_wait_for_the_model_and_its_late_result_starts_nothing(robot, monkeypatch):
    thinking, may_finish, finished = (threading.Event() for _ in range(3))
    interpret = Interpreter.interpret

    def slowly(*arguments, **options):
        thinking.set()
        may_finish.wait(60)
        answer = interpret(*arguments, **options)
        finished.set()
        return answer

    monkeypatch.setattr(Interpreter, 'interpret', slowly)
    robot.start()
    robot.say('go to the fridge')
    robot.wait(thinking.is_set)
    robot.say('stop')
    robot.wait_for_state('stopped')
    may_finish.set()
    robot.wait(finished.is_set)
    assert robot.watch(12) == {(demo.START.x, demo.START.y)}


def test_a_program_previews_runs_and_learns_the_outcome(robot):
    robot.start()
    robot.request(id='look', text='go to the bed', preview=True)
    assert robot.wait_for_state('previewed')['id'] == 'look'
    assert len(robot.watch(8)) == 1
    assert robot.json('route')[-1]['description'] == 'To the bed'
    robot.request(id='typo', text='go to the bed', preveiw=True)
    assert robot.wait_for_state('failed')['id'] == 'typo'
    robot.say('{not json', 'nav_language/request')
    assert 'not JSON' in robot.wait_for_state('failed')['cause']
    robot.request(id=7, text='go forward one metre')
    assert robot.wait_for_state('arrived')['id'] == 7


def test_a_preview_builds_on_the_drive_and_leaves_it_to_be_stopped(robot):
    robot.start(speed=0.3)
    robot.set_off()
    robot.request(id='look', text='and then go to the bed', preview=True)
    robot.wait_for_state('previewed')
    assert [each['landmark'] for each in robot.json('route')[-1]['waypoints']] == ['fridge', 'bed']
    assert len(robot.watch(8)) == 8
    robot.say('stop')
    assert robot.comes_to_rest()[0] < 5


def test_an_echo_is_ignored_and_the_stop_after_it_obeyed(robot):
    robot.start(speed=0.3)
    robot.set_off()
    for text in (robot.heard['reply'][-1].data, '[BLANK_AUDIO]', 'the', ''):
        robot.say(text)
    assert len(robot.watch(12)) == 12
    assert (len(robot.heard['reply']), robot.json('route')[-1]['id']) == (1, 'speech-1')
    robot.say('stop')
    assert robot.comes_to_rest()[0] < 5


def test_a_partial_transcript_only_ever_stops(robot):
    robot.start(speed=0.3)
    robot.say('{"partial": "go to the bed"}')
    assert len(robot.watch(8)) == 1
    robot.set_off()
    robot.say('{"partial": "stop"}')
    assert robot.comes_to_rest()[0] < 5
    robot.say('stop at the plant')
    robot.wait_for_state('driving')
    assert [each.data for each in robot.heard['reply'][1:]] == ['On my way: to the plant.']


def test_a_missing_map_is_named_and_a_late_navigator_starts_nothing(robot):
    robot.add(InterpreterNode)
    robot.say('go to the bed')
    assert f'{robot.namespace}/map' in robot.wait_for_state('failed')['cause']
    robot.add(EmbeddedNavigatorNode)
    robot.wait_until_ready()
    assert len(robot.watch(8)) == 1


def test_streets_are_driven_too(robot, town, town_file):
    robot.start(**in_town(town, town_file, [200, 100]))
    robot.say('take me to Velvet Bean')
    robot.wait_for_state('arrived')
    robot.watch(3)
    assert robot.track[-1] == pytest.approx((250, 100), abs=6)


def test_a_drive_is_paused_corrected_and_resumed(robot):
    robot.start(speed=0.5, wake_word='Rosie')
    robot.say('go to the sink')
    assert len(robot.watch(8)) == 1
    robot.say('Rosie, go forward half a metre and then go to the fridge')
    robot.wait(lambda: robot.track[-1][0] > 1.1)
    robot.say('wait')
    robot.wait_for_state('stopped')
    robot.watch(5)
    assert len(robot.watch(8)) == 1
    robot.say('Rosie, where are you going?')
    robot.wait(lambda: 'fridge' in robot.heard['reply'][-1].data)
    robot.say('Rosie, carry on')
    robot.wait_for_state('driving')
    robot.say('Rosie, I meant the plant')
    robot.wait(lambda: robot.json('route')[-1]['waypoints'][-1]['landmark'] == 'plant')


def test_a_papers_system_is_chosen_by_a_parameter(robot):
    robot.start(system='sarsa')
    robot.say('go above the sofa')
    robot.wait_for_state('arrived')
    assert robot.json('route')[-1]['description'].endswith(' side of the sofa')


def test_cgaews_actions_drive_on_streets(robot, town, town_file):
    pytest.importorskip('torch')
    robot.start(system='cgaew', mode='actions', **in_town(town, town_file, [150, 100]))
    robot.say('Walk until you reach Cedar Avenue.')
    robot.wait_for_state('arrived')
    robot.watch(3)
    assert robot.track[-1] == pytest.approx((200, 100), abs=10)


@pytest.mark.parametrize('parameters', [{'mode': 'fly'}, {'robot_radius': 'wide'}])
def test_a_bad_parameter_is_named(robot, parameters):
    with pytest.raises(NavLanguageError, match=next(iter(parameters))):
        robot.add(EmbeddedNavigatorNode, **parameters)


def test_the_parameter_file_shows_every_default():
    path = Path(__file__).parents[1] / 'config' / 'nav_language.yaml'
    listed = yaml.safe_load(path.read_text())['/**']['ros__parameters']
    defaults = {
        f.name: f.default for kind in (InterpreterSettings, EmbeddedSettings) for f in fields(kind)
    }
    assert listed == defaults | {'speech_topics': list(defaults['speech_topics'])}


def test_a_map_survives_its_message(flat):
    grid = messages.grid_from(messages.grid_message(flat.ground, Header()))
    assert (grid.resolution, grid.origin) == (flat.ground.resolution, flat.ground.origin)
    assert (grid.cells == flat.ground.cells).all()


def test_the_example_agent_previews_and_drives(robot):
    robot.start()
    example = Path(__file__).parents[1] / 'examples' / 'agent.py'
    command = [
        sys.executable,
        example,
        'go to the bed',
        '--ros-args',
        '-r',
        f'__ns:={robot.namespace}',
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            robot.wait(lambda: process.poll() is not None)
        finally:
            process.kill()
        assert process.stdout.read() == 'Route: To the bed\nOutcome: arrived \n'
