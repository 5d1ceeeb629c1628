"""The exact 0/1 knapsack for whole-number weights, by dynamic programming.

An item is taken only on strict improvement. So ties favour earlier items, and items that are
worth nothing stay out. The answer is the textbook table's, bit for bit.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.jit import compiled

MAX_CAPACITY = 10_000_000
MAX_CELLS = 2 * 10**10  # items times capacity: about ten seconds
TABLE_BYTES = 2**25  # a larger table of choices is worked through in blocks


def knapsack(values: ArrayLike, weights: ArrayLike, capacity: int) -> np.ndarray:
    """Which items give the highest summed value within the capacity, as a mask like `values`.

    Each row of two-dimensional `values` is a problem of its own, over the same weights.

    >>> knapsack([0.9, 0.5, 0.5, 0.1], [6, 3, 3, 28], 6).tolist()
    [False, True, True, False]
    """
    worth, sizes = np.asarray(values, float), np.asarray(weights)
    if sizes.ndim != 1 or worth.shape[-1:] != sizes.shape:
        raise SubmodsumError(
            f"The values have shape {worth.shape} and the weights {sizes.shape}. "
            "Give one weight for each value."
        )
    if not np.isfinite(worth).all():
        raise SubmodsumError("The values hold NaN or infinity. Give finite values.")
    if not ((sizes >= 0) & (sizes < 2**53) & (np.floor(sizes) == sizes)).all() or capacity < 0:
        raise SubmodsumError("The weights and the capacity must be whole numbers, 0 or above.")

    taken = np.zeros(worth.shape, bool)
    fits = sizes <= capacity
    if not fits.any() or not worth.size:
        return taken
    fitting = sizes[fits].astype(np.int64)
    divisor = int(np.gcd.reduce(fitting)) or 1
    steps = int(min(capacity, fitting.sum(dtype=float))) // divisor
    if steps > MAX_CAPACITY or steps * len(fitting) > MAX_CELLS:
        raise SubmodsumError(
            f"An exact knapsack of {len(fitting):,} items with capacity {steps:,} is too large. "
            "Use fewer items, or round the weights to a coarser unit."
        )
    rows = np.ascontiguousarray(worth[..., fits].reshape(-1, len(fitting)))
    # The rows saved between blocks hold 8-byte values, so this block size takes the least memory.
    block = min(len(fitting), max(TABLE_BYTES // (steps + 1), math.isqrt(8 * len(fitting))))
    chosen = np.zeros(rows.shape, bool)
    choices = np.empty((block, steps + 1), bool)
    saved = np.zeros((-(-len(fitting) // block), steps + 1))
    _solve_rows(rows, fitting // divisor, chosen, choices, saved, np.empty((2, steps + 1)))
    taken[..., fits] = chosen.reshape(*worth.shape[:-1], -1)
    return taken


@compiled
def _solve_rows(
    rows: np.ndarray,
    weights: np.ndarray,
    chosen: np.ndarray,
    choices: np.ndarray,
    saved: np.ndarray,
    best: np.ndarray,
) -> None:
    block, capacity = len(choices), choices.shape[1] - 1
    items = np.empty(len(weights), np.int64)
    for row in range(len(rows)):
        values = rows[row]
        n = _list_candidates(values, weights, capacity, items)
        n_blocks = -(-n // block)
        room = capacity
        # Forwards to save the row before each block, then backwards to trace the choices.
        for step in range(2 * n_blocks - 1):
            b = min(step, 2 * n_blocks - 2 - step)
            first, stop = b * block, min(n, (b + 1) * block)
            for c in range(capacity + 1):
                best[first % 2, c] = saved[b, c]
            _fill_block(values, weights, items[:n], first, stop, best, choices)
            if step < n_blocks - 1:
                for c in range(capacity + 1):
                    saved[b + 1, c] = best[stop % 2, c]
                continue
            for k in range(stop - 1, first - 1, -1):
                if room >= weights[items[k]] and choices[k - first, room]:
                    chosen[row, items[k]] = True
                    room -= weights[items[k]]


@compiled
def _list_candidates(
    values: np.ndarray, weights: np.ndarray, capacity: int, items: np.ndarray
) -> int:
    """List the items that can be in an optimum, and return how many they are.

    An item is in none if it does not fit together with all that are both better and no heavier,
    since one of those could take its place. "Better" means by more than sums can round away.
    """
    rounding = 0.0
    for value in values:
        rounding += max(value, 0.0) * len(values) * 2.0**-50
    n = 0
    for i in range(len(values)):
        crowd = weight = weights[i]
        if len(values) < capacity:  # else the test costs more than it saves
            bar = values[i] + rounding
            for j in range(len(values)):
                crowd += weights[j] if (values[j] > bar) & (weights[j] <= weight) else 0
        if values[i] > 0 and crowd <= capacity:
            items[n] = i
            n += 1
    return n


@compiled
def _fill_block(
    values: np.ndarray,
    weights: np.ndarray,
    items: np.ndarray,
    first: int,
    stop: int,
    best: np.ndarray,
    choices: np.ndarray,
) -> None:
    # The trace starts from the full capacity, so it never gets below what later items can take.
    lowest = best.shape[1] - 1
    for k in range(first, len(items)):
        lowest -= weights[items[k]]
    for k in range(first, stop):
        value, weight = values[items[k]], weights[items[k]]
        lowest += weight
        before, after = best[k % 2], best[1 - k % 2]
        if lowest < weight:
            for c in range(weight):
                after[c] = before[c]
        start = max(lowest, weight)
        # Views that are indexed from 0 let the loop use vector instructions.
        without, rest = before[start:], before[start - weight :]
        result, take = after[start:], choices[k - first, start:]
        for c in range(len(without)):
            taking = rest[c] + value
            take[c] = taking > without[c]
            result[c] = taking if taking > without[c] else without[c]
