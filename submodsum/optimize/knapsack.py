"""The exact 0/1 knapsack for whole-number weights, by dynamic programming.

An item is taken only on strict improvement. So ties favour earlier items, and items that are
worth nothing stay out. The answer is the textbook table's, bit for bit.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.jit import compiled_in_place, inner

MAX_CAPACITY = 10_000_000
MAX_CELLS = 2 * 10**10  # items times capacity: about ten seconds
PRICE_HALVINGS = 18
FEW_STEPS = 100
TABLE_BYTES = 2**25  # a larger table of choices is worked through in blocks


def knapsack(values: ArrayLike, weights: ArrayLike, capacity: int) -> np.ndarray:
    """Which items give the highest summed value within the capacity, as a mask like `values`.

    Each row of `values` is a problem of its own. `weights` broadcast against them.

    >>> knapsack([0.9, 0.5, 0.5, 0.1], [6, 3, 3, 28], 6).tolist()
    [False, True, True, False]
    """
    worth, sizes = np.asarray(values, float, order="C"), np.asarray(weights)
    pairs = zip(sizes.shape[::-1], worth.shape[::-1], strict=False)
    if (
        not 0 < sizes.ndim <= worth.ndim
        or sizes.shape[-1] != worth.shape[-1]
        or any(a not in (1, b) for a, b in pairs)
    ):
        raise SubmodsumError(
            f"The values have shape {worth.shape} and the weights {sizes.shape}. "
            "Give one weight for each value."
        )
    if not np.isfinite(worth).all():
        raise SubmodsumError("The values hold NaN or infinity. Give finite values.")
    if not ((sizes >= 0) & (sizes < 2**53) & (np.floor(sizes) == sizes)).all() or capacity < 0:
        raise SubmodsumError("The weights and the capacity must be whole numbers, 0 or above.")

    chosen, fits, n = np.zeros(worth.shape, bool), sizes <= capacity, sizes.shape[-1]
    if not fits.any() or not worth.size:
        return chosen
    fitting = np.where(fits, sizes, 0).astype(np.int64)
    divisor = int(np.gcd.reduce(fitting, axis=None)) or 1
    steps = int(min(capacity, fitting.sum(axis=-1, dtype=float).max())) // divisor
    if steps > MAX_CAPACITY or steps * n > MAX_CELLS:
        raise SubmodsumError(
            f"An exact knapsack of {n:,} items with capacity {steps:,} is too large. "
            "Use fewer items, or round the weights to a coarser unit."
        )
    scaled = np.where(fits, fitting // divisor, steps + 1).reshape(-1, n)
    weights_of = np.empty(worth.shape[:-1], np.int64)
    weights_of[...] = np.arange(len(scaled)).reshape(sizes.shape[:-1])
    # The rows saved between blocks hold 8-byte values, so this block size takes the least memory.
    block = min(n, max(TABLE_BYTES // (steps + 1), math.isqrt(8 * n)))
    table = np.empty((block, steps + 1), bool), np.zeros((-(-n // block) + 2, steps + 1))
    scratch = np.empty((3, n), np.int64), np.empty((3, n))
    rows = worth.reshape(-1, n), scaled, weights_of.ravel(), chosen.reshape(-1, n)
    _solve_rows(*rows, *table, *scratch)
    return chosen


@compiled_in_place
def _solve_rows(
    rows: np.ndarray,
    weights: np.ndarray,
    weights_of: np.ndarray,
    chosen: np.ndarray,
    choices: np.ndarray,
    best: np.ndarray,
    integers: np.ndarray,
    floats: np.ndarray,
) -> None:
    """`best` has two rows to work on, and then the saved row from before each block."""
    block, size = len(choices), rows.shape[1]
    items, sizes, values = integers[0], integers[1], floats[0]
    for row in range(len(rows)):
        n, room = 0, choices.shape[1] - 1
        for i in range(size):
            items[n], values[n], sizes[n] = i, rows[row, i], weights[weights_of[row], i]
            n += (values[n] > 0) & (sizes[n] <= room)
        if room > min(n, FEW_STEPS):  # else these tests cost more than they save
            bounds = _bounds(values[:n], sizes, room, floats[1], floats[2])
            n, room = _settle(items, values[:n], sizes, room, bounds, integers[2])
        n_blocks, capacity = -(-n // block), room

        # Forwards to save the row before each block, then backwards to trace the choices.
        for step in range(2 * n_blocks - 1):
            b = min(step, 2 * n_blocks - 2 - step)
            first, stop = b * block, min(n, (b + 1) * block)
            for c in range(capacity + 1):
                best[first % 2, c] = best[2 + b, c]
            _fill_block(values, sizes[:n], capacity, first, stop, best, choices)
            if step < n_blocks - 1:
                for c in range(capacity + 1):
                    best[3 + b, c] = best[stop % 2, c]
                continue
            for k in range(stop - 1, first - 1, -1):
                if room >= sizes[k] and choices[k - first, room]:
                    chosen[row, items[k]] = True
                    room -= sizes[k]


@inner
def _settle(
    items: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    capacity: int,
    bounds: tuple[float, float, float],
    crowds: np.ndarray,
) -> tuple[int, int]:
    """Drop the items that are in no optimum, and return the count and the capacity that are left.

    Those that are in every optimum are paid for and stay, weightless, so that the table adds
    the same numbers in the same order. Only what rounding cannot change is settled.
    """
    (price, upper, lower), limit = bounds, capacity
    total = upper
    for value in values:
        total += value
    rounding = total * (len(values) + 8) * 2.0**-48
    n = 0
    for i in range(len(values)):
        # Going against the sign of its profit costs that much of the upper bound.
        profit = values[i] - price * weights[i]
        is_in = profit > upper - lower + rounding
        capacity -= weights[i] * is_in
        items[n], values[n], weights[n] = items[i], values[i], 0 if is_in else weights[i]
        n += -profit <= upper - lower + rounding

    # An item is out, too, if it does not fit with all that are better and no heavier, since one
    # of those could take its place. Like all work on pairs, that pays for few items alone.
    if n > limit:
        return n, capacity
    for i in range(n):
        crowd, weight, bar = weights[i], weights[i], values[i] + rounding
        for j in range(n):
            crowd += weights[j] * ((values[j] > bar) & (weights[j] <= weight))
        crowds[i] = crowd
    kept = 0
    for i in range(n):
        items[kept], values[kept], weights[kept] = items[i], values[i], weights[i]
        kept += crowds[i] <= capacity
    return kept, capacity


@inner
def _bounds(
    values: np.ndarray, weights: np.ndarray, capacity: int, sizes: np.ndarray, offers: np.ndarray
) -> tuple[float, float, float]:
    """A price per weight, the upper bound that it proves, and the value of a good selection."""
    n, cheap, price = len(values), 0.0, 0.0
    for i in range(n):
        sizes[i] = weights[i]
        price = max(price, 2 * values[i] / max(sizes[i], 1.0))
    for _ in range(PRICE_HALVINGS):  # towards the lowest price at which all that profits fits
        middle, demand = (cheap + price) / 2, 0.0
        for i in range(n):
            demand += sizes[i] * (values[i] > middle * sizes[i])
        cheap, price = (middle, price) if demand > capacity else (cheap, middle)

    upper, lower, room = price * capacity, 0.0, float(capacity)
    for i in range(n):
        is_taken = values[i] > price * sizes[i]
        upper += (values[i] - price * sizes[i]) * is_taken
        lower += values[i] * is_taken
        room -= sizes[i] * is_taken
        offers[i] = values[i] * (not is_taken)
    for i in range(n):
        if (values[i] >= cheap * sizes[i]) & (offers[i] > 0) & (sizes[i] <= room):
            lower, room, offers[i] = lower + values[i], room - sizes[i], 0.0
    gain = 0.0  # one more item may come in, alone or in place of one that is taken
    for j in range(n):
        if offers[j] > gain and sizes[j] <= room:
            gain = offers[j]
    for i in range(n if n < capacity else 0):
        if offers[i] == 0 and values[i] - price * sizes[i] < upper - lower - gain:
            for j in range(n):
                if (offers[j] > values[i] + gain) & (sizes[j] <= room + sizes[i]):
                    gain = offers[j] - values[i]
    return price, upper, lower + gain


@inner
def _fill_block(
    values: np.ndarray,
    weights: np.ndarray,
    capacity: int,
    first: int,
    stop: int,
    best: np.ndarray,
    choices: np.ndarray,
) -> None:
    # The trace starts from the full capacity, so it never gets below what later items can take.
    lowest = capacity
    for k in range(first, len(weights)):
        lowest -= weights[k]
    for k in range(first, stop):
        value, weight = values[k], weights[k]
        lowest += weight
        before, after = best[k % 2], best[1 - k % 2]
        if lowest < weight:
            for c in range(weight):
                after[c] = before[c]
        start = max(lowest, weight)
        # Views that are indexed from 0 let the loop use vector instructions.
        without, rest = before[start : capacity + 1], before[start - weight :]
        result, take = after[start:], choices[k - first, start:]
        for c in range(len(without)):
            taking = rest[c] + value
            take[c] = taking > without[c]
            result[c] = taking if taking > without[c] else without[c]
