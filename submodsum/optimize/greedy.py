"""Greedy selection: plain, lazy, and with moves that take whole groups."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import numpy as np

from submodsum.functions.base import Mixture, SetFunction
from submodsum.functions.groups import NO_GROUPS
from submodsum.functions.members import listed
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place
from submodsum.optimize.basket import (
    Basket,
    contents,
    fits,
    gain_of,
    is_affordable,
    keep_first,
    open_basket,
    take,
)
from submodsum.optimize.moves import Moves, fill, open_moves, rate_openings
from submodsum.optimize.problem import Found, Problem


def greedy(problem: Problem) -> Found:
    """Find every gain anew at each step."""
    nothing = Mixture([], n=problem.n)
    return _run(problem, _searching(problem, nothing, problem.function, by_groups=False))


def lazy_greedy(problem: Problem) -> Found:
    """The same choices from fewer gains. An old gain bounds the submodular terms alone."""
    lazy, eager = problem.function.split(lambda term: term.is_submodular)
    return _run(problem, _searching(problem, lazy, eager, by_groups=False))


def group_greedy(problem: Problem) -> Found:
    """Lazy greedy whose moves take the best part of a group at once."""
    return _run(problem, searching_by_groups(problem))


def searching_by_groups(problem: Problem) -> AbstractContextManager[tuple[Basket, Moves]]:
    def is_lazy(term: SetFunction) -> bool:
        # A group is rated anew whenever it loses an item, which is when its synergies act.
        has_own_groups = problem.groups is problem.function.all_synergies
        return term.is_submodular or (term.synergies is not None and has_own_groups)

    if all(map(is_lazy, problem.function.terms)):
        return _searching(problem, problem.function, None, by_groups=True)
    return _searching(problem, *problem.function.split(is_lazy), by_groups=True)


@contextmanager
def _searching(
    problem: Problem, lazy: Mixture, eager: Mixture | None, by_groups: bool
) -> Iterator[tuple[Basket, Moves]]:
    basket, _keep_alive = open_basket(problem, lazy, eager)
    with python_errors():
        yield basket, open_moves(problem, problem.groups if by_groups else NO_GROUPS)


def _run(problem: Problem, search: AbstractContextManager[tuple[Basket, Moves]]) -> Found:
    with search as (basket, moves):
        choose_greedily(problem, basket, moves)
        return contents(basket)


def choose_greedily(problem: Problem, basket: Basket, moves: Moves) -> None:
    fill_anew(basket, moves)
    if not problem.has_equal_costs:
        _try_best_last_items(basket, moves, basket.chosen.copy(), np.full(problem.n, np.inf))


@compiled_in_place
def fill_anew(basket: Basket, moves: Moves) -> None:
    keep_first(basket, 0)
    rate_openings(basket, moves)
    fill(basket, moves)


@compiled_in_place
def _try_best_last_items(
    basket: Basket, moves: Moves, greedy: np.ndarray, bounds: np.ndarray
) -> None:
    """Gain per cost lets a cheap item block a far better one.

    So each prefix of the greedy's choices is also tried with the best single item that fits.
    """
    best, best_length, best_item = basket.value[0] + 1e-12 * abs(basket.value[0]), greedy[0], -1
    keep_first(basket, 0)
    for length in range(greedy[0]):
        for item in range(len(bounds)):
            can_grow = basket.eager or moves.next_in_block[moves.block_of[item]] >= 0
            if (can_grow or basket.value[0] + bounds[item] > best) and is_affordable(basket, item):
                bounds[item] = gain_of(basket, item)
                if basket.value[0] + bounds[item] > best and fits(basket, item):
                    best, best_length, best_item = basket.value[0] + bounds[item], length, item
        take(basket, listed(greedy)[length])
    if best_item >= 0:
        keep_first(basket, best_length)
        take(basket, best_item)
        fill(basket, moves)
