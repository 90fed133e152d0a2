"""What an utterance means after those that came before it."""

import copy
from collections.abc import Iterable
from dataclasses import replace

from nav_language.answer import STOPPED, Answer, Directions, Signal, answer_with
from nav_language.dialogue.echoes import Echoes
from nav_language.dialogue.progress import Drive
from nav_language.dialogue.teacher import Teacher
from nav_language.interpreter.interpreter import Interpreter
from nav_language.language.keywords import (
    after_stop,
    after_wake_word,
    asks_where_to,
    calls_a_halt,
    is_cancel,
    is_yes,
    only_acknowledges,
    says_go_on,
)
from nav_language.language.words import MAX_CHARACTERS, spoken_words
from nav_language.route import Route
from nav_language.route.route import NoRouteError
from nav_language.world import Pose
from nav_language.world.geometry import wrap

_STILL_METRES, _STILL_RADIANS = 0.3, 0.3
_STAY = Answer('stay')


class Conversation:
    """New directions replace the old, unless they add to them, correct them or answer a question.

    Args:
        wake_word: Directions must begin with it. A stop never needs it, nor does an answer.
        confirm: Read every route back, and drive it only after a "yes".
        teacher: Learns the names of places; without one, "this is the pantry" is chatter.
    """

    def __init__(
        self,
        interpreter: Interpreter,
        *,
        always_move: bool = False,
        wake_word: str = '',
        confirm: bool = False,
        echoes: Echoes | None = None,
        teacher: Teacher | None = None,
    ) -> None:
        self.interpreter = interpreter
        self._always_move, self._wake_word, self._confirm = always_move, wake_word, confirm
        self._echoes, self._teacher = echoes or Echoes(), teacher
        self._home: Pose | None = None
        self._directions: Directions | None = None
        self._drive: Drive | None = None
        self._question: Answer | None = None
        self._listening = False  # The wake word is not needed for the next utterance.

    def hear(self, text: str, pose: Pose, *, addressed: bool = False) -> Answer:
        """Answer an utterance that was heard with the robot at `pose`.

        Args:
            addressed: It is known to be for the robot, and needs no wake word.
        """
        self.track(pose)
        called = after_wake_word(text, self._wake_word)
        heard, addressed = text if called is None else called, addressed or called is not None
        rest = after_stop(heard)
        if rest == '' or (rest and not addressed):
            answer = self._halt(heard)
        elif self._echoes.heard(text):
            answer = _STAY
        elif not (addressed or self._listening or (self._teacher and self._teacher.is_asking)):
            answer = self._overheard(text, pose)
        elif self._wake_word and not spoken_words(heard[:MAX_CHARACTERS]):
            self._listening |= addressed
            answer = Answer('stay', 'Yes?' if called is not None else '')
        else:
            answer = self._taught(heard, text, pose) or self._answer(heard, pose)
        ends_in_a_stop = self._is_driving and answer.outcome == 'stay' and calls_a_halt(heard)
        if ends_in_a_stop and not self._echoes.heard(text):
            answer = self._halt(heard)
        self._echoes.said(answer.reply)
        return answer

    def preview(self, text: str, pose: Pose) -> Answer:
        """What `hear` would answer, with no wake word or confirming; nothing is remembered."""
        trial = copy.copy(self)
        trial._echoes, trial._confirm = Echoes(), False
        trial._teacher = self._teacher and self._teacher.rehearsal()
        return trial.hear(text, pose, addressed=True)

    def pause(self) -> None:
        """Keep the route for "carry on": the drive has ended early, without a word."""
        self._halt('')

    def track(self, pose: Pose) -> None:
        """Note where the robot is; with that, a route that crosses itself is amended rightly."""
        drive = self._drive
        if drive and (drive.behind or not _still_at(drive.rest.start, pose)):
            self._drive = drive.at(pose)

    def forget(self) -> None:
        """Drop the directions or the open question: the drive is over, or nobody answered."""
        self._directions = self._drive = self._question = None
        self._listening = False

    def _halt(self, text: str) -> Answer:
        drive = self._drive
        self.forget()
        if self._teacher:
            self._teacher.drop()
        if drive and not is_cancel(text):
            self._drive, self._directions = replace(drive, halted=True), drive.directions
        return STOPPED

    def _overheard(self, text: str, pose: Pose) -> Answer:
        """Without the wake word nothing counts but a stop, however it is worded."""
        if not self._is_driving:
            return _STAY
        answer = self.interpreter.interpret(text, pose, earlier=self._directions)
        return self._halt(text) if answer.outcome == 'stop' or answer.signal == 'pause' else _STAY

    def _taught(self, heard: str, text: str, pose: Pose) -> Answer | None:
        if self._teacher is None:
            return None
        world, routed = self.interpreter.world, bool(self._drive or self._question)
        note = self._teacher.hear(heard, text, pose, world, routed=routed)
        if note:  # From here on a "yes" is never for a route that was offered before.
            self._question, self._listening = None, False
        return note

    def _answer(self, text: str, pose: Pose) -> Answer:
        words = spoken_words(text[:MAX_CHARACTERS])
        if self._question and is_yes(words):
            return self._signalled('yes', pose)
        if not self._question and only_acknowledges(words):
            return _STAY
        if self._drive and says_go_on(words):
            return self._signalled('resume', pose)
        if asks_where_to(words):
            return self._signalled('where', pose)
        earlier = self._directions
        if self._is_paused and words[:1] in (['and'], ['then']):
            earlier = None  # Only a correction or "carry on" takes up a route that was stopped.
        answer = self.interpreter.interpret(
            text, pose, always_move=self._always_move, earlier=earlier, home=self._home
        )
        if answer.outcome == 'stop':
            self._halt(text if after_stop(text) else 'cancel')
            return answer
        if answer.signal:
            return self._signalled(answer.signal, pose)
        if answer.outcome == 'stay':
            self._directions = answer.directions or self._directions
            self._question = None if words else self._question
            self._listening = bool(self._directions and self._directions.fragment)
            return answer
        if answer.outcome == 'ask' and self._teacher:
            misplaced = self._teacher.misplaced(text, self.interpreter.world)
            answer = replace(answer, reply=misplaced + answer.reply)
        if answer.route and (self._confirm or (self._is_paused and answer.only_forbids)):
            asking = answer_with(answer.route, ['Before I go.'])
            answer = replace(
                answer, outcome='ask', reply=asking.reply, route=None, guess=answer.route
            )
        self._directions, self._listening = answer.directions, answer.outcome == 'ask'
        if answer.route:
            return self._set_off(answer, answer.route, pose)
        self._question = answer
        waits = answer.amends or (answer.directions and answer.directions.fragment)
        self._drive = replace(self._drive, halted=True) if self._drive and waits else None
        return answer

    def _signalled(self, signal: Signal, pose: Pose) -> Answer:
        question, drive = self._question, self._drive
        if signal in ('yes', 'resume') and question and question.guess:
            return self._set_off(question, question.guess, pose)
        if signal == 'resume' and drive and self._is_paused:
            return self._go_on(replace(drive, halted=False), pose)
        if signal == 'no' and question:
            self._question = replace(question, guess=None)
            return Answer('ask', 'Where should I go?')
        if signal == 'pause' or (signal == 'no' and self._is_driving):
            return self._halt('')
        if signal == 'where':
            return Answer('stay', self._whereabouts())
        return _STAY

    def _set_off(self, answer: Answer, route: Route, pose: Pose) -> Answer:
        directions = answer.directions or Directions(route.start)
        if self._drive and answer.amends:
            return self._go_on(self._drive.amended(directions, route), pose)
        return self._go_on(Drive(directions, route), pose)

    def _go_on(self, drive: Drive, pose: Pose) -> Answer:
        """Drive what is left of a route from where the robot now is."""
        start, route = drive.directions.start, drive.rest
        self.forget()
        if drive.behind or not _still_at(start, pose):
            try:
                route = self.interpreter.rejoin(route, pose, drive.directions)
            except NoRouteError as error:
                return Answer('ask', f'{error} What is the whole route from here?')
        if route.legs:
            self._drive, self._directions, self._home = drive, drive.directions, start
        return answer_with(route, [])

    def _whereabouts(self) -> str:
        drive = self._drive
        if drive is None or not drive.rest.legs:
            return 'I am not going anywhere.'
        rest = drive.rest.description
        opening = 'I have stopped. Next would be' if drive.halted else 'My route'
        return f'{opening}: {rest[0].lower()}{rest[1:]}.'

    @property
    def _is_driving(self) -> bool:
        return self._drive is not None and not self._drive.halted

    @property
    def _is_paused(self) -> bool:
        return self._drive is not None and self._drive.halted and self._question is None


def follow(
    interpreter: Interpreter, utterances: Iterable[str], start: Pose, *, always_move: bool = False
) -> Answer:
    """Where things stand after some utterances, all said before the robot leaves the start."""
    conversation = Conversation(interpreter, always_move=always_move)
    standing = _STAY
    for text in utterances:
        answer = conversation.hear(text, start)
        if answer.outcome != 'stay':
            standing = answer
    return standing


def _still_at(start: Pose, pose: Pose) -> bool:
    turned = abs(wrap(pose.yaw - start.yaw)) > _STILL_RADIANS
    return start.distance_to(pose) <= _STILL_METRES and not turned
