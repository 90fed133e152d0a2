"""Hearing "stop" and "yes" without the model."""

import re

from nav_language.language.words import split_words

_HEARD = 400
_LEAD_IN = (
    'ok|okay|oh|no|hey|robot|please|now|just|and|so|right|alright|sorry|actually|emergency'
    '|full|all|(?:can|could|would|will) you|i said|you (?:can|must|should)'
)
_STOP = (
    'stop|halt|freeze|whoa|woah|cancel|abort|pause|brake|wait|stay|hold (?:on|it|up|still)'
    '|hang on|never ?mind|forget it|stand still|(?:dont|do not) move'
)
_AT_ONCE = 'at once|in (?:place|your tracks)|on the spot|for (?:a|one) (?:sec|second|moment|minute)'
_BEFORE_A_PLACE = 'for (?:me|us)|just|right|off|over|out|up|down|directly|first|there'
_PLACE = (
    'at|by|in|inside|into|near|next|beside|outside|before|after|when|once|halfway|on|opposite'
    '|behind|between|close|under|alongside|past|to|away|clear|of|left'
)
_ORDER = re.compile(rf'(?:(?:{_LEAD_IN}|,|\.) )*(?:{_STOP})\b(.*)')
_SOMEWHERE = re.compile(rf' (?:(?:{_BEFORE_A_PLACE}) )*(?!{_AT_ONCE})(?:{_PLACE}) [^,.]')
_YES = re.compile(r'(?:(?:yes|yeah|yep|yup|correct|please|do|it|go|ahead|thats|right) ?)+')
_AGREEMENT = {'yes', 'yeah', 'yep', 'yup', 'correct'}


def is_stop(text: str) -> bool:
    """Whether the text opens with an order to stop now; "stop at the fridge" is none."""
    order = _ORDER.match(' '.join(split_words(text[:_HEARD])))
    return order is not None and not _SOMEWHERE.match(order[1])


def is_yes(words: list[str]) -> bool:
    return not _AGREEMENT.isdisjoint(words) and bool(_YES.fullmatch(' '.join(words)))
