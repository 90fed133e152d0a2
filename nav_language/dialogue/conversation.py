"""What an utterance means after those that came before it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from nav_language.dialogue.echoes import Echoes
from nav_language.interpreter.answer import STOPPED, Answer
from nav_language.interpreter.interpreter import MAX_CHARACTERS, Interpreter
from nav_language.language.keywords import is_stop, is_yes
from nav_language.language.words import spoken_words
from nav_language.world import Pose
from nav_language.world.geometry import wrap

_STILL_METRES, _STILL_RADIANS = 0.3, 0.3
_MOVED_ON = Answer('ask', 'I cannot add to a route under way. What is the whole route from here?')


@dataclass(frozen=True)
class _Directions:
    """The words that the robot is following or asking about, and where it heard them."""

    text: str
    start: Pose
    answer: Answer

    def takes(self, addition: Answer) -> bool:
        """Whether an utterance belongs to these directions rather than replacing them."""
        qualifies = addition.only_passes and self.answer.outcome == 'move'
        belongs = addition.continues or qualifies or self.answer.unfinished
        return belongs and addition.outcome != 'stop'

    def joined_with(self, addition: str) -> str:
        joint = ', '
        if self.answer.unfinished:
            joint = ' ' if self.answer.outcome == 'ask' else ' then '
        return f'{self.text.rstrip(".!?… ")}{joint}{addition}'


class Conversation:
    """New directions replace the old, unless they plainly add to them or answer a question."""

    def __init__(
        self, interpreter: Interpreter, *, always_move: bool = False, echoes: Echoes | None = None
    ) -> None:
        self.interpreter = interpreter
        self._always_move = always_move
        self._current: _Directions | None = None
        self._echoes = echoes or Echoes()

    def hear(self, text: str, pose: Pose) -> Answer:
        """Answer an utterance that was heard with the robot at `pose`."""
        if is_stop(text):
            self.forget()
            answer = STOPPED
        elif self._echoes.heard(text):
            answer = Answer('stay')
        else:
            answer = self._answer(text, pose)
        self._echoes.said(answer.reply)
        return answer

    def forget(self) -> None:
        """Drop the directions or the open question: the drive is over, or nobody answered."""
        self._current = None

    def _answer(self, text: str, pose: Pose) -> Answer:
        words = spoken_words(text[:MAX_CHARACTERS])
        current = self._current
        if current and current.answer.guess and is_yes(words):
            # Planned anew, since the robot may have rolled on while it asked.
            answer = self.interpreter.interpret(current.text, pose, always_move=True)
            if _places(answer) != _places(current.answer):
                answer = self._interpret(current.text, pose)
            return self._remember(current.text, pose, answer)
        answer = self._interpret(text, pose)
        if answer.outcome == 'stay':
            if current:
                unfinished = current.answer.unfinished or answer.unfinished
                guess = None if words else current.answer.guess
                waiting = replace(current.answer, unfinished=unfinished, guess=guess)
                self._current = replace(current, answer=waiting)
            return answer
        if current and current.takes(answer):
            if current.answer.outcome == 'move':
                if not _still_at(current.start, pose):
                    self.forget()
                    return _MOVED_ON
                pose = current.start  # Turns and distances count from where they were said.
            text = current.joined_with(text)
            answer = self._interpret(text, pose)
        return self._remember(text, pose, answer)

    def _interpret(self, text: str, pose: Pose) -> Answer:
        return self.interpreter.interpret(text, pose, always_move=self._always_move)

    def _remember(self, text: str, pose: Pose, answer: Answer) -> Answer:
        lasting = answer.outcome in ('move', 'ask') and len(text) <= MAX_CHARACTERS
        self._current = _Directions(text, pose, answer) if lasting else None
        return answer


def follow(
    interpreter: Interpreter, utterances: Iterable[str], start: Pose, *, always_move: bool = False
) -> Answer:
    """Where things stand after some utterances, all said before the robot leaves the start."""
    conversation = Conversation(interpreter, always_move=always_move)
    standing = Answer('stay')
    for text in utterances:
        answer = conversation.hear(text, start)
        if answer.outcome != 'stay':
            standing = answer
    return standing


def _places(answer: Answer) -> list[object]:
    route = answer.route or answer.guess
    return [waypoint.landmark for waypoint in route.waypoints if waypoint.landmark] if route else []


def _still_at(start: Pose, pose: Pose) -> bool:
    turned = abs(wrap(pose.yaw - start.yaw)) > _STILL_RADIANS
    return start.distance_to(pose) <= _STILL_METRES and not turned
