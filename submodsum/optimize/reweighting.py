"""Local search over the same terms again and again, under other weights and limits.

`maximize` checks its arguments and builds its states on each call, which takes as long as a small
search does. Here that happens once.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from submodsum.functions.base import SetFunction
from submodsum.functions.groups import Groups
from submodsum.functions.handles import gain
from submodsum.functions.mixture import Mixture, link_sum
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place
from submodsum.optimize.basket import Basket, basket_of, put_back
from submodsum.optimize.greedy import is_lazy_by_groups
from submodsum.optimize.local_search import exchanges_for, open_trial, search_locally
from submodsum.optimize.moves import open_moves
from submodsum.optimize.prices import open_tolls
from submodsum.optimize.problem import ROUNDING, Problem


class Limits(NamedTuple):
    """Item i uses amounts[i] of each limit that `of_items` lists for it.

    The pricing of the limits starts from `tolls`, and updates them in each of its `rounds`.
    """

    of_items: Groups
    amounts: np.ndarray
    capacities: np.ndarray
    tolls: np.ndarray
    rounds: int


class Reweighting:
    """`arguments` are those of `maximize`: the budget, the costs, the candidates and so on."""

    def __init__(self, terms: Sequence[SetFunction], *arguments: Any, **options: Any) -> None:
        self._problem = problem = Problem.of(Mixture(terms), *arguments, **options)
        self._parts = [term.link(problem.capacity_ahead) for term in terms]
        self._handles = np.array([part.handle for part in self._parts])
        self._at_start = np.array([term(problem.initial.tolist()) for term in terms], float)
        is_lazy = [
            all(is_lazy_by_groups(t, problem) for t in Mixture([term]).terms) for term in terms
        ]
        # The states read their weights from these arrays, so new weights are written in place.
        self._sides = [np.flatnonzero(is_lazy), np.flatnonzero(np.logical_not(is_lazy))]
        self._weights = [np.zeros(len(side)) for side in self._sides]
        self._states = [
            link_sum(problem.n, [self._parts[k] for k in side], weights) if len(side) else None
            for side, weights in zip(self._sides, self._weights, strict=True)
        ]
        self._basket = basket_of(problem, *self._states)
        self._moves = open_moves(problem, problem.groups)
        self._prices = self._moves.prices.copy()
        self._trial = open_trial(problem)
        self._no_tolls = open_tolls(problem, np.zeros(len(problem.limit_groups)), 1)

    def solve(
        self,
        weights: np.ndarray,
        effort: float,
        good_enough: float = math.inf,
        handicaps: np.ndarray | float = 0.0,
        limits: Limits | None = None,
        barred: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The items in ascending order, and the unweighted value of each term.

        `handicaps` make items look dearer by that share, which steers the search but not its goal.
        `barred` items are no candidates this time.
        """
        for side, stored in zip(self._sides, self._weights, strict=True):
            stored[:] = weights[side]
        problem, basket, values = self._problem, self._basket, self._at_start.copy()
        np.multiply(self._prices, 1 + handicaps, out=self._moves.prices)
        basket.room[0], basket.value[0] = problem.budget, 0.0
        if barred is not None:
            basket = basket._replace(is_free=basket.is_free.copy())
            basket.is_free[barred] = False
        tolls = self._no_tolls
        if limits is not None:
            tolls = open_tolls(problem, limits.tolls, limits.rounds)
            basket = basket._replace(
                limit_starts=limits.of_items.starts,
                limits=limits.of_items.members,
                amounts=limits.amounts,
                slack=limits.capacities * (1 + ROUNDING),
                turned_away=np.zeros(len(limits.capacities)),
            )
        exchanges, enough = exchanges_for(problem, effort), good_enough - weights @ values
        with python_errors():
            search_locally(basket, self._moves, tolls, self._trial, exchanges, enough)
            items = np.sort(basket.chosen[1 : basket.chosen[0] + 1])
            _empty(basket, self._handles, values)
        return items, values


@compiled_in_place
def _empty(basket: Basket, terms: np.ndarray, values: np.ndarray) -> None:
    """Put everything back, and add to `values` what it was worth to each term."""
    while basket.chosen[0]:
        item = basket.chosen[basket.chosen[0]]
        put_back(basket, item)
        for k in range(len(terms)):
            values[k] += gain(terms[k], item)
