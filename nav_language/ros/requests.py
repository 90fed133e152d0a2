"""An utterance on its way through the interpreter node."""

import time
from dataclasses import dataclass, field

from nav_language.errors import NavLanguageError
from nav_language.output.records import Record

REQUEST_TOPIC = 'nav_language/request'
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
