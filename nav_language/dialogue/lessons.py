"""The grammar of naming places: "this is the pantry", "call it the larder too"."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from nav_language.language.words import split_words, spoken_words
from nav_language.places.names import could_be_a_name, is_numbered, kind_of
from nav_language.world.landmark import Kind

Act = Literal['name', 'alias', 'rename', 'forget']
Tone = Literal['order', 'statement', 'aside']


@dataclass(frozen=True)
class Lesson:
    """Something said about the name of a place.

    Attributes:
        name: The name that is given, as it was spelt.
        subject: The name of the known place that is meant; empty for "this" or "it".
        sure: It can hardly be a remark, or a change to the route.
        bearing: Where the place is, in radians to the robot's left; None where it stands.
        another: It is one more of that name.
    """

    act: Act
    name: str = ''
    subject: str = ''
    sure: bool = True
    kind: Kind | None = None
    bearing: float | None = None
    another: bool = False


_LONGEST = 200
_LEAD_IN = (
    r'(?:(?:ok|okay|alright|right|so|and|now|well|hey|robot|please|just|no|actually|look|lets'
    r'|by the way|(?:can|could|would|will) you|you can|i want you to|(?:we|i) will|[,.]) )*'
)
_CLOSE = (
    r'(?: (?:please|thanks|thank you|robot|ok|okay|by the way|from now on|remember that|[,.]))*'
)
_ONLY_POLITE = re.compile(r'\b(?:can|could|would|will) you\b|, (?:ok|okay)$')
_CONTRACTIONS = {
    **{f'{word}s': f'{word} is' for word in ('that', 'here', 'it')},
    **{'youre': 'you are', 'were': 'we are'},
}
_BEARINGS = {'front': 0.0, 'ahead': 0.0, 'facing': 0.0, 'looking': 0.0, 'behind': math.pi}
_BEARINGS |= {'left': math.pi / 2, 'right': -math.pi / 2}
_NOUNS: dict[str, Kind | None] = {
    **{'room': 'room', 'door': 'door', 'thing': 'object', 'object': 'object'},
    **dict.fromkeys(('spot', 'area', 'point', 'position', 'location', 'corner'), 'area'),
    **dict.fromkeys(('place', 'one', 'outline'), None),
}
_NOUN = f'(?: (?P<noun>{"|".join(_NOUNS)}))?'
_HERE = '(?: ,)?(?: (?:right|over))? here(?: ,)?'
_PARTS = {
    'THIS': f'(?:(?:this|the current|your current|where (?:you|we) are(?: now)?|here){_NOUN}'
    f'(?:{_HERE}| (?:that )?(?:you|we) are in)?)',
    'THAT': f'(?:that|this|the(?= (?:thing|object|door) )){_NOUN}(?: there)?',
    'AWAY': r'(?:, )?(?:(?:right|just|straight|directly) )?(?P<way>in front(?: of you)?'
    r'|ahead(?: of you)?|behind you|(?:on|to) your (?:left|right))',
    'NAME': r'(?:(?P<article>the|my|our|your|another) )?(?P<name>[^,.]+?)',
    'KNOWN': r'(?:(?:the|my|our) )?(?P<subject>[^,.]+?)',
    'IT': r'(?:it|that|this(?: room| place| spot)?|(?:the|my|our) (?P<subject>[^,.]+?))',
    'CALLED': r'(?:called|named|known as)',
    'CALL': r'(?:(?:we|i) )?(?:call|name)',
    'KEEP': r'(?:remember|save|mark|store|learn|label|tag|name|record|set|add)',
    'TOO': r'(?:, )?(?:too|as well|also)',
    'DROP': r'(?:forget|delete|remove|erase|unlearn)',
}
_WORDINGS: tuple[tuple[Act, Tone, str], ...] = (
    ('alias', 'order', '{CALL} {IT} (?=the |my |our ){NAME} {TOO}'),
    ('alias', 'statement', '{CALL} it {NAME} {TOO}'),
    ('alias', 'order', '(?:(?:we|i) )?also call {IT} {NAME}'),
    ('alias', 'order', '{IT} is also {CALLED} {NAME}'),
    ('alias', 'order', '{IT} is {CALLED} {NAME} {TOO}'),
    ('alias', 'order', 'another name for {IT} is {NAME}'),
    ('rename', 'order', '(?:rename|change the name of) {IT} (?:to|as) {NAME}'),
    ('rename', 'statement', 'call it {NAME}(?: instead)?'),
    ('forget', 'order', '{DROP} the (?:name|place|landmark)(?: called)? {KNOWN}'),
    ('forget', 'order', '{DROP} {KNOWN} from (?:the|your) (?:map|memory|places|landmarks)'),
    ('forget', 'order', 'forget where {KNOWN} (?:is|was)'),
    ('forget', 'aside', '(?:forget(?: about)?|delete|unlearn) {KNOWN}'),
    ('name', 'order', '{CALL} {THAT} {AWAY} {NAME}'),
    ('name', 'order', '{KEEP} {THAT} {AWAY} as {NAME}'),
    ('name', 'order', '{KEEP} {THIS} as {NAME}'),
    ('name', 'order', '{CALL} {THIS} {NAME}'),
    ('name', 'order', '{THIS} is (?:now )?(?:{CALLED}|what (?:we|i) call) {NAME}'),
    ('name', 'statement', '(?:{THAT}|it) is {NAME} {AWAY}'),
    ('name', 'statement', '(?:{THAT} )?{AWAY}(?: ,)? is {NAME}'),
    ('name', 'statement', 'you are (?:now )?(?P<way>facing|looking at) {NAME}'),
    ('name', 'statement', '(?:remember(?: that| ,)? )?{THIS} is (?:now )?{NAME}(?:' + _HERE + ')?'),
    ('name', 'aside', '{THAT} is {NAME}'),
    ('name', 'aside', '(?:you|we) are (?:now )?(?:standing )?(?:in|at) {NAME}(?: now)?'),
)
_PATTERNS = [
    (act, tone, _LEAD_IN + wording.format(**_PARTS) + _CLOSE) for act, tone, wording in _WORDINGS
]


def lesson_in(heard: str, spelt: str = '') -> Lesson | None:
    """None unless the whole utterance is about a name.

    Args:
        spelt: The transcript as it came, if `heard` has lost its capitals and accents.
    """
    if len(heard) > _LONGEST:
        return None
    said = ' '.join(_CONTRACTIONS.get(word, word) for word in split_words(heard))
    if (spelt or heard).rstrip().endswith('?') and not _ONLY_POLITE.search(said):
        return None
    for act, tone, pattern in _PATTERNS:
        found = re.fullmatch(pattern, said)
        if found and (lesson := _lesson(act, tone, found.groupdict(''), spelt or heard)):
            return lesson
    return None


def _lesson(act: Act, tone: Tone, parts: dict[str, str], spelt: str) -> Lesson | None:
    name, article, noun = (parts.get(part, '') for part in ('name', 'article', 'noun'))
    if act == 'forget':
        return Lesson(act, subject=parts['subject'], sure=tone == 'order')
    if not could_be_a_name(name):
        return None
    kind, way = kind_of(name), parts.get('way', '').split()
    owned = any(word.endswith('s') for word in name.split()[:-1])
    definite = bool(article or (kind and (owned or is_numbered(name))))
    if name.startswith('right ') and tone == 'statement':
        tone = 'aside'  # "The right room" may be the correct one.
    if tone == 'order':
        sure = bool(definite or kind or noun)
    elif definite or kind in ('room', 'area'):
        sure = tone == 'statement' and definite and bool(kind or noun or way)
    else:
        return None
    kind = _NOUNS.get(noun) or kind
    if way and kind == 'room':
        return None  # It tells the way, as in "the kitchen is on your left".
    bearing = next((_BEARINGS[word] for word in way if word in _BEARINGS), None)
    subject = parts.get('subject', '')
    return Lesson(act, _as_spelt(name, spelt), subject, sure, kind, bearing, article == 'another')


def _as_spelt(name: str, text: str) -> str:
    """With its capitals, accents and apostrophes: "Zoë's room"."""
    pieces, words = text[-2 * _LONGEST :].split(), name.split()
    for size in range(1, len(words) + 1):
        for first in reversed(range(len(pieces))):
            run = ' '.join(pieces[first : first + size]).strip('.,;:!?"\'\u201c\u201d')
            if spoken_words(run) == words:
                return run
    return name
