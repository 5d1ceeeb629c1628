"""For gains that may be negative: take one of the k best at random (Buchbinder and others, 2014).

For a submodular function that is never below 0, it reaches 1/e of the optimum on average.
"""

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.optimize.problem import Found, Problem


def random_greedy(problem: Problem) -> Found:
    problem.refuse_limits("random-greedy")
    if not problem.has_equal_costs:
        raise SubmodsumError('The method "random-greedy" needs equal costs. Use "local".')
    free, state, rng = problem.free, problem.start(), np.random.default_rng(problem.seed)
    k = min(problem.capacity - len(problem.initial), len(free))
    items, gains = [], []
    for _ in range(k):
        offered = state.gains(free)
        rank = rng.integers(min(k, len(free)) if problem.function.fills_budget else k)
        if rank >= np.count_nonzero(offered >= problem.least_gain):
            continue  # the places that no gainful item fills stand for taking nothing
        bar = -np.partition(-offered, rank)[rank]
        place = np.flatnonzero(offered == bar)[rank - np.count_nonzero(offered > bar)]
        state.add(free[place])
        items.append(free[place])
        gains.append(bar)
        free = np.delete(free, place)
    return Found(np.array(items, np.int64), np.array(gains, float))
