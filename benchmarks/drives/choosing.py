"""Which cases to drive."""

import itertools
import json
import random
from collections import defaultdict


def read_lines(path):
    return [json.loads(line) for line in path.read_text('utf-8').splitlines() if line.strip()]


def moves_in(path):
    return [case for case in read_lines(path) if case['expect']['outcome'] in ('move', ['move'])]


def sample(cases, count, seed):
    """Random cases, taken from each kind in turn."""
    kinds = defaultdict(list)
    for case in random.Random(f'{seed} {cases[0]["id"]}').sample(cases, len(cases)):
        kinds[case['kind']].append(case)
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*kinds.values()))
    return sorted(list(filter(None, in_turn))[:count], key=cases.index)
