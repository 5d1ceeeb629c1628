"""Greedy selection: plain, lazy, and with moves that take whole groups."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import numpy as np

from submodsum.functions.base import SetFunction
from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.functions.members import copy
from submodsum.functions.mixture import Mixture
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place, inner
from submodsum.optimize.basket import (
    Basket,
    contents,
    fits,
    gain_of,
    hold,
    is_affordable,
    keep_first,
    open_basket,
    take,
)
from submodsum.optimize.moves import Moves, fill, open_moves, rate_openings
from submodsum.optimize.problem import Found, Problem


def greedy(problem: Problem) -> Found:
    """Find every gain anew at each step."""
    with _searching(problem, None, problem.function) as (basket, moves):
        return choose_greedily(basket, moves)


def lazy_greedy(problem: Problem) -> Found:
    """The same choices from fewer gains. An old gain bounds the submodular terms alone."""
    function = problem.function
    lazy, eager = (function, None) if function.is_submodular else function.split(_is_submodular)
    with _searching(problem, lazy, eager) as (basket, moves):
        return choose_greedily(basket, moves, lazy.summed_gain_bounds())


def group_greedy(problem: Problem) -> Found:
    """Lazy greedy whose moves take the best part of a group at once."""
    with searching_by_groups(problem) as (basket, moves):
        return choose_greedily(basket, moves)


def _is_submodular(term: SetFunction) -> bool:
    return term.is_submodular


def is_lazy_by_groups(term: SetFunction, problem: Problem) -> bool:
    """A group is rated anew whenever it loses an item, which is when its synergies act."""
    has_own_groups = problem.groups is problem.function.all_synergies
    return term.is_submodular or (term.synergies is not None and has_own_groups)


def searching_by_groups(problem: Problem) -> AbstractContextManager[tuple[Basket, Moves]]:
    lazy, eager = problem.function.split(lambda term: is_lazy_by_groups(term, problem))
    return _searching(problem, lazy, eager, problem.groups)


@contextmanager
def _searching(
    problem: Problem, lazy: Mixture | None, eager: Mixture | None, groups: Groups = NO_GROUPS
) -> Iterator[tuple[Basket, Moves]]:
    basket, _keep_alive = open_basket(problem, lazy, eager)
    with python_errors():
        yield basket, open_moves(problem, groups)


def choose_greedily(basket: Basket, moves: Moves, gain_bounds: np.ndarray | None = None) -> Found:
    """Fill the empty basket. Bounds on the lazy state's gains spare the first pass over all."""
    if gain_bounds is not None:
        np.divide(gain_bounds, moves.prices, out=moves.opening)
    # Without a spare list, the code for unequal costs is not even compiled.
    spare = basket.chosen.copy() if np.count_nonzero(basket.costs != basket.costs[:1]) else None
    _choose(basket, moves, gain_bounds is not None, spare)
    return contents(basket)


@compiled_in_place
def _choose(basket: Basket, moves: Moves, has_openings: bool, spare: np.ndarray | None) -> None:
    if not has_openings:
        rate_openings(basket, moves)
    fill(basket, moves)
    if spare is not None:
        try_best_last_items(basket, moves, spare)


@inner
def try_best_last_items(basket: Basket, moves: Moves, greedy: np.ndarray) -> None:
    """Gain per cost lets a cheap item block a far better one.

    So each item is also tried after the longest start of the greedy's choices that leaves it room.
    `greedy` is a list of `members` to work in.
    """
    dearest, cheapest = 0.0, np.inf
    for item in range(len(basket.costs)):
        dearest, cheapest = max(dearest, basket.costs[item]), min(cheapest, basket.costs[item])
    if dearest <= cheapest:
        return
    copy(basket.chosen, greedy)
    best, best_length, best_item = basket.value[0] + 1e-12 * abs(basket.value[0]), greedy[0], -1
    while basket.chosen[0] and basket.room[0] < dearest:
        had_room_for = basket.room[0]
        keep_first(basket, basket.chosen[0] - 1)
        for item in range(len(basket.costs)):
            if had_room_for < basket.costs[item] and is_affordable(basket, item):
                value = basket.value[0] + gain_of(basket, item)
                if value > best and fits(basket, item):
                    best, best_length, best_item = value, basket.chosen[0], item
    greedy[0] = best_length
    hold(basket, greedy)
    if best_item >= 0:
        take(basket, best_item)
        fill(basket, moves)
