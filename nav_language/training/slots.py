"""Filling a wording's slots with places and amounts, each word with its tag."""

import random
import re
from functools import lru_cache

from nav_language.interpreter.tags import EARLIER
from nav_language.language.words import split_words
from nav_language.training.templates import choose, draw

Tagged = list[tuple[str, str]]
_PIECE = re.compile(r'\{(\w+)(<?)\}|\[([^:\]]+):(\w+)\]|([^{\[]+)')
_SIDED = ('keep', 'angle', 'degrees', 'sideways')
_NOUNS = ('items', 'places', 'rooms', 'shops')
_OPPOSITE = {'left': 'right', 'right': 'left'}
_DISTANCE = (
    '((one|two|three|four|five|ten|twenty|2|3|1.5|40|two and a half) (metres|meters|m|feet)'
    '|half a metre|a yard)'
)
_FILLERS = {
    'count': '(two|three|four|five|six|2|3|ten)',
    'nth': '(first|second|third|fourth|fifth|2nd)',
    'length': _DISTANCE,
}
_SPINS = {'left': '(anticlockwise|counterclockwise|counter-clockwise|anti-clockwise)'}
_DETERMINER = '(the|the|the|the|the|the|the|the|the|the|||||||my|your|that|this|our)'
_NEAR = "(by|near|next to|beside|nearest|closest to|that is by|(that's|which is) (near|next to))"


class SlotFiller:
    """Fills the slots of one clause; all its mentions of a side agree."""

    def __init__(self, rng: random.Random, *, indoors: bool) -> None:
        self._rng = rng
        self._indoors = indoors
        self._way = rng.choice(('left', 'right'))

    def fill(self, template: str, tag: str = 'none') -> Tagged:
        """Words with their tags; `tag` goes to those that no slot or mark speaks for."""
        tagged: Tagged = []
        pieces = _PIECE.findall(choose(template, self._rng))
        plain = {'none'} if any(piece[0] in _SIDED for piece in pieces) else {'none', 'side'}
        for slot, earlier, marked, mark, text in pieces:
            if slot:
                filled = self._slot(slot, EARLIER if earlier else '')
                tagged += [(word, tag if own in plain else own) for word, own in filled]
            elif marked:
                tagged += _tagged(marked, 'turn_around' if mark == 'around' else mark)
            else:
                tagged += _tagged(text, tag)
        return tagged

    def _slot(self, slot: str, earlier: str) -> Tagged:
        way, rng = self._way, self._rng
        places = {'go': 'go', 'past': 'pass', 'keep': f'pass_{way}', 'face': 'face'}
        if slot in places:
            return self._destination(places[slot] + earlier)
        if slot in ('thing', 'near'):
            return self._place('near' if slot == 'near' else 'none')
        if slot == 'item' and rng.random() < 0.1:
            return self._place('none')
        if slot in ('item', 'person'):
            return _tagged(draw('items' if slot == 'item' else 'people', rng), 'none')
        if slot == 'name':
            return _tagged(self._name(), 'none')
        text, tag = {
            'way': (way, 'side'),
            'lane': (way, 'side'),
            'side': (_OPPOSITE[way], 'side'),
            'spin': (_SPINS.get(way, 'clockwise'), 'side'),
            'turn': (way, f'turn_{way}'),
            'angle': ('(ninety degrees|45 degrees|a quarter turn|180 degrees)', f'turn_{way}'),
            'degrees': ('(ninety|45|thirty|one eighty)', f'turn_{way}'),
            'forward': (_DISTANCE, 'forward'),
            'backward': (_DISTANCE, 'backward'),
            'sideways': (_DISTANCE, f'step_{way}'),
        }.get(slot) or (_FILLERS[slot], 'none')
        tag += earlier
        if tag not in ('none', 'side') and slot != 'turn' and rng.random() < 0.08:
            return self.fill('(about|roughly|exactly|around|another|just)') + self.fill(text, tag)
        return self.fill(text, tag)

    def _destination(self, tag: str) -> Tagged:
        """A place that a step goes to, sometimes with words that say which one."""
        roll = self._rng.random()
        if roll < 0.04:
            return [
                *self.fill('(the|the|your|) ([nearest:nearest]|[closest:nearest])'),
                *_tagged(self._name(), tag),
            ]
        if roll < 0.08:
            return self._place(tag) + self.fill(_NEAR) + self._place('near')
        if roll < 0.11:
            room = draw('rooms' if self._indoors else 'roads', self._rng)
            where = self.fill('in the' if self._indoors else 'on') + _tagged(room, 'near')
            return self._place(tag) + where
        if roll < 0.13 and self._indoors:
            room, thing = draw('rooms', self._rng), draw('places', self._rng)
            return self.fill('the') + _tagged(room, 'near') + _tagged(thing, tag)
        return self._place(tag)

    def _place(self, tag: str) -> Tagged:
        roll, name = self._rng.random(), self._name()
        if roll < 0.04:
            return self.fill(f'{name} (number|||) (a|b|f|k|one|two|4|7|19|205)', tag)
        if roll < 0.09:
            name = f'{draw("modifiers", self._rng)} {name}'
        elif roll < 0.14 and tag != 'none':  # A place that no map has may be called anything.
            name = draw(self._rng.choice(_NOUNS), self._rng).split()[-1]
        return self.fill(_DETERMINER) + self.fill(name, tag)

    def _name(self) -> str:
        files = (
            ('places', 'places', 'rooms') if self._indoors else (*['shops'] * 8, 'roads', 'rooms')
        )
        return draw(self._rng.choice(files), self._rng)


def _tagged(text: str, tag: str) -> Tagged:
    return [(word, tag) for word in _words(text)]


@lru_cache(maxsize=100_000)
def _words(text: str) -> list[str]:
    # The words on either side keep commas at the edges of the text from being trimmed.
    return split_words(f'x {text} x')[1:-1]
