"""The entry point: an utterance and a pose in, a route or a question out."""

from dataclasses import replace

from scipy.special import softmax

from nav_language.errors import NavLanguageError
from nav_language.interpreter.answer import STOPPED, Answer
from nav_language.interpreter.grounding import Grounder, RouteBuilder
from nav_language.interpreter.model import Model, load_model
from nav_language.interpreter.reader import CLOSING, OPENING, framed
from nav_language.interpreter.scene import link_on_streets
from nav_language.interpreter.steps import Reading, read_steps
from nav_language.interpreter.streets import follow_streets
from nav_language.language.keywords import is_stop
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Token, tokenize
from nav_language.route import Route
from nav_language.route.floor import Floor, FloorRouteBuilder
from nav_language.route.planner import DEFAULT_RADIUS, GridPlanner
from nav_language.route.route import NoRouteError
from nav_language.route.street import StreetRouteBuilder
from nav_language.world import OccupancyGrid, Pose, StreetGraph, World

MAX_CHARACTERS = 2000
MAX_STEPS = 30
DEFAULT_MIN_CONFIDENCE = 0.7
_LONGEST_QUOTE = 80


class Interpreter:
    """Follows directions on one map. It keeps no memory of what was said; `Conversation` does.

    Args:
        model: By default the shipped one.
        radius: The robot's, in metres.
        min_confidence: Below this it asks instead of moving.
    """

    def __init__(
        self,
        world: World,
        model: Model | None = None,
        *,
        radius: float = DEFAULT_RADIUS,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    ) -> None:
        if not 0 < radius <= 5:
            raise NavLanguageError('the radius must be over 0 and at most 5 metres')
        if not 0 <= min_confidence <= 1:
            raise NavLanguageError('the minimum confidence must be between 0 and 1')
        self.world = world
        self._reader = (model or load_model()).reader
        self._min_confidence = min_confidence
        self._names = NameIndex(world.landmarks, indoors=world.indoors)
        ground = world.ground
        self._ground: Floor | StreetGraph = (
            Floor(ground, world.landmarks, radius) if isinstance(ground, OccupancyGrid) else ground
        )

    @property
    def planner(self) -> GridPlanner | None:
        """The planner that was prepared for an indoor map."""
        return self._ground.planner if isinstance(self._ground, Floor) else None

    def interpret(self, text: str, start: Pose, *, always_move: bool = False) -> Answer:
        """Work out what an utterance asks of a robot that stands at `start`.

        Args:
            always_move: Take the best guess where there is one, instead of asking.
        """
        if is_stop(text):
            return STOPPED
        if len(text) > MAX_CHARACTERS:
            return Answer('ask', 'That is too long for me. Can you say it in shorter parts?')
        if isinstance(self._ground, Floor):
            tokens, reach = self._names.link(tokenize(text)), 0.0
        else:
            tokens, reach = link_on_streets(text, self._names, start)
        if not tokens:
            return Answer('stay')
        scores = self._reader.read(framed(tokens), indoors=self.world.indoors)
        tag_scores = scores.tags[len(OPENING) : -len(CLOSING)].astype(float)
        reading = read_steps(tokens, softmax(tag_scores, axis=1))
        if 'stop' in reading.tags and 'other' not in reading.tags:
            return STOPPED
        if 'unfinished' in reading.tags and not always_move:
            answer = Answer('ask', 'Where to?', unfinished=True)
        elif reading.tags <= {'more', 'side'}:
            answer = Answer('stay', unfinished=reading.continues)
        else:
            grounder = Grounder(self.world, self._names)
            try:
                if isinstance(self._ground, StreetGraph) and 'other' in reading.tags:
                    route, doubts = follow_streets(
                        self.world, self._ground, framed(tokens), scores.lattice, start, reach
                    )
                    grounder.doubts += doubts
                    grounder.doubt_unchecked(reading)
                else:
                    route = self._follow_steps(reading, start, grounder, always_move)
                answer = self._decide(route, grounder.doubts, always_move)
            except NoRouteError as error:
                noise = _only_strange_words(tokens, reading)
                answer = Answer('stay') if noise else Answer('ask', f'{error} Where should I go?')
        return replace(answer, continues=reading.continues, only_passes=reading.only_passes)

    def _follow_steps(
        self, reading: Reading, start: Pose, grounder: Grounder, always_move: bool
    ) -> Route:
        if not reading.steps or (reading.leftover and not always_move):
            raise NoRouteError(_cannot_follow(reading))
        if len(reading.steps) > MAX_STEPS:
            raise NoRouteError(f'I can take at most {MAX_STEPS} steps at a time.')
        builder: RouteBuilder = (
            FloorRouteBuilder(self._ground, start)
            if isinstance(self._ground, Floor)
            else StreetRouteBuilder(self.world, self._ground, start)
        )
        grounder.build(reading.steps, builder, start)
        return builder.finish(reading.confidence)

    def _decide(self, route: Route, doubts: list[str], always_move: bool) -> Answer:
        if not doubts and route.confidence < self._min_confidence:
            doubts = ['I am not sure that I understood.']
        if doubts and not always_move:
            offer = f'Is this right: {_lowered(route.description)}?'
            return Answer('ask', ' '.join([*dict.fromkeys(doubts), offer]), guess=route)
        if not route.legs:
            return Answer('stop', 'That leaves me where I am.')
        return Answer('move', f'On my way: {_lowered(route.description)}.', route)


def _only_strange_words(tokens: list[Token], reading: Reading) -> bool:
    """With no verb and no known name, words are likelier noise than an unknown place."""
    said = ' '.join(token.said for token in tokens)
    bare = [(step.kind, step.token.said) for step in reading.steps] == [('go', said)]
    return bare and not any(token.landmarks for token in tokens)


def _cannot_follow(reading: Reading) -> str:
    if not reading.leftover:
        return 'I did not catch a route in that.'
    return f'I cannot follow "{max(reading.leftover, key=len)[:_LONGEST_QUOTE]}".'


def _lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
