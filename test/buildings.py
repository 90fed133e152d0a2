"""An office floor of any size, and directions that bear on all of it."""

import numpy as np
from places import box, hall

from nav_language.world import Pose, World

START = Pose(3, 6, 0)
LARGE_DIRECTIONS = (
    'go to room 5',
    'take the second door on the left',
    'go to the nearest desk',
    'go to the desk near the door',
    'go to the desk opposite the room',
    'go between the desk and the room',
    'go to room 5 and avoid the desks',
    'go to the end of the corridor, turn right and stop at the desk',
)


def offices(columns, corridors, resolution=0.05):
    """Corridors that meet in the west, with rooms of 5 by 5 m on both sides and a desk in each."""
    walls, landmarks = [], []
    for x, y, north in np.ndindex(columns, corridors, 2):
        x, y, front = 2 + 5 * x, 12 * y + 7 * north, 12 * y + (7 if north else 4.9)
        walls += [(x, y, x + 0.1, y + 5), (x, y - 7 * north, x + 5, y - 7 * north + 0.1)]
        walls += [(x, front, x + 2, front + 0.1), (x + 3, front, x + 5, front + 0.1)]
        number = len(landmarks) // 2 + 1
        landmarks.append(box(f'room {number}', x, y, x + 5, y + 5, 'room'))
        landmarks.append(box(f'desk {number}', x + 0.5, y + 2, x + 1.5, y + 3))
    return World(hall(2 + 5 * columns, 12 * corridors, walls, resolution), tuple(landmarks))
