"""Cases: a start and what is said there, answered on their own."""

import math
from typing import Any

from nav_language.dialogue.conversation import follow
from nav_language.errors import NavLanguageError
from nav_language.interpreter.interpreter import Interpreter
from nav_language.output.records import Record, answer_record

MAX_UTTERANCES = 100


def id_of(case: Any) -> str | float | None:
    """The id of a case, however malformed, if it is one that JSON can hand back."""
    name = case.get('id') if isinstance(case, dict) else None
    usable = isinstance(name, str | int) or (isinstance(name, float) and math.isfinite(name))
    return name if usable else None


def answer_case(interpreter: Interpreter, case: Any, *, always_move: bool = False) -> Record:
    """Answer a case from its `start` and `utterances` alone.

    Raises:
        NavLanguageError: The case is malformed.
    """
    if not isinstance(case, dict):
        raise NavLanguageError('a case must be a JSON object')
    if case.get('id') != id_of(case):
        raise NavLanguageError('id must be a text or a number')
    utterances = case.get('utterances')
    if not isinstance(utterances, list) or not all(isinstance(text, str) for text in utterances):
        raise NavLanguageError('utterances must be a list of texts')
    if len(utterances) > MAX_UTTERANCES:
        raise NavLanguageError(f'a case may have at most {MAX_UTTERANCES} utterances')
    start = interpreter.world.pose(case.get('start', ()))
    answer = follow(interpreter, utterances, start, always_move=always_move)
    return {'id': id_of(case), **answer_record(answer, start, interpreter.world)}
