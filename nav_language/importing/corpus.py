"""A converted corpus, and writing it."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nav_language.files import blaming, replacing


@dataclass(frozen=True)
class Corpus:
    """The content of each file by its relative path, and how many there are of each thing."""

    files: dict[str, bytes]
    counts: dict[str, int]

    def write(self, folder: Path) -> None:
        """Write the files; none takes an old one's place until all are whole."""
        with ExitStack() as drafts:
            for name, content in self.files.items():
                path = folder / name
                with blaming(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    draft = drafts.enter_context(replacing(path))
                    draft.write(content)
                    draft.flush()


def json_lines(values: Iterable[Any]) -> bytes:
    return ''.join(json.dumps(value, separators=(',', ':')) + '\n' for value in values).encode()
