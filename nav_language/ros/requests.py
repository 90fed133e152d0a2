"""An utterance on its way through the interpreter node."""

import time
from collections import deque
from dataclasses import dataclass, field

from nav_language.errors import NavLanguageError
from nav_language.language.keywords import calls_a_halt, is_stop
from nav_language.output.records import Record

REQUEST_TOPIC = 'nav_language/request'
MAX_UTTERANCES, WITHIN_SECONDS = 100, 5.0
TOO_MANY = f'over the limit of {MAX_UTTERANCES} utterances in {WITHIN_SECONDS:g} seconds'
RequestId = str | int | None


@dataclass(frozen=True)
class Request:
    """`serial` rises with every utterance; `name` is the id that goes out.

    `stopped` says that it opens with a stop, which has been carried out already.
    """

    serial: int
    name: RequestId
    text: str
    spoken: bool = True
    preview: bool = False
    stopped: bool = False
    heard_at: float = field(default_factory=time.monotonic)

    @classmethod
    def from_program(cls, serial: int, content: Record) -> 'Request':
        """Unknown fields are refused, since a misspelt "preview" would drive the robot."""
        text, preview = content.get('text'), content.get('preview', False)
        if set(content) - {'version', 'id', 'text', 'preview'}:
            raise NavLanguageError('a request has only the fields version, id, text and preview')
        if not isinstance(text, str) or not isinstance(preview, bool):
            raise NavLanguageError('a request needs a text, and preview must be true or false')
        return cls(serial, content.get('id'), text, spoken=False, preview=preview)


class Throttle:
    """Holds utterances to a rate, so that a runaway publisher builds up no backlog."""

    def __init__(self) -> None:
        self._admitted: deque[float] = deque(maxlen=MAX_UTTERANCES)

    def admits(self, request: Request) -> bool:
        """A stop always gets through."""
        times = self._admitted
        if len(times) < MAX_UTTERANCES or request.heard_at - times[0] >= WITHIN_SECONDS:
            times.append(request.heard_at)
            return True
        return not request.preview and (is_stop(request.text) or calls_a_halt(request.text))
