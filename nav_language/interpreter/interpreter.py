"""The entry point: an utterance and a pose in, a route or a question out."""

from nav_language.answer import STOPPED, TOO_LONG, Answer, Directions
from nav_language.errors import NavLanguageError
from nav_language.indoor.follower import FloorFollower
from nav_language.indoor.model import IndoorModel, shipped_indoor_model
from nav_language.interpreter.districts import DistrictFollower
from nav_language.interpreter.model import AnyModel, Model
from nav_language.interpreter.street_follower import StreetFollower
from nav_language.language.keywords import after_stop
from nav_language.language.names import NameIndex
from nav_language.language.words import MAX_CHARACTERS
from nav_language.route import Route
from nav_language.route.floor import Floor
from nav_language.route.planner import DEFAULT_RADIUS, GridPlanner, check_radius
from nav_language.sketch.follower import SketchFollower
from nav_language.sketch.model import SketchModel, shipped_sketch_model
from nav_language.world import OccupancyGrid, Pose, StreetGraph, World
from nav_language.world.region import Region
from nav_language.world.sketches import Sketch

DEFAULT_MIN_CONFIDENCE = 0.75


class Interpreter:
    """Follows directions on one map. It keeps no memory of what was said; `Conversation` does.

    Args:
        model: By default the shipped ones. The default system's model is for streets, so on a
            floor or a sketch the shipped one for that is used in its place.
        radius: The robot's, in metres.
        min_confidence: Below this it asks instead of moving.

    Raises:
        NavLanguageError: A setting is out of range, or the model cannot use such a map.
    """

    def __init__(
        self,
        world: World,
        model: AnyModel | None = None,
        *,
        radius: float = DEFAULT_RADIUS,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> None:
        check_radius(radius)
        if not 0 <= min_confidence <= 1:
            raise NavLanguageError('the minimum confidence must be between 0 and 1')
        self.world = world
        ground = world.ground
        self._ground: Floor | StreetGraph = (
            Floor(ground, world.landmarks, radius, world.keepout_mask)
            if isinstance(ground, OccupancyGrid)
            else ground
        )
        self._follower = _follower(world, self._ground, model, min_confidence)

    @property
    def planner(self) -> GridPlanner | None:
        """The planner that was prepared for an indoor map."""
        return self._ground.planner if isinstance(self._ground, Floor) else None

    def prepare(self) -> None:
        """Lay out a floor's doors and turnings now, instead of when directions first need them."""
        if isinstance(self._follower, FloorFollower):
            self._follower.building.prepare()

    def interpret(
        self,
        text: str,
        start: Pose,
        *,
        always_move: bool = False,
        earlier: Directions | None = None,
        home: Pose | None = None,
    ) -> Answer:
        """Work out what an utterance asks of a robot that stands at `start`.

        Args:
            always_move: Take the best guess where there is one, instead of asking.
            earlier: The `directions` of the last answer, which the utterance may build on.
            home: Where "come back" leads, if nothing else is asked before it.
        """
        rest = after_stop(text)
        if rest == '':
            return STOPPED
        if len(text) > MAX_CHARACTERS and not isinstance(self._follower, SketchFollower):
            return TOO_LONG
        answer = self._follower.answer(text, start, earlier, home, always_move)
        return STOPPED if rest and answer.outcome != 'move' and not answer.guess else answer

    def rejoin(self, route: Route, pose: Pose, directions: Directions) -> Route:
        """What is left of a route, from where the robot now is.

        Raises:
            NoRouteError: There is no way from there.
        """
        return self._follower.rejoin(route, pose, directions)


def _follower(
    world: World, ground: Floor | StreetGraph, model: AnyModel | None, min_confidence: float
) -> FloorFollower | StreetFollower | DistrictFollower | SketchFollower:
    if isinstance(model, IndoorModel):
        if not isinstance(ground, Floor):
            raise NavLanguageError('the indoor system needs a ROS map, not a street map')
        return FloorFollower(world, ground, model, min_confidence)
    is_ours = model is None or isinstance(model, Model)
    if is_ours and isinstance(world.ground, Sketch):
        model = shipped_sketch_model()
    if isinstance(model, SketchModel):
        if not isinstance(world.ground, Sketch) or not isinstance(ground, Floor):
            raise NavLanguageError('the sketch system needs a sketch map')
        return SketchFollower(world.ground, world.landmarks, ground.planner, model, min_confidence)
    if is_ours and isinstance(ground, Floor):
        return FloorFollower(world, ground, shipped_indoor_model(), min_confidence)
    if isinstance(world, Region):
        if model is None or isinstance(model, Model):
            return DistrictFollower(world, model or Model.shipped(), min_confidence)
        world = world.whole
    names = NameIndex(world.landmarks, indoors=world.indoors)
    if model is None or isinstance(model, Model):
        return StreetFollower(world, names, model or Model.shipped(), min_confidence)
    router = model.router(world, ground, names)
    acts = None
    if isinstance(ground, Floor):
        acts = FloorFollower(world, ground, shipped_indoor_model(), min_confidence).acts_in
    return StreetFollower(world, names, Model.shipped(), min_confidence, router, acts)
