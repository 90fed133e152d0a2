import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import box, write_map_task

from nav_language import FileError, Interpreter, NavLanguageError, load_model
from nav_language.cli.main import main
from nav_language.demo import START
from nav_language.driving import EmbeddedRobot, simulate
from nav_language.papers.sarsa import process
from nav_language.papers.sarsa.process import SPATIAL_TERMS, Process, greedy, nearest_weights
from nav_language.sketch.visits import DIRECTIONS, SIDES, Visit, score_visits
from nav_language.training.api import cross_validate_map_task
from nav_language.training.map_task import read_dialogs
from nav_language.training.recipe import Recipe

LANDMARKS = [box('old mill', 1, 1, 2, 2), box('pond', 6, 1, 7, 2)]
PROCESS = Process(LANDMARKS, np.array([each.centre for each in LANDMARKS]))


@pytest.fixture(scope='module')
def data(tmp_path_factory):
    return write_map_task(tmp_path_factory.mktemp('data'))


@pytest.fixture(scope='module')
def sarsa(flat):
    return Interpreter(flat, load_model(system='sarsa'))


def test_the_features_of_one_action():
    said = [PROCESS.read('Go down, above the old mill.')]
    (decision,) = PROCESS.decisions(said, np.array([1.5, 9.0]), lambda options: 0)
    assert decision.visit == Visit(0, SIDES.index('north'))
    assert decision.features[: process.SPATIAL].tolist() == [1, 0, 2, 1, 1]
    spatial = decision.features[process.SPATIAL :].reshape(process.SPATIAL_SHAPE)
    assert {(SPATIAL_TERMS[t], frame, SIDES[s]) for t, frame, s in np.argwhere(spatial)} == {
        ('above', 0, 'north'),
        ('down', 0, 'north'),
        ('above', 1, 'south'),
        ('down', 1, 'south'),
    }


def test_the_baseline_takes_the_closest_landmark_and_side_whatever_is_said():
    said = [PROCESS.read('west of the old mill')] * 3
    decisions = PROCESS.decisions(said, np.array([9.0, 1.5]), greedy(nearest_weights()))
    assert [each.visit for each in decisions] == [Visit(1, 2), Visit(0, 2), None]


@given(st.integers(0, 2**32 - 1))
def test_no_policy_visits_a_landmark_twice(seed):
    weights = np.random.default_rng(seed).normal(size=process.FEATURES)
    said = [PROCESS.read(f'{term} the pond') for term in SPATIAL_TERMS]
    decisions = PROCESS.decisions(said, np.zeros(2), greedy(weights))
    visited = [each.visit.landmark for each in decisions if each.visit]
    assert len(visited) == len(set(visited))


def test_scores_count_transitions_and_sides(data):
    (dialogs,) = read_dialogs(data, [0])
    expert = dialogs.expert
    assert expert.visits[:2] == [Visit(0, 0), Visit(1, 1)]
    assert score_visits([([Visit(0, 1), Visit(1, 1)], expert)]) == {
        **{'order_precision': 100, 'order_recall': 66.7, 'order': 80},
        **{'side_precision': 50, 'side_recall': 33.3, 'side': 40},
    }


def test_sarsa_learns_above_and_below_from_reward_and_draws_it(data, tmp_path):
    pytest.importorskip('torch')
    recipe = Recipe(data, system='sarsa', epochs=120)
    figures, predictions = cross_validate_map_task(recipe, tmp_path, pictures=tmp_path)
    assert figures['order_precision'] == 100
    assert [[side for _, side in each['visits'][:2]] for each in predictions] == [
        ['north', 'south'],
        ['south', 'north'],
    ]
    assert {path.name for path in tmp_path.glob('*.png')} == {
        *('map_02.png', 'map_03.png', 'sarsa_published_1_weights.png')
    }


def test_the_policy_gradient_trains_and_loads_by_command(data, tmp_path, capsys):
    pytest.importorskip('torch')
    path = tmp_path / 'model.npz'
    options = ['--data', str(data), '--system', 'policy-gradient', '--epochs', '2']
    assert main(['train', *options, '--output', str(path)]) == 0
    assert list(load_model(path).card['corpora']) == ['maptask']
    with pytest.raises(FileError, match='of the policy-gradient system, not of sarsa'):
        load_model(path, system='sarsa')
    capsys.readouterr()
    assert main(['evaluate', 'maptask', *options, '--split', 'route_folds']) == 0
    assert 0 <= json.loads(capsys.readouterr().out)['order'] <= 100


def test_its_waypoints_drive_the_robot(sarsa):
    route = sarsa.interpret('go above the sofa and then down to the fridge', START).route
    sofa, fridge = route.waypoints
    assert (sofa.landmark.name, fridge.landmark.name) == ('sofa', 'fridge')
    side = SIDES.index(route.description.split()[2])
    assert (sofa.pose.point - sofa.landmark.centre) @ DIRECTIONS[side] > 0.5
    robot = EmbeddedRobot(START, sarsa.planner)
    assert simulate(robot, route)[0].state == 'arrived'
    assert fridge.landmark.distance_to(robot.pose.point) < 1.5


@pytest.mark.parametrize(
    'text',
    [
        'I went to the fridge earlier',
        'the fridge is making that noise again',
        'skip the desk',
        'do not go to the fridge',
        'go to the sofa past the fridge',
    ],
)
def test_it_moves_only_where_it_was_asked_to(sarsa, text):
    assert sarsa.interpret(text, START).route is None


def test_it_says_that_it_cannot_use_streets(town):
    with pytest.raises(NavLanguageError, match='needs a ROS map'):
        Interpreter(town, load_model(system='sarsa'))
