"""A small flat to try directions in."""

from pathlib import Path

from nav_language.world import Pose

MAP = Path(__file__).with_name('map.yaml')
START = Pose(1.0, 2.6, 0.0)
DIRECTIONS = 'Go past the sofa on its left, then through the study, and stop at the fridge.'
