"""All that is said to the interpreter, in order and once each."""

import itertools
import math
import time
from collections.abc import Callable
from contextlib import suppress

from rclpy.node import Node
from std_msgs.msg import String

from nav_language.errors import NavLanguageError
from nav_language.ros.commands import HEARD_TOPIC
from nav_language.ros.hearings import Hearings
from nav_language.ros.messages import QUEUE, json_content
from nav_language.ros.requests import REQUEST_TOPIC, TOO_MANY, Request, RequestId, Throttle
from nav_language.ros.speech import Ears


class Inbox:
    """Transcripts, those that only the navigator heard, and programs' requests.

    Args:
        on_malformed: Called with a request's id, if it has one, and why it is refused.
    """

    def __init__(
        self,
        node: Node,
        topics: tuple[str, ...],
        on_request: Callable[[Request], None],
        on_partial: Callable[[str], None],
        on_malformed: Callable[[RequestId, str], None],
    ) -> None:
        self.serials = itertools.count(1)
        self._topics, self._on_request, self._on_malformed = topics, on_request, on_malformed
        self._hearings, self._throttle = Hearings(math.inf), Throttle()
        self.ears = Ears(node, topics, self._on_transcript, on_partial)
        node.create_subscription(String, REQUEST_TOPIC, self._on_json, QUEUE)
        node.create_subscription(String, HEARD_TOPIC, self._on_relay, QUEUE)

    def _on_transcript(self, text: str, *, relayed: bool = False) -> None:
        now = time.monotonic()
        if self._hearings.pairs(text, now, relayed=relayed):
            return
        if not (relayed and self._hearings.await_relay(now)):
            self._hearings.note(text, now, relayed=relayed)
            serial = next(self.serials)
            self._admit(Request(serial, f'speech-{serial}', text))

    def _on_relay(self, message: String) -> None:
        with suppress(NavLanguageError):
            content = json_content(message)
            if content.get('topics') == list(self._topics) and isinstance(content.get('text'), str):
                self._on_transcript(content['text'], relayed=True)

    def _on_json(self, message: String) -> None:
        content = {}
        try:
            content = json_content(message)
            request = Request.from_program(next(self.serials), content)
        except NavLanguageError as error:
            self._on_malformed(content.get('id'), str(error))
        else:
            self._admit(request)

    def _admit(self, request: Request) -> None:
        if self._throttle.admits(request):
            self._on_request(request)
        else:
            self._on_malformed(request.name, TOO_MANY)
