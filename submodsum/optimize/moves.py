"""The greedy step that all our searches share: take the move of best gain per cost, and repeat.

Items are split into blocks. A move takes the best part of one block, so that an event, whose first
unit looks poor, is judged as a whole. Where every block is one item, this is the plain greedy.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from submodsum.functions.groups import Groups
from submodsum.functions.handles import add_gains_to, gain
from submodsum.functions.members import append, empty_list, listed
from submodsum.jit import inlined, inner
from submodsum.optimize.basket import (
    Basket,
    fits,
    gain_of,
    is_affordable,
    keep_first,
    take,
    tell_states,
)
from submodsum.optimize.problem import Problem
from submodsum.optimize.tournament import Tournament, leader, replay, set_key

PATIENCE, SWEEP_SHARE = 32, 16  # a step sweeps after so many ratings, plus one in so many items
HASTE = 8  # or after so many, while sweeps find much to rate
BATCH = 64  # items whose gains a sweep asks for at once


class Moves(NamedTuple):
    """A block goes by the index of its first item. Its worth is its best gain per price."""

    items: np.ndarray  # 0 to n - 1
    block_of: np.ndarray
    next_in_block: np.ndarray  # or -1
    has_groups: bool
    prices: np.ndarray  # the costs, or what a search puts in their place
    least_gain: float
    opening: np.ndarray  # by block: its worth in an empty basket, which bounds all later ones
    barred: np.ndarray  # a list of `members`: items of groups that a limit has turned away
    bounds: np.ndarray  # by block: its last known worth to the lazy state
    eager_gains: np.ndarray
    plan: np.ndarray  # the items of the move that was rated last, or a batch of a sweep
    plan_worths: np.ndarray
    queue: Tournament


def open_moves(problem: Problem, groups: Groups) -> Moves:
    n = problem.n
    items, next_in_block = np.arange(n), np.full(n, -1)
    block_of = items.copy()
    if len(groups.members):
        groups = groups if groups.are_disjoint() else _merged(groups, n)
        owners = groups.owners
        block_of[groups.members] = groups.members[groups.starts[owners]]
        next_in_block[groups.members[:-1]] = np.where(
            owners[1:] == owners[:-1], groups.members[1:], -1
        )
    largest = groups.sizes.max(initial=BATCH) if len(groups.members) else BATCH
    return Moves(
        items=items,
        block_of=block_of,
        next_in_block=next_in_block,
        has_groups=len(groups.members) > 0,
        prices=problem.prices,
        least_gain=problem.least_gain,
        opening=np.empty(n),
        barred=empty_list(len(groups.members)),
        bounds=np.empty(n),
        eager_gains=np.zeros(n),
        plan=np.empty(largest, np.int64),
        plan_worths=np.empty(largest),
        queue=Tournament.of_size(n),
    )


def _merged(groups: Groups, n: int) -> Groups:
    """Groups that share an item become one."""
    from scipy.sparse import coo_array, csgraph

    links = groups.members, groups.members[groups.starts[groups.owners]]
    graph = coo_array((np.ones(len(groups.members)), links), shape=(n, n))
    return Groups.of(csgraph.connected_components(graph, directed=False)[1], n)


@inner
def rate_openings(basket: Basket, moves: Moves) -> None:
    """Find the worth of every block. The basket must be empty."""
    moves.opening[:] = 0.0
    if basket.lazy:
        _add_free_gains(basket, moves, basket.lazy, moves.opening)
    for block in range(len(moves.opening)):
        if moves.block_of[block] != block:
            moves.opening[block] = -np.inf
        elif moves.next_in_block[block] >= 0:
            moves.opening[block] = np.inf if basket.eager else _plan_group(basket, moves, block)[0]
        else:
            moves.opening[block] /= moves.prices[block]


@inner
def fill(basket: Basket, moves: Moves) -> None:
    """Take the best move until none fits or none gains enough. Ties go to the lowest index."""
    queue = moves.queue
    for block in range(len(moves.bounds)):
        moves.bounds[block] = moves.opening[block]
    for item in listed(basket.chosen):  # the rest of a begun block may be worth more than the whole
        moves.bounds[moves.block_of[item]] = np.inf
    is_queued, misses, best_missed = False, 0, -np.inf
    patience = usual_patience = PATIENCE + len(moves.bounds) // SWEEP_SHARE
    while True:
        if misses > patience and basket.lazy and not basket.eager:
            is_busy = _sweep(basket, moves, best_missed) > 2 * usual_patience
            patience, misses, best_missed = HASTE if is_busy else usual_patience, 0, -np.inf
        if not is_queued:
            _requeue(basket, moves)
        block = leader(queue)
        if not queue.keys[block] > -np.inf:
            break
        is_group = moves.next_in_block[block] >= 0
        # Once the leader is too dear, most others are, and one sweep drops them all.
        is_queued = is_group or is_affordable(basket, block)
        if not is_queued:
            continue
        worth, count = (
            _plan_group(basket, moves, block) if is_group else _plan_single(basket, moves, block)
        )
        set_key(queue, block, worth)
        misses, best_missed = misses + (not is_group), max(best_missed, worth)
        if count and leader(queue) == block:
            misses, best_missed = 0, -np.inf
            if _carry_out(basket, moves, count, is_group):
                is_queued = not basket.eager
            moves.bounds[block] = np.inf if is_group else -np.inf
            set_key(queue, block, moves.bounds[block])
    for item in listed(moves.barred):
        basket.is_free[item] = True
    moves.barred[0] = 0


@inner
def _sweep(basket: Basket, moves: Moves, best: float) -> int:
    """Rate, in the order of memory, all the single items that may beat the best so far.

    Where each step lowers most gains, that is far quicker than one by one through the queue.
    """
    keys, batch, gains = moves.queue.keys, moves.plan, moves.plan_worths
    n, block, rated = np.uint64(len(moves.bounds)), np.uint64(0), 0
    while block < n:
        size = np.uint64(0)
        while block < n and size < np.uint64(BATCH):
            batch[size], gains[size] = block, 0.0
            is_single = moves.next_in_block[block] < 0
            size += np.uint64((keys[block] > best) & is_single & is_affordable(basket, int(block)))
            block += np.uint64(1)
        add_gains_to(basket.lazy, 1.0, batch[:size], gains)
        for k in range(size):
            item = np.uint64(batch[k])
            worth = gains[k] / moves.prices[item] if gains[k] >= moves.least_gain else -np.inf
            keys[item] = moves.bounds[item] = worth
            best = worth if worth > best else best
        rated += len(batch[:size])
    replay(moves.queue)
    return rated


@inlined
def _carry_out(basket: Basket, moves: Moves, count: int, is_group: bool) -> bool:
    """Take the planned items, or none if a limit turns one away.

    Plans pay no heed to limits, since checking them costs more than the gains do.
    """
    before, is_whole = basket.chosen[0], True
    for item in moves.plan[:count]:
        if fits(basket, item):
            take(basket, item)
        else:
            is_whole = False
            if is_group:
                basket.is_free[item] = False
                append(moves.barred, item)
    if not is_whole:
        keep_first(basket, before)
    return is_whole


@inlined
def _plan_single(basket: Basket, moves: Moves, item: int) -> tuple[float, int]:
    lazy_gain = gain(basket.lazy, item) if basket.lazy else 0.0
    moves.bounds[item] = lazy_gain / moves.prices[item]
    moves.plan[0] = item
    if not lazy_gain + moves.eager_gains[item] >= moves.least_gain:
        moves.bounds[item] = moves.bounds[item] if basket.eager else -np.inf
        return -np.inf, 0
    return _single_key(moves, item), 1


@inlined
def _single_key(moves: Moves, item: int) -> float:
    return moves.bounds[item] + moves.eager_gains[item] / moves.prices[item]


@inner
def _plan_group(basket: Basket, moves: Moves, block: int) -> tuple[float, int]:
    """Order the block's free items by their own worth, and find the best run from the front."""
    plan, worths, size, item = moves.plan, moves.plan_worths, 0, block
    while item >= 0:
        worth = -np.inf
        if is_affordable(basket, item):
            worth = gain_of(basket, item) / moves.prices[item]
        if worth > -np.inf:
            place = size
            while place and worths[place - 1] < worth:
                plan[place], worths[place] = plan[place - 1], worths[place - 1]
                place -= 1
            plan[place], worths[place] = item, worth
            size += 1
        item = moves.next_in_block[item]

    gained, price, room, count, added = 0.0, 0.0, basket.room[0], 0, 0
    best, best_count = -np.inf, 0
    for k in range(size):
        item = plan[k]
        if basket.costs[item] > room:
            continue
        if added < count:
            tell_states(basket, plan[added], True)
            added += 1
        more = gain_of(basket, item)
        if more > -np.inf:
            gained, price, room = (
                gained + more,
                price + moves.prices[item],
                room - basket.costs[item],
            )
            plan[count] = item
            count += 1
            if gained >= moves.least_gain and gained / price > best:
                best, best_count = gained / price, count
    for k in range(added - 1, -1, -1):
        tell_states(basket, plan[k], False)
    moves.bounds[block] = best
    return best, best_count


@inner
def _requeue(basket: Basket, moves: Moves) -> None:
    keys = moves.queue.keys
    for block in range(len(moves.bounds)):
        is_open = is_affordable(basket, block) | (moves.next_in_block[block] >= 0)
        keys[block] = moves.bounds[block] if is_open else -np.inf
    if basket.eager:
        moves.eager_gains[:] = 0.0
        _add_free_gains(basket, moves, basket.eager, moves.eager_gains)
        for block in range(len(moves.bounds)):
            as_single = _single_key(moves, block) if keys[block] > -np.inf else -np.inf
            as_group = np.inf if moves.block_of[block] == block else keys[block]
            keys[block] = as_single if moves.next_in_block[block] < 0 else as_group
    replay(moves.queue)


@inner
def _add_free_gains(basket: Basket, moves: Moves, state: int, totals: np.ndarray) -> None:
    """Ask for the gains of the free items, a stretch of neighbours at a time."""
    first = 0
    for end in range(len(totals) + 1):
        if end == len(totals) or not basket.is_free[end]:
            add_gains_to(state, 1.0, moves.items[first:end], totals[first:end])
            first = end + 1
