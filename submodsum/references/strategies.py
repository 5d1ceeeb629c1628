"""Which weights to make references for: those of the Pareto front, or those around Nash's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from submodsum.references.objective import Objective, Summary

SCOUTING_EFFORT = 0.004
REFINEMENTS = 3
ALPHA = 1.5
NASH_NEARNESS = 0.6  # the share of Nash's own weights in those around it


@dataclass
class WeightSearch:
    """Tries weights at one length. Each is `floor`, plus a split of what that leaves."""

    objective: Objective
    floor: np.ndarray
    rng: np.random.Generator
    on_trial: Callable[[], None]

    def draw(self, count: int) -> np.ndarray:
        is_open = self.floor == 0
        weights = np.tile(self.floor, (count, 1))
        if is_open.any():
            # Like an even draw over the simplex, but with fewer weights that switch a term off.
            splits = self.rng.dirichlet(np.full(is_open.sum(), ALPHA), count)
            splits[0] = 1 / is_open.sum()
            weights[:, is_open] = (1 - self.floor.sum()) * splits
        return weights / weights.sum(axis=1, keepdims=True)

    def try_all(self, weights: np.ndarray) -> list[Summary]:
        trials = []
        for row in weights:
            trials.append(self.objective.solve(row, SCOUTING_EFFORT))
            self.on_trial()
        return trials

    def front(self, n_trials: int) -> tuple[list[Summary], np.ndarray]:
        """The trials that no other beats on every score, and their scores.

        Events and importance compete almost linearly, so most weights give one extreme or the
        other. Half of the trials therefore go between two earlier ones that have a gap between.
        """
        trials = self.try_all(self.draw(n_trials // 2))
        scores = self.objective.scores(trials)
        for _ in range(REFINEMENTS):
            weights = np.array([trial.weights for trial in trials])
            more = self.try_all(_into_gaps(weights, scores, n_trials // (2 * REFINEMENTS)))
            trials, scores = trials + more, np.vstack([scores, self.objective.scores(more)])
        kept = np.flatnonzero(is_pareto_optimal(scores))
        return [trials[k] for k in kept], scores[kept]


def pareto(search: WeightSearch, n_trials: int) -> list[Summary]:
    """The front, ordered so that any first few cover it: each is farthest from those before."""
    front, scores = search.front(n_trials)
    order = [_nash_index(scores)]
    distances = np.full(len(front), np.inf)
    while len(order) < len(front):
        distances = np.minimum(distances, np.linalg.norm(scores - scores[order[-1]], axis=1))
        distances[order[-1]] = -1
        order.append(int(distances.argmax()))
    return [front[k] for k in order]


def nash(search: WeightSearch, n_trials: int) -> list[Summary]:
    """The weights with the highest product of scores, and then some near them."""
    front, scores = search.front(n_trials)
    best = front[_nash_index(scores)]
    around = NASH_NEARNESS * best.weights + (1 - NASH_NEARNESS) * search.draw(n_trials // 2)
    return [best, *search.try_all(around)]


STRATEGIES = {"pareto": pareto, "nash": nash}


def is_pareto_optimal(scores: np.ndarray) -> np.ndarray:
    """For each row, whether no other is as high in every column and higher in one.

    >>> is_pareto_optimal(np.array([[2, 0], [1, 1], [1, 0]])).tolist()
    [True, True, False]
    """
    return np.array([not ((scores >= row).all(1) & (scores > row).any(1)).any() for row in scores])


def _nash_index(scores: np.ndarray) -> int:
    return int(scores[:, scores.any(axis=0)].prod(axis=1).argmax())


def _into_gaps(weights: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """Weights halfway between the pairs of trials that have the emptiest space between them."""
    first, second = np.triu_indices(len(weights), 1)
    middles = (scores[first] + scores[second]) / 2
    emptiness = np.linalg.norm(middles[:, None] - scores, axis=2).min(axis=1)
    halfway = (weights[first] + weights[second]) / 2
    is_new = np.linalg.norm(halfway[:, None] - weights, axis=2).min(axis=1) > 1e-3
    # Of the pairs across one gap, that with the closest weights brackets the flip best.
    closeness = is_new / (1 + np.linalg.norm(weights[first] - weights[second], axis=1))
    pairs = []
    for _ in range(count):
        pairs.append(int((emptiness * closeness).argmax()))
        emptiness = np.minimum(emptiness, np.linalg.norm(middles - middles[pairs[-1]], axis=1))
    return halfway[pairs]
