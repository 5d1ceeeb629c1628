"""The rows of a dense or a sparse matrix, laid out so that one compiled loop serves both."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload

from submodsum.functions.checks import is_sparse
from submodsum.jit import INLINED, compiled_in_place, spliced

SUM, HIGHEST, MISSES = range(3)


class Rows(NamedTuple):
    """Row i holds `values[starts[i]:starts[i + 1]]`. A dense matrix has no `columns`."""

    starts: np.ndarray
    columns: np.ndarray | None
    values: np.ndarray
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Rows:
        """From an array with contiguous rows or a CSR matrix, whose values it shares."""
        height, width = matrix.shape
        if not is_sparse(matrix):
            return cls(np.arange(height + 1) * width, None, matrix.reshape(-1), width)
        starts, columns = matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)
        return cls(starts, columns, np.ascontiguousarray(matrix.data), width)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def mean_length(self) -> float:
        return len(self.values) / max(self.height, 1)

    @property
    def fields(self) -> tuple[np.ndarray, Any, np.ndarray]:
        """The `starts`, `columns` and `values` of a compiled state."""
        return self.starts, self.width if self.columns is None else self.columns, self.values

    def matrix(self) -> Any:
        if self.columns is None:
            return self.values.reshape(self.height, self.width)
        from scipy.sparse import csr_array

        return csr_array((self.values, self.columns, self.starts), (self.height, self.width))

    def dense(self, items: np.ndarray) -> np.ndarray:
        chosen = self.matrix()[items]
        return chosen if self.columns is None else chosen.toarray()

    def folded(self, fold: int, items: np.ndarray) -> np.ndarray:
        """By column, over some rows: the `SUM`, the `HIGHEST` from 0, or the product of 1 - x."""
        result = np.ones(self.width) if fold == MISSES else np.zeros(self.width)
        _fold(*self.fields, fold, np.ascontiguousarray(items, np.int64), result)
        return result


@spliced
def places(starts: np.ndarray, row: int) -> range:
    """Where a row's values are. Unsigned indices spare the check for negative ones."""
    return range(np.uint64(starts[row]), np.uint64(starts[row + 1]))


def column_at(columns: Any, row: int, place: int) -> int:
    """The column of a value. In compiled code alone, where `columns` may be a dense width."""
    raise NotImplementedError


@overload(column_at, jit_options=INLINED, strict=False)
def _column_at(columns: Any, row: Any, place: Any) -> Any:
    if isinstance(columns, types.Array):
        return lambda columns, row, place: np.uint64(columns[place])
    return lambda columns, row, place: place - np.uint64(row * columns)


@compiled_in_place
def _fold(
    starts: np.ndarray,
    columns: Any,
    values: np.ndarray,
    fold: int,
    items: np.ndarray,
    result: np.ndarray,
) -> None:
    for item in items:
        for place in places(starts, item):
            j, value = column_at(columns, item, place), float(values[place])
            if fold == SUM:
                result[j] += value
            elif fold == HIGHEST:
                result[j] = max(result[j], value)
            else:
                result[j] *= 1.0 - value
