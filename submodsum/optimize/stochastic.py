"""Greedy on a fresh random sample at each step (Mirzasoleiman and others, 2015).

For a monotone submodular function and a count of items, it reaches 1 - 1/e - epsilon of the
optimum on average, from n * log(1 / epsilon) gains in all.
"""

import math

import numpy as np

from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place
from submodsum.optimize.basket import Basket, contents, fits, gain_of, open_basket, take
from submodsum.optimize.chance import chance, seeded
from submodsum.optimize.problem import Found, Problem

EPSILON = 0.01


def stochastic_greedy(problem: Problem) -> Found:
    return _run(problem, is_lazy=False)


def lazier_greedy(problem: Problem) -> Found:
    """The same choices, without the gains that an old gain shows to be too low."""
    return _run(problem, is_lazy=problem.function.is_submodular)


def _run(problem: Problem, is_lazy: bool) -> Found:
    pool = problem.free
    if not len(pool):
        return problem.found(pool)
    steps = max(problem.budget / problem.prices[pool].mean(), 1)
    size = math.ceil(len(pool) / steps * math.log(1 / (problem.epsilon or EPSILON)))
    basket, _keep_alive = open_basket(problem, problem.function, None)
    worths = np.full(problem.n, np.inf)
    settings = problem.prices, problem.least_gain, size, is_lazy, seeded(problem.seed)
    with python_errors():
        _sample_and_take(basket, pool, worths, *settings)
    found = contents(basket)
    if problem.has_equal_costs:
        return found
    # Gain per cost lets a cheap item block a far better one.
    singles = problem.start().gains(allowed := problem.within_limits(problem.free))
    if len(allowed) and singles.max() > found.gains.sum() and not problem.function.fills_budget:
        return problem.found(allowed[[singles.argmax()]])
    return found


@compiled_in_place
def _sample_and_take(
    basket: Basket,
    pool: np.ndarray,
    worths: np.ndarray,
    prices: np.ndarray,
    least_gain: float,
    size: int,
    is_lazy: bool,
    random: np.ndarray,
) -> None:
    """The sample is the front of the pool. Items that fit or gain no more leave the pool."""
    left = len(pool)
    while left:
        drawn, hopeful = 0, 0
        while drawn < min(size, left):
            place = drawn + int(chance(random) * (left - drawn))
            item = pool[place]
            if fits(basket, item):
                pool[place], pool[drawn] = pool[drawn], item
                hopeful = drawn if worths[item] > worths[pool[hopeful]] else hopeful
                drawn += 1
            else:
                left -= 1
                pool[place] = pool[left]
        best, best_worth = -1, -np.inf
        for k in range(drawn):
            item = pool[(hopeful + k) % drawn]  # the likeliest first, as it rules out the most
            if is_lazy and worths[item] < best_worth:
                continue
            gained = gain_of(basket, item)
            worths[item] = worth = gained / prices[item]
            is_better = worth > best_worth or (worth == best_worth and item < best)
            if gained >= least_gain and is_better:
                best, best_worth = item, worth
        if best >= 0:
            take(basket, best)
        else:
            for k in range(drawn):
                basket.is_free[pool[k]] = False
