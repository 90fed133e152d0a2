"""An utterance on streets, alone or after others, made into an answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from scipy.special import softmax

from nav_language.answer import STOPPED, TOO_LONG, Answer, Directions, answer_with
from nav_language.indoor.follower import MAX_STEPS
from nav_language.indoor.labels import MOTIONS
from nav_language.interpreter.city import City, Guess, Heard
from nav_language.interpreter.grounding import Grounder
from nav_language.interpreter.model import Model, Router
from nav_language.interpreter.reader import CLOSING, OPENING, framed
from nav_language.interpreter.scene import link_nearby
from nav_language.interpreter.steps import NEGATIONS, Reading, read_steps
from nav_language.interpreter.streets import follow_streets
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Token, tokenize
from nav_language.language.words import MAX_CHARACTERS
from nav_language.route import Route
from nav_language.route.rejoining import resumed
from nav_language.route.route import NoRouteError
from nav_language.route.street import StreetRouteBuilder
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.geometry import Floats
from nav_language.world.tiles import TileGraph

_LONGEST_QUOTE = 80
_BY_A_PATH, _BY_A_STREET = 0.4, 6.0
_DIRECTING = {*MOTIONS, 'cannot', 'avoid', 'fix'}


@dataclass(frozen=True)
class _Said:
    """The words in force, and whether they gave a route."""

    text: str
    moved: bool


class StreetFollower:
    """Follows directions on streets; or, with a router, hands them to a paper's system.

    An addition is joined to the earlier words, and the whole is read again. On a floor,
    `indoor_acts` gives the indoor reader's view of what the words ask for.
    """

    def __init__(
        self,
        world: World,
        names: NameIndex,
        model: Model,
        min_confidence: float,
        router: Router | None = None,
        indoor_acts: Callable[[str], set[str]] | None = None,
    ) -> None:
        self._world = world
        self._names = names
        self._reader = model.reader
        self._min_confidence = min_confidence
        self._router = router
        self._indoor_acts = indoor_acts
        ground, english = world.ground, set(model.reader.vocabulary.words)
        self._city: City | None = None
        if isinstance(ground, StreetGraph) and not isinstance(ground, TileGraph) and not router:
            self._city = City(world, ground, names, english)

    def answer(
        self,
        text: str,
        pose: Pose,
        earlier: Directions | None,
        home: Pose | None,
        always_move: bool,
    ) -> Answer:
        answer, reading = self._alone(text, pose, always_move)
        said: _Said | None = earlier.content if earlier else None
        if answer.outcome == 'stay':
            waits = earlier and said and reading and reading.continues
            directions = earlier and said and waits and replace(earlier, fragment=' then ')
            return replace(answer, directions=directions or earlier)
        amends = False
        if earlier and said and reading and answer.outcome != 'stop':
            amends = (
                bool(earlier.fragment) or reading.continues or (reading.only_passes and said.moved)
            )
            if amends:
                text = f'{said.text.rstrip(".!?… ")}{earlier.fragment or ", "}{text}'
                pose = earlier.start
                answer, reading = self._alone(text, pose, always_move)
        cut_off = reading is not None and 'unfinished' in reading.tags and not always_move
        directions = Directions(pose, _Said(text, answer.outcome == 'move'), ' ' * cut_off)
        return replace(answer, directions=directions if reading else None, amends=amends)

    def rejoin(self, route: Route, pose: Pose, directions: Directions) -> Route:
        return resumed(route, pose, _BY_A_PATH if self._world.indoors else _BY_A_STREET)

    def _alone(self, text: str, start: Pose, always_move: bool) -> tuple[Answer, Reading | None]:
        if len(text) > MAX_CHARACTERS:
            return TOO_LONG, None
        try:
            heard = self._city.hear(text, start) if self._city else None
        except NoRouteError as error:
            return Answer('ask', f'{error} Where should I go?'), None
        tokens = heard.tokens if heard else tokenize(text)
        if self._world.indoors:
            tokens, reach = self._names.link(tokens), 0.0
        else:
            tokens, reach = link_nearby(tokens, self._names, start)
        if not tokens:
            return Answer('stay'), None
        scores = self._reader.read(framed(tokens), indoors=self._world.indoors)
        tag_scores = scores.tags[len(OPENING) : -len(CLOSING)].astype(float)
        reading = read_steps(tokens, softmax(tag_scores, axis=1))
        if 'stop' in reading.tags and 'other' not in reading.tags:
            return STOPPED, reading
        if 'unfinished' in reading.tags and not always_move:
            return Answer('ask', 'Where to?'), reading
        acts = self._indoor_acts(text) if self._indoor_acts else None
        chatter = reading.tags <= {'more', 'side'} if acts is None else _DIRECTING.isdisjoint(acts)
        if chatter and not (self._router and always_move) and not (heard and heard.directs):
            return Answer('stay'), reading
        try:
            if self._router:
                route, doubts = self._router(text, start)
                negated = 'avoid' in (acts or ()) or any(each.word in NEGATIONS for each in tokens)
                if 'caveat' in reading.tags or negated:
                    doubts.append('I could not follow all of that.')
            else:
                route, doubts = self._on_streets(
                    heard, reading, tokens, scores.lattice, start, reach, always_move
                )
        except NoRouteError as error:
            noise = _only_strange_words(tokens, reading)
            return Answer('stay') if noise else Answer(
                'ask', f'{error} Where should I go?'
            ), reading
        if not doubts and route.confidence < self._min_confidence:
            doubts = ['I am not sure that I understood.']
        return answer_with(route, [] if always_move else doubts), reading

    def _on_streets(
        self,
        heard: Heard | None,
        reading: Reading,
        tokens: list[Token],
        scores: Floats,
        start: Pose,
        reach: float,
        always_move: bool,
    ) -> Guess:
        world, city, graph = self._world, self._city, self._world.ground
        if not isinstance(graph, StreetGraph):
            raise TypeError('expected a street map')
        roads = city.roads if city else graph
        grounder = Grounder(world, self._names, city.namer if city else None)

        def by_lattice() -> Guess:
            route, grounder.doubts = follow_streets(
                world,
                roads,
                framed(tokens),
                scores,
                start,
                reach,
                0 if always_move else self._min_confidence,
            )
            grounder.doubt_unchecked(reading)
            return route, grounder.doubts

        if 'other' in reading.tags or (heard and heard.is_unlearned and heard.script):
            if city and heard:
                return city.follow(heard, start, by_lattice, always_move=always_move)
            return by_lattice()
        errand = reading.steps and all(step.names_a_place for step in reading.steps)
        clear = not reading.leftover and reading.confidence >= self._min_confidence
        exact = heard and (heard.follows_a_street or not (errand and clear))
        if city and heard and exact and (route := city.plainly(heard, start)):
            return route, []
        builder = StreetRouteBuilder(world, graph, roads, start)
        return _follow_steps(reading, builder, start, grounder, always_move), grounder.doubts


def _follow_steps(
    reading: Reading,
    builder: StreetRouteBuilder,
    start: Pose,
    grounder: Grounder,
    always_move: bool,
) -> Route:
    if not reading.steps or (reading.leftover and not always_move):
        raise NoRouteError(_cannot_follow(reading))
    if len(reading.steps) > MAX_STEPS:
        raise NoRouteError(f'I can take at most {MAX_STEPS} steps at a time.')
    grounder.build(reading.steps, builder, start)
    return builder.finish(reading.confidence)


def _only_strange_words(tokens: list[Token], reading: Reading) -> bool:
    """With no verb and no known name, words are likelier noise than an unknown place."""
    said = ' '.join(token.said for token in tokens)
    bare = [(step.kind, step.token.said) for step in reading.steps] == [('go', said)]
    return bare and not any(token.landmarks for token in tokens)


def _cannot_follow(reading: Reading) -> str:
    if not reading.leftover:
        return 'I did not catch a route in that.'
    return f'I cannot follow "{max(reading.leftover, key=len)[:_LONGEST_QUOTE]}".'
