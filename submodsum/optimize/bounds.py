"""An upper bound on the optimum of a monotone submodular function, from any chain of sets.

For each set S, optimum <= f(S) + the most that the gains at S add up to within the budget.
"""

import numpy as np

from submodsum.functions.groups import Groups
from submodsum.functions.state import LinkedState

STOPS = 12  # sets along the chain

Caps = tuple[np.ndarray, np.ndarray]
"""Each item's group, and how many items each group may give."""


def least_bound(
    state: LinkedState,
    chain: np.ndarray,
    free: np.ndarray,
    costs: np.ndarray,
    budget: float,
    caps: Caps | None,
) -> float:
    """The most that free items, of these costs, can add to the state's value."""
    least, value = np.inf, 0.0
    for stretch in [chain[:0], *np.array_split(chain, max(min(STOPS, len(chain)), 1))]:
        value += state.add_all(stretch).sum()
        gains = np.maximum(state.gains(free), 0)
        least = min(least, value + gains @ best_shares(gains, costs, budget, caps))
    return least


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
