"""Pairing the two hearings of one utterance: a node's own, and the other node's relay of it."""

from collections import deque

_RELAY_SECONDS = 0.5
_REMEMBERED = 500


class Hearings:
    """Only the first of a pair counts.

    Args:
        memory: Seconds after which a hearing no longer waits for its twin.
    """

    def __init__(self, memory: float = _RELAY_SECONDS) -> None:
        self._memory = memory
        self._unpaired: deque[tuple[float, int, bool]] = deque(maxlen=_REMEMBERED)

    def pairs(self, text: str, now: float, *, relayed: bool) -> bool:
        """Whether this is the second hearing, which is then forgotten with the first."""
        twin = (hash(text), not relayed)
        for each in self._unpaired:
            if each[1:] == twin and now - each[0] < self._memory:
                self._unpaired.remove(each)
                return True
        return False

    def note(self, text: str, now: float, *, relayed: bool) -> None:
        self._unpaired.append((now, hash(text), relayed))

    def await_relay(self, now: float) -> bool:
        """Whether the other node lags behind this one, so that what it sends now is older."""
        return any(
            not relayed and now - time < _RELAY_SECONDS for time, _, relayed in self._unpaired
        )
