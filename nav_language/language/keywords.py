"""Hearing "stop", "yes" and the wake word without the model."""

import re
from enum import Flag, auto

from nav_language.language.words import MAX_CHARACTERS, split_words, spoken_words

_HEARD = 400
_LEAD_IN = (
    'ok|okay|oh|no|hey|robot|please|now|just|and|so|right|alright|sorry|actually|emergency'
    '|full|all|(?:can|could|would|will) you|i said|you (?:can|must|should)'
)


class _Use(Flag):
    OPENS = auto()  # Stops the robot at the start of an utterance.
    FIRM = auto()  # Nothing that follows it counts.
    CLOSES = auto()  # Stops the robot at the end of words that gave no directions.
    CANCELS = auto()  # Also drops the route.


_STOPS = {
    'stop|halt|freeze|whoa': _Use.OPENS | _Use.FIRM | _Use.CLOSES,
    'woah|brake|stay|stand still|(?:dont|do not) move': _Use.OPENS | _Use.FIRM,
    'abort': _Use.OPENS | _Use.FIRM | _Use.CANCELS,
    'never ?mind|forget it': _Use.OPENS | _Use.CLOSES | _Use.CANCELS,
    'cancel|(?:forget|scrap|scratch) that': _Use.OPENS | _Use.CANCELS,
    'pause|wait|hold (?:on|it|up|still)|hang on': _Use.OPENS,
    '(?:thats |that is )?(?:far |close )?enough': _Use.OPENS,
    '(?:(?:dont|do not) go any|go no) (?:further|farther)': _Use.OPENS,
    r'no no|quit \w+ing|dont bother': _Use.CLOSES,
    'forget|scrap|scratch|bother': _Use.CANCELS,
}


def _stops(use: _Use) -> str:
    return '(?:' + '|'.join(phrases for phrases, uses in _STOPS.items() if use in uses) + ')'


_AT_ONCE = 'at once|in (?:place|your tracks)|on the spot|for (?:a|one) (?:sec|second|moment|minute)'
_BEFORE_A_PLACE = 'for (?:me|us)|just|right|off|over|out|up|down|directly|first|there'
_PLACE = (
    'at|by|in|inside|into|near|next|beside|outside|before|after|when|once|halfway|on|opposite'
    '|behind|between|close|under|alongside|past|to|away|clear|of|left'
)
_FIRM = re.compile(rf'\b{_stops(_Use.FIRM)}\b')
_WHAT_IS_CANCELLED = re.compile(r' (?:the|my|your|going|about)\b')
_CANCELS_AN_ORDER = re.compile(r'\bcancel (?!that|it|this|[,.])')
_MEANT = r'\b(?<!dont )(?<!not )(?<!never )(?<!bus )(?<!the )'
_LAST_WORD_A_STOP = re.compile(rf'{_MEANT}{_stops(_Use.CLOSES)}(?: now| please)?$')
_INSISTED = re.compile(
    rf'{_MEANT}(?:{_stops(_Use.OPENS)}|{_stops(_Use.CLOSES)}) (?={_stops(_Use.OPENS)}\b)'
)
_CANCEL = re.compile(rf'\b{_stops(_Use.CANCELS)}\b')
_GREETING = r'(?:(?:hey|hi|hello|ok|okay|oh|so|please|,) )*'
_ORDER = re.compile(rf'(?:(?:{_LEAD_IN}|,|\.) )*{_stops(_Use.OPENS)}\b(.*)')
_SOMEWHERE = re.compile(rf' (?:(?:{_BEFORE_A_PLACE}) )*(?!{_AT_ONCE})(?:{_PLACE}) [^,.]')
_YES = re.compile(r'(?:(?:yes|yeah|yep|yup|correct|please|do|it|go|ahead|thats|right) ?)+')
_COURTESY = r'(?:(?:ok|okay|now|please|all right|alright|you can|just|robot|then) ?)*'
_GO_ON = re.compile(
    rf'{_COURTESY}(?:carry on|go on|go ahead|continue|resume|keep going|try again) ?{_COURTESY}'
)
_WHERE = re.compile(
    rf'{_COURTESY}where (?:are|were) (?:you|we) (?:going|heading|headed|off to) ?{_COURTESY}'
)
_AGREEMENT = {'yes', 'yeah', 'yep', 'yup', 'correct'}
_ACKNOWLEDGING = _AGREEMENT | {
    *('right', 'all', 'thats', 'ok', 'okay', 'oh', 'thanks', 'thank', 'you', 'cheers', 'good'),
    *('great', 'fine', 'lovely', 'perfect', 'got', 'it', 'i', 'see', 'very', 'much', 'robot'),
}


def is_stop(text: str) -> bool:
    """Whether the text opens with an order to stop now; "stop at the fridge" is none."""
    return after_stop(text) is not None


def after_stop(text: str) -> str | None:
    """None if the text does not open with a stop, and else the words to read on with.

    "Wait" or "never mind" may lead in to a correction; after "stop" or "halt" nothing counts.
    """
    words = ' '.join(split_words(text[:_HEARD]))
    order = _ORDER.match(words)
    if order is None or _SOMEWHERE.match(order[1]):
        return None
    final = _FIRM.search(words[: order.start(1)]) or _WHAT_IS_CANCELLED.match(order[1])
    final = final or _CANCELS_AN_ORDER.search(words)
    return '' if final else order[1].strip(' ,.')


def calls_a_halt(text: str) -> bool:
    """Whether words that gave no directions end in a stop: "you're going the wrong way, halt"."""
    return bool(_LAST_WORD_A_STOP.search(' '.join(spoken_words(text[:_HEARD]))))


def partial_stops(text: str, wake_word: str) -> bool:
    """Whether an unfinished transcript is reason to halt before the final one comes.

    A stop that opens it is, though it may yet become "stop at the fridge". Further on it must be
    insisted on ("stop stop") or follow the wake word, for directions often end in "and stop".
    """
    if is_stop(after_wake_word(text, wake_word) or text):
        return True
    latest = ' '.join(spoken_words(text[-_HEARD:]))
    cues = list(_INSISTED.finditer(latest))
    if name := ' '.join(spoken_words(wake_word)):
        cues += re.finditer(rf'{_MEANT}{re.escape(name)} ', latest)
    return any(is_stop(latest[cue.end() :]) for cue in cues)


def is_cancel(text: str) -> bool:
    """Whether a stop also drops the route."""
    return bool(_CANCEL.search(' '.join(split_words(text[:_HEARD]))))


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, or None if the text does not begin with it."""
    if not wake_word:
        return text
    name = '(?: ,)? '.join(map(re.escape, spoken_words(wake_word)))
    words, unread = ' '.join(split_words(text[:MAX_CHARACTERS])), text[MAX_CHARACTERS:]
    called = re.match(rf'{_GREETING}{name}\b[ ,.]*', words)
    if called is None:
        return None
    # Overlong words stay overlong, or only their beginning would be obeyed.
    return words[called.end() :].ljust(MAX_CHARACTERS if unread else 0) + unread


def says_go_on(words: list[str]) -> bool:
    return bool(_GO_ON.fullmatch(' '.join(words)))


def asks_where_to(words: list[str]) -> bool:
    return bool(_WHERE.fullmatch(' '.join(words)))


def only_acknowledges(words: list[str]) -> bool:
    """Whether any "right" in them is that of "right, thanks"."""
    return len(words) > 1 and 'right' in words and _ACKNOWLEDGING.issuperset(words)


def is_yes(words: list[str]) -> bool:
    return not _AGREEMENT.isdisjoint(words) and bool(_YES.fullmatch(' '.join(words)))
