"""For gains that may be negative: take one of the k best at random (Buchbinder and others, 2014).

For a submodular function that is never below 0, it reaches 1/e of the optimum on average.
"""

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.handles import add, add_gains_to
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place
from submodsum.optimize.problem import Found, Problem
from submodsum.optimize.tournament import Tournament, leader, replay, set_key


def random_greedy(problem: Problem) -> Found:
    problem.refuse_limits("random-greedy")
    if not problem.has_equal_costs:
        raise SubmodsumError('The method "random-greedy" needs equal costs. Use "local".')
    free, state = problem.free, problem.start()
    k = min(problem.capacity - len(problem.initial), len(free))
    # The places that no gainful item fills stand for taking nothing, unless the budget is to fill.
    places = np.minimum(k, len(free) - np.arange(k) * problem.function.fills_budget)
    ranks = np.random.default_rng(problem.seed).integers(places)
    items, gains, queue = np.empty(k, np.int64), np.empty(k), Tournament.of_size(len(free))
    with python_errors():
        count = _take_by_rank(state.handle, free, ranks, problem.least_gain, queue, items, gains)
    return Found(items[:count], gains[:count])


@compiled_in_place
def _take_by_rank(
    state: int,
    free: np.ndarray,
    ranks: np.ndarray,
    least_gain: float,
    queue: Tournament,
    items: np.ndarray,
    gains: np.ndarray,
) -> int:
    count = 0
    for rank in ranks:
        left = len(free) - count
        for place in range(len(free)):
            queue.keys[place] = 0.0 if place < left else -np.inf
        add_gains_to(state, 1.0, free[:left], queue.keys)
        replay(queue)
        for _ in range(rank):
            set_key(queue, leader(queue), -np.inf)
        place = leader(queue)
        if queue.keys[place] >= least_gain:
            add(state, free[place])
            items[count], gains[count], free[place] = free[place], queue.keys[place], free[left - 1]
            count += 1
    return count
