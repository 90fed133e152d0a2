"""An utterance on streets, alone or after others, made into an answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from nav_language.answer import STOPPED, UNSURE, Answer, Directions, answer_with
from nav_language.indoor.follower import ends_in_a_stop, without_directions
from nav_language.indoor.grammar import reservation_in
from nav_language.indoor.labels import DESCRIPTIONS, MOTIONS, SIGNALS
from nav_language.indoor.steps import Reading
from nav_language.interpreter.city import PROSE
from nav_language.interpreter.model import Model, Router
from nav_language.interpreter.revising import Reviser, Wish, errand_of
from nav_language.interpreter.steps import Reading as StreetReading
from nav_language.interpreter.street_answers import StreetAnswers
from nav_language.language.names import NameIndex
from nav_language.language.words import spoken_words
from nav_language.route import Route
from nav_language.route.rejoining import resumed
from nav_language.route.route import NoRouteError
from nav_language.world import Pose, World

_BY_A_PATH, BY_A_STREET = 0.4, 6.0
_SURE = 0.9
_THEN = ' then '
_GOING_ON = re.compile(r'(?i)^\W*(?:and )?(?:then|after that|afterwards|from there)\b\W*')


@dataclass(frozen=True)
class _Said:
    """The words in force, the route that they gave if any, and whether they only name places."""

    wish: Wish
    route: Route | None
    is_an_errand: bool


@dataclass(frozen=True)
class _Turn:
    """What an utterance is heard with."""

    pose: Pose
    earlier: Directions | None
    home: Pose | None
    always_move: bool

    @property
    def said(self) -> _Said | None:
        return self.earlier.content if self.earlier else None


class StreetFollower:
    """Follows directions on streets; or, with a router, hands them to a paper's system.

    An addition or a correction changes the earlier words, and the whole is read again. On a
    floor, `indoor_acts` gives the indoor reader's view of what the words ask for.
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
        self._answers = StreetAnswers(world, names, model, min_confidence, router, indoor_acts)

    def answer(
        self,
        text: str,
        pose: Pose,
        earlier: Directions | None,
        home: Pose | None,
        always_move: bool,
    ) -> Answer:
        turn = _Turn(pose, earlier, home, always_move)
        city, words = self._answers.city, spoken_words(text)
        if not city or not 0 < len(words) < PROSE or (earlier and earlier.fragment):
            return self._joined(Wish(text), turn)
        reviser = Reviser(cache(partial(city.split, start=pose)))
        try:
            reading = reviser.read(text)
            if ends_in_a_stop([step.act for step in reading.steps]):
                return STOPPED
            if _is_chatter(reading) and not city.hear(text, pose).directs:
                return without_directions(reading, words, earlier)
            wish, amends = reviser.revised(
                text, reading.steps, turn.said.wish if turn.said else None
            )
        except NoRouteError as error:
            return Answer('ask', f'{error} Where should I go?', directions=earlier, amends=True)
        if earlier and turn.said and amends:
            only_forbids = wish.text == turn.said.wish.text
            answer = replace(self._amended(wish, turn), only_forbids=only_forbids)
        else:
            answer = self._by_either_reader(wish, reading, turn)
        if answer.route and not always_move and (reservation := reservation_in(text)):
            asking = answer_with(answer.route, [f'I am not sure about "{reservation}".'])
            return replace(asking, directions=answer.directions, amends=answer.amends)
        return answer

    def rejoin(self, route: Route, pose: Pose, directions: Directions) -> Route:
        said: _Said = directions.content
        try:
            return resumed(route, pose, _BY_A_PATH if self._world.indoors else BY_A_STREET)
        except NoRouteError:
            if not said.is_an_errand:
                raise
        return self._answers.errand_from(pose, route, said.wish)

    def _by_either_reader(self, wish: Wish, reading: Reading, turn: _Turn) -> Answer:
        """The indoor reader knows more ways of asking for a place."""
        answer, sure = self._joined(wish, turn), reading.confidence > _SURE
        if (
            sure
            and answer.guess
            and answer.reply.startswith(UNSURE)
            and _both(answer.guess, reading)
        ):
            agreed = answer_with(replace(answer.guess, confidence=reading.confidence), [])
            return replace(agreed, directions=answer.directions, amends=answer.amends)
        if answer.route or answer.guess or answer.outcome == 'stop' or not sure:
            return answer
        if not answer.amends and not reading.unfinished and (errand := errand_of(reading.steps)):
            linked = 'and then ' * any(step.act == 'more' for step in reading.steps)
            plainly = self._joined(replace(wish, text=linked + errand), turn)
            return plainly if plainly.route or plainly.guess else answer
        if answer.outcome == 'stay' and any(step.act in MOTIONS for step in reading.steps):
            return Answer('ask', 'I did not catch a route in that. Where should I go?')
        return answer

    def _joined(self, wish: Wish, turn: _Turn) -> Answer:
        """The answer to the words, or to the earlier ones with them if they only add to those."""
        said, earlier = turn.said, turn.earlier
        if said and not said.wish.text:  # So far there are only places to keep away from.
            wish, said = Wish(wish.text, said.wish.avoided + wish.avoided), None
        answer, reading = self._alone(wish, turn, amends=False)
        # What is refused outright comes back unread, but may still add to the earlier words.
        reading = (reading or self._answers.read(wish.text, turn.pose)) if said else None
        if answer.outcome == 'stay':
            if earlier and reading and reading.continues:
                earlier = replace(earlier, fragment=_THEN)
            return replace(answer, directions=earlier)
        if not (said and earlier and reading) or answer.reply == STOPPED.reply:
            return answer
        rest, linked = _GOING_ON.subn('', wish.text)
        is_a_via = reading.only_passes and said.route
        if not (linked or earlier.fragment or reading.continues or is_a_via):
            return answer
        avoided = said.wish.avoided + wish.avoided
        described = said.route and self._answers.city and not said.is_an_errand
        if described and (linked or earlier.fragment == _THEN):
            return self._amended(Wish(rest, avoided, said.route), turn)
        text = f'{said.wish.text.rstrip(".!?… ")}{earlier.fragment or ", "}{wish.text}'
        return self._amended(replace(said.wish, text=text, avoided=avoided), turn)

    def _amended(self, wish: Wish, turn: _Turn) -> Answer:
        return self._alone(wish, turn, amends=True)[0]

    def _alone(
        self, wish: Wish, turn: _Turn, *, amends: bool
    ) -> tuple[Answer, StreetReading | None]:
        start = turn.earlier.start if turn.earlier and amends else turn.pose
        answer, reading = self._answers.answer(wish, start, turn.home, turn.always_move)
        cut_off = reading is not None and 'unfinished' in reading.tags and not turn.always_move
        errand = self._answers.city and reading and reading.is_an_errand and not wish.after
        directions = Directions(start, _Said(wish, answer.route, bool(errand)), ' ' * cut_off)
        return replace(answer, directions=directions, amends=amends), reading


def _both(route: Route, reading: Reading) -> bool:
    """Whether both readers hear the same places to go to, and nothing else."""
    steps = [step for step in reading.steps if step.act not in (*DESCRIPTIONS, *SIGNALS)]
    return 0 < len(steps) == len(route.ties) and all(
        step.act == 'go' and not step.timing and {*step.words('place')} & {*tie.words.split()}
        for step, tie in zip(steps, route.ties, strict=True)
    )


def _is_chatter(reading: Reading) -> bool:
    idle = all(
        step.act in (*DESCRIPTIONS, *SIGNALS) and step.act != 'more' for step in reading.steps
    )
    return idle and not reading.unfinished and reading.confidence > _SURE
