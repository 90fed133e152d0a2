"""Directions on streets, followed by the lattice."""

from dataclasses import replace

import numpy as np

from nav_language.interpreter.confidence import confidence_in, doubted_words
from nav_language.interpreter.decoding import decode, landmarks_along, ties_along
from nav_language.interpreter.lattice import Lattice
from nav_language.interpreter.moves import COUNTED_WALKS, WALKS
from nav_language.interpreter.reader import Scores
from nav_language.interpreter.scene import LONGEST_REACH, Scene
from nav_language.language.tokens import distances_in
from nav_language.route import Route, wording
from nav_language.route.street import street_route, stretches
from nav_language.world import Pose, StreetGraph, World

_FEWEST_POSES = 600  # Where blocks are long, a few of them already lead farther than the reach.
_PRESSING = 0.5
_MOST_WORK = 400_000  # Poses times words, past which a wider search would take seconds.


def follow_streets(
    world: World,
    graph: StreetGraph,
    scores: Scores,
    start: Pose,
    reach: float,
    min_confidence: float,
) -> tuple[Route, list[str]]:
    """The likeliest route for the reader's scores, and reasons to doubt it.

    Raises:
        NoRouteError: The start is far from every street.
    """
    tokens = scores.acting
    widest = min(4 * reach, LONGEST_REACH)
    while True:
        scene = Scene(world, graph, tokens, start, reach)
        lattice = Lattice(scene.operators, scene.start, scene.potentials(scores.lattice))
        costly = len(scene.window) * len(tokens) > _MOST_WORK
        at_the_rim = (lattice.beliefs @ scene.rim).max() > _PRESSING
        short = lattice.falls_short(WALKS if at_the_rim else COUNTED_WALKS)
        cramped = short or len(scene.window) < _FEWEST_POSES
        if reach >= widest or costly or not cramped:
            break
        reach = min(2 * reach, widest)
    decoded = decode(scene, lattice)
    landmarks = landmarks_along(scene, decoded, world.landmarks)
    confidence = confidence_in(scene, lattice, decoded)
    route = street_route(world, graph, start, decoded.poses, landmarks, confidence)
    short = lattice.falls_short(COUNTED_WALKS)
    doubts = ['The streets on my map do not go on that far.'] if short else []
    # The lattice knows bands of distance only, so check it against those that were said.
    lengths = stretches(graph, decoded.poses)
    for said in distances_in(tokens):
        if not np.isclose(lengths, said, rtol=0.2, atol=10).any():
            doubts.append(f'My route has no stretch of {wording.metres(said)}.')
    if confidence < min_confidence and not doubts:
        doubts.append(f'I am not sure about "{doubted_words(scene, lattice, decoded)}".')
    return replace(route, ties=ties_along(scene, decoded, world.landmarks)), doubts
