"""Whole directions on streets, read and followed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from scipy.special import softmax

from nav_language.answer import NOT_ALL_FOLLOWED, STOPPED, TOO_LONG, UNSURE, Answer, answer_with
from nav_language.indoor.follower import MAX_STEPS
from nav_language.indoor.labels import MOTIONS
from nav_language.interpreter.city import City, Guess, Heard
from nav_language.interpreter.grounding import Grounder
from nav_language.interpreter.model import Model, Router
from nav_language.interpreter.reader import CLOSING, OPENING, Scores, framed
from nav_language.interpreter.revising import Wish
from nav_language.interpreter.scene import link_nearby
from nav_language.interpreter.steps import NEGATIONS, Reading, read_steps
from nav_language.interpreter.streets import follow_streets
from nav_language.language.names import NameIndex
from nav_language.language.tokens import Token, tokenize
from nav_language.language.words import MAX_CHARACTERS, split_words
from nav_language.route import Route, wording
from nav_language.route.route import NoRouteError
from nav_language.route.shunning import Shunning
from nav_language.route.street import StreetRouteBuilder
from nav_language.world import Pose, StreetGraph, World
from nav_language.world.tiles import TileGraph

_LONGEST_QUOTE = 80
_LONGEST_ROUTE = 20_000
_DIRECTING = {*MOTIONS, 'cannot', 'avoid', 'fix'}


@dataclass(frozen=True)
class _Read:
    """An utterance as the grammar and the reader have it, and the metres that it may lead."""

    heard: Heard | None
    tokens: list[Token]
    scores: Scores
    reading: Reading
    reach: float


class StreetAnswers:
    """Takes the arguments of `StreetFollower`, and remembers nothing."""

    def __init__(
        self,
        world: World,
        names: NameIndex,
        model: Model,
        min_confidence: float,
        router: Router | None,
        indoor_acts: Callable[[str], set[str]] | None,
    ) -> None:
        self._world = world
        self._names = names
        self._reader = model.reader
        self._min_confidence = min_confidence
        self._router = router
        self._indoor_acts = indoor_acts
        ground, english = world.ground, set(model.reader.vocabulary.words)
        self.city: City | None = None
        if isinstance(ground, StreetGraph) and not isinstance(ground, TileGraph) and not router:
            self.city = City(world, ground, names, english)

    def read(self, text: str, start: Pose) -> Reading | None:
        try:
            read = self._read(text, start)
        except NoRouteError:
            return None
        return read.reading if read else None

    def answer(
        self, wish: Wish, start: Pose, home: Pose | None, always_move: bool
    ) -> tuple[Answer, Reading | None]:
        if len(wish.text) > MAX_CHARACTERS:
            return TOO_LONG, None
        if wish.avoided and not wish.text:
            names = [f'"{name}"' for name in wish.avoided]
            promise = f'I will keep away from {wording.listing(names, "and")}.'
            return Answer('ask', f'{promise} Where should I go?'), None
        if asked_for := [
            n for n in wish.avoided if f' {n} ' in f' {" ".join(split_words(wish.text))} '
        ]:
            refusal = f'I cannot do that and keep away from "{asked_for[0]}".'
            return Answer('ask', f'{refusal} Where should I go?'), None
        read = None
        start, home = (wish.after.end, wish.after.start) if wish.after else (start, home)
        try:
            if read := self._read(wish.text, start):
                return self._answer(read, wish, start, home, always_move), read.reading
        except NoRouteError as error:
            if not read or not _only_strange_words(read.tokens, read.reading):
                return Answer('ask', f'{error} Where should I go?'), read.reading if read else None
        return Answer('stay'), read.reading if read else None

    def errand_from(self, pose: Pose, route: Route, wish: Wish) -> Route:
        """The shortest way to the places that are left of a route.

        Raises:
            NoRouteError: There is none.
        """
        shunning = self._shunning(wish)
        builder = self._builder(shunning, pose, None)
        for waypoint in route.waypoints:
            if waypoint.landmark:
                builder.go(waypoint.landmark)
        shunning.check(rest := builder.finish(route.confidence))
        return rest

    def _read(self, text: str, start: Pose) -> _Read | None:
        heard = self.city.hear(text, start) if self.city else None
        tokens = heard.tokens if heard else tokenize(text)
        if self._world.indoors:
            tokens, reach = self._names.link(tokens), 0.0
        else:
            tokens, reach = link_nearby(tokens, self._names, start)
        if not tokens:
            return None
        scores = self._reader.read(framed(tokens), indoors=self._world.indoors)
        tag_scores = scores.tags[len(OPENING) : -len(CLOSING)].astype(float)
        return _Read(heard, tokens, scores, read_steps(tokens, softmax(tag_scores, axis=1)), reach)

    def _answer(
        self, read: _Read, wish: Wish, start: Pose, home: Pose | None, always_move: bool
    ) -> Answer:
        tags = read.reading.tags
        if 'stop' in tags and 'other' not in tags:
            return STOPPED
        if 'unfinished' in tags and not always_move:
            return Answer('ask', 'Where to?')
        acts = self._indoor_acts(wish.text) if self._indoor_acts else None
        chatter = tags <= {'more', 'side'} if acts is None else _DIRECTING.isdisjoint(acts)
        directs = (self._router and always_move) or (read.heard and read.heard.directs)
        if chatter and not directs:
            return Answer('stay')
        if self._router:
            route, doubts = self._router(wish.text, start)
            negated = 'avoid' in (acts or ()) or any(t.word in NEGATIONS for t in read.tokens)
            if 'caveat' in tags or negated:
                doubts.append(NOT_ALL_FOLLOWED)
        else:
            shunning = self._shunning(wish)
            builder = self._builder(shunning, start, home)
            route, doubts = self._on_streets(read, builder, start, bool(wish.avoided), always_move)
            route = wish.after.then(route) if wish.after else route
            shunning.check(route)
        if route.length > _LONGEST_ROUTE:
            raise NoRouteError(f'I can take at most {_LONGEST_ROUTE // 1000} kilometres at a time.')
        if not doubts and route.confidence < self._min_confidence:
            doubts = [UNSURE]
        return answer_with(route, [] if always_move else doubts)

    def _on_streets(
        self,
        read: _Read,
        builder: StreetRouteBuilder,
        start: Pose,
        avoids: bool,
        always_move: bool,
    ) -> Guess:
        world, city, heard, reading = self._world, self.city, read.heard, read.reading
        grounder = Grounder(world, self._names, city.namer if city else None)

        def by_lattice() -> Guess:
            least = 0 if always_move else self._min_confidence
            route, grounder.doubts = follow_streets(
                world, self._roads, read.scores, start, read.reach, least
            )
            grounder.doubt_unchecked(reading)
            return route, grounder.doubts

        # What is only passed lies ahead, and is not the nearest of its name by any way.
        described = 'other' in reading.tags or reading.only_passes
        if described or (heard and heard.is_unlearned and heard.script):
            if city and heard:
                return city.follow(heard, start, by_lattice, always_move=always_move)
            return by_lattice()
        clear = reading.is_an_errand and reading.confidence >= self._min_confidence
        exact = heard and (not clear or (heard.follows_a_street and not avoids))
        if city and heard and exact and (route := city.plainly(heard, start)):
            return route, []
        try:
            return _follow_steps(reading, builder, start, grounder, always_move), grounder.doubts
        except NoRouteError:
            if not always_move:
                raise
        return by_lattice()

    @property
    def _graph(self) -> StreetGraph:
        if not isinstance(self._world.ground, StreetGraph):
            raise TypeError('expected a street map')
        return self._world.ground

    @property
    def _roads(self) -> StreetGraph:
        return self.city.roads if self.city else self._graph

    def _shunning(self, wish: Wish) -> Shunning:
        avoided = [i for name in wish.avoided if self.city for i in self.city.named(name)]
        return Shunning(self._world, self._graph, avoided)

    def _builder(self, shunning: Shunning, start: Pose, home: Pose | None) -> StreetRouteBuilder:
        return StreetRouteBuilder(
            self._world, self._graph, self._roads, shunning.links, start, home
        )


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
    ties = grounder.build(reading.steps, builder, start)
    return replace(builder.finish(reading.confidence), ties=ties)


def _only_strange_words(tokens: list[Token], reading: Reading) -> bool:
    """With no verb and no known name, words are likelier noise than an unknown place."""
    said = ' '.join(token.said for token in tokens)
    bare = [(step.kind, step.token.said) for step in reading.steps] == [('go', said)]
    return bare and not any(token.landmarks for token in tokens)


def _cannot_follow(reading: Reading) -> str:
    if not reading.leftover:
        return 'I did not catch a route in that.'
    return f'I cannot follow "{max(reading.leftover, key=len)[:_LONGEST_QUOTE]}".'
