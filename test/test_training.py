import math
import random
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import write_tile_corpus

torch = pytest.importorskip('torch')

from nav_language import FileError, Pose
from nav_language.interpreter.decoding import decode
from nav_language.interpreter.lattice import Lattice
from nav_language.interpreter.moves import MOVES
from nav_language.interpreter.pointers import pointers
from nav_language.interpreter.reader import TAG_SCORES, Vocabulary, framed, lattice_scores
from nav_language.interpreter.scene import LATTICE_SCORES, Scene
from nav_language.interpreter.tags import TAGS
from nav_language.language.tokens import tokenize
from nav_language.training import fitting
from nav_language.training.api import cross_validate_run
from nav_language.training.corpora import Streets
from nav_language.training.generator import Generator
from nav_language.training.mirroring import can_mirror, mirror_pose, mirror_streets, mirror_tokens
from nav_language.training.network import Network
from nav_language.training.recipe import Recipe
from nav_language.training.slots import SlotFiller
from nav_language.training.templates import PHRASES, lines_of
from nav_language.training.town_walks import TownGenerator

GENERATOR, TOWNS = Generator(), TownGenerator(random.Random(0))


@pytest.fixture(scope='module')
def recipe(tmp_path_factory):
    return Recipe(write_tile_corpus(tmp_path_factory.mktemp('data')), ('map2seq',), epochs=2)


def test_numpy_reads_as_torch_does_whatever_the_padding():
    vocabulary = Vocabulary(['<unknown>', 'go', 'left', 'right'])
    torch.manual_seed(0)
    network = Network(vocabulary).eval()
    torch.nn.init.normal_(network.output.weight)
    utterances = [framed(tokenize(text)) for text in ('left', 'go left and go right then')]
    expected = network([vocabulary.encode(tokens, indoors=True) for tokens in utterances])
    for tokens, row in zip(utterances, expected.detach().numpy(), strict=True):
        scores = network.export().read(tokens, indoors=True)
        row = row[: len(tokens)]
        assert scores.tags == pytest.approx(row[:, TAG_SCORES], abs=1e-4)
        assert scores.lattice == pytest.approx(lattice_scores(row, pointers(tokens)), abs=1e-4)


@settings(max_examples=150)
@given(st.integers())
def test_a_generated_walk_is_drivable_and_faces_as_it_says(seed):
    example = TOWNS.sample(random.Random(seed))
    graph, route = example.streets.graph, example.route
    assert all(graph.ahead[a] == b or graph.place[a] == graph.place[b] for a, b in pairwise(route))
    if facing := re.search(r'facing (north|south|east|west)$', example.text):
        yaw = ('east', 'north', 'west', 'south').index(facing[1]) * math.pi / 2
        assert math.cos(graph.yaws[route[-1]] - yaw) > 0.8


def test_every_phrase_fills_to_known_tags():
    rng = random.Random(0)
    for path in PHRASES.glob('*.txt'):
        for line in lines_of(path.stem):
            assert line.count('(') == line.count(')'), line
            assert {tag for _, tag in SlotFiller(rng, indoors=True).fill(line)} <= set(TAGS), line


@settings(max_examples=300)
@given(st.integers())
def test_generated_distances_are_tagged_on_their_amounts(seed):
    sample = GENERATOR.sample(random.Random(seed))
    for token, tag in zip(sample.tokens, sample.tags, strict=True):
        assert tag in TAGS
        assert tag not in ('forward', 'backward') or token.word == '<distance>'


def test_a_mirrored_route_keeps_its_poses(town):
    streets, start, tokens = Streets.of(town), Pose(30, 100, 0), tokenize('on turn left')
    ends = []
    for world, graph, pose, words in [
        (town, streets.graph, start, tokens),
        (*mirror_streets(streets), mirror_pose(start), mirror_tokens(tokens)),
    ]:
        scene, scores = Scene(world, graph, words, pose, 600), np.zeros((3, LATTICE_SCORES))
        scores[range(3), [MOVES.index(move) for move in ('light 2', words[-1].word, 'end 1')]] = 30
        lattice = Lattice(scene.operators, scene.start, scene.potentials(scores))
        ends.append(decode(scene, lattice).poses)
    assert ends[0] == ends[1]
    assert not can_mirror(tokenize('stop right there'))


def test_an_interrupted_run_ends_with_the_same_weights(recipe, tmp_path, monkeypatch):
    def interrupt(done, steps, loss):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(fitting, '_CHECKPOINT_SECONDS', 0)
    monkeypatch.setattr('nav_language.training.recipe._WARM_UP', 1)
    monkeypatch.setattr('nav_language.training.recipe._TOWN_ROUTES', 8)
    checkpoint, steps = tmp_path / 'checkpoint', []
    with pytest.raises(KeyboardInterrupt):
        fitting.fit(recipe, checkpoint, interrupt)
    with pytest.raises(FileError, match='other settings'):
        fitting.fit(replace(recipe, seed=1), checkpoint)
    resumed = fitting.fit(recipe, checkpoint, lambda done, *_: steps.append(done))
    assert steps == list(range(3, 11))
    assert list(resumed.card['corpora']) == ['run', 'generated']
    for name, array in fitting.fit(recipe).reader.weights.items():
        assert np.array_equal(resumed.reader.weights[name], array)


def test_folds_learn_where_to_stop_on_a_map_that_they_never_saw(recipe, tmp_path):
    figures, predictions = cross_validate_run(
        replace(recipe, without=('map2seq', 'generated'), epochs=60), tmp_path
    )
    assert figures == {'sentence': 100, 'paragraph': 100}
    assert len(predictions) == 24
