"""Exact nearest neighbours, a tile of pairs at a time, so that no n x n table is ever held."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from submodsum.functions.bands import over_bands
from submodsum.functions.checks import is_sparse
from submodsum.functions.comparison import Comparison
from submodsum.functions.memory import require_memory
from submodsum.jit import compiled_in_place, inlined, inner

TILE = 512  # rows and columns
RUN = 32  # columns that are screened together by vector instructions
PRIME = 2_654_435_761  # steps of this size visit every place of a list, in no useful order


class _Shortlists(NamedTuple):
    """A row lists the columns that beat its bar. When it is full, the worse half goes."""

    values: np.ndarray
    columns: np.ndarray  # ascending, so that ties go to the first
    sizes: np.ndarray
    bars: np.ndarray


def nearest_neighbours(comparison: Comparison, count: int) -> Any:
    """A CSR matrix with the closeness of each row's nearest columns; of equals, the first."""
    from scipy.sparse import csr_array

    (height, width), dtype = comparison.shape, comparison.dtype
    count, is_symmetric = min(count, width), comparison.left is comparison.right
    size = 3 * height * count * (dtype.itemsize + 4)
    require_memory(size, f"A graph of {height:,} x {count:,} neighbours", "Lower n_neighbors.")
    lists = _Shortlists(
        values=np.empty((height, 2 * count), dtype),
        columns=np.empty((height, 2 * count), np.int32),
        sizes=np.zeros(height, np.int64),
        bars=np.full(height, -np.inf, dtype),
    )
    side = TILE * (4 if is_sparse(comparison.left) else 1)
    closed = np.full(side, np.inf, dtype)

    def search(diagonal: int, top: int) -> None:
        left = diagonal - top
        tile = np.empty((min(side, height - top), min(side, width - left)), dtype)
        comparison.closeness(slice(top, top + side), slice(left, left + side), tile)
        has_mirror = is_symmetric and left > top  # which then needs no tile of its own
        _screen(tile, top, left, lists, lists.bars[left:] if has_mirror else closed)

    # The tiles of a rising diagonal share no rows, and each row meets its columns in order.
    for diagonal in range(0, height + width, side):
        end = min(height, (diagonal // 2 if is_symmetric else diagonal) + 1)
        tops = range(max(diagonal - (width - 1) // side * side, 0), end, side)
        over_bands(partial(search, diagonal), tops, height * width)
    _halve_all(lists)
    starts = np.arange(height + 1, dtype=np.int32 if height * count < 2**31 else np.int64) * count
    values, columns = lists.values[:, :count].ravel(), lists.columns[:, :count].ravel()
    return csr_array((values, columns, starts), (height, width))


@compiled_in_place
def _screen(tile: np.ndarray, top: int, left: int, lists: _Shortlists, bars: np.ndarray) -> None:
    """Offer each entry to its row's list, and if it beats `bars`, to its column's."""
    width = tile.shape[1]
    for row in range(len(tile)):
        for first in range(0, width, RUN):
            if first + RUN <= width:
                hits, bar = np.uint32(0), lists.bars[top + row]
                for k in range(RUN):
                    place = np.uint64(first + k)
                    is_hit = (tile[row, place] > bar) | (tile[row, place] > bars[place])
                    hits = np.uint32(hits | (np.uint32(1 << k) if is_hit else np.uint32(0)))
            else:
                hits = np.uint32((1 << (width - first)) - 1)
            while hits:
                column = first + trailing_zeros(hits)
                hits = np.uint32(hits & (hits - 1))
                value = tile[row, column]
                if value > lists.bars[top + row]:
                    _append(lists, top + row, left + column, value)
                if value > bars[column]:
                    _append(lists, left + column, top + row, value)


@inlined
def _append(lists: _Shortlists, row: int, column: int, value: float) -> None:
    size = lists.sizes[row]
    lists.values[row, size], lists.columns[row, size], lists.sizes[row] = value, column, size + 1
    if size + 1 == lists.values.shape[1]:
        _halve(lists, row)


@compiled_in_place
def _halve_all(lists: _Shortlists) -> None:
    for row in range(len(lists.sizes)):
        _halve(lists, row)


@inner
def _halve(lists: _Shortlists, row: int) -> None:
    """Keep the best in their order. Counting, unlike sorting, runs on vector instructions."""
    values, columns = lists.values[row], lists.columns[row]
    size, count = lists.sizes[row], len(values) // 2
    too_low, bar, ties = -np.inf, np.inf, 0
    for k in range(size):
        trial, above = values[np.uint64(k * PRIME) % np.uint64(size)], np.int32(0)
        if too_low < trial < bar:
            for other in range(size):
                above = np.int32(above + np.int32(values[other] > trial))
            if above < count:
                bar, ties = trial, count - int(above)
            else:
                too_low = trial
            if ties == 1:
                break
    kept = np.uint64(0)
    for k in range(size):
        value = values[k]
        values[kept], columns[kept] = value, columns[k]
        ties -= value == bar
        kept += np.uint64((value > bar) | ((value == bar) & (ties >= 0)))
    lists.sizes[row], lists.bars[row] = kept, bar
