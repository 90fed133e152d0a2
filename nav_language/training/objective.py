"""The lattice's loss: how little of all weight lies on the true route."""

import numpy as np

from nav_language.interpreter.decoding import corridor
from nav_language.interpreter.lattice import Lattice
from nav_language.interpreter.scene import Scene
from nav_language.world.geometry import Floats, Indices

_END_SPREAD = 15.0
_HOPELESS = 60.0


def route_loss(scene: Scene, scores: Floats, route: Indices) -> tuple[float, Floats]:
    """The negative log probability of a route, and its gradient in the reader's scores.

    A route that the moves cannot make, or that leaves the window, teaches nothing.
    """
    graph, window = scene.graph, scene.window
    gaps = np.hypot(*(graph.points[window] - graph.points[route[-1]]).T)
    at_end = (gaps < 2 * _END_SPREAD) & (graph.forward[window] @ graph.forward[route[-1]] > 0.8)
    kept = corridor(graph, window, route) | at_end | (scene.start > 0)
    ends = (at_end * np.exp(-((gaps / _END_SPREAD) ** 2)))[kept]

    potentials = scene.potentials(scores)
    everything = Lattice(scene.operators, scene.start, potentials)
    truth = everything.within(kept)
    loss = everything.log_weight - truth.log_weight_ending(ends)
    if loss > _HOPELESS:
        return 0.0, np.zeros_like(scores)
    moves, visits = everything.expectations(np.ones(len(window)))
    true_moves, true_visits = truth.expectations(ends)
    visits[:, kept] -= true_visits
    return loss, scene.score_gradient(potentials, moves - true_moves, visits)
