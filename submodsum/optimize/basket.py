"""The set that a compiled search holds, with what is left of the budget and of each limit."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from submodsum.functions.handles import add, gain, remove
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.mixture import Mixture
from submodsum.functions.state import LinkedState
from submodsum.jit import inlined, inner
from submodsum.optimize.problem import Found, Problem


class Basket(NamedTuple):
    """The function is the sum of two states, of which either may be 0 for none.

    Gains of `lazy` can be bounded by earlier ones. Gains of `eager` must be found anew each time.
    """

    lazy: int
    eager: int
    costs: np.ndarray
    is_free: np.ndarray  # a candidate that is not chosen
    chosen: np.ndarray  # a list of `members`
    gains: np.ndarray  # of each chosen item when it was taken
    room: np.ndarray  # one number
    value: np.ndarray  # one number: what the chosen items add to the initial ones
    limit_starts: np.ndarray  # by item, into `limits`
    limits: np.ndarray
    amounts: np.ndarray
    slack: np.ndarray  # by limit
    turned_away: np.ndarray  # by limit: the amount that did not fit


def open_basket(
    problem: Problem, lazy: Mixture | None, eager: Mixture | None
) -> tuple[Basket, list[LinkedState | None]]:
    """An empty basket, and its states, which the caller must keep for as long as it is used."""
    states = [
        part.link(problem.capacity_ahead) if part and part.terms else None for part in (lazy, eager)
    ]
    return basket_of(problem, *states), states


def basket_of(problem: Problem, lazy: LinkedState | None, eager: LinkedState | None) -> Basket:
    for state in (lazy, eager):
        if state and len(problem.initial):
            state.add_all(problem.initial)
    limits_of = problem.limit_groups.inverted(problem.n)
    return Basket(
        lazy=lazy.handle if lazy else 0,
        eager=eager.handle if eager else 0,
        costs=problem.costs,
        is_free=problem.is_candidate.copy(),
        chosen=empty_list(problem.capacity),
        gains=np.empty(problem.capacity),
        room=np.array([problem.budget]),
        value=np.zeros(1),
        limit_starts=limits_of.starts,
        limits=limits_of.members,
        amounts=problem.limit_amounts,
        slack=problem.limit_capacities.copy(),
        turned_away=np.zeros(len(problem.limit_groups)),
    )


def contents(basket: Basket) -> Found:
    """The chosen items with their gains, which hold as long as only the latest were put back."""
    count = basket.chosen[0]
    return Found(basket.chosen[1 : count + 1], basket.gains[:count])


@inlined
def is_affordable(basket: Basket, item: int) -> bool:
    return basket.is_free[np.uint64(item)] & (basket.costs[np.uint64(item)] <= basket.room[0])


@inlined
def fits(basket: Basket, item: int) -> bool:
    if not is_affordable(basket, item):
        return False
    amount, is_allowed = basket.amounts[item], True
    for limit in basket.limits[basket.limit_starts[item] : basket.limit_starts[item + 1]]:
        if basket.slack[np.uint64(limit)] < amount:
            basket.turned_away[limit] += amount
            is_allowed = False
    return is_allowed


@inlined
def gain_of(basket: Basket, item: int) -> float:
    lazy = gain(basket.lazy, item) if basket.lazy else 0.0
    return lazy + gain(basket.eager, item) if basket.eager else lazy


@inlined
def tell_states(basket: Basket, item: int, is_added: bool) -> None:
    """Change the function's state alone, for a look ahead that is undone at once."""
    for state in (basket.lazy, basket.eager):
        if state and is_added:
            add(state, item)
        elif state:
            remove(state, item)


@inner
def take(basket: Basket, item: int) -> float:
    gained = basket.gains[basket.chosen[0]] = gain_of(basket, item)
    tell_states(basket, item, True)
    append(basket.chosen, item)
    _book(basket, item, gained, 1.0)
    return gained


@inner
def put_back(basket: Basket, item: int) -> None:
    tell_states(basket, item, False)
    discard(basket.chosen, item)
    _book(basket, item, gain_of(basket, item), -1.0)


@inlined
def keep_first(basket: Basket, count: int) -> None:
    while basket.chosen[0] > count:
        put_back(basket, listed(basket.chosen)[-1])


@inner
def hold(basket: Basket, wanted: np.ndarray) -> None:
    """Make the basket hold a list of `members`, without touching the start that they share."""
    shared = 0
    while (
        shared < min(wanted[0], basket.chosen[0])
        and wanted[shared + 1] == basket.chosen[shared + 1]
    ):
        shared += 1
    keep_first(basket, shared)
    for item in listed(wanted)[shared:]:
        take(basket, item)


@inlined
def _book(basket: Basket, item: int, gained: float, sign: float) -> None:
    basket.is_free[item] = sign < 0
    basket.value[0] += sign * gained
    basket.room[0] -= sign * basket.costs[item]
    amount = sign * basket.amounts[item]
    for limit in basket.limits[basket.limit_starts[item] : basket.limit_starts[item + 1]]:
        basket.slack[np.uint64(limit)] -= amount
