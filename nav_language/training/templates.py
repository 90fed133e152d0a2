"""The wordings under `phrases/`: one a line, with `(this|that|)` for alternatives."""

import random
import re
from functools import cache
from pathlib import Path

PHRASES = Path(__file__).with_name('phrases')
_ALTERNATIVES = re.compile(r'\(([^()]*)\)')


@cache
def lines_of(name: str) -> tuple[str, ...]:
    return tuple((PHRASES / f'{name}.txt').read_text('utf-8').splitlines())


def draw(name: str, rng: random.Random) -> str:
    """A line of a phrase file, with one choice made of every set of alternatives."""
    return choose(rng.choice(lines_of(name)), rng)


def choose(template: str, rng: random.Random) -> str:
    count = 1
    while count:
        template, count = _ALTERNATIVES.subn(lambda m: rng.choice(m[1].split('|')), template)
    return template
