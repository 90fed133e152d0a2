import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import write_tile_corpus

torch = pytest.importorskip('torch')

from nav_language import FileError, Interpreter, NavLanguageError, Pose, load_model
from nav_language.language.names import NameIndex
from nav_language.papers.cga.baselines import jump, random_walk
from nav_language.papers.cga.entities import VARIABLES, EntityFinder
from nav_language.papers.cga.execution import AROUND, END, LEFT, RIGHT, TILE, WALK, TileWorld
from nav_language.papers.cga.search import beam_search
from nav_language.training.api import cross_validate_run, train
from nav_language.training.recipe import Recipe

ON_PINE = Pose(30, 100, 0)


@pytest.fixture(scope='module')
def tiles(town):
    return TileWorld(town, town.ground)


@pytest.fixture(scope='module')
def finder(tiles):
    return EntityFinder(tiles, NameIndex(tiles.world.landmarks, indoors=False))


@pytest.fixture(scope='module')
def data(tmp_path_factory):
    return write_tile_corpus(tmp_path_factory.mktemp('data'))


def at(tiles, *pose):
    return int(tiles.graph.locate(Pose(*pose))[0])


@pytest.mark.parametrize(('yaw', 'size'), [(0, TILE[0]), (math.pi / 2, TILE[1])])
def test_a_walk_on_an_osm_map_is_one_tile(tiles, yaw, size):
    poses = tiles.execute(at(tiles, 100, 100, yaw), [WALK] * 20)
    assert math.dist(*tiles.graph.points[[poses[0], poses[-1]]]) == pytest.approx(20 * size, abs=15)


def test_turns_need_a_street_to_turn_into(tiles):
    between, junction = at(tiles, 50, 100, 0), at(tiles, 100, 100, 0)
    assert tiles.after[between, [LEFT, RIGHT]].tolist() == [-1, -1]
    headings = tiles.graph.forward[tiles.after[junction, [LEFT, RIGHT, AROUND]]]
    assert headings == pytest.approx(np.array([[0, 1], [0, -1], [-1, 0]]), abs=0.01)


@given(st.lists(st.sampled_from([*[WALK] * 6, LEFT, RIGHT, AROUND]), max_size=60))
def test_the_actions_along_a_route_retrace_it(tiles, actions):
    route = tiles.execute(at(tiles, 100, 100, 0), actions)
    fewest = tiles.actions_along(route)
    assert fewest[-1] == END
    assert len(fewest) <= len(actions) + 1
    again = tiles.execute(route[0], fewest)
    assert again[-1] == route[-1]
    assert set(tiles.graph.place[again]) == set(tiles.graph.place[route])


def test_names_become_typed_numbered_variables_with_a_world_state(tiles, finder):
    text = 'From Pine Street pass Velvet Bean to Dogwood Avenue, two blocks on Pine Street'
    sentence = finder.abstract(text, at(tiles, 30, 100, 0))
    assert ' '.join(sentence.abstracted) == (
        'from <street 1> pass <restaurant 1> to <street 2> , two blocks on <street 1>'
    )
    states = finder.world_states(sentence.entities)
    here, ahead = (
        {VARIABLES[i] for i in np.flatnonzero(r)} for r in states[at(tiles, 250, 100, 0)]
    )
    assert here == {'<street 1>', '<restaurant 1>'}
    assert '<street 2>' in ahead
    assert not states[at(tiles, 350, 100, 0), :, VARIABLES.index('<street 2>')].any()


def test_the_baselines(tiles, finder):
    start, rng = at(tiles, 30, 100, 0), random.Random(0)
    end = jump(tiles, finder, 'go to Cedar Avenue', start, rng)[-1]
    assert tiles.graph.points[end] == pytest.approx([200, 100], abs=1)
    ends = {random_walk(tiles, at(tiles, 200, 200, 0), 5, rng)[-1] for _ in range(40)}
    assert len(ends) == 4


def test_the_beam_gives_drivable_hypotheses_best_first(tiles, finder):
    start = at(tiles, 30, 100, 0)
    sentence = finder.abstract('Walk to Cedar Avenue and turn left.', start)
    states = finder.world_states(sentence.entities)
    found = beam_search(load_model(system='cgaew').network, tiles, sentence, states, start)
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found:
        poses = tiles.execute(start, each.actions)
        assert (len(poses), poses[-1]) == (len(each.actions), each.pose)


def test_cgaew_follows_directions_on_an_osm_map(town):
    text = 'Walk to Dogwood Avenue. Turn left onto Dogwood Avenue. Go on to Harlow Savings.'
    route = Interpreter(town, load_model(system='cgaew')).interpret(text, ON_PINE).route
    assert math.dist(route.end.point, (300, 240)) < 25


@pytest.mark.parametrize('system', ['cga', 'cgae', 'cgaew'])
def test_each_says_that_it_cannot_use_a_floor(flat, system):
    with pytest.raises(NavLanguageError, match=f'{system} walks along streets'):
        Interpreter(flat, load_model(system=system))


def test_folds_learn_on_other_maps(data, tmp_path):
    figures, _ = cross_validate_run(Recipe(data, system='cga', epochs=120), tmp_path)
    assert figures == {'sentence': 100, 'paragraph': 100}
    assert load_model(tmp_path / 'cga_without_map_1.npz').card['run_maps'] == ['map_2', 'map_3']


def test_a_system_is_refused_a_corpus_that_it_cannot_use(data, tmp_path):
    with pytest.raises(NavLanguageError, match='sarsa cannot use the maps of RUN'):
        cross_validate_run(Recipe(data, system='sarsa'), tmp_path)


def test_a_damaged_model_is_refused(data, tmp_path):
    train(Recipe(data, system='cgae', epochs=1), tmp_path / 'a.npz')
    with np.load(tmp_path / 'a.npz') as stored:
        np.savez(tmp_path / 'b.npz', **{**stored, 'key.bias': np.zeros(2)})
    with pytest.raises(FileError, match='damaged'):
        load_model(tmp_path / 'b.npz')


def test_training_leaves_tiny_numbers_as_they_were(data, tmp_path):
    train(Recipe(data, system='cga', epochs=1), tmp_path / 'a.npz')
    assert np.nextafter(0.0, 1.0) > 0
