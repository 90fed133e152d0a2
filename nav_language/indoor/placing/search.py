"""The way that best fits some steps together, so that a later landmark repairs an earlier guess."""

import keyword
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nav_language.indoor.building import Building
from nav_language.indoor.placing.acts import Act
from nav_language.indoor.placing.beliefs import Belief, Trail
from nav_language.indoor.placing.moves import Moves
from nav_language.indoor.placing.poses import Poses
from nav_language.indoor.tasks import Task
from nav_language.route.cells import HEADINGS
from nav_language.route.keepout import Keepout
from nav_language.world import Pose
from nav_language.world.geometry import wrap

_LEFT_OUT = 4.0
_ELSEWHERE = 4.5
_PROGRESS_A_MOVE, _MOST_PROGRESS = 0.01, 0.08


@dataclass(frozen=True)
class Placement:
    """The best way.

    Attributes:
        stretches: For each step, the poses from its start to its end.
        costs: For each step, how badly it fits; the metres driven count for a little.
        margin: By how much the best way that ends elsewhere fits worse.
    """

    stretches: list[list[int]]
    costs: list[float]
    margin: float


def place(
    building: Building, tasks: Sequence[Task], start: Pose, keepout: Keepout | None
) -> Placement | None:
    """None if no way is open."""
    poses, planner = building.poses, building.floor.planner
    cell = planner.cells.of_node[planner.node_at(start.point)]
    moves = Moves(poses, building.walker, keepout.cells[poses.cell] if keepout else None)
    final = [task for task in tasks if task.moves][-1]
    belief, after_a_turn = _standing(poses, cell, start.yaw), False
    for task in tasks:
        is_last, settled = (
            task.index >= final.index,
            task.index > final.index and not final.is_open_ended,
        )
        act = Act(
            task.step, task.choice, moves, building.places, start, is_last, settled, after_a_turn
        )
        after = getattr(act, task.act + '_' * keyword.iskeyword(task.act))(belief)
        named = task.choice.landmarks if not task.choice.feature else []
        belief = (
            after if task.act == 'go' and named else after | belief.plus(_LEFT_OUT)
        ).concluded()
        if np.isinf(belief.best):
            return None
        if task.moves:
            favoured = moves.following(named) if task.act == 'through' and named else None
            moves = replace(
                moves, favoured=favoured, stopped=task.act in ('go', 'circle', 'return')
            )
            after_a_turn = task.act == 'turn' and bool(task.step.way)
    # People describe routes that lead somewhere, the more so the more they say.
    away = np.nan_to_num(poses.cells.distances_from(np.array([cell])), posinf=0)[poses.cell]
    progress = min(_PROGRESS_A_MOVE * sum(task.moves for task in tasks), _MOST_PROGRESS)
    one_way = not any(task.act in ('go', 'return') for task in tasks if task.index < final.index)
    return _best(poses, belief.plus(-progress * one_way * away))


def _standing(poses: Poses, cell: int, yaw: float) -> Belief:
    eighths = np.abs(wrap(poses.cells.yaws - yaw)) / (math.tau / HEADINGS)
    costs = np.full(len(poses), np.inf)
    costs[poses.on(np.array([cell]))] = np.where(
        eighths > 0.8, np.inf, np.nan_to_num(2 * eighths**2)
    )
    return Belief(costs - costs.min(), lambda pose: Trail([pose]))


def _best(poses: Poses, belief: Belief) -> Placement:
    end = int(belief.costs.argmin())
    trail = belief.trail(end)
    positions, totals = zip((0, 0.0), *trail.ends, strict=True)
    elsewhere = np.hypot(*(poses.points - poses.points[end]).T) > _ELSEWHERE
    return Placement(
        [trail.poses[first : last + 1] for first, last in pairwise(positions)],
        np.diff(totals).tolist(),
        float(belief.costs[elsewhere].min(initial=np.inf) - belief.best),
    )
