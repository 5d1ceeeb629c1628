"""The exact knapsack as a method, for a sum of scores."""

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.optimize.knapsack import knapsack
from submodsum.optimize.problem import Found, Problem

DECIMALS = 6


def exact_knapsack(problem: Problem) -> Found:
    problem.refuse_limits("knapsack")
    if not problem.function.is_modular:
        raise SubmodsumError(
            f'The method "knapsack" needs a sum of scores, and not {problem.function!r}. '
            'Use "exact" or "local".'
        )
    if (whole := whole_costs(problem)) is None:
        raise SubmodsumError(
            f'The method "knapsack" needs costs with at most {DECIMALS} decimals. Round them, or '
            'use "exact".'
        )
    scores = problem.start().gains(free := problem.free)
    is_taken = knapsack(scores, *whole)
    order = np.argsort(-scores[is_taken], kind="stable")
    optimum = problem.function.value(problem.initial) + scores[is_taken].sum()
    return Found(free[is_taken][order], scores[is_taken][order], optimum)


def whole_costs(problem: Problem) -> tuple[np.ndarray, int] | None:
    """The free items' costs and the budget, in the coarsest unit that makes the costs whole."""
    costs = problem.costs[problem.free]
    for scale in 10.0 ** np.arange(DECIMALS + 1):
        whole = (costs * scale).round()
        if (abs(whole - costs * scale) <= 1e-12 * whole).all() and whole.sum() < 2**53:
            unit = int(np.gcd.reduce(whole.astype(np.int64))) or 1
            return whole // unit, int(min(problem.budget * scale, whole.sum())) // unit
    return None
