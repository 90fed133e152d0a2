"""The word lists that ship with the package: synonyms and homophones."""

from functools import cache
from pathlib import Path


@cache
def groups(name: str) -> tuple[tuple[str, ...], ...]:
    """The lines of "synonyms" or "homophones", each as its comma-separated entries."""
    lines = Path(__file__).with_name(f'{name}.txt').read_text('utf-8').splitlines()
    return tuple(
        tuple(entry.strip() for entry in line.split(','))
        for line in lines
        if line.strip() and not line.startswith('#')
    )


@cache
def sound_alikes() -> dict[str, tuple[str, ...]]:
    """For a word, the others that a recogniser may have written it for, likeliest first."""
    table: dict[str, tuple[str, ...]] = {}
    for group in groups('homophones'):
        for word in group:
            table[word] = (*table.get(word, ()), *(other for other in group if other != word))
    return table


@cache
def likeliest_spellings() -> dict[str, str]:
    """For a word, the first of those that sound like it."""
    return {word: group[0] for group in groups('homophones') for word in group}
