"""RANDOM and JUMP, which learn nothing; NO-MOVE is the empty list of actions."""

import random

from nav_language.papers.cga.entities import EntityFinder
from nav_language.papers.cga.execution import MOST_ACTIONS, TURNS, WALK, TileWorld


def random_walk(tiles: TileWorld, start: int, walks: int, rng: random.Random) -> list[int]:
    """Face any way that can be walked, and walk the length of an average route."""
    headings = [[], *([turn] for turn in TURNS if tiles.after[start, turn] >= 0)]
    walkable = [each for each in headings if tiles.after[tiles.execute(start, each)[-1], WALK] >= 0]
    return tiles.execute(start, [*rng.choice(walkable or headings), *[WALK] * walks])


def jump(
    tiles: TileWorld, finder: EntityFinder, text: str, start: int, rng: random.Random
) -> list[int]:
    """Walk on to each entity in order of mention, and turn at random where the street ends."""
    poses = [start]
    for landmarks in finder.abstract(text, start).entities.values():
        goals = set(finder.poses_at(landmarks).tolist())
        for _ in range(MOST_ACTIONS):
            if poses[-1] in goals:
                break
            after = tiles.after[poses[-1]]
            turns = [turn for turn in TURNS if after[turn] >= 0]
            poses.append(int(after[WALK if after[WALK] >= 0 else rng.choice(turns)]))
    return poses
