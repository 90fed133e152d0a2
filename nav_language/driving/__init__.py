"""Driving a route on Nav2 or on the embedded robot, with no ROS and no clock of its own."""

from nav_language.driving.driver import Driver, Mover, Progress
from nav_language.driving.embedded import EmbeddedRobot, simulate
from nav_language.driving.motions import MODES, Motion, motions_of

__all__ = [
    'MODES',
    'Driver',
    'EmbeddedRobot',
    'Motion',
    'Mover',
    'Progress',
    'motions_of',
    'simulate',
]
