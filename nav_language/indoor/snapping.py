"""Labels made to agree with the names on the map and with how numbers are read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nav_language.indoor.labels import ANCHORS, ROLES
from nav_language.indoor.naming import PlaceNames
from nav_language.indoor.reader import Labels
from nav_language.language.numbers import read_quantity
from nav_language.language.words import PUNCTUATION

_NAMING = [ROLES.index(role) for role in ('place', *ANCHORS)]
_MEASURING = [ROLES.index(role) for role in ('amount', 'about')]
_LONGEST_NAME = 6
_AFTER_A_NAME = {*PUNCTUATION, 'please', 'thanks', 'then', 'and', 'now'}
_BETWEEN_NAMES = {*PUNCTUATION, 'the', 'and', 'of'}


def snapped(words: Sequence[str], labels: Labels, names: PlaceNames) -> Labels:
    """Give all the words of a name, or of a measure, the labels of the surest among them."""
    roles, acts, timings, breaks = (
        each.copy() for each in (labels.roles, labels.acts, labels.timings, labels.breaks)
    )
    naming, unfinished = roles[:, _NAMING].sum(axis=1), labels.unfinished
    measuring = roles[:, _MEASURING].sum(axis=1)
    measures = [(span, measuring) for span in _measures_in(words, measuring > 0.5)]
    for span, sure in (
        *measures,
        *((each, naming) for each in _names_in(words, naming > 0.5, names)),
    ):
        weights = sure[span] ** 2 / (sure[span] ** 2).sum()
        first = span.start + int((sure[span] > 0.5).argmax())
        breaks[span], breaks[span.start] = 0, max(breaks[span.start], breaks[first])
        for scores in (roles, acts, timings):
            scores[span] = weights @ scores[span]
        if sure is measuring:
            roles[span] = np.eye(len(ROLES))[ROLES.index('amount')]
        elif span.stop == len(words) and naming[-1] < 0.5:
            unfinished = 0.0  # The "to" of "room to" was its number.
    return replace(
        labels, roles=roles, acts=acts, timings=timings, breaks=breaks, unfinished=unfinished
    )


def _measures_in(words: Sequence[str], measuring: Sequence[bool]) -> Iterator[slice]:
    first = 0
    while first < len(words):
        quantity, length = read_quantity(words, first) or (None, 1)
        span, first = slice(first, first + length), first + length
        if quantity and quantity.kind in ('distance', 'angle') and any(measuring[span]):
            yield span


def _names_in(words: Sequence[str], named: Sequence[bool], names: PlaceNames) -> Iterator[slice]:
    first = 0
    while first < len(words):
        spans = (slice(first, last) for last in range(first + _LONGEST_NAME, first + 1, -1))
        fitting = (span for span in spans if span.stop <= len(words) and any(named[span]))
        span = next((span for span in fitting if _is_name(words, span, named, names)), None)
        if span:
            yield span
        first = span.stop if span else first + 1


def _is_name(words: Sequence[str], span: slice, named: Sequence[bool], names: PlaceNames) -> bool:
    said = tuple(words[span])
    if {said[0], said[-1]} & _BETWEEN_NAMES or any(word in PUNCTUATION for word in said):
        return False
    ends_a_clause = span.stop == len(words) or words[span.stop] in _AFTER_A_NAME
    if names.is_exact(said):
        return said[-1] != 'a' or ends_a_clause or named[span.stop - 1]
    if not (ends_a_clause and all(named[span][:-1]) and not named[span.stop - 1]):
        return False
    with_label, without = names.match(said), names.match(said[:-1])
    return with_label.sure and len(with_label.landmarks) == 1 < len(without.landmarks)
