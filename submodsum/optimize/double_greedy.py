"""Without a budget: grow the empty set and shrink the full one until they meet.

For a submodular function that is never below 0, it reaches half of the optimum on average
(Buchbinder and others, 2012).
"""

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.handles import add, gain, remove
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place
from submodsum.optimize.problem import Found, Problem


def double_greedy(problem: Problem) -> Found:
    problem.refuse_limits("double-greedy")
    items = np.flatnonzero(problem.is_candidate)
    if (total := problem.costs[items].sum()) > problem.budget:
        raise SubmodsumError(
            f'The method "double-greedy" cannot keep to a budget. Give {total:g}, which pays for '
            'all the items, or use "random-greedy" or "local".'
        )
    growing, shrinking = problem.start(), problem.start()
    shrinking.add_all(items[::-1])  # the last that came is the cheapest to remove
    draws, gains = np.random.default_rng(problem.seed).random(len(items)), np.empty(len(items))
    with python_errors():
        _decide(growing.handle, shrinking.handle, items, draws, gains)
    return Found(items[~np.isnan(gains)], gains[~np.isnan(gains)])


@compiled_in_place
def _decide(
    growing: int, shrinking: int, items: np.ndarray, draws: np.ndarray, gains: np.ndarray
) -> None:
    """Leave the gain of each item that is kept, and NaN for the others."""
    for k, item in enumerate(items):
        remove(shrinking, item)
        gains[k] = gain(growing, item)
        for_it, against_it = max(gains[k], 0.0), max(-gain(shrinking, item), 0.0)
        if draws[k] * (for_it + against_it) <= for_it and gains[k] > -np.inf:
            add(growing, item)
            add(shrinking, item)
        else:
            gains[k] = np.nan
