"""Hearing "stop", "yes" and the wake word without the model."""

import re

from nav_language.language.words import MAX_CHARACTERS, split_words, spoken_words

_HEARD = 400
_LEAD_IN = (
    'ok|okay|oh|no|hey|robot|please|now|just|and|so|right|alright|sorry|actually|emergency'
    '|full|all|(?:can|could|would|will) you|i said|you (?:can|must|should)'
)
_STOP = (
    'stop|halt|freeze|whoa|woah|cancel|abort|pause|brake|wait|stay|hold (?:on|it|up|still)'
    '|hang on|never ?mind|forget it|(?:forget|scrap|scratch) that|stand still|(?:dont|do not) move'
    '|(?:thats |that is )?(?:far |close )?enough'
    '|(?:(?:dont|do not) go any|go no) (?:further|farther)'
)
_AT_ONCE = 'at once|in (?:place|your tracks)|on the spot|for (?:a|one) (?:sec|second|moment|minute)'
_BEFORE_A_PLACE = 'for (?:me|us)|just|right|off|over|out|up|down|directly|first|there'
_PLACE = (
    'at|by|in|inside|into|near|next|beside|outside|before|after|when|once|halfway|on|opposite'
    '|behind|between|close|under|alongside|past|to|away|clear|of|left'
)
_FIRM = re.compile(r'\b(?:stop|halt|freeze|whoa|woah|abort|brake|stand still|move|stay)\b')
_WHAT_IS_CANCELLED = re.compile(r' (?:the|my|your|going|about)\b')
_CANCELS_AN_ORDER = re.compile(r'\bcancel (?!that|it|this|[,.])')
_LAST_WORD_A_STOP = re.compile(
    r'\b(?<!dont )(?<!not )(?<!never )(?<!bus )(?<!the )'
    r'(?:stop|halt|freeze|whoa|no no|quit \w+ing|dont bother|never ?mind|forget it)'
    r'(?: now| please)?$'
)
_CANCEL = re.compile(r'\b(?:cancel|abort|never ?mind|forget|scrap|scratch|bother)\b')
_GREETING = r'(?:(?:hey|hi|hello|ok|okay|oh|so|please|,) )*'
_ORDER = re.compile(rf'(?:(?:{_LEAD_IN}|,|\.) )*(?:{_STOP})\b(.*)')
_SOMEWHERE = re.compile(rf' (?:(?:{_BEFORE_A_PLACE}) )*(?!{_AT_ONCE})(?:{_PLACE}) [^,.]')
_YES = re.compile(r'(?:(?:yes|yeah|yep|yup|correct|please|do|it|go|ahead|thats|right) ?)+')
_AGREEMENT = {'yes', 'yeah', 'yep', 'yup', 'correct'}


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


def is_cancel(text: str) -> bool:
    """Whether a stop also drops the route."""
    return bool(_CANCEL.search(' '.join(split_words(text[:_HEARD]))))


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, or None if the text does not begin with it."""
    if not wake_word:
        return text
    name = '(?: ,)? '.join(map(re.escape, spoken_words(wake_word)))
    words = ' '.join(split_words(text[: 2 * MAX_CHARACTERS]))
    called = re.match(rf'{_GREETING}{name}\b[ ,.]*', words)
    return words[called.end() :] if called else None


def is_yes(words: list[str]) -> bool:
    return not _AGREEMENT.isdisjoint(words) and bool(_YES.fullmatch(' '.join(words)))
