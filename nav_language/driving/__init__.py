"""Driving a route on Nav2 or on the embedded robot, with no ROS and no clock of its own."""

from nav_language.driving.driver import Driver, Progress
from nav_language.driving.embedded import EmbeddedRobot, simulate
from nav_language.driving.guide import Limits
from nav_language.driving.motions import MODES, Motion, motions_of
from nav_language.driving.mover import Mover

__all__ = [
    'MODES',
    'Driver',
    'EmbeddedRobot',
    'Limits',
    'Motion',
    'Mover',
    'Progress',
    'motions_of',
    'simulate',
]
