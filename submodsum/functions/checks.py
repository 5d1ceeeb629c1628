"""Turn what users pass into arrays of one dtype and order, or say what is wrong with it."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.jit import compiled_in_place

TILE = 64  # a tile and its mirror image fit in the processor's cache


def as_items(items: Iterable[int], n: int, name: str = "items") -> np.ndarray:
    """Indices from 0 to n - 1, as a vector of int64."""
    array = np.asarray(items if isinstance(items, np.ndarray | list) else list(items))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise SubmodsumError(
            f"{name} must be a flat list of whole numbers, not {array.dtype} of shape "
            f"{array.shape}. For a mask, pass numpy.flatnonzero(mask)."
        )
    if array.size and not 0 <= array.min() <= array.max() < n:
        outside = array[(array < 0) | (array >= n)][0]
        raise SubmodsumError(f"{name} has {outside}, but the items run from 0 to {n - 1}.")
    return np.ascontiguousarray(array, np.int64)


def as_set(items: Iterable[int], n: int, name: str = "items") -> np.ndarray:
    """Like `as_items`, in ascending order and with each item once."""
    return np.unique(as_items(items, n, name))


def as_numbers(values: Any, name: str, n: int | None = None, signed: bool = False) -> np.ndarray:
    """A read-only copy, as a vector of finite float64 that are not negative unless `signed`."""
    array = _as_floats(values, name).astype(float)
    if array.ndim != 1 or n not in (None, len(array)):
        wanted = "a flat list of" if n is None else n
        raise SubmodsumError(f"{name} has the shape {array.shape}, but must be {wanted} numbers.")
    _check_values(array, name, signed)
    array.flags.writeable = False
    return array


def as_matrix(values: Any, name: str, square: bool = False) -> np.ndarray:
    """A finite matrix of float32 or float64. Such an array is used as it is, without a copy."""
    matrix = _as_floats(values.toarray() if is_sparse(values) else values, name)
    if matrix.ndim != 2 or (square and matrix.shape[0] != matrix.shape[1]):
        wanted = "a square matrix" if square else "a matrix"
        raise SubmodsumError(f"{name} has the shape {matrix.shape}, but must be {wanted}.")
    if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
        matrix = np.ascontiguousarray(matrix)
    with np.errstate(all="ignore"):
        if not np.isfinite(matrix @ np.ones(matrix.shape[1], matrix.dtype)).all():
            _check_values(matrix, name, signed=True)
    return matrix


def as_symmetric(values: Any, name: str) -> np.ndarray:
    """Like `as_matrix`, with contiguous rows, and symmetric but for rounding."""
    matrix = as_matrix(values, name, square=True)
    matrix = matrix if matrix.flags.c_contiguous else matrix.T
    row, column = first_asymmetry(matrix, 1e-5)
    if row >= 0:
        raise SubmodsumError(
            f"{name} must be symmetric, but [{row}, {column}] is {matrix[row, column]:g} and "
            f"[{column}, {row}] is {matrix[column, row]:g}. Pass ({name} + {name}.T) / 2."
        )
    return matrix


def as_distances(values: Any) -> np.ndarray:
    """Like `as_symmetric`, and not negative but for rounding."""
    matrix = as_symmetric(values, "distance")
    if matrix.min(initial=0) < -1e-6:
        _check_values(matrix, "distance", signed=False)
    return matrix


def is_sparse(matrix: Any) -> bool:
    # Whoever has a sparse matrix has imported SciPy; the others need not wait for it.
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(matrix)


@compiled_in_place
def first_asymmetry(matrix: np.ndarray, tolerance: float) -> tuple[int, int]:
    """A place that differs from its mirror image by more than a relative tolerance, or -1, -1."""
    n = len(matrix)
    for top in range(0, n, TILE):
        for left in range(top, n, TILE):
            for row in range(top, min(top + TILE, n)):
                for column in range(left, min(left + TILE, n)):
                    here, there = matrix[row, column], matrix[column, row]
                    if here != there and abs(here - there) > tolerance * max(abs(here), 1):
                        return row, column
    return -1, -1


def _as_floats(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        return array if array.dtype in (np.float32, np.float64) else array.astype(float)
    except (TypeError, ValueError) as error:
        raise SubmodsumError(f"{name} must hold numbers alone: {error}") from error


def _check_values(array: np.ndarray, name: str, signed: bool) -> None:
    is_good = np.isfinite(array) if signed else np.isfinite(array) & (array >= 0)
    if not is_good.all():
        place = np.argwhere(~is_good)[0].tolist()
        wanted = "finite" if signed else "finite and not negative"
        raise SubmodsumError(f"{name}{place} is {array[tuple(place)]}, but must be {wanted}.")
