import itertools
import json

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from places import write_map_task

from nav_language import FileError, Interpreter, NavLanguageError, load_model
from nav_language.driving import EmbeddedRobot, simulate
from nav_language.language.names import NameIndex
from nav_language.model_file import ModelFile
from nav_language.route.planner import GridPlanner
from nav_language.sketch.alignment import Alignment
from nav_language.sketch.page import Page
from nav_language.sketch.passes import SENSE
from nav_language.sketch.phrases import phrases_in
from nav_language.sketch.reading import Reading
from nav_language.training.api import cross_validate_map_task
from nav_language.training.recipe import Recipe
from nav_language.world import Pose, load_world
from nav_language.world.geometry import resample, winding
from nav_language.world.sketches import PIXEL

START = Pose(40 * PIXEL, 300 * PIXEL, 0.0)
MILL, POND = 0, 1
SLALOM = 'have you got an old mill. go {} the mill. right. now go {} the round pond. and finish'
WORDS = ['under', 'it', 'go up', 'left of', 'between', 'and', 'the old mill', 'the pond', 'finish']


@pytest.fixture(scope='module')
def data(tmp_path_factory):
    """With landmarks large enough for the routes to come beside their outlines."""
    root = write_map_task(tmp_path_factory.mktemp('data'))
    for path in root.glob('maptask/maps/*.json'):
        source = json.loads(path.read_text())
        for each in source['landmarks']:
            each['polygon'] = (2 * np.array(each['polygon']) - [each['x'], each['y']]).tolist()
        path.write_text(json.dumps(source))
    return root


@pytest.fixture(scope='module')
def world(data):
    source = json.loads((data / 'maptask' / 'maps' / 'map_00.json').read_text())
    del source['route']
    (data / 'sketch.json').write_text(json.dumps(source))
    return load_world(data / 'sketch.json')


@pytest.fixture(scope='module')
def follower(world):
    return Interpreter(world, min_confidence=0)


def phrases(world, text):
    return list(phrases_in(text, NameIndex(world.landmarks, indoors=False)))


@pytest.mark.parametrize(
    ('text', 'expected'),
    [
        ('go under the old mill', [('next', 'go', (MILL,), 6)]),
        ('the pond is just to the left of the mill', [('next', 'is', (MILL,), 4)]),
        ('see the round pond. right. go over it', [('last', 'go', (POND,), 2)]),
        ('okay right. turn right', [('move', '', (), 0)]),
        ('at the top of the page', [('page', '', (), 2)]),
    ],
)
def test_a_direction_is_tied_to_its_landmark(world, text, expected):
    assert [each[:4] for each in phrases(world, text) if each.role != 'name'] == expected


def test_passes_are_drawn_in_proportion_to_their_weight(world):
    model, landmarks = load_model(system='sketch'), world.landmarks
    page = Page(landmarks, world.ground.marks, GridPlanner(world.ground, landmarks), START)
    reading = Reading(
        phrases(world, 'up by the old mill, down to the pond'), page, model.vocabulary
    )
    free = Alignment(reading, (MILL, POND), model.weights)
    drawn = SENSE[free.sample(2000, np.random.default_rng(0))]
    for senses in itertools.product((1, -1), repeat=2):
        factors = np.ones((len(landmarks), len(SENSE)))
        factors[:2] = np.equal.outer(senses, SENSE)
        share = Alignment(reading, (MILL, POND), model.weights, factors).total / free.total
        assert (drawn == senses).all(axis=1).mean() == pytest.approx(share, abs=0.04)


@pytest.mark.parametrize('sense', [1, -1])
def test_the_robot_drives_by_the_sides_that_were_said(world, follower, sense):
    route = follower.interpret(SLALOM.format(*('under', 'over')[::sense]), START).route
    assert [each.landmark.name for each in route.waypoints] == ['old mill', 'round pond', 'finish']
    turns = [winding(route.path, world.landmarks[place].centre) for place in (MILL, POND)]
    assert np.sign(turns).tolist() == [sense, -sense]
    assert simulate(EmbeddedRobot(START, follower.planner), route)[0].state == 'arrived'


def test_utterances_add_up_and_chatter_changes_nothing(follower):
    first = follower.interpret('go under the old mill', START)
    chatter = follower.interpret('okay yeah', first.route.end, earlier=first.directions)
    second = follower.interpret('then over the pond', first.route.end, earlier=chatter.directions)
    whole = follower.interpret('go under the old mill. then over the pond', START)
    assert (chatter.outcome, second.amends) == ('stay', True)
    assert np.array_equal(second.route.path, whole.route.path)


@settings(max_examples=10, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=30))
@example(['finish'])
@example(['the old mill', *['go under it'] * 900])
def test_any_words_give_a_clear_path_to_the_finish(world, follower, words):
    with np.errstate(over='raise', invalid='raise'):
        route = follower.interpret(' '.join(['finish', *words]), START).route
    assert world.landmarks[-1].distance_to(route.end.point) < 0.2
    points = resample(route.path, 0.05)
    assert min(each.distances_to(points).min() for each in world.landmarks[:-1]) > 0.1
    assert 0 <= route.confidence <= 1


@pytest.mark.parametrize(
    ('text', 'start', 'reply'),
    [
        ('go up and left', START, 'no landmark'),
        ('go under the old mill', Pose(-5, -5, 0), 'not standing'),
        ('under the old mill ' * 5000, START, 'too long'),
    ],
    ids=['unnamed', 'off the page', 'endless'],
)
def test_it_asks_when_it_cannot_follow(follower, text, start, reply):
    answer = follower.interpret(text, start)
    assert answer.outcome == 'ask'
    assert reply in answer.reply


def test_it_refuses_other_maps_and_damaged_weights(flat, tmp_path):
    model = load_model(system='sketch')
    with pytest.raises(NavLanguageError, match='needs a sketch map'):
        Interpreter(flat, model)
    ModelFile(model.card, ['one cue'], model.weights).write(tmp_path / 'model.npz')
    with pytest.raises(FileError, match='damaged'):
        load_model(tmp_path / 'model.npz')


def test_a_fold_learns_sides_from_its_own_maps(data, tmp_path):
    pytest.importorskip('torch')
    figures, _ = cross_validate_map_task(Recipe(data, epochs=1), tmp_path)
    assert figures['order'] == figures['side'] == 100
    assert load_model(tmp_path / 'default_published_1.npz').card['map_task_maps'] == [0, 1]
