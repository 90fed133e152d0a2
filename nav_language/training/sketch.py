"""Fitting the sketch follower: each dialog's true order, and then its true passes, made likely."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from scipy.spatial.distance import cdist

from nav_language.language.names import NameIndex
from nav_language.route.planner import GridPlanner
from nav_language.sketch import passes
from nav_language.sketch.alignment import Alignment
from nav_language.sketch.model import SketchModel, weight_shapes
from nav_language.sketch.orders import Order, Orders
from nav_language.sketch.page import Page
from nav_language.sketch.phrases import Phrase, phrases_in
from nav_language.sketch.reading import Reading
from nav_language.training.map_task import read_dialogs
from nav_language.training.recipe import Progress, Recipe
from nav_language.world.geometry import Floats, resample
from nav_language.world.sketches import SketchMap

_FEWEST_USES = 30
# The rate and the decay of each group of weights. With few maps, geometry is held back most.
_SCHEDULES = {
    'orders': (0.04, 0.05),
    'passes': (0.08, 0.6),
    'wordiness': (0.08, 0.6),
    'jumps': (0.08, 0.6),
    'cues': (0.06, 0.01),
}
_SCALES = {')': 0.6, ']': 0.3}  # A role's frame and kind change its meaning only a little.
_ROUNDS, _RIVALS = 4, 50
_BESIDE, _SPACING = 0.9, 0.1  # Metres.
_TO_TELL_THE_SENSE = 10  # Points of the route.


class _Example(NamedTuple):
    page: Page
    phrases: list[Phrase]
    order: Order
    passes: Floats


def fit_sketch(recipe: Recipe, progress: Progress) -> SketchModel:
    torch.set_num_threads(1)
    examples = list(_examples(recipe))
    uses = Counter(cue for each in examples for phrase in each.phrases for cue in phrase.cues)
    cues = ['', *sorted(cue for cue, count in uses.items() if count >= _FEWEST_USES)]
    vocabulary = {cue: row for row, cue in enumerate(cues)}
    parameters = {
        name: torch.zeros(shape, dtype=torch.float64, requires_grad=True)
        for name, shape in weight_shapes(len(cues)).items()
    }
    scales = torch.tensor([[0.0], *([_SCALES.get(cue[-1], 1.0)] for cue in cues[1:])])

    def weights() -> dict[str, torch.Tensor]:
        return {**parameters, 'cues': parameters['cues'] * scales}

    optimiser = torch.optim.Adam(
        {'params': [parameters[name]], 'lr': rate, 'weight_decay': decay}
        for name, (rate, decay) in _SCHEDULES.items()
    )
    steps = recipe.passes * len(examples)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, steps)
    for done, index in enumerate(np.random.default_rng(recipe.seed).permutation(steps), 1):
        example = examples[index % len(examples)]
        loss = _loss(Reading(example.phrases, example.page, vocabulary), example, weights())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        progress(done, steps, loss.item())
    learned = {name: each.detach().numpy() for name, each in weights().items()}
    return SketchModel(vocabulary, learned, recipe.card)


def _true_route(sketch: SketchMap) -> tuple[Order, Floats]:
    """The landmarks whose outlines the route comes beside, and by place a 1 for its pass."""
    route = resample(sketch.route, _SPACING)
    along = np.arange(len(route))
    closest = cdist(sketch.marks, route).argmin(axis=1)
    gaps = [landmark.distances_to(route) for landmark in sketch.world.landmarks[:-1]]
    order = sorted((at for at, gap in enumerate(gaps) if gap.min() < _BESIDE), key=closest.item)
    handovers = [
        closest[a] + (gaps[a] < gaps[b])[closest[a] : closest[b]].sum() for a, b in pairwise(order)
    ]
    allowed = np.ones((len(sketch.marks), len(passes.PASSES)))
    for place, (first, last) in zip(order, pairwise([0, *handovers, len(route)]), strict=False):
        at, (x, y) = closest[place], (route - sketch.marks[place]).T
        sectors = np.unwrap(np.arctan2(y, x)) // passes.SECTOR
        beside = sectors[
            (gaps[place] < _BESIDE) & (first <= along) & (along <= last) | (along == at)
        ]
        nearby = sectors[np.abs(along - at) <= _TO_TELL_THE_SENSE]
        sense = 1 if nearby[-1] >= nearby[0] else -1
        before = np.clip(sense * (sectors[at] - beside[0]), 0, passes.LONGEST)
        after = np.clip(sense * (beside[-1] - sectors[at]), 0, passes.LONGEST - before)
        made = (sectors[at] % passes.POINTS, sense, before, after)
        allowed[place] = [each == made for each in passes.PASSES]
    return tuple(order), allowed


def _examples(recipe: Recipe) -> Iterator[_Example]:
    for dialogs in read_dialogs(recipe.folder, recipe.map_task_maps):
        sketch, landmarks = dialogs.sketch, dialogs.sketch.world.landmarks
        planner = GridPlanner(sketch.grid, landmarks, mask=sketch.world.keepout_mask)
        page = Page(landmarks, sketch.marks, planner, dialogs.start)
        names, truth = NameIndex(landmarks, indoors=False), _true_route(sketch)
        for text in dialogs.whole.values():
            yield _Example(page, list(phrases_in(text, names)), *truth)


def _loss(reading: Reading, truth: _Example, weights: dict[str, torch.Tensor]) -> torch.Tensor:
    orders = Orders(reading)
    found = orders.search(weights['orders'].detach().numpy(), _ROUNDS, truth.order)
    rivals = list(dict.fromkeys([truth.order, *found]))[:_RIVALS]
    scores = torch.as_tensor(orders.features(rivals)) @ weights['orders']
    allowed = np.stack([np.ones_like(truth.passes), truth.passes])
    every, true = Alignment(reading, truth.order, weights, allowed, torch.as_tensor).total.log()
    return every - true - scores.log_softmax(0)[0]
