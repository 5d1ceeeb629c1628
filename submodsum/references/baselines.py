"""Summaries that know nothing of the content, to stand beside real ones."""

from collections.abc import Sequence

import numpy as np

from submodsum.optimize.problem import ROUNDING


def random_summaries(
    costs: np.ndarray, budgets: Sequence[float], count: int, rng: np.random.Generator
) -> tuple[list[float], list[np.ndarray]]:
    """`count` budgets that are spread as the given ones are, and a random summary for each."""
    places = (rng.permutation(count) + 0.5) * len(budgets) / count
    drawn = np.sort(budgets)[places.astype(int)].tolist()
    return drawn, [random_summary(costs, budget, rng) for budget in drawn]


def uniform_summaries(costs: np.ndarray, budgets: Sequence[float]) -> list[np.ndarray]:
    by_budget = {budget: uniform_summary(costs, budget) for budget in set(budgets)}
    return [by_budget[budget] for budget in budgets]


def random_summary(costs: np.ndarray, budget: float, rng: np.random.Generator) -> np.ndarray:
    """Go through the units in random order, and take each that still fits."""
    order, room, chosen = rng.permutation(len(costs)), budget * (1 + ROUNDING), []
    while len(order := order[costs[order] <= room]):
        count = np.searchsorted(costs[order].cumsum(), room, "right")
        chosen += order[:count].tolist()
        order, room = order[count:], room - costs[order[:count]].sum()
    return np.array(sorted(chosen), int)


def uniform_summary(costs: np.ndarray, budget: float) -> np.ndarray:
    """The units at evenly spaced moments, with as many moments as fit.

    Unequal units leave some room, which goes to those that fit and lie farthest from the chosen.

    >>> uniform_summary(np.ones(12), 3).tolist()
    [2, 6, 10]
    """
    budget *= 1 + ROUNDING
    ends = costs.cumsum()
    fitting = np.flatnonzero(costs <= budget)
    most = int(np.searchsorted(np.sort(costs).cumsum(), budget, "right"))
    for count in range(most, 0, -1):
        moments = (np.arange(count) + 0.5) * ends[-1] / count
        places = np.searchsorted(ends[fitting], moments, "right").clip(max=len(fitting) - 1)
        if costs[chosen := np.unique(fitting[places])].sum() <= budget:
            return _top_up(chosen, costs, ends - costs / 2, budget)
    return np.zeros(0, int)


def _top_up(
    chosen: np.ndarray, costs: np.ndarray, middles: np.ndarray, budget: float
) -> np.ndarray:
    room, others = budget - costs[chosen].sum(), np.delete(np.arange(len(costs)), chosen)
    while len(others := others[costs[others] <= room]):
        taken = np.concatenate([[-np.inf], middles[chosen], [np.inf]])
        after = np.searchsorted(chosen, others)
        gaps = np.minimum(middles[others] - taken[after], taken[after + 1] - middles[others])
        k = gaps.argmax()
        chosen, room = np.insert(chosen, after[k], others[k]), room - costs[others[k]]
        others = np.delete(others, k)
    return chosen
