"""What Map Task speakers say and when, cut into moves or at pauses."""

from collections.abc import Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from nav_language.errors import FileError
from nav_language.files import finite_number
from nav_language.importing.download import reading

SPEAKERS = {'g': 'giver', 'f': 'follower'}
_PAUSE_SECONDS = 0.55
_HEADER_LINES = 3

Utterance = dict[str, Any]


class Word(NamedTuple):
    text: str
    start: float
    end: float


def read_words(path: Path) -> list[Word]:
    """One speaker's words; those of one timed unit, such as "going to", share its times."""
    with reading(path):
        return [
            Word(text, *(finite_number(unit.attrib[edge], edge) for edge in ('start', 'end')))
            for unit in ElementTree.parse(path).iter('tu')
            for text in (unit.text or '').split()
        ]


def read_moves(path: Path, words: Mapping[str, Sequence[Word]]) -> list[Utterance]:
    """A transcript's dialogue moves, timed by each speaker's words.

    Raises:
        FileError: The transcript is malformed, or its words are not the timed ones.
    """
    with reading(path):
        lines = path.read_text('utf-8').splitlines()
    unspoken = {speaker: iter(each) for speaker, each in words.items()}
    moves = []
    for number, line in enumerate(lines[_HEADER_LINES:], _HEADER_LINES + 1):
        with reading(f'{path}, line {number}'):
            code, *said = line.split() or ['']
            if code not in SPEAKERS or not said:
                raise ValueError('expected "g" or "f", and then words')
            speaker = SPEAKERS[code]
            timed = list(islice(unspoken[speaker], len(said)))
            for written, word in zip_longest(said, timed):
                if word is None or word.text != written:
                    found = f'have "{word.text}"' if word else 'have ended'
                    raise ValueError(f'the {speaker} says "{written}" where the word times {found}')
            moves.append(_utterance(speaker, timed))
    for speaker, rest in unspoken.items():
        if word := next(rest, None):
            raise FileError(
                path, f'it ends before the {speaker}\'s "{word.text}" at {word.start} s'
            )
    return moves


def cut_at_pauses(words: Mapping[str, Sequence[Word]]) -> list[Utterance]:
    """Each speaker's stretches of speech, in the order in which they begin."""
    stretches: list[tuple[str, list[Word]]] = []
    for speaker, spoken in words.items():
        for index, word in enumerate(spoken):
            if index == 0 or word.start - spoken[index - 1].end > _PAUSE_SECONDS:
                stretches.append((speaker, []))
            stretches[-1][1].append(word)
    utterances = [_utterance(*stretch) for stretch in stretches]
    return sorted(utterances, key=lambda utterance: utterance['start'])


def _utterance(speaker: str, words: Sequence[Word]) -> Utterance:
    return {
        'speaker': speaker,
        'text': ' '.join(word.text for word in words),
        'start': round(words[0].start, 2),
        'end': round(words[-1].end, 2),
    }
