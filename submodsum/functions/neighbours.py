"""Exact nearest neighbours, a tile of pairs at a time, so that no n x n table is ever held."""

from typing import Any

import numpy as np

from submodsum.functions.bands import over_bands
from submodsum.functions.checks import is_sparse
from submodsum.functions.comparison import Comparison
from submodsum.functions.memory import require_memory
from submodsum.jit import compiled_in_place, inlined

TILE_ROWS, TILE_COLUMNS = 512, 1024
RUN = 32  # columns that are screened together by vector instructions


def nearest_neighbours(comparison: Comparison, count: int) -> Any:
    """A CSR matrix with the closeness of each row's nearest columns; of equals, the first."""
    from scipy.sparse import csr_array

    height, width = comparison.shape
    count = min(count, width)
    # The function that takes the graph holds it once more, by column.
    size = 2 * height * count * (comparison.dtype.itemsize + 4)
    require_memory(size, f"A graph of {height:,} x {count:,} neighbours", "Lower n_neighbors.")
    values = np.full((height, count), -np.inf, comparison.dtype)
    columns = np.zeros((height, count), np.int32)
    tile_columns = TILE_COLUMNS * (16 if is_sparse(comparison.left) else 1)

    def search(top: int) -> None:
        rows = slice(top, top + TILE_ROWS)
        kept, where = values[rows], columns[rows]
        space = np.empty(len(kept) * tile_columns, comparison.dtype)
        for left in range(0, width, tile_columns):
            tile = space[: len(kept) * min(tile_columns, width - left)].reshape(len(kept), -1)
            comparison.closeness(rows, slice(left, left + tile_columns), tile)
            _keep_nearest(tile, left, kept, where)
        order = where.argsort()
        kept[:], where[:] = np.take_along_axis(kept, order, 1), np.take_along_axis(where, order, 1)

    over_bands(search, range(0, height, TILE_ROWS), height * width)
    starts = np.arange(height + 1, dtype=np.int32 if values.size < 2**31 else np.int64) * count
    return csr_array((values.reshape(-1), columns.reshape(-1), starts), (height, width))


@compiled_in_place
def _keep_nearest(tile: np.ndarray, left: int, values: np.ndarray, columns: np.ndarray) -> None:
    """Each row of `values` is a heap with its worst neighbour first."""
    width = tile.shape[1]
    for row in range(len(tile)):
        for first in range(0, width, RUN):
            if first + RUN <= width:
                bar, nearer = values[row, 0], 0
                for k in range(RUN):
                    nearer |= tile[row, np.uint64(first + k)] > bar
                if not nearer:
                    continue
            for column in range(first, min(first + RUN, width)):
                value = tile[row, np.uint64(column)]
                if value > values[row, 0]:
                    _replace_worst(values[row], columns[row], value, left + column)


@inlined
def _replace_worst(values: np.ndarray, columns: np.ndarray, value: float, column: int) -> None:
    one, size = np.uint64(1), np.uint64(len(values))
    place, child = np.uint64(0), one
    while child < size:
        other = min(child + one, size - one)
        is_worse = (values[other] < values[child]) | (
            (values[other] == values[child]) & (columns[other] > columns[child])
        )
        child += np.uint64(is_worse)
        if values[child] >= value:
            break
        values[place], columns[place] = values[child], columns[child]
        place, child = child, child + child + one
    values[place], columns[place] = value, column
