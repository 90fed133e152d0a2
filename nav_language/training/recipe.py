"""What a model is trained on, and the batches that follow from it."""

import random
import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nav_language.errors import NavLanguageError
from nav_language.interpreter.reader import UNKNOWN, Vocabulary, framed
from nav_language.language.tokens import NAME, tokenize
from nav_language.language.words import PUNCTUATION
from nav_language.papers import systems
from nav_language.training import corpora
from nav_language.training.corpora import CREDITS, RUN_MAPS, Example, Passage
from nav_language.training.templates import PHRASES
from nav_language.training.town_walks import TownGenerator

Progress = Callable[[int, int, float], None]
"""Called after each step with the steps done, the steps in all, and the loss."""

CORPORA = ('run', 'map2seq', 'generated')
_EPOCHS = {
    systems.DEFAULT: 12,
    systems.INDOOR: 8,
    systems.SKETCH: 2,
    **dict.fromkeys(systems.RUN_SYSTEMS, 30),
    **dict.fromkeys(systems.MAP_TASK_SYSTEMS, 60),
}
_EPOCHS_GOING_ON = 3
_EXAMPLES_A_BATCH = 8
_TOWN_ROUTES = 900
_WARM_UP = 150  # Steps for each epoch that come first and learn tags alone, which is quick.
_FEWEST_USES = 3


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a model's weights.

    Attributes:
        data: The folder that holds `run/`, `map2seq/` and `maptask/`.
        without: Corpora that the default system leaves out: "run", "map2seq" or "generated".
        epochs: By default, the system's usual number.
        run_maps: The RUN maps to learn from.
        map_task_maps: The Map Task maps to learn from; by default all.
        marked: Files of a user's own utterances, for the indoor system to go on learning from.
    """

    data: Path | None = None
    without: tuple[str, ...] = ()
    epochs: int | None = None
    seed: int = 0
    run_maps: tuple[str, ...] = RUN_MAPS
    system: str = systems.DEFAULT
    map_task_maps: tuple[int, ...] | None = None
    marked: tuple[Path, ...] = ()

    def __post_init__(self) -> None:
        if self.marked and self.system != systems.INDOOR:
            raise NavLanguageError('only the indoor system learns from marked utterances')
        if self.system != systems.DEFAULT and self.without:
            raise NavLanguageError(f'{self.system} has no corpus that it can leave out')
        if unknown := set(self.without) - set(CORPORA):
            raise NavLanguageError(f'{min(unknown)} is not one of the corpora {", ".join(CORPORA)}')
        if not self.corpora:
            raise NavLanguageError('every corpus is left out, so there is nothing to train on')
        if self.data is None and self._needs_data:
            instead = ', or leave out run and map2seq' if self.system == systems.DEFAULT else ''
            raise NavLanguageError(f'give the data folder{instead}')
        if self.passes < 1 or not 0 <= self.seed < 2**32:
            raise NavLanguageError('epochs must be at least 1, and the seed from 0 to 2^32 - 1')

    @property
    def passes(self) -> int:
        usual = _EPOCHS_GOING_ON if self.marked else _EPOCHS.get(self.system, 1)
        return usual if self.epochs is None else self.epochs

    @property
    def folder(self) -> Path:
        if self.data is None:
            raise NavLanguageError('give the data folder')
        return self.data

    @property
    def _needs_data(self) -> bool:
        return self.system != systems.INDOOR and self.corpora != ['generated']

    @property
    def corpora(self) -> list[str]:
        if self.system == systems.INDOOR:
            return ['marked', 'encoder']
        if self.system != systems.DEFAULT:
            return ['run' if self.system in systems.RUN_SYSTEMS else 'maptask']
        return [name for name in CORPORA if name not in self.without]

    @property
    def card(self) -> dict[str, object]:
        """The model card. It leaves out the data's path, which is nobody else's business."""
        command = ['nav-language', 'train', '--output', 'MODEL.npz']
        command += ['--data', 'DATA'] if self._needs_data else []
        command += ['--marked', *(path.name for path in self.marked)] if self.marked else []
        command += ['--without', *sorted(self.without)] if self.without else []
        command += ['--epochs', str(self.passes), '--seed', str(self.seed)]
        extras: dict[str, object] = {}
        if self.system != systems.DEFAULT:
            command += ['--system', self.system]
            extras['system'] = self.system
        if self.map_task_maps is not None:
            extras['map_task_maps'] = list(self.map_task_maps)
        return {
            **extras,
            'command': shlex.join(command),
            'seed': self.seed,
            'corpora': {name: CREDITS[name] for name in self.corpora},
            'run_maps': list(self.run_maps) if 'run' in self.corpora else [],
            'terms': "The weights follow their corpora's terms, not the licence of the code.",
        }

    def passages(self) -> list[Passage]:
        passages: list[Passage] = []
        if self.data and 'run' in self.corpora:
            passages += corpora.run_passages(self.data, self.run_maps)
        if self.data and 'map2seq' in self.corpora:
            passages += corpora.map2seq_passages(self.data)
        return passages

    def vocabulary(self, passages: list[Passage]) -> Vocabulary:
        uses = Counter(t.word for passage in passages for e in passage for t in tokenize(e.text))
        words = {word for word, count in uses.items() if count >= _FEWEST_USES}
        if 'generated' in self.corpora:
            texts = [path.read_text('utf-8') for path in PHRASES.rglob('*.txt')]
            words |= {token.word for text in texts for token in tokenize(_unmarked(text))}
        words |= {token.word for token in framed(tokenize(_ALWAYS_KNOWN))}
        return Vocabulary([UNKNOWN, NAME, *sorted(words)], _SILENT)

    def batches(self, passages: list[Passage]) -> list[list[Example]]:
        """The street examples of every training step, those of a step being of similar length."""
        rng = random.Random(self.seed)
        towns = TownGenerator(rng) if 'generated' in self.corpora else None
        batches: list[list[Example]] = [[] for _ in range(self.passes * _WARM_UP) if towns]
        for _ in range(self.passes):
            examples = [each for passage in passages for each in corpora.regroup(passage, rng)]
            examples += [towns.sample(rng) for _ in range(_TOWN_ROUTES)] if towns else []
            examples.sort(key=lambda example: len(example.text) * rng.uniform(0.7, 1.3))
            firsts = list(range(0, len(examples), _EXAMPLES_A_BATCH))
            rng.shuffle(firsts)
            batches += [examples[first : first + _EXAMPLES_A_BATCH] for first in firsts]
        return batches


_SILENT = (
    *(*PUNCTUATION, 'the', 'a', 'an', 'on', 'at', 'to', 'of', 'in', 'with', 'as', 'you', 'your'),
    *('youll', 'i', 'it', 'that', 'this', 'there', 'which', 'will', 'should', 'be', 'is', 'are'),
    'see',
)
_ALWAYS_KNOWN = (
    '1 m, 1 degree. 180 1 2 3 4 5 6 7 8 9 10 1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th '
    'clockwise anticlockwise counterclockwise anti counter'
)


def _unmarked(text: str) -> str:
    return text.translate(str.maketrans('()[]|\n', '     ;'))
