import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nav_language import Pose
from nav_language.interpreter.checks import EAST
from nav_language.interpreter.decoding import decode
from nav_language.interpreter.lattice import Lattice
from nav_language.interpreter.moves import MOVES
from nav_language.interpreter.pointers import pointers
from nav_language.interpreter.scene import LATTICE_SCORES, Scene
from nav_language.language.names import NameIndex
from nav_language.language.tokens import tokenize
from nav_language.training.objective import route_loss

START = Pose(30, 100, 0)


@pytest.fixture(scope='module')
def scene(town):
    tokens = NameIndex(town.landmarks, indoors=False).link(tokenize('by cafe on Cedar Avenue'))
    return Scene(town, town.ground, tokens, START, 600)


def scores_for(*moves):
    scores = np.zeros((4, LATTICE_SCORES))
    for word, move in enumerate([*moves, *['stay'] * (4 - len(moves))]):
        scores[word, MOVES.index(move)] = 30
    return scores


def decoded_from(scene, scores):
    return decode(scene, Lattice(scene.operators, scene.start, scene.potentials(scores)))


def random_scores(seed):
    return np.random.default_rng(seed).normal(0, 0.5, (4, LATTICE_SCORES))


@pytest.mark.parametrize(
    ('moves', 'end'),
    [
        (['junction 2'], (200, 100)),
        (['light 1', 'left', 'junction 1'], (100, 200)),
        (['junction 1', 'junction 1', 'right', 'end 1'], (200, 0)),
        (['right turning 3', 'right', 'junction 1'], (300, 0)),
        (['around', 'end 1'], (0, 100)),
    ],
)
def test_moves_do_what_they_are_called(scene, moves, end):
    decoded = decoded_from(scene, scores_for(*moves))
    assert scene.graph.points[decoded.poses[-1]] == pytest.approx(end, abs=0.1)
    assert decoded.probability > 0.99


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_the_forward_pass_is_a_product_of_matrices(scene, seed):
    operators, potentials = scene.operators, scene.potentials(random_scores(seed))
    weights = scene.start
    for mixture, factors in zip(potentials.mixtures, potentials.factors, strict=True):
        matrix = np.zeros((operators.size, operators.size))
        entries = operators.weights * mixture[operators.moves]
        np.add.at(matrix, (operators.targets, operators.sources), entries)
        weights = factors * (matrix @ weights)
    lattice = Lattice(operators, scene.start, potentials)
    assert lattice.log_weight == pytest.approx(np.log(weights.sum()))
    assert lattice.beliefs[-1] == pytest.approx(weights / weights.sum())


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_the_gradient_agrees_with_finite_differences(scene, seed):
    route = np.array(decoded_from(scene, scores_for('junction 2', 'left', 'junction 1')).poses)
    scores, nudge = random_scores(seed), 1e-5 * random_scores(seed + 1)
    loss, gradient = route_loss(scene, scores, route)
    above, below = (route_loss(scene, scores + sign * nudge, route)[0] for sign in (1, -1))
    assert loss > 0
    assert (gradient * nudge).sum() == pytest.approx((above - below) / 2, rel=1e-3, abs=1e-10)


@given(st.integers(0, 1000))
def test_any_scores_decode_to_a_drivable_route(scene, seed):
    decoded = decoded_from(scene, 6 * random_scores(seed))
    graph = scene.graph
    assert graph.points[decoded.poses[0]] == pytest.approx(START.point, abs=0.1)
    for here, following in zip(decoded.poses, decoded.poses[1:], strict=False):
        assert graph.ahead[here] == following or graph.place[here] == graph.place[following]
    assert 0 < decoded.probability <= 1


def test_a_word_points_to_the_count_before_it_and_to_its_own_bearing():
    added = pointers(tokenize('go two more blocks north west'))
    behind, _, _ = added[3]
    assert {MOVES[index][-1] for index in np.flatnonzero(behind)} == {'2'}
    assert not added[4, 2].any()
    assert added[5, 2, len(MOVES) + EAST :][:2] == pytest.approx([-(0.5**0.5), 0.5**0.5])
