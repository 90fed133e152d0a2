"""One thing that a check has found."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from nav_language.world import Landmark

Level = Literal['error', 'warning', 'note']


@dataclass(frozen=True)
class Finding:
    """An error will fail, a warning may mislead the robot, and a note is only good to know."""

    level: Level
    text: str
    places: tuple[Landmark, ...] = ()

    def __str__(self) -> str:
        return f'{self.level}: {self.text}'


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.findings: list[Finding] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.findings.append(Finding('warning', record.getMessage()))


@contextmanager
def logged_findings() -> Iterator[list[Finding]]:
    """The readers' own warnings as findings, so that the check and the robot never differ."""
    logger, collector = logging.getLogger('nav_language'), _Collector()
    logger.addHandler(collector)
    logger.propagate = False
    try:
        yield collector.findings
    finally:
        logger.propagate = True
        logger.removeHandler(collector)
