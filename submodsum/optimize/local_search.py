"""Improve a greedy answer by exchanges: put some items back, refill, and keep what is better."""

from typing import NamedTuple

import numpy as np

from submodsum.functions.members import append, copy, empty_list, listed
from submodsum.jit import compiled_in_place, inlined, inner
from submodsum.optimize.basket import (
    Basket,
    contents,
    fits,
    gain_of,
    hold,
    keep_first,
    put_back,
    take,
    tell_states,
)
from submodsum.optimize.chance import chance, seeded
from submodsum.optimize.greedy import choose_greedily, searching_by_groups, try_best_last_items
from submodsum.optimize.moves import Moves, fill
from submodsum.optimize.prices import ROUNDS, Tolls, fill_under_tolls, open_tolls
from submodsum.optimize.problem import Found, Problem

EXCHANGES = 1000  # at an effort of 1
PYTHON_SLOWDOWN = 50  # a term in plain Python gets that many times fewer
DIP = 0.1  # of the mean value of a chosen item
RIVALS = 15  # further draws, of which the weakest makes room for a group
IMPROVEMENT = 1e-12  # relative; anything less is rounding


class Trial(NamedTuple):
    """Lists of `members`, and the state of a random generator."""

    leaving: np.ndarray
    best: np.ndarray
    random: np.ndarray


def swap(problem: Problem) -> Found:
    """Exchange each chosen item, and each group, for the best others until none improves."""
    with searching_by_groups(problem) as (basket, moves):
        choose_greedily(basket, moves)
        _swap_until_stable(basket, moves, open_trial(problem))
        return problem.found(contents(basket).items)


def iterated_local_search(problem: Problem) -> Found:
    """Random exchanges of several items at once, which also cross shallow dips."""
    enough = problem.good_enough
    if len(problem.initial):
        enough -= problem.function.value(problem.initial)
    with searching_by_groups(problem) as (basket, moves):
        tolls = open_tolls(problem, np.zeros(len(basket.slack)), ROUNDS)
        search_locally(
            basket,
            moves,
            tolls,
            open_trial(problem),
            exchanges_for(problem, problem.effort),
            enough,
        )
        return problem.found(contents(basket).items)


def exchanges_for(problem: Problem, effort: float) -> int:
    slowdown = 1 if problem.function.is_compiled else PYTHON_SLOWDOWN
    return int(min(EXCHANGES * effort / slowdown, 2**62))


def open_trial(problem: Problem) -> Trial:
    return Trial(empty_list(problem.capacity), empty_list(problem.capacity), seeded(problem.seed))


@compiled_in_place
def search_locally(
    basket: Basket, moves: Moves, tolls: Tolls, trial: Trial, exchanges: int, enough: float
) -> None:
    """Fill the empty basket with the best set that the search meets."""
    fill_under_tolls(basket, moves, tolls, trial.best, enough)
    try_best_last_items(basket, moves, trial.best)
    _explore(basket, moves, trial, exchanges, enough)
    hold(basket, trial.best)


@compiled_in_place
def _swap_until_stable(basket: Basket, moves: Moves, trial: Trial) -> None:
    has_improved = True
    while has_improved:
        has_improved = False
        copy(basket.chosen, trial.best)
        for item in listed(trial.best):
            for is_whole in range(1 + _is_group(moves, moves.block_of[item])):
                if not basket.is_free[item]:
                    before = basket.value[0]
                    trial.leaving[0] = 0
                    _withdraw(basket, moves, trial, item, is_whole == 1)
                    needed = before + IMPROVEMENT * abs(before) + 1e-300
                    has_improved |= _refill(basket, moves, trial, -1, True, before, needed)


@inner
def _explore(basket: Basket, moves: Moves, trial: Trial, exchanges: int, enough: float) -> None:
    best = basket.value[0]
    copy(basket.chosen, trial.best)
    for exchange in range(exchanges):
        if best >= enough or not basket.chosen[0]:
            break
        before = basket.value[0]
        trial.leaving[0] = 0
        newcomer = _promising_block(basket, moves, trial) if chance(trial.random) < 0.5 else -1
        # A group displaces many items, and blind draws mostly hit one that is needed.
        draws = 1 + RIVALS * (_is_group(moves, newcomer) and chance(trial.random) < 0.75)
        for _ in range((draws == 1) * (1 + int(3 * chance(trial.random)))):
            _withdraw_weak(basket, moves, trial, draws)
        while basket.chosen[0] and _cost_of_block(basket, moves, newcomer) > max(basket.room[0], 0):
            _withdraw_weak(basket, moves, trial, draws)
        # The dip that is accepted shrinks to nothing as the search ends.
        dip = (
            DIP
            * chance(trial.random)
            * (1 - exchange / exchanges)
            * abs(best)
            / max(trial.best[0], 1)
        )
        _refill(basket, moves, trial, newcomer, chance(trial.random) < 0.5, before, best - dip)
        if basket.value[0] > best + IMPROVEMENT * abs(best):
            best = basket.value[0]
            copy(basket.chosen, trial.best)


@inner
def _withdraw_weak(basket: Basket, moves: Moves, trial: Trial, draws: int) -> None:
    """Put back the weakest of some random items or their groups; more often those chosen late."""
    weakest, is_whole, least = -1, False, np.inf
    for _ in range(draws * (basket.chosen[0] > 0)):
        item = listed(basket.chosen)[int(basket.chosen[0] * chance(trial.random) ** 0.5)]
        with_group = chance(trial.random) < 0.6
        worth = _worth_held(basket, moves, item, with_group) if draws > 1 else 0.0
        if weakest < 0 or worth < least:
            weakest, is_whole, least = item, with_group, worth
    _withdraw(basket, moves, trial, weakest, is_whole)


@inner
def _withdraw(basket: Basket, moves: Moves, trial: Trial, item: int, with_group: bool) -> None:
    for place in range(basket.chosen[0], 0, -1):
        other = basket.chosen[place]
        if _goes_with(moves, item, with_group, other):
            put_back(basket, other)
            append(trial.leaving, other)


@inlined
def _goes_with(moves: Moves, item: int, with_group: bool, other: int) -> bool:
    return other == item or (with_group and moves.block_of[other] == moves.block_of[item])


@inner
def _worth_held(basket: Basket, moves: Moves, item: int, with_group: bool) -> float:
    """What `_withdraw` would lose, per price."""
    loss, price = 0.0, 0.0
    for is_restoring in range(2):
        for other in listed(basket.chosen):
            if _goes_with(moves, item, with_group, other):
                tell_states(basket, other, is_restoring == 1)
                if not is_restoring:
                    loss, price = loss + gain_of(basket, other), price + moves.prices[other]
    return loss / price


@inner
def _worth_whole(basket: Basket, moves: Moves, block: int) -> float:
    """What all the free items of a block would gain together, per price."""
    gained, price, count, item = 0.0, 0.0, 0, block
    while item >= 0 and count < len(basket.gains):  # the states have room for no more
        more = gain_of(basket, item) if basket.is_free[item] else -np.inf
        if more > -np.inf:
            gained, price = gained + more, price + moves.prices[item]
            tell_states(basket, item, True)
            moves.plan[count] = item
            count += 1
        item = moves.next_in_block[item]
    for k in range(count - 1, -1, -1):
        tell_states(basket, moves.plan[k], False)
    return gained / price if count else -np.inf


@inner
def _promising_block(basket: Basket, moves: Moves, trial: Trial) -> int:
    """Where to start in the block of the best of a few free items drawn at random, or -1."""
    best, best_worth = -1, -np.inf
    draws = int(min(len(moves.prices) // 4 + 1, 32) * chance(trial.random)) + 1
    groups_only = moves.has_groups and chance(trial.random) < 0.7
    for _ in range(draws * (1 + 2 * groups_only)):
        item = int(len(moves.prices) * chance(trial.random))
        block = moves.block_of[item]
        worth = -np.inf
        if basket.is_free[item] and _is_group(moves, block):
            worth = _worth_whole(basket, moves, block)
        elif basket.is_free[item] and not groups_only:
            worth = gain_of(basket, item) / moves.prices[item]
        if worth > best_worth:
            best, best_worth = item, worth
    # Now and then the rest of the group from there, since the whole may never fit.
    is_part = best < 0 or (_is_group(moves, moves.block_of[best]) and chance(trial.random) < 0.25)
    return best if is_part else moves.block_of[best]


@inlined
def _is_group(moves: Moves, block: int) -> bool:
    return block >= 0 and moves.next_in_block[block] >= 0


@inlined
def _cost_of_block(basket: Basket, moves: Moves, item: int) -> float:
    cost = 0.0
    while item >= 0:
        cost += basket.costs[item] * basket.is_free[item]
        item = moves.next_in_block[item]
    return cost


@inner
def _refill(
    basket: Basket,
    moves: Moves,
    trial: Trial,
    newcomer: int,
    bar_leaving: bool,
    before: float,
    needed: float,
) -> bool:
    """Fill the room that `leaving` left. Undo it all unless the value reaches what is needed."""
    kept = basket.chosen[0]
    if bar_leaving:  # or greedy would often take the same items again
        for item in listed(trial.leaving):
            basket.is_free[item] = False
    while newcomer >= 0:
        if fits(basket, newcomer) and gain_of(basket, newcomer) >= moves.least_gain:
            take(basket, newcomer)
        newcomer = moves.next_in_block[newcomer]
    if bar_leaving:
        fill(basket, moves)
        for item in listed(trial.leaving):
            basket.is_free[item] = True
    fill(basket, moves)
    if basket.value[0] >= needed:
        return True
    keep_first(basket, kept)
    for item in listed(trial.leaving):
        take(basket, item)
    basket.value[0] = before
    return False
