"""The shipped model on held-out data, by the independent scorers."""

import json
import subprocess
import sys

import pytest

from nav_language import load_model
from nav_language.training.api import cross_validate_map_task, cross_validate_run
from nav_language.training.evaluation import predict_run, score_run
from nav_language.training.recipe import Recipe


def scorer(shared, name, *arguments):
    command = [sys.executable, shared / 'tools' / name, *arguments]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def batch_figures(shared, tmp_path, map_file, cases, *options):
    command = [sys.executable, '-m', 'nav_language', 'batch', '--map', map_file, *options]
    with cases.open() as source, (tmp_path / 'answers').open('w') as answers:
        subprocess.run(command, stdin=source, stdout=answers, check=True)
    return scorer(shared, 'score_cases.py', cases, tmp_path / 'answers')


def test_map2seq(shared, tmp_path):
    folder = shared / 'data' / 'map2seq'
    figures = batch_figures(
        shared, tmp_path, folder / 'manhattan.osm.pbf', folder / 'test_seen.jsonl', '--always-move'
    )
    assert figures['right'] >= 84


def test_commands_that_are_not_routes_move_nothing(shared, tmp_path):
    house = shared / 'data' / 'indoor' / 'house'
    figures = batch_figures(shared, tmp_path, house / 'map.yaml', house / 'not_directions.jsonl')
    assert figures['wrong_moves'] == 0


def test_our_run_scoring_agrees_with_the_scorer(shared, tmp_path):
    predictions = predict_run(shared / 'data', 'map_3', load_model())
    (tmp_path / 'routes').write_text('\n'.join(map(json.dumps, predictions)))
    theirs = scorer(shared, 'score_run.py', tmp_path / 'routes')
    ours = score_run(shared / 'data', predictions)
    assert ours == pytest.approx({name: theirs[name] for name in ours})


@pytest.mark.parametrize('split', ['published', 'route_folds'])
def test_our_map_task_scoring_agrees_with_the_scorer(shared, tmp_path, split):
    recipe = Recipe(shared / 'data', system='nearest')
    ours, predictions = cross_validate_map_task(recipe, tmp_path, split=split)
    (tmp_path / 'routes').write_text('\n'.join(map(json.dumps, predictions)))
    theirs = scorer(shared, 'score_maptask.py', tmp_path / 'routes')
    assert (ours['order'], ours['side']) == (theirs['order'], theirs['side'])


def test_no_move_scores_as_published(shared, tmp_path):
    figures, _ = cross_validate_run(Recipe(shared / 'data', system='no-move'), tmp_path)
    assert figures == pytest.approx({'sentence': 30.3, 'paragraph': 0.3}, abs=0.05)
