"""Teach the greedy step which limits are scarce.

Gain per cost alone spends a limit on whichever items come first. So each limit gets a price, which
rises while it turns items away and falls while it has slack, and items pay for all that they use.
"""

from typing import NamedTuple

import numpy as np

from submodsum.functions.members import copy
from submodsum.jit import inner
from submodsum.optimize.basket import Basket, hold, keep_first
from submodsum.optimize.moves import Moves, fill, rate_openings
from submodsum.optimize.problem import Problem

ROUNDS = 8
STEP = 0.2


class Tolls(NamedTuple):
    """A rate of 1 makes the whole of a limit as dear as the whole budget."""

    rates: np.ndarray  # by limit
    capacities: np.ndarray
    charges: np.ndarray  # by limit: the rate for each amount used
    base_prices: np.ndarray
    base_opening: np.ndarray
    rounds: int


def open_tolls(problem: Problem, rates: np.ndarray, rounds: int) -> Tolls:
    """The search starts from `rates`, and leaves its last ones there."""
    by_limit, by_item = np.empty((2, len(rates))), np.empty((2, problem.n))
    return Tolls(rates, by_limit[0], by_limit[1], by_item[0], by_item[1], rounds)


@inner
def fill_under_tolls(
    basket: Basket, moves: Moves, tolls: Tolls, best: np.ndarray, enough: float
) -> None:
    """Fill the empty basket under a few sets of tolls, and leave it with the best filling."""
    rate_openings(basket, moves)
    for item in range(len(moves.prices)):
        tolls.base_prices[item], tolls.base_opening[item] = moves.prices[item], moves.opening[item]
    for limit in range(len(basket.slack)):
        tolls.capacities[limit] = max(basket.slack[limit], 1e-100)
    budget, best_value = basket.room[0], -np.inf
    for _ in range(tolls.rounds):
        keep_first(basket, 0)
        _charge(basket, moves, tolls, budget)
        fill(basket, moves)
        if basket.value[0] > best_value:
            best_value = basket.value[0]
            copy(basket.chosen, best)
        if not _adjust(basket, tolls) or best_value >= enough:
            break
    hold(basket, best)


@inner
def _charge(basket: Basket, moves: Moves, tolls: Tolls, budget: float) -> None:
    for limit in range(len(tolls.rates)):
        tolls.charges[limit] = tolls.rates[limit] * budget / tolls.capacities[limit]
        basket.turned_away[limit] = 0.0
    moves.bounds[:] = 0.0  # by block: the most that tolls leave of its worth, as a share
    for item in range(len(moves.prices)):
        toll = 0.0
        for k in range(basket.limit_starts[item], basket.limit_starts[item + 1]):
            toll += tolls.charges[np.uint64(basket.limits[np.uint64(k)])]
        moves.prices[item] = tolls.base_prices[item] + toll * basket.amounts[item]
        first = np.uint64(moves.block_of[item])
        moves.bounds[first] = max(moves.bounds[first], tolls.base_prices[item] / moves.prices[item])
    for block in range(len(moves.prices)):
        if moves.block_of[block] == block:
            moves.opening[block] = tolls.base_opening[block] * moves.bounds[block]


@inner
def _adjust(basket: Basket, tolls: Tolls) -> bool:
    """Move the rates by how the last filling used the limits, and say whether any moved."""
    scarce, has_moved = 0, False
    for turned_away in basket.turned_away:
        scarce += turned_away > 0
    step = STEP / max(scarce, 1) ** 0.5  # an item is in many scarce limits, and pays for each
    for limit in range(len(tolls.rates)):
        excess = basket.turned_away[limit] if basket.turned_away[limit] else -basket.slack[limit]
        rate = max(tolls.rates[limit] + step * min(excess / tolls.capacities[limit], 0.5), 0.0)
        has_moved |= rate != tolls.rates[limit]
        tolls.rates[limit] = rate
    return has_moved
