"""Marked utterances varied as speech varies them, with a label for every word."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from nav_language.indoor.labels import ANCHORS, CUE, EARLIER, IN_ORDER, MOTIONS, NO_ROLE, SIGNALS
from nav_language.indoor.words import DANGLING, FEATURES, PRONOUNS
from nav_language.language.lexicon import groups, sound_alikes
from nav_language.language.words import PUNCTUATION, split_words
from nav_language.training.indoor.markup import Piece

_NAMING = ('place', *ANCHORS)
_LABELS = (*'abcdefghk123456789', 'two', 'three', 'four', 'eight', '12', '19', '104', 'number 2')
_JOINTS = ('.', '.', '. then', ', then', 'and then', ', and', '. after that')
_ORDERINGS = (
    *((joint, EARLIER) for joint in (', but first', '. but before that', '. first though ,')),
    *((joint, EARLIER) for joint in ('. on the way', ', but only after you', ', after you')),
    *((joint, IN_ORDER) for joint in ('. after that', 'first , then', 'before you', ', and last')),
)
_ENDINGS = ('and stop', 'and halt', ', then stop', 'and wait', ', thanks', ', please', ', love')
_FILLERS = ('like', 'you know', 'sort of', 'okay', 'so', 'well', 'yeah', 'just', 'please')
_MIRRORED = {'left': 'right', 'right': 'left'}


@dataclass(frozen=True)
class Sample:
    """Single words with their labels, and whether the speaker was cut off."""

    words: list[Piece]
    unfinished: bool = False


class Variation:
    """Swaps names and amounts, joins and cuts utterances, and mishears words."""

    def __init__(self, utterances: Sequence[list[Piece]]) -> None:
        self._routes = [each for each in utterances if _is_route(each)]
        self._stops = [each for each in utterances if _is_one_stop(each) and each[0].act]
        self._remarks = [each for each in utterances if len(each) == 1 and each[0].step < 0]
        self._pools: dict[str, list[str]] = defaultdict(list)
        for piece in (piece for utterance in utterances for piece in utterance):
            self._pools[_pool_of(piece)].append(piece.text)
        self._names = [name for group in groups('synonyms') for name in group]
        self._known = {tuple(split_words(name)) for name in (*self._names, *self._pools['name'])}

    def vary(self, utterance: list[Piece], rng: random.Random) -> Sample:
        pieces = self._joined(utterance, rng)
        words = _words_of([self._swapped(piece, rng) for piece in pieces])
        words = self._put_on_a_map(words, rng)
        if rng.random() < 0.25:
            words = [heard for word in words for heard in _misheard(word, rng)]
        if rng.random() < 0.45:
            words = [word for word in words if word.text not in PUNCTUATION]
        return (rng.random() < 0.07 and _cut_off(words, rng)) or Sample(words)

    def _joined(self, utterance: list[Piece], rng: random.Random) -> list[Piece]:
        if not _is_route(utterance) or sum(len(piece.text) for piece in utterance) > 150:
            return utterance
        chance = rng.random()
        if chance < 0.1:
            return _join(utterance, rng.choice(_JOINTS), rng.choice(self._routes))
        if chance < 0.16 and self._remarks:
            first, second = rng.sample([utterance, rng.choice(self._remarks)], 2)
            return _join(first, '.', second)
        if chance < 0.26 and _is_one_stop(utterance) and self._stops:
            joint, timing = rng.choice(_ORDERINGS)
            second = [replace(piece, timing=timing) for piece in rng.choice(self._stops)]
            return _join(utterance, joint, second)
        if chance > 0.96:
            return _join(utterance, '', [Piece(rng.choice(_ENDINGS))])
        return utterance

    def _put_on_a_map(self, words: list[Piece], rng: random.Random) -> list[Piece]:
        """Most places are on the map, also those that are only talked about; other nouns not."""
        share, first = rng.choice((0.3, 0.8, 0.95, 0.95)), 0
        chosen: dict[tuple[str, ...], bool] = {}
        while first < len(words):
            name = self._name_at(words[first:])
            plain = len(name) == 1 and name[0] in FEATURES
            chance = 0.3 if plain else share if words[first].role else 0.7 * share
            if name and name[-1] not in PRONOUNS and chosen.setdefault(name, rng.random() < chance):
                described = len(name) > 1 and rng.random() < 0.15
                for index in range(first + described, first + len(name)):
                    words[index] = replace(words[index], on_map=True)
            first += max(len(name), 1)
        return words

    def _name_at(self, words: Sequence[Piece]) -> tuple[str, ...]:
        if words[0].role in _NAMING:
            _, span = next(groupby(words, lambda word: (word.role, word.step)))
            return tuple(word.text for word in span)
        openings = (tuple(word.text for word in words[:size]) for size in (4, 3, 2, 1))
        return next((name for name in openings if name in self._known), ())

    def _swapped(self, piece: Piece, rng: random.Random) -> Piece:
        pool = _pool_of(piece)
        if piece.role in ('dir', 'side', 'lane') and rng.random() < 0.3:
            return replace(piece, text=_MIRRORED.get(piece.text, piece.text))
        if not pool or rng.random() > 0.4:
            return piece
        text = rng.choice(self._pools[pool])
        if pool == 'name' and rng.random() < 0.4:
            text = rng.choice(self._names) + f' {rng.choice(_LABELS)}' * (rng.random() < 0.2)
        return replace(piece, text=text)


def _acts(utterance: Sequence[Piece]) -> set[str]:
    return {piece.act for piece in utterance if piece.act}


def _is_route(utterance: Sequence[Piece]) -> bool:
    acts = _acts(utterance)
    return not acts.isdisjoint(MOTIONS) and acts.isdisjoint(SIGNALS)


def _is_one_stop(utterance: Sequence[Piece]) -> bool:
    return {(piece.step, piece.act, piece.timing) for piece in utterance if piece.act} == {
        (0, 'go', '')
    }


def _pool_of(piece: Piece) -> str:
    """Which spans may stand in for a span, if any."""
    words = piece.text.lower().split()
    if piece.role in _NAMING:
        plain = {words[-1], words[-1].rstrip('s')} & {*FEATURES, *PRONOUNS}
        return '' if plain else 'name'
    if piece.role == 'amount' and re.search(r'met(re|er)|feet|foot|yard|inch', piece.text):
        return 'distance'
    return ''


def _join(first: list[Piece], joint: str, second: list[Piece]) -> list[Piece]:
    offset = 1 + max(piece.step for piece in first)
    later = [replace(each, step=each.step + offset) if each.step >= 0 else each for each in second]
    *before, last = first
    return [*before, replace(last, text=last.text.rstrip('.!?, ')), Piece(f' {joint} '), *later]


def _words_of(pieces: Sequence[Piece]) -> list[Piece]:
    words: list[Piece] = []
    for piece in pieces:
        if (
            words
            and words[-1].text.isalpha()
            and (ending := re.match(r"['\u2019](\w+)", piece.text))
        ):
            words[-1] = replace(words[-1], text=words[-1].text + ending[1])  # "[place bay]'s shut"
            piece = replace(piece, text=piece.text[ending.end() :])
        for text in split_words(f'x {piece.text} x')[1:-1]:
            if text not in PUNCTUATION:
                words.append(replace(piece, text=text))
            elif words and words[-1].text not in PUNCTUATION:
                role = NO_ROLE if piece.role == CUE else piece.role
                words.append(replace(piece, text=text, role=role))
    return words[:-1] if words and words[-1].text in PUNCTUATION else words


def _misheard(word: Piece, rng: random.Random) -> list[Piece]:
    text, chance = word.text, rng.random()
    if text in sound_alikes() and chance < (0.4 if word.role else 0.04):
        heard = split_words(rng.choice(sound_alikes()[text]))
        return [replace(word, text=each, on_map=False) for each in heard or [text]]
    if word.role in _NAMING and len(text) > 4 and chance < 0.3:
        at = rng.randrange(2, len(text) - 1)
        head, tail = text[:at], text[at:]
        slips = (f'{head} {tail}', head + tail[1:], head + head[-1] + tail, head + 'e' + tail[1:])
        return [replace(word, text=each, on_map=False) for each in rng.choice(slips).split()]
    if not word.role and text not in PUNCTUATION and chance > 0.94:
        extras = text if rng.random() < 0.6 else rng.choice(_FILLERS)
        return [word, *(replace(word, text=each, on_map=False) for each in extras.split())]
    return [word]


def _cut_off(words: list[Piece], rng: random.Random) -> Sample | None:
    """The words up to a point where directions plainly go on."""
    cuts = []
    for index, (word, following) in enumerate(pairwise(words), 1):
        to_come = {each.role for each in words[index:] if each.step == word.step}
        keeping = (
            word.role == 'place' != following.role and word.act == 'pass' and 'side' in to_come
        )
        said = {each.text for each in words[:index] if each.step == word.step}
        open_ended = word.text in DANGLING and not word.role and following.act in MOTIONS
        if open_ended or (keeping and said & {'keep', 'keeping', 'have', 'with'}):
            cuts.append(index)
    return Sample(words[: rng.choice(cuts)], unfinished=True) if cuts else None
