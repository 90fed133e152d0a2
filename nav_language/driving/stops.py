"""Pairing the two hearings of one stop: the navigator's own, and the interpreter's relay of it."""

_APART = 0.5  # The most seconds between the two.


class Stops:
    """Only the first hearing counts, or the second would end the drive that follows the stop."""

    def __init__(self) -> None:
        self._unpaired: list[tuple[float, str, bool]] = []

    def is_new(self, text: str, now: float, *, relayed: bool) -> bool:
        self._unpaired = [each for each in self._unpaired if now - each[0] < _APART]
        for each in self._unpaired:
            if each[1:] == (text, not relayed):
                self._unpaired.remove(each)
                return False
        self._unpaired.append((now, text, relayed))
        return True

    def await_relay(self, now: float) -> bool:
        """Whether the interpreter has yet to hear a stop; any route from it is then an old one."""
        return any(not relayed and now - time < _APART for time, _, relayed in self._unpaired)
