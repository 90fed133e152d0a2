"""Plot how often a route is right against the share of directions that get one.

usage: python benchmarks/asking.py MAP CASES.jsonl PICTURE

The cases need a circle for a goal, as map2seq's have. A question that offers a route counts as
answered once `min_confidence` is low enough, unless it has another reason.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nav_language import Interpreter, load_world
from nav_language.files import read_json_lines
from nav_language.interpreter.interpreter import DEFAULT_MIN_CONFIDENCE


def outcomes(interpreter, cases):
    """For each case that gets a route, its confidence and whether it ends in the goal."""
    for case in cases:
        *goal, radius = case['expect']['goal']['circle']
        start, goal = interpreter.world.pose(case['start']), interpreter.world.pose(goal)
        if route := interpreter.interpret(' '.join(case['utterances']), start).route:
            yield route.confidence, route.end.distance_to(goal) <= radius


def main(map_file, cases_file, picture):
    cases = read_json_lines(Path(cases_file))
    interpreter = Interpreter(load_world(map_file), min_confidence=0)
    confidences, right = np.transpose(sorted(outcomes(interpreter, cases), reverse=True))
    counts = np.arange(1, len(right) + 1)
    answered, accuracy = 100 * counts / len(cases), 100 * right.cumsum() / counts
    figure = Figure(figsize=(6, 3.6), dpi=100)
    axes = figure.add_subplot(xlabel='driven without a question (%)', ylabel='of those, right (%)')
    axes.plot(answered, accuracy)
    for least in (0.6, DEFAULT_MIN_CONFIDENCE, 0.9):
        last = (confidences >= least).sum() - 1
        axes.plot(answered[last], accuracy[last], 'ko')
        axes.annotate(f'  {least}', (answered[last], accuracy[last]))
        hits = 100 * right[: last + 1].sum() / len(cases)
        print(f'min_confidence {least}: {hits:.1f} % right, {answered[last] - hits:.1f} % wrong')
    axes.set(xlim=(20, 100), title='Points mark values of min_confidence')
    axes.grid()
    figure.savefig(picture, bbox_inches='tight')


if __name__ == '__main__':
    main(*sys.argv[1:])
