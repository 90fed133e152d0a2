"""Telling the robot's own voice from a person's."""

from difflib import SequenceMatcher

from nav_language.language.words import MAX_CHARACTERS, spoken_words

_REMEMBERED = 4
_LIKENESS = 0.8


class Echoes:
    """The latest replies. They read routes back, so a microphone could hand them in as orders."""

    def __init__(self) -> None:
        self._replies: tuple[list[str], ...] = ()

    def said(self, reply: str) -> None:
        words = spoken_words(reply)
        if words and words not in self._replies:
            self._replies = (words, *self._replies)[:_REMEMBERED]

    def heard(self, text: str) -> bool:
        """Whether a transcript is one of the replies."""
        words = spoken_words(text[:MAX_CHARACTERS])
        return any(
            words[:2] == reply[:2] and SequenceMatcher(None, words, reply).ratio() >= _LIKENESS
            for reply in self._replies
        )
