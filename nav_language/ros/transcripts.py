"""What the messages of speech recognisers say."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

PLAIN = 'std_msgs/msg/String'
LIVE_SPEECH = 'hri_msgs/msg/LiveSpeech'


class Transcript(NamedTuple):
    text: str
    final: bool = True


def _plain(message: Any) -> Transcript:
    """Text as it is, or one of Vosk's results in JSON."""
    if message.data.lstrip().startswith('{'):
        with suppress(ValueError, RecursionError):
            result = json.loads(message.data)
            for key in ('partial', 'text'):
                if isinstance(result.get(key), str):
                    return Transcript(result[key], final=key == 'text')
            return Transcript('')  # Field names and rival guesses are not to be obeyed.
    return Transcript(message.data)


READERS: dict[str, Callable[[Any], Transcript]] = {
    PLAIN: _plain,
    LIVE_SPEECH: lambda said: Transcript(said.final or said.incremental, final=bool(said.final)),
    'whisper_msgs/msg/Transcription': lambda said: Transcript(said.text),
    'rai_interfaces/msg/HRIMessage': lambda said: Transcript(said.text),
}
