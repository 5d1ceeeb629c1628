"""The best value that a function reaches alone, which is what normalizes it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.functions.base import SetFunction
from submodsum.functions.linear import Choices
from submodsum.jit import compiled_in_place
from submodsum.optimize.auto import WORK, affordable_effort
from submodsum.optimize.maximize import maximize
from submodsum.optimize.problem import ROUNDING, Problem

SEARCH_WORK = WORK // 20  # a large function gets few exchanges, since greedy errs little there


def best_values(
    function: SetFunction,
    budgets: Sequence[float],
    costs: ArrayLike | None = None,
    effort: float = 1.0,
) -> np.ndarray:
    """The best at each budget: exact for a multiple-choice knapsack, and else by local search."""
    problem = Problem.of(function, max(budgets), costs)
    if not function.excluded and (choices := function.choices(problem.costs)) is not None:
        spent, reached = _frontier(choices, problem.budget)
        return reached[np.searchsorted(spent, np.multiply(budgets, 1 + ROUNDING), "right") - 1]
    is_bounded = function.is_monotone and function.is_submodular
    is_bounded &= function.n * function.gain_work(function.n) < WORK  # or the whole set is too dear
    ceiling = function(range(function.n)) * (1 - 1e-9) if is_bounded else np.inf
    effort = min(effort, affordable_effort(problem, work_allowed=SEARCH_WORK))
    search: dict[str, Any] = {"method": "local", "effort": effort, "good_enough": ceiling}

    def best_at(budget: float) -> float:
        return maximize(function, budget, costs, **search).value

    return _rising(best_at, budgets) if function.is_monotone else np.array([*map(best_at, budgets)])


def _rising(best_at: Callable[[float], float], budgets: Sequence[float]) -> np.ndarray:
    """A larger budget is never worse, so between two with the same best no search is needed.

    >>> _rising(lambda budget: min(budget, 2), [5, 1, 3, 4, 2]).tolist()
    [2.0, 1.0, 2.0, 2.0, 2.0]
    """
    ascending, places = np.unique(budgets, return_inverse=True)
    bests, last = np.full(len(ascending), -np.inf), len(ascending) - 1
    for end in {0, last}:
        bests[end] = best_at(ascending[end])
    stretches = [(0, last)]
    while stretches:
        low, high = stretches.pop()
        if high - low > 1 and bests[high] > bests[low] + ROUNDING * abs(bests[low]):
            middle = (low + high) // 2
            bests[middle] = best_at(ascending[middle])
            stretches += (low, middle), (middle, high)
    return np.maximum.accumulate(bests)[places]


def _frontier(choices: Choices, budget: float) -> tuple[np.ndarray, np.ndarray]:
    """Every (cost, value) within the budget that no cheaper selection reaches, in rising order.

    Unlike a table over whole-number costs, this takes any costs and answers all budgets at once.
    """
    is_useful = (choices.values > 0) & (choices.costs <= budget)
    groups, costs, values = (np.asarray(column)[is_useful] for column in choices)
    width = 4096
    while True:
        fronts = np.zeros((3, 2, width))
        latest, size = _extend_frontier(
            groups, costs.astype(float), values.astype(float), budget, fronts
        )
        if size:
            return fronts[latest, 0, :size], fronts[latest, 1, :size]
        width *= 8


@compiled_in_place
def _extend_frontier(
    groups: np.ndarray, costs: np.ndarray, values: np.ndarray, budget: float, fronts: np.ndarray
) -> tuple[int, int]:
    """Which of the three fronts holds the answer, and its size; 0 if they are too narrow."""
    base, base_size, latest, size = 0, 1, 0, 1
    for option in range(len(groups)):
        if option and groups[option] != groups[option - 1]:
            base, base_size = latest, size
        merged = (base + 1) % 3 if latest == base else 3 - base - latest
        if size + base_size > fronts.shape[2]:
            return 0, 0
        # Merge the front so far with the front before this group, shifted by the option.
        old, shifted, count = 0, 0, 0
        while True:
            cost = fronts[base, 0, shifted] + costs[option] if shifted < base_size else np.inf
            if old < size and fronts[latest, 0, old] <= cost:
                cost, value = fronts[latest, 0, old], fronts[latest, 1, old]
                old += 1
            elif cost <= budget:
                value = fronts[base, 1, shifted] + values[option]
                shifted += 1
            else:
                break
            if count == 0 or value > fronts[merged, 1, count - 1] * (1 + 1e-12):
                if count and cost <= fronts[merged, 0, count - 1] * (1 + 1e-13):
                    count -= 1
                fronts[merged, 0, count], fronts[merged, 1, count] = cost, value
                count += 1
        latest, size = merged, count
    return latest, size
