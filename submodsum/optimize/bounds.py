"""An upper bound on the optimum of a monotone submodular function, from any chain of sets.

For each set S, optimum <= f(S) + the most that the gains at S add up to within the budget. The
same holds for any weighted mean of several such lines, and the mean is often lower than each.
"""

import numpy as np

from submodsum.functions.groups import Groups
from submodsum.functions.state import LinkedState

STOPS = 12  # sets along the chain
ROUNDS = 40


def gains_along(state: LinkedState, items: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, ...]:
    """For a few starts of the chain: what each adds to the state's value, and the gains there."""
    lengths = np.unique(np.linspace(0, len(items), STOPS).round().astype(int))
    values, gains = np.zeros(len(lengths)), np.empty((len(lengths), len(free)))
    for k, (done, length) in enumerate(zip([0, *lengths], lengths, strict=False)):
        values[k:] += state.add_all(items[done:length]).sum()
        gains[k] = state.gains(free)
    return values, np.maximum(gains, 0)


def least_bound(
    values: np.ndarray, gains: np.ndarray, costs: np.ndarray, budget: float, caps: "Caps | None"
) -> float:
    """Shift weight to the lines that are lowest at the best fractional set, and keep the least."""
    if not np.isfinite(values).all():
        return np.inf
    least, lines = np.inf, len(values)
    weights = np.full(lines, 1 / lines)
    for step in range(-lines, ROUNDS):
        mean = np.eye(lines)[step] if step < 0 else weights
        worths = mean @ gains
        shares = best_shares(worths, costs, budget, caps)
        heights = values + gains @ shares
        least = min(least, mean @ heights)
        if step >= 0 and (spread := np.ptp(heights)):
            weights = weights * np.exp(-2 * (heights - heights.min()) / spread / (step + 1) ** 0.5)
            weights /= weights.sum()
    return least


Caps = tuple[np.ndarray, np.ndarray]
"""Each item's group, and how many items each group may give."""


def caps_of(groups: Groups, capacities: np.ndarray, n: int, free: np.ndarray) -> Caps:
    """Disjoint limits on counts, for the free items. Items in no group share a last, open one."""
    group_of = np.full(n, len(groups))
    group_of[groups.members] = groups.owners
    return group_of[free], np.append(np.floor(capacities), np.inf)


def best_shares(
    worths: np.ndarray, costs: np.ndarray, budget: float, caps: Caps | None = None
) -> np.ndarray:
    """The fractional knapsack. With `caps` the costs must be equal, which makes it a matroid."""
    order = np.argsort(-np.divide(worths, costs, np.full(len(costs), np.inf), where=costs > 0))
    if caps is not None:
        groups = caps[0][order]
        by_group = groups.argsort(kind="stable")
        ranks = np.empty(len(order))
        ranks[by_group] = np.arange(len(order)) - np.searchsorted(
            groups[by_group], groups[by_group]
        )
        order = order[ranks < caps[1][groups]]
    shares, sorted_costs = np.zeros(len(worths)), costs[order]
    room = budget - (sorted_costs.cumsum() - sorted_costs)
    shares[order] = np.divide(room, sorted_costs, np.ones(len(order)), where=sorted_costs > 0)
    return shares.clip(0, 1)
