"""Teach the greedy step which limits are scarce.

Gain per cost alone spends a limit on whichever items come first. So each limit gets a price, which
rises while it turns items away and falls while it has slack, and items pay for all that they use.
"""

import numpy as np

from submodsum.jit import compiled_in_place
from submodsum.optimize.basket import Basket
from submodsum.optimize.greedy import fill_anew
from submodsum.optimize.moves import Moves
from submodsum.optimize.problem import Problem

ROUNDS = 5
STEP = 0.5


def price_limits(problem: Problem, basket: Basket, moves: Moves, enough: float) -> None:
    """Refill the basket under a few sets of prices, and leave it with the best."""
    costs, capacities = moves.prices.copy(), np.maximum(problem.limit_capacities, 1e-300)
    tolls = np.zeros(len(capacities))
    # A toll of 1 makes a whole limit as dear as the whole budget.
    best = basket.value[0], basket.chosen.copy(), tolls
    for _ in range(ROUNDS):
        if best[0] >= enough or not (basket.turned_away.any() or tolls.any()):
            break
        pressure = np.minimum(basket.turned_away / capacities, 0.5) - np.where(
            basket.turned_away > 0, 0, basket.slack / capacities
        )
        tolls = np.maximum(
            tolls + STEP * pressure / np.maximum(np.count_nonzero(basket.turned_away), 1) ** POW, 0
        )
        _charge(basket, costs, tolls * problem.budget / capacities, moves.prices)
        fill_anew(basket, moves)
        if basket.value[0] > best[0]:
            best = basket.value[0], basket.chosen.copy(), tolls
    if basket.value[0] < best[0]:
        _charge(basket, costs, best[2] * problem.budget / capacities, moves.prices)
        fill_anew(basket, moves)


POW = 0.5


@compiled_in_place
def _charge(basket: Basket, costs: np.ndarray, tolls: np.ndarray, prices: np.ndarray) -> None:
    for item in range(len(costs)):
        toll = 0.0
        for limit in basket.limits[basket.limit_starts[item] : basket.limit_starts[item + 1]]:
            toll += tolls[limit]
        prices[item] = costs[item] + toll * basket.amounts[item]
    basket.turned_away[:] = 0.0
