"""Which weights to make references for: those of the Pareto front, or those around Nash's."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from submodsum.references.objective import Objective, Solution

REFINEMENTS = 3
NASH_NEARNESS = 0.5  # the share of Nash's own weights in those around it


class WeightSearch:
    """Tries weights at one length. Each is `floor`, plus a split of what that leaves."""

    def __init__(self, objective: Objective, floor: np.ndarray, rng: np.random.Generator) -> None:
        self.objective, self.floor, self.rng = objective, floor, rng
        self._is_open = floor == 0
        self._spare = round(1 - floor.sum(), 9)
        self.has_choice = bool(self._is_open.sum() > 1 and self._spare > 0)
        centre = floor + self._is_open * self._spare / max(self._is_open.sum(), 1)
        self.centre = centre / centre.sum()
        self._earlier_scores: list[np.ndarray] = []

    def draw(self, count: int) -> np.ndarray:
        """Random weights, with lopsided ones favoured, since the ends of the front lie there."""
        weights = np.tile(self.floor, (count, 1))
        splits = self.rng.dirichlet(np.full(self._is_open.sum(), 0.5), count)
        weights[:, self._is_open] = self._spare * splits
        return weights

    def try_all(self, weights: np.ndarray) -> list[Solution]:
        return [self.objective.solve(row) for row in weights]

    def front(self, n_trials: int) -> tuple[list[Solution], np.ndarray]:
        """Those of some new trials that no trial so far beats on every score, and their scores.

        Events and importance compete almost linearly, so most weights give one extreme or the
        other. Half of the trials therefore go between two earlier ones that have a gap between.
        """
        drawn = self.draw(n_trials // 2)
        if not self._earlier_scores:
            drawn[0] = self.centre
        trials = self.try_all(drawn)
        scores = self.objective.scores(trials)
        for _ in range(REFINEMENTS):
            weights = np.array([trial.weights for trial in trials])
            more = self.try_all(_into_gaps(weights, scores, n_trials // (2 * REFINEMENTS)))
            trials, scores = trials + more, np.vstack([scores, self.objective.scores(more)])
        is_kept = is_pareto_optimal(np.vstack([scores, *self._earlier_scores]))[: len(scores)]
        self._earlier_scores.append(scores[is_kept])
        return [trials[k] for k in np.flatnonzero(is_kept)], scores[is_kept]


def pareto(search: WeightSearch, n_trials: int) -> Iterator[list[Solution]]:
    """Ever more of the front. In a batch, each is farthest from those before, so a few cover it."""
    while True:
        front, scores = search.front(n_trials)
        order = [_nash_index(scores)] if front else []
        distances = np.full(len(front), np.inf)
        while len(order) < len(front):
            distances = np.minimum(distances, np.linalg.norm(scores - scores[order[-1]], axis=1))
            distances[order[-1]] = -1
            order.append(int(distances.argmax()))
        yield [front[k] for k in order]


def nash(search: WeightSearch, n_trials: int) -> Iterator[list[Solution]]:
    """The weights with the highest product of scores, and then ever more that are near them."""
    front, scores = search.front(n_trials)
    first = [front[_nash_index(scores)]]
    pull = NASH_NEARNESS * first[0].weights
    while True:
        yield first + search.try_all(pull + (1 - NASH_NEARNESS) * search.draw(n_trials // 2))
        first = []


STRATEGIES: dict[str, Callable[[WeightSearch, int], Iterator[list[Solution]]]] = {
    "pareto": pareto,
    "nash": nash,
}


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
