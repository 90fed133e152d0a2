"""Cues gathered into orders."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from nav_language.interpreter.plain.cues import Cues
from nav_language.interpreter.plain.orders import SIDES, Order, Spot, Verb
from nav_language.interpreter.plain.sequence import Phrase, orders_of
from nav_language.interpreter.plain.vocabulary import COMPASS

_COUNT = r'(?:(?:next )?[ON]\d+|next|one)'
_NAME = r'[SPU]\d+'
_SIDE = r'(?:leftside|rightside)'
_PLACE = rf'[PU]\d+(?: {_SIDE})?'
_TURNING = (
    rf'(?:{_COUNT} (?:(?:street|turn|one|path) )?|(?:street|turn|path) (?={_SIDE}))'
    r'(?:left|right)(?:side)?(?: turn)?'
)
_NOUNS = r'junction|crossroads|block|light|roundabout|fork|bridge|tunnel|mainroad'
_AT_IT = rf'(?: (?:of|with|at) {_NAME}(?: and [SU]\d+)?)?'
_SPOT = (
    rf'(?P<spot>{_TURNING}'
    rf'|(?:it )?(?:{_COUNT} )?(?:{_NOUNS}){_AT_IT}(?: {_SIDE})?'
    rf'|{_COUNT} (?:street|one|turn)'
    rf'|(?:(?:street|it) )?end(?: of (?:it )?(?:street|block|it|{_NAME}))?'
    rf'|{_NAME}(?: junction)?(?: is)?(?: {_SIDE})?'
    r'|D\d+|O\d+|next)'
)
_ONTO = r'(?: (?:onto|on|at|to|follow(?= S)) (?P<street>[SU]\d+))?'
_EXIT = r'(?:exit(?: (?:of |on |at )?roundabout)?|turn (?:of )?roundabout)'
_THAT = rf'{_COUNT}(?: one| turn| street)?|it(?! at)'
_MANNER = r'(?:(?:turn|take|go|bear|keep|fork|sharp) )*'
_ALONG = r'(?:(?:turn|go|keep|straight) )*(?:(?:follow|on|onto|take) )+'
_RULES = tuple(
    (name, re.compile(f'(?:{pattern}) '))
    for name, pattern in (
        ('break', r'[,.]|and'),
        ('around', r'turn around'),
        ('exit', rf'(?:(?:take|at|to|go) )*(?P<count>[ON]\d+|next) {_EXIT}{_ONTO}'),
        ('exit', rf'(?:take )?exit (?P<count>N\d+|one){_ONTO}'),
        ('curve', r'(?:street |it )?curve (?:around )?(?P<side>left|right)(?:side)?'),
        ('turning', rf'(?:(?:take|turn|go|onto|follow) )*(?P<spot>{_TURNING}){_ONTO}'),
        ('turn', rf'{_MANNER}(?P<side>left|right)(?! junction)(?: turn| fork)?{_ONTO}'),
        ('turn', rf'(?:take|turn onto) (?P<street>S\d+) (?P<side>{_SIDE})'),
        ('that', rf'(?:take|turn onto) (?P<spot>{_THAT})(?! junction){_ONTO}'),
        ('head', rf'(?:(?:turn|go|follow) )*(?P<point>{"|".join(COMPASS)})'),
        ('follow', rf'{_ALONG}(?P<spot>S\d+|(?<!follow )U\d+|it(?! junction))'),
        ('follow', r'(?P<spot>S\d+)(?= to )'),
        ('offset', rf'(?P<distance>D\d+) (?P<word>pass|after|before) {_SPOT}'),
        ('pass', rf'(?P<word>straight (?:on )?at|skip|pass|after (?:go )?pass|after) {_SPOT}'),
        ('pass', r'(?P<word>after|pass) (?P<spot>it)(?= [,.]| and| turn| stop| take)'),
        ('pass', r'(?P<word>skip) (?P<spot>street|turn)'),
        ('note', rf'(?:with|keep|follow|is) (?P<spot>{_PLACE})'),
        ('note', rf'(?<!stop )is (?:after|before|pass) (?P<spot>{_PLACE})'),
        ('before', rf'before (?:(?:go|to) )*{_SPOT}'),
        ('towards', rf'towards {_SPOT}'),
        ('reach', rf'(?P<word>(?:(?:when|go|to|at|see|in|for|is|on) )*){_SPOT}'),
        ('reach', r'(?P<word>at) (?P<spot>it)(?= [,.]| and| turn| stop| take)'),
        ('thither', r'thither'),
        ('straight', r'straight|pass'),
        ('stop', r'stop'),
        (
            'idle',
            r'go|follow|keep|on|street|it|is|when|for|to|at|take(?! street)|in|of|see|one|with',
        ),
    )
)
_COMMANDING = re.compile(
    r' (?:go|turn|take|follow|stop|pass|left|right|exit|thither|to|block|[DO]\d+) '
)
_VITAL = re.compile(r'(?:take|left|right|exit|N\d+) ')
_BARE_COUNT = re.compile(r'(?:go )?(?:O\d+|next) ')  # "Go first" counts nothing.
_SIZES = {'bear': 35, 'keep': 20, 'fork': 35, 'sharp': 135}
_SIMPLE: tuple[Verb, ...] = ('around', 'follow', 'note', 'towards', 'straight', 'stop')


@dataclass(frozen=True)
class Script:
    """Orders, and how many words had no part in them."""

    orders: list[Order]
    unread: int


def script_of(cues: Cues) -> Script | None:
    """None if the words command nothing, hold a negation, or go on after the stop."""
    if 'not' in cues.text.split() or not _COMMANDING.search(cues.text):
        return None
    phrases: list[Phrase] = []
    position, begun, unread, goes_on = 0, 0, cues.unread, False
    while position < len(cues.text):
        for name, pattern in _RULES:
            if match := pattern.match(cues.text, position):
                if name == 'reach' and _BARE_COUNT.fullmatch(match[0]):
                    return None
                position = match.end()
                for phrase in _phrases(name, match, cues):
                    order = phrase.order and replace(phrase.order, said=cues.said(begun, position))
                    phrases.append(replace(phrase, order=order))
                    begun = position
                moving = match[0] in ('go ', 'follow ', 'keep ')
                goes_on = moving or (goes_on and name in ('idle', 'break', 'stop'))
                break
        else:
            if _VITAL.match(cues.text, position):
                return None
            position, unread = cues.text.index(' ', position) + 1, unread + 1
    orders = orders_of(phrases)
    if orders and goes_on and orders[-1].verb in ('turn', 'exit'):
        orders.append(Order('straight'))  # "Turn left and carry on" does not end at the corner.
    return Script(orders, unread) if orders else None


def _phrases(rule: str, match: re.Match[str], cues: Cues) -> Iterator[Phrase]:
    found = {key: value or '' for key, value in match.groupdict().items()}
    spot = _spot(found.get('spot', ''), cues)
    onto = _spot(found.get('street', ''), cues).names
    words = found.get('word', '').split()
    if rule == 'break':
        yield Phrase(None)
    elif rule == 'exit':
        yield Phrase(Order('exit', Spot('turning', _count(found['count']), onto)))
    elif rule == 'turning':
        yield Phrase(Order('turn', replace(spot, names=onto), math.pi / 2))
    elif rule == 'that':
        turning = replace(spot, noun='that', names=onto)
        yield Phrase(Order('turn', turning, math.pi / 2))
    elif rule in ('turn', 'curve'):
        sizes = [_SIZES[word] for word in match[0].split() if word in _SIZES]
        turning = Spot('turning', names=onto, side=SIDES[found['side']])
        angle = math.radians(sizes[0] if sizes else 90)
        yield Phrase(Order('turn', turning, angle, optional=rule == 'curve' or 'keep' in match[0]))
    elif rule == 'head':
        yield Phrase(Order('head', angle=COMPASS.index(found['point']) * math.pi / 4))
    elif rule == 'offset':
        metres = _spot(found['distance'], cues).metres * (-1 if words == ['before'] else 1)
        yield Phrase(Order('reach', replace(spot, metres=metres)), places=True)
    elif rule == 'pass':
        verb: Verb = 'reach' if spot.noun == 'distance' or 'block' in match[0] else 'pass'
        yield Phrase(Order(verb, spot), places=words[0] == 'after')
        yield from [Phrase(Order('straight'))] * (words == ['skip'])
    elif rule == 'reach':
        seen = spot.noun in ('place', 'unknown') and {'to', 'at', 'when'}.isdisjoint(words)
        places = bool({'at', 'when', 'in', 'on'} & set(words)) and words[:1] != ['go']
        verb = ('pass' if 'see' in words else 'note') if seen else 'reach'
        order = Order(verb, spot, freely=words[-1:] == ['to'], optional=seen)
        yield Phrase(order, places, bare=spot.noun == 'street' and not words)
    elif rule == 'thither':
        yield Phrase(Order('reach', freely=True))
    elif rule == 'before':
        yield Phrase(Order('before', spot), places=True)
    elif rule != 'idle':
        verbs: dict[str, Verb] = {each: each for each in _SIMPLE}
        yield Phrase(Order(verbs[rule], spot))


def _count(word: str) -> int:
    return 1 if word in ('next', 'one') else int(word[1:])


def _spot(text: str, cues: Cues) -> Spot:
    words = text.split()
    if not words or words == ['it']:
        return Spot('')
    names = tuple(cues.names[int(word[1:])] for word in words if word[0] in 'SPU')
    side = next((SIDES[word] for word in words if word in SIDES), 0)
    counts = [_count(word) for word in words if re.fullmatch(r'[ON]\d+|next|one', word)]
    count, ordinal = max(counts, default=0), 'O' in text
    if words[0][0] == 'D':
        return Spot('distance', metres=cues.distances[int(words[0][1:])])
    if words[0][0] in 'SPU':
        return Spot({'S': 'street', 'P': 'place', 'U': 'unknown'}[words[0][0]], 0, names, side)
    if re.fullmatch(_TURNING, text):
        return Spot('path' if 'path' in words else 'turning', count, side=side, ordinal=ordinal)
    if 'end' in words:
        return Spot('junction', 1) if 'block' in words else Spot('end', names=names)
    nouns = [word for word in words if re.fullmatch(f'{_NOUNS}|street|turn', word)]
    noun = 'junction' if {'block', 'street', 'turn'} & set(nouns) else [*nouns, 'one'][0]
    return Spot(
        'this' if words[0] == 'it' and not count else noun, count, names, side, ordinal=ordinal
    )
