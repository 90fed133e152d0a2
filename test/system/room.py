"""The room in which most system tests drive, 10 m by 6 m.

sink
              (north lane)
WEST      table      piano      fridge
SOUTH_WEST  rug                  plant
"""

from places import box, crossings, hall

from .rig.map_files import write_map
from .rig.shapes import Box

WEST, SOUTH_WEST = (1.5, 3.0, 0.0), (1.5, 1.0, 0.0)
TABLE, PIANO = (3.5, 3.0), (6.5, 3.0)
RUG = Box(3.0, 0.1, 5.0, 2.2)
THINGS = {
    'table': Box.around(*TABLE, 0.9),
    'piano': Box.around(*PIANO, 0.9),
    'fridge': Box(9.3, 2.6, 9.9, 3.4),
    'sink': Box(0.1, 5.3, 1.1, 5.9),
    'plant': Box(9.3, 0.1, 9.9, 0.7),
}
WALLS = ((0, 0, 10, 0.1), (0, 5.9, 10, 6), (0, 0, 0.1, 6), (9.9, 0, 10, 6))
BY_THE_NORTH_LANE = 'go to the piano, keeping the table on your right'
BY_THE_SOUTH_LANE = 'go to the piano, keeping the table on your left'


def write_room(folder, things=THINGS, walls=()):
    landmarks = [box(name, *outline) for name, outline in things.items()]
    grid = hall(10, 6, [*WALLS, *walls, *things.values()])
    return write_map(folder, grid, [*landmarks, box('rug', *RUG, 'area')])


def lanes(points, thing=TABLE):
    """The side of a thing on which a line passes it, each time that it does."""
    return ['north' if y > thing[1] else 'south' for y in crossings(points, thing[0])]


def is_at(name, pose):
    left, bottom, right, top = THINGS[name]
    x, y = pose[:2]
    return left - 1 < x < right + 1 and bottom - 1 < y < top + 1
