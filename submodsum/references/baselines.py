"""Summaries that know nothing of the content, to stand beside real ones."""

import numpy as np

from submodsum.optimize.problem import ROUNDING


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
            return chosen
    return np.zeros(0, int)
