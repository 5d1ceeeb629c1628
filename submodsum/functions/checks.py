"""Turn what users pass into arrays of one dtype and order, or say what is wrong with it."""

import math
import numbers
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.labels import Labels, aligned


def as_items(items: Iterable[int], n: int, name: str = "items") -> np.ndarray:
    """Indices from 0 to n - 1, as a vector of int64."""
    is_listed = isinstance(items, np.ndarray | list) or not isinstance(items, Iterable)
    array = np.asarray(items if is_listed else list(items))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise SubmodsumError(
            f"{name} must be a flat list of whole numbers, not {array.dtype} of shape "
            f"{array.shape}. For a mask, pass numpy.flatnonzero(mask); for labels, "
            "function.items_of(labels)."
        )
    if array.size and not 0 <= array.min() <= array.max() < n:
        outside = array[(array < 0) | (array >= n)][0]
        raise SubmodsumError(f"{name} has {outside}, but the items run from 0 to {n - 1}.")
    return np.ascontiguousarray(array, np.int64)


def as_set(items: Iterable[int], n: int, name: str = "items") -> np.ndarray:
    """Like `as_items`, in ascending order and with each item once."""
    array = as_items(items, n, name)
    return np.unique(array) if len(array) > 1 else array


def as_numbers(
    values: Any, name: str, n: int | None = None, signed: bool = False, labels: Labels = None
) -> np.ndarray:
    """A read-only copy, as a vector of finite float64 that are not negative unless `signed`.

    Values that come by label are put in the order of `labels`.
    """
    array = as_floats(aligned(values, labels, name), name).astype(float)
    if array.ndim != 1 or n not in (None, len(array)):
        wanted = "a flat list of" if n is None else n
        raise SubmodsumError(f"{name} has the shape {array.shape}, but must be {wanted} numbers.")
    check_values(array, name, signed)
    array.flags.writeable = False
    return array


def as_amount(value: Any, name: str) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= float(value) < math.inf:
        raise SubmodsumError(f"{name} is {value!r}, but must be finite and not negative.")
    return float(value)


def as_count(value: Any, name: str, least: int = 1) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise SubmodsumError(f"{name} is {value!r}, but must be a whole number from {least}.")
    return int(value)


def is_sparse(matrix: Any) -> bool:
    # Whoever has a sparse matrix has imported SciPy; the others need not wait for it.
    sparse = None if isinstance(matrix, np.ndarray) else sys.modules.get("scipy.sparse")
    return sparse is not None and sparse.issparse(matrix)


def as_floats(values: Any, name: str) -> np.ndarray:
    try:
        is_masked = isinstance(values, np.ndarray) and hasattr(values, "filled")
        array = np.asarray(values.astype(float).filled(np.nan) if is_masked else values)
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        return array if array.dtype in (np.float32, np.float64) else array.astype(float)
    except (TypeError, ValueError) as error:
        raise SubmodsumError(f"{name} must hold numbers alone: {error}") from error


def check_values(array: Any, name: str, signed: bool) -> None:
    """Name the first entry, dense or sparse, that is not finite, or is negative unless `signed`."""
    entries = array.tocoo() if is_sparse(array) else None
    values = array if entries is None else entries.data
    is_good = np.isfinite(values) if signed else np.isfinite(values) & (values >= 0)
    if np.count_nonzero(is_good) < is_good.size:
        first = np.unravel_index(is_good.argmin(), is_good.shape)
        place = first if entries is None else (entries.row[first], entries.col[first])
        wanted = "finite" if signed else "finite and not negative"
        raise SubmodsumError(
            f"{name}{list(map(int, place))} is {values[first]}, but must be {wanted}."
        )
