"""Learning the weights from reward, by SARSA or by policy gradient."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nav_language.errors import NavLanguageError
from nav_language.papers.sarsa.process import COHERENCE, FEATURES, Decision, Process, Utterance
from nav_language.sketch.visits import Expert
from nav_language.world.geometry import Floats

_ORDER_REWARD, _SIDE_REWARD, _COHERENCE_REWARD = 2.0, 4.0, 6.0
_MOVE_COST = 5.0  # Without it any move earns more than waiting for the words that ask for one.
_TEMPERATURE = 2.0
_STEP_SIZES = {'sarsa': 0.003, 'policy-gradient': 0.0001}
_CONVERGED = 0.01


@dataclass(frozen=True, eq=False)
class Episode:
    """A dialog's utterances, and the route that they describe."""

    process: Process
    utterances: Sequence[Utterance]
    start: Floats
    expert: Expert


def reward(decision: Decision, expert: Expert) -> float:
    if decision.visit is None:
        return 0.0
    return float(
        _ORDER_REWARD * ((decision.origin, decision.visit.landmark) in expert.transitions)
        + _SIDE_REWARD * expert.passes[decision.visit]
        + _COHERENCE_REWARD * decision.features[COHERENCE]
        - _MOVE_COST
    )


def learn(
    system: str,
    episodes: Sequence[Episode],
    *,
    epochs: int,
    seed: int,
    progress: Callable[[int, int, float], None],
) -> Floats:
    """Weights for "sarsa" or "policy-gradient", after `epochs` passes or once they settle."""
    if not episodes:
        raise NavLanguageError('the corpus has no dialog to learn from')
    rng = np.random.default_rng(seed)
    weights = rng.normal(0, 0.01, FEATURES)
    update = _sarsa if system == 'sarsa' else _policy_gradient
    for epoch in range(epochs):
        before = weights.copy()
        rate = _STEP_SIZES[system] * 10 / (10 + epoch)
        for index in rng.permutation(len(episodes)):
            update(weights, episodes[index], rate, rng)
        change = float(np.abs(weights - before).max())
        progress(epoch + 1, epochs, change)
        if change < _CONVERGED:
            break
    return weights


def boltzmann(options: Floats, weights: Floats) -> Floats:
    values = options @ weights / _TEMPERATURE
    shares = np.exp(values - values.max())
    return shares / shares.sum()


def _explore(weights: Floats, episode: Episode, rng: np.random.Generator) -> Iterator[Decision]:
    def choose(options: Floats) -> int:
        return int(boltzmann(options, weights).cumsum()[:-1].searchsorted(rng.random()))

    return episode.process.decisions(episode.utterances, episode.start, choose, revisit=True)


def _sarsa(weights: Floats, episode: Episode, rate: float, rng: np.random.Generator) -> None:
    decisions = _explore(weights, episode, rng)
    decision = next(decisions, None)
    while decision:
        following = next(decisions, None)
        future = following.features @ weights if following else 0.0
        surprise = reward(decision, episode.expert) + future - decision.features @ weights
        weights += rate * surprise * decision.features
        decision = following


def _policy_gradient(
    weights: Floats, episode: Episode, rate: float, rng: np.random.Generator
) -> None:
    """As Branavan et al. (2009): the reward of a whole history times its log-gradient."""
    gradient, earned = np.zeros(FEATURES), 0.0
    for decision in _explore(weights, episode, rng):
        gradient += decision.features - boltzmann(decision.options, weights) @ decision.options
        earned += reward(decision, episode.expert)
    weights += rate * earned * gradient
