"""An utterance on a floor, alone or after others, made into an answer."""

from dataclasses import dataclass, replace

from nav_language.answer import STOPPED, TOO_LONG, Answer, Directions, Signal, answer_with
from nav_language.indoor.building import Building
from nav_language.indoor.grammar import overruled, reservation_in
from nav_language.indoor.grounding import Grounding
from nav_language.indoor.labels import CUE, DESCRIPTIONS, MOTIONS, SIGNALS
from nav_language.indoor.model import IndoorModel
from nav_language.indoor.naming import PlaceNames
from nav_language.indoor.script import Script, adds_to_a_route, swapped
from nav_language.indoor.snapping import snapped
from nav_language.indoor.steps import Reading, Step, read_steps
from nav_language.indoor.tasks import StepError
from nav_language.language.keywords import is_stop
from nav_language.language.words import PUNCTUATION, split_words, spoken_words
from nav_language.route import Route
from nav_language.route.floor import Floor
from nav_language.route.rejoining import rejoined
from nav_language.route.route import NoRouteError
from nav_language.world import Pose, World

MAX_STEPS = 30
_MOST_DOUBTS = 2
_LIKELIER_THAN_NOT, _SURE_ENOUGH_TO_DRIVE = 0.5, 0.9
_SIGNALS: tuple[Signal, ...] = ('pause', 'where', 'no', 'yes', 'resume')
_CHANGES = {'actually', 'instead', 'meant'}


@dataclass(frozen=True)
class _Plan:
    """The steps in force, the one that a question is open on, and where "come back" leads."""

    steps: tuple[Step, ...] = ()
    asked_about: int | None = None
    home: Pose | None = None


class FloorFollower:
    """Follows directions on one floor."""

    def __init__(
        self, world: World, floor: Floor, model: IndoorModel, min_confidence: float
    ) -> None:
        self.building = Building(floor, PlaceNames(world.landmarks, model.labeller.pieces.knows))
        self._labeller = model.labeller
        self._min_confidence = min_confidence

    def read(self, text: str) -> Reading | None:
        """None if it is too long."""
        words, names = split_words(text), self.building.places.names
        spoken = tuple(word for word in words if word not in PUNCTUATION)
        if names.is_exact(spoken):
            return Reading((Step('go', (('place', spoken),), said=' '.join(spoken)),), False, 1, '')
        on_map = names.occurrences(words)
        labels = self._labeller.label(words, on_map)
        if labels is None:
            return None
        reading = read_steps(words, snapped(words, labels, names), on_map)
        return replace(reading, steps=overruled(reading.steps, words))

    def acts_in(self, text: str) -> set[str]:
        reading = self.read(text)
        return {step.act for step in reading.steps} if reading else set()

    def answer(
        self,
        text: str,
        pose: Pose,
        earlier: Directions | None,
        home: Pose | None,
        always_move: bool,
    ) -> Answer:
        if not spoken_words(text):
            return Answer('stay')
        if earlier and earlier.fragment:
            text = f'{earlier.fragment.rstrip(".!?… ")} {text}'
        reading, words = self.read(text), spoken_words(text)
        if reading is None:
            return TOO_LONG
        acts = [step.act for step in reading.steps]
        said = [step for step in reading.steps if step.act not in SIGNALS]
        if ends_in_a_stop(acts):
            return STOPPED
        if (reading.unfinished and not always_move) or set(acts) == {'more'}:
            waiting = replace(earlier or Directions(pose), fragment=text)
            if said or (len(words) > 2 and set(acts) != {'more'}):
                return Answer('ask', 'Where to?', directions=waiting)
            # A recogniser makes a lone "the" out of noise, which must not bend the next words.
            return Answer('stay', directions=waiting if 'more' in acts else earlier)
        plan: _Plan | None = earlier.content if earlier else None
        if plan and _only_urges_on(said):
            return Answer('stay', signal='resume')
        if all(step.act in DESCRIPTIONS for step in said) or self._is_noise(said, words, plan):
            return without_directions(reading, words, earlier)
        if reservation := reservation_in(text):
            reading = replace(reading, confidence=0, doubted=reservation)
        if plan and (swap := swapped(plan.steps, said, words)):
            plan, reading = replace(plan, asked_about=swap[0]), replace(reading, steps=swap[1:])
        if not (earlier and plan and _builds_on(plan, reading.steps, words[0])):
            return self._follow(reading, _Plan(home=home), pose, always_move)
        answer = self._follow(reading, plan, earlier.start, always_move)
        only_forbids = all(step.act == 'avoid' for step in said)
        if answer.route and is_stop(text) and only_forbids:
            # "Wait, the hall is wet" does not say to go on.
            answer = replace(
                answer_with(answer.route, [STOPPED.reply]), directions=answer.directions
            )
        return replace(answer, amends=True, only_forbids=only_forbids)

    def rejoin(self, route: Route, pose: Pose, directions: Directions) -> Route:
        """What is left of a route, from where the robot now is.

        Raises:
            NoRouteError: There is no way from there.
        """
        planner, failure = self.building.floor.planner, NoRouteError()
        for keepout in Grounding(self.building, directions.content.steps, pose).keepouts(pose):
            try:
                return rejoined(planner, route, pose, keepout)
            except NoRouteError as error:
                failure = error
        raise failure

    def _follow(self, reading: Reading, plan: _Plan, start: Pose, always_move: bool) -> Answer:
        try:
            steps = Script(plan.steps, plan.asked_about).extended(reading.steps)
            if len(steps) > MAX_STEPS:
                raise NoRouteError(f'I can take at most {MAX_STEPS} steps at a time.')
            plan = _Plan(steps, None, plan.home)
            grounding = Grounding(self.building, steps, start, home=plan.home, lenient=always_move)
            route, doubts = grounding.route()
        except NoRouteError as error:
            plan = replace(plan, asked_about=error.index if isinstance(error, StepError) else None)
            return Answer('ask', f'{error} Where should I go?', directions=Directions(start, plan))
        reasons = list(doubts)[:_MOST_DOUBTS]
        if not reasons and reading.confidence < self._min_confidence:
            reasons = [f'I am not sure about "{reading.doubted}".']
        route = replace(route, confidence=reading.confidence / (1 + len(doubts)))
        plan = replace(plan, asked_about=next(iter(doubts.values()), None))
        answer = answer_with(route, [] if always_move else reasons)
        return replace(answer, directions=Directions(start, plan))

    def _is_noise(self, said: list[Step], words: list[str], plan: _Plan | None) -> bool:
        """With no verb and no known name, words are likelier noise than an unknown place."""
        if len(said) != 1 or (plan and plan.asked_about is not None):
            return False
        if said[0].act == 'fix' and not plan and not said[0].has('place'):
            return True
        name = said[0].words('place')
        return len(name) == len(words) and bool(self.building.places.named(name).doubt)


def _only_urges_on(said: list[Step]) -> bool:
    if len(said) != 1 or said[0].act != 'walk' or said[0].without(CUE).spans:
        return False
    return {'straight', 'forward', 'forwards', 'ahead'}.isdisjoint(said[0].said.split())


def without_directions(reading: Reading, words: list[str], earlier: Directions | None) -> Answer:
    """Chatter, or a word about the drive or the question."""
    acts = {step.act for step in reading.steps}
    if earlier and earlier.content and not acts and not _CHANGES.isdisjoint(words):
        question = 'I did not catch what to change. Where should I go?'
        return Answer('ask', question, directions=earlier, amends=True)
    if not acts and reading.confidence < _LIKELIER_THAN_NOT:
        question = f'I am not sure about "{reading.doubted}". Where should I go?'
        return Answer('ask', question, directions=earlier, amends=True)
    if reading.confidence < _SURE_ENOUGH_TO_DRIVE:
        acts -= {'yes', 'resume'}
    signals = [each for each in _SIGNALS if each in acts]
    directions = earlier and replace(earlier, fragment='')
    return Answer('stay', signal=signals[0] if signals else '', directions=directions)


def ends_in_a_stop(acts: list[str]) -> bool:
    return next((act for act in acts[::-1] if act in (*MOTIONS, 'fix', 'stop')), '') == 'stop'


def _builds_on(plan: _Plan, steps: tuple[Step, ...], first_word: str) -> bool:
    if all(step.act not in MOTIONS for step in plan.steps):
        return True  # So far there are only places to keep away from.
    return adds_to_a_route(steps, first_word, under_way=plan.asked_about is None)
