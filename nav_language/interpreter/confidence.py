"""How far to trust a route from the lattice, and which words it is least sure of."""

import numpy as np
from scipy.special import expit, logit

from nav_language.interpreter.decoding import Decoded, clauses, corridor, ends_near, quoted
from nav_language.interpreter.lattice import Lattice
from nav_language.interpreter.reader import CLOSING
from nav_language.interpreter.scene import Scene

# A logistic regression on the shipped model's answers to map2seq's validation split.
_FOR_THE_ROUTE, _FOR_ITS_END, _BIAS = 0.268, 0.397, 0.066
_NEVER_CERTAIN = 1e-3
_WORDS_AROUND = 5


def confidence_in(scene: Scene, lattice: Lattice, decoded: Decoded) -> float:
    """The probability that the route ends where was meant."""
    shares = [decoded.probability, lattice.beliefs[-1] @ ends_near(scene, decoded.poses[-1])]
    route, end = logit(np.clip(shares, _NEVER_CERTAIN, 1 - _NEVER_CERTAIN))
    return float(expit(_FOR_THE_ROUTE * route + _FOR_ITS_END * end + _BIAS))


def doubted_words(scene: Scene, lattice: Lattice, decoded: Decoded) -> str:
    """The clause in which most weight leaves the route or, if it stays on it, the last one."""
    _, visits = lattice.expectations(np.ones(len(scene.window)))
    on_it = visits @ corridor(scene.graph, scene.window, decoded.poses)
    losses = -np.diff(on_it, prepend=1)
    if 1 - on_it[-1] < (1 - visits[-1] @ ends_near(scene, decoded.poses[-1])) / 2:
        losses[-1] = 1
    worst = int(losses.argmax())
    clause = next(each for each in clauses(scene.tokens) if worst in each)
    middle = min(worst, len(scene.tokens) - len(CLOSING) - 1)
    return quoted([scene.tokens[i] for i in clause if abs(i - middle) <= _WORDS_AROUND])
