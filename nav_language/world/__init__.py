"""Every kind of map in; landmarks and the ground to drive on out."""

from nav_language.world.geometry import Pose
from nav_language.world.grid import OccupancyGrid
from nav_language.world.landmark import Landmark
from nav_language.world.landmark_file import read_landmarks
from nav_language.world.loading import load_world
from nav_language.world.streets import StreetGraph
from nav_language.world.world import World

__all__ = [
    'Landmark',
    'OccupancyGrid',
    'Pose',
    'StreetGraph',
    'World',
    'load_world',
    'read_landmarks',
]
