"""A floor with all that directions may refer to, prepared once."""

from functools import cached_property

from nav_language.indoor.naming import PlaceNames
from nav_language.indoor.places import Places
from nav_language.indoor.placing.poses import Poses
from nav_language.indoor.placing.walker import Walker
from nav_language.route.floor import Floor
from nav_language.route.layout import Layout


class Building:
    """The poses are laid out only when directions first need them, so a command starts quickly."""

    def __init__(self, floor: Floor, names: PlaceNames) -> None:
        self.floor = floor
        self.layout = Layout(floor.planner.grid, names.landmarks, floor.planner.obstacles)
        self.places = Places(floor, self.layout, names)

    def prepare(self) -> None:
        """Do now what the first directions would wait for."""
        _ = self.walker, self.places.names.spellings

    @cached_property
    def poses(self) -> Poses:
        return Poses(self.floor, self.layout)

    @cached_property
    def walker(self) -> Walker:
        return Walker(self.poses)
