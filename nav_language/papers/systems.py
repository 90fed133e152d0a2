"""Every system by name, and the loading of any system's model."""

from pathlib import Path

from nav_language.errors import FileError, NavLanguageError, require
from nav_language.indoor.model import SHIPPED_INDOOR_MODEL, IndoorModel
from nav_language.interpreter.model import SHIPPED_MODEL, AnyModel, Model
from nav_language.model_file import opened_model
from nav_language.papers.sarsa.model import LinearModel
from nav_language.sketch.model import SHIPPED_SKETCH_MODEL, SketchModel

DEFAULT, INDOOR, SKETCH = 'default', 'indoor', 'sketch'
RUN_SYSTEMS = ('cga', 'cgae', 'cgaew')
MAP_TASK_SYSTEMS = ('policy-gradient', 'sarsa')
LEARNED = (DEFAULT, INDOOR, SKETCH, *RUN_SYSTEMS, *MAP_TASK_SYSTEMS)
RUN_BASELINES = ('no-move', 'random', 'jump')
MAP_TASK_BASELINES = ('nearest',)
INSTALL_TRAIN = 'run pip install ".[train]" in the nav_language checkout'


def load_model(path: Path | str | None = None, *, system: str | None = None) -> AnyModel:
    """Read a model file or, without one, the model that ships for a system.

    Args:
        system: One of `LEARNED`; by default the file's, or else the robot's own.

    Raises:
        FileError: It is no model, is damaged, is another system's or comes from a later release.
        NavLanguageError: The system is unknown, or needs torch and that is missing.
    """
    if system not in (None, *LEARNED):
        raise NavLanguageError(f'the system must be one of {", ".join(LEARNED)}, not "{system}"')
    path = Path(path or _shipped(system or DEFAULT))
    with opened_model(path) as stored:
        held = stored.card.get('system', DEFAULT)
        if system not in (None, held):
            raise FileError(path, f'it is a model of the {held} system, not of {system}')
        if held in RUN_SYSTEMS:
            require('torch', f'{held} needs it; {INSTALL_TRAIN}')
            from nav_language.papers.cga.model import CgaModel

            return CgaModel.of(stored)
        if held not in LEARNED:
            raise FileError(path, f'this release has no system "{held}"; upgrade nav_language')
        if held in MAP_TASK_SYSTEMS:
            return LinearModel.of(stored)
        if held == SKETCH:
            return SketchModel.of(stored)
        return IndoorModel.of(stored) if held == INDOOR else Model.of(stored)


def chosen_model(path: Path | str | None, system: str | None) -> AnyModel | None:
    """None if nothing was chosen, which leaves it to the interpreter to load what its map needs."""
    return load_model(path or None, system=system or None) if path or system else None


def _shipped(system: str) -> Path:
    ours = {DEFAULT: SHIPPED_MODEL, INDOOR: SHIPPED_INDOOR_MODEL, SKETCH: SHIPPED_SKETCH_MODEL}
    return ours.get(system, Path(__file__).with_name('weights') / f'{system}.npz')
