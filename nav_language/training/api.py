"""Training and cross-validation as single calls."""

import multiprocessing
import signal
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from nav_language.errors import FileError, NavLanguageError, require
from nav_language.interpreter.model import AnyModel, Model
from nav_language.output.records import Record
from nav_language.papers import systems
from nav_language.papers.sarsa.process import nearest_weights
from nav_language.papers.systems import load_model
from nav_language.training import map_task, run_papers
from nav_language.training.corpora import RUN_MAPS, read_run
from nav_language.training.evaluation import predict_run, score_run
from nav_language.training.recipe import Progress, Recipe
from nav_language.world.geometry import Floats


def train(recipe: Recipe, output: Path | str, *, progress: bool = False, line: int = 0) -> AnyModel:
    """Train a model and save it. The default system goes on where it was after an interruption.

    Args:
        progress: Show a progress bar on standard error, `line` lines down.

    Raises:
        NavLanguageError: torch is missing, or the system, the data or the output cannot be used.
    """
    if recipe.system not in systems.LEARNED:
        raise NavLanguageError(f'{recipe.system} learns nothing, so it has no model')
    _require_extra()
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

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

        # Only the indoor reader's matrices are large enough to gain from more cores.
        with threadpool_limits(None if recipe.system == systems.INDOOR else 1):
            _fit(recipe, checkpoint, report).save(output)
    if recipe.system == systems.DEFAULT:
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
    _require_system(recipe, 'RUN', *systems.RUN_BASELINES, *systems.RUN_SYSTEMS)
    read_run(recipe.folder, RUN_MAPS[0])
    fold = partial(_run_fold, recipe, folder, spoken, progress)
    if recipe.system in systems.RUN_BASELINES:
        folds = [fold(name) for name in RUN_MAPS]
    else:
        _require_extra()
        with multiprocessing.get_context('spawn').Pool(len(RUN_MAPS), _prepare_worker) as pool:
            folds = pool.map(fold, RUN_MAPS)
    predictions = [each for found in folds for each in found]
    return score_run(recipe.folder, predictions), predictions


def cross_validate_map_task(
    recipe: Recipe,
    folder: Path,
    *,
    split: str = 'published',
    pictures: Path | None = None,
    progress: bool = False,
) -> tuple[dict[str, float], list[Record]]:
    """Like `cross_validate_run`, on the test maps of one of `map_task.SPLITS`.

    Args:
        pictures: A folder for each test map's routes and each fold's word weights.
    """
    _require_system(recipe, 'the Map Task', *systems.MAP_TASK_BASELINES, *systems.MAP_TASK_SYSTEMS)
    attempts: list[map_task.Attempt] = []
    learned: dict[str, Floats] = {}
    for number, (seen, unseen) in enumerate(map_task.read_folds(recipe.folder, split), 1):
        tested = map_task.read_dialogs(recipe.folder, unseen)
        name, fold = f'{recipe.system}_{split}_{number}', replace(recipe, map_task_maps=tuple(seen))
        if recipe.system == systems.DEFAULT:
            model = _trained(replace(fold, system=systems.SKETCH), folder / f'{name}.npz', progress)
            attempts += [a for each in tested for a in map_task.attempts_of_robot(model, each)]
            continue
        weights = nearest_weights()
        if recipe.system in systems.LEARNED:
            weights = learned[name] = _trained(fold, folder / f'{name}.npz', progress).weights
        attempts += [a for each in tested for a in map_task.attempts_of_policy(weights, each)]
    if pictures:
        _draw(pictures, attempts, learned)
    return map_task.score_map_task(attempts), [attempt.record for attempt in attempts]


def _fit(recipe: Recipe, checkpoint: Path, report: Progress) -> AnyModel:
    if recipe.system in systems.RUN_SYSTEMS:
        return run_papers.fit_cga(recipe, report)
    if recipe.system in systems.MAP_TASK_SYSTEMS:
        return map_task.fit_linear(recipe, report)
    if recipe.system == systems.INDOOR:
        from nav_language.training.indoor.training import fit_indoor

        return fit_indoor(recipe, report)
    if recipe.system == systems.SKETCH:
        from nav_language.training.sketch import fit_sketch

        return fit_sketch(recipe, report)
    from nav_language.training.fitting import fit

    return fit(recipe, checkpoint, report)


def _require_system(recipe: Recipe, corpus: str, *suitable: str) -> None:
    if recipe.system not in (systems.DEFAULT, *suitable):
        raise NavLanguageError(
            f'{recipe.system} cannot use the maps of {corpus}; try {", ".join(suitable)}'
        )


def _require_extra() -> None:
    for module in ('torch', 'threadpoolctl', 'tqdm'):
        require(module, f'training needs the train extra; {systems.INSTALL_TRAIN}')


def _prepare_worker() -> None:
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    threadpool_limits(1)
    tqdm.set_lock(threading.RLock())  # Its own lock would leak when a worker is ended.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers itself.


def _trained(recipe: Recipe, path: Path, progress: bool, line: int = 0) -> Any:
    """The recipe's model, from a file if that holds it already."""
    if path.exists() and recipe.card.items() <= (model := load_model(path)).card.items():
        return model
    return train(recipe, path, progress=progress, line=line)


def _run_fold(
    recipe: Recipe, folder: Path, spoken: bool, progress: bool, tested: str
) -> list[Record]:
    recipe = replace(recipe, run_maps=tuple(name for name in RUN_MAPS if name != tested))
    if recipe.system in systems.RUN_BASELINES:
        return run_papers.predict_baseline(recipe, tested, spoken=spoken)
    prefix = '' if recipe.system == systems.DEFAULT else f'{recipe.system}_'
    path = folder / f'{prefix}without_{tested}.npz'
    model = _trained(recipe, path, progress, RUN_MAPS.index(tested))
    if isinstance(model, Model):
        return predict_run(recipe.folder, tested, model, spoken=spoken)
    return run_papers.predict_cga(recipe.folder, tested, model.network, spoken=spoken)


def _draw(folder: Path, attempts: list[map_task.Attempt], learned: dict[str, Floats]) -> None:
    from nav_language.papers.sarsa import pictures  # Matplotlib is slow to import.

    for dialogs in dict.fromkeys(attempt.dialogs for attempt in attempts):
        paths = {each.name: each.path for each in attempts if each.dialogs is dialogs}
        pictures.draw_routes(folder / f'map_{dialogs.number:02d}.png', dialogs.sketch, paths)
    for name, weights in learned.items():
        pictures.draw_weights(folder / f'{name}_weights.png', weights)
