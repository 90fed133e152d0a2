"""Training and cross-validation as single calls."""

import multiprocessing
import signal
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from nav_language.errors import FileError, NavLanguageError, require
from nav_language.interpreter.model import Model, load_model
from nav_language.output.records import Record
from nav_language.training.corpora import RUN_MAPS, read_run
from nav_language.training.evaluation import predict_run, score_run
from nav_language.training.recipe import Recipe

_INSTALL = 'training needs the train extra; run pip install ".[train]" in the nav_language checkout'


def train(recipe: Recipe, output: Path | str, *, progress: bool = False, line: int = 0) -> Model:
    """Train a model and save it. After an interruption, the same call goes on where it was.

    Args:
        progress: Show a progress bar on standard error, `line` lines down.

    Raises:
        NavLanguageError: torch is missing, or the data or the output cannot be used.
    """
    _require_extra()
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    from nav_language.training.fitting import fit

    output = Path(output)
    if output.is_dir() or not output.parent.is_dir():
        raise FileError(output, 'the model must be a file in a folder that exists')
    checkpoint = output.with_name(f'{output.name}.checkpoint')
    with tqdm(desc=output.stem, position=line, mininterval=2, disable=not progress) as bar:

        def report(done: int, steps: int, loss: float) -> None:
            if bar.total is None:
                bar.total, bar.n, bar.last_print_n = steps, done - 1, done - 1
            bar.set_postfix(loss=f'{loss:.2f}', refresh=False)
            bar.update()

        with threadpool_limits(1):  # Small matrices gain nothing, and folds share the cores.
            fit(recipe, checkpoint, report).save(output)
    checkpoint.unlink(missing_ok=True)
    return load_model(output)


def cross_validate_run(
    recipe: Recipe, folder: Path, *, spoken: bool = False, progress: bool = False
) -> tuple[dict[str, float], list[Record]]:
    """Test on each RUN map a model that was trained from scratch without it.

    Args:
        folder: Holds each fold's model. A finished or interrupted fold of the same recipe that
            is found there is taken up again.

    Returns:
        The figures and the predictions.
    """
    if recipe.data is None:
        raise NavLanguageError('give the data folder')
    _require_extra()
    read_run(recipe.data, RUN_MAPS[0])
    fold = partial(_fold, recipe, recipe.data, folder, spoken, progress)
    with multiprocessing.get_context('spawn').Pool(len(RUN_MAPS), _prepare_worker) as pool:
        predictions = [each for found in pool.map(fold, RUN_MAPS) for each in found]
    return score_run(recipe.data, predictions), predictions


def _require_extra() -> None:
    for module in ('torch', 'threadpoolctl', 'tqdm'):
        require(module, _INSTALL)


def _prepare_worker() -> None:
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    threadpool_limits(1)
    tqdm.set_lock(threading.RLock())  # Its own lock would leak when a worker is ended.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers itself.


def _fold(
    recipe: Recipe, data: Path, folder: Path, spoken: bool, progress: bool, tested: str
) -> list[Record]:
    recipe = replace(recipe, run_maps=tuple(name for name in RUN_MAPS if name != tested))
    path = folder / f'without_{tested}.npz'
    if not (path.exists() and recipe.card.items() <= load_model(path).card.items()):
        train(recipe, path, progress=progress, line=RUN_MAPS.index(tested))
    return predict_run(data, tested, load_model(path), spoken=spoken)
