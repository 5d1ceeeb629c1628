"""The metrics. Each starts from inner products, so a block of pairs is one matrix product."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.checks import as_amount, is_sparse
from submodsum.functions.labels import is_graph, is_pandas
from submodsum.functions.matrices import by_rows
from submodsum.functions.sets import are_sets, incidence
from submodsum.jit import compiled_in_place

BY_DISTANCE = ("euclidean", "sqeuclidean", "rbf", "exponential")
METRICS = ("cosine", "dot", "iou", *BY_DISTANCE)
DENSE_COLUMNS = 512  # sets over so few concepts multiply faster as dense rows


@dataclass(frozen=True, eq=False)
class Comparison:
    """Rows on the left against rows on the right, with their squared lengths."""

    left: Any
    right: Any
    left_sizes: np.ndarray
    right_sizes: np.ndarray
    metric: str
    gamma: float

    @classmethod
    def of(cls, features: Any, served: Any, metric: str, gamma: Any, dtype: Any) -> Comparison:
        if metric not in METRICS:
            raise unknown_choice("metric", metric, METRICS)
        if gamma is not None and metric not in ("rbf", "exponential"):
            raise SubmodsumError(f'gamma is for "rbf" and "exponential", and not for {metric!r}.')
        sides = _as_rows(features, served, metric)
        dtype = sides[0].dtype if dtype is None else np.dtype(dtype)
        if dtype not in (np.float32, np.float64):
            raise SubmodsumError(f"dtype is {dtype}, but must be float32 or float64.")
        if metric in BY_DISTANCE and not is_sparse(sides[0]) and len(sides[-1]):
            # Inner products of rows far from the origin would round their distances away.
            centre = np.median(sides[-1][:: len(sides[-1]) // 64 + 1], axis=0)
            sides = [side - centre for side in sides]
        sides = [_scaled(side, metric).astype(dtype, copy=False) for side in sides]
        sizes = [_squared_lengths(side) for side in sides]
        if not all(size.max(initial=0) < np.finfo(dtype).max / 4 for size in sizes):
            raise SubmodsumError(f"The features are too large to square as {dtype}. Scale them.")
        gamma = 1 / max(sides[0].shape[1], 1) if gamma is None else as_amount(gamma, "gamma")
        return cls(sides[-1], sides[0], sizes[-1], sizes[0], metric, gamma)

    @property
    def shape(self) -> tuple[int, int]:
        return self.left.shape[0], self.right.shape[0]

    @property
    def dtype(self) -> np.dtype:
        return self.left.dtype

    def flipped(self) -> Comparison:
        sizes = {"left_sizes": self.right_sizes, "right_sizes": self.left_sizes}
        return replace(self, left=self.right, right=self.left, **sizes)  # type: ignore[arg-type]

    def closeness(self, rows: slice, columns: slice, out: np.ndarray) -> None:
        """Fill a block with numbers in the order of the similarities: those, or -distance ** 2."""
        if is_sparse(self.left):
            (self.left[rows] @ self.right[columns].T).tocsr().toarray(out=out)
        else:
            np.matmul(self.left[rows], self.right[columns].T, out=out)
        sizes = self.left_sizes[rows], self.right_sizes[columns]
        if self.metric == "iou":
            _to_overlaps(out, *sizes)
        elif self.metric in BY_DISTANCE:
            _to_negative_squares(out, *sizes, self.dtype.type(4 * np.finfo(self.dtype).eps))

    def own_closeness(self) -> np.ndarray:
        """Each left row with itself. Rounding would break the ties among these at random."""
        if self.metric == "dot":
            return self.left_sizes
        return ((self.left_sizes > 0) & (self.metric not in BY_DISTANCE)).astype(self.dtype)

    def to_similarities(self, closeness: np.ndarray) -> None:
        """Finish in place. The two Euclidean metrics are left as the negative of a distance."""
        if self.metric in ("euclidean", "exponential"):
            np.sqrt(np.abs(closeness, out=closeness), out=closeness)
            np.negative(closeness, out=closeness)
        if self.metric in ("rbf", "exponential"):
            np.exp(np.multiply(closeness, self.gamma, out=closeness), out=closeness)

    def to_distances(self, closeness: np.ndarray) -> None:
        self.to_similarities(closeness)
        np.subtract(0 if self.metric.endswith("euclidean") else 1, closeness, out=closeness)
        np.abs(closeness, out=closeness)  # a cosine may be rounded to above 1


def _as_rows(features: Any, served: Any, metric: str) -> list[Any]:
    """The features, and then the served rows if they are others: both dense, or both sparse."""
    if is_graph(features):
        raise SubmodsumError("A graph has no features. Pass it to the function as its kernel.")
    if metric == "iou" and are_sets(features):
        sets = [_listed(side) for side in (features, served) if side is not None]
        both = incidence([s for side in sets for s in side], "features")[0].matrix()
        both = both[:, np.unique(both.indices)]
        both = both.toarray() if both.shape[1] <= DENSE_COLUMNS else both
        return [both[: len(sets[0])], both[len(sets[0]) :]][: len(sets)]
    if is_pandas(features) and is_pandas(served) and served.ndim == features.ndim == 2:
        if set(served.columns) != set(features.columns):
            raise SubmodsumError("served and features must have the same columns.")
        served = served[features.columns]
    sides = [by_rows(features, "features").matrix]
    if served is not None:
        sides.append(by_rows(served, "served").matrix)
        if sides[1].shape[1] != sides[0].shape[1]:
            raise SubmodsumError(
                f"served has {sides[1].shape[1]} columns, but features has {sides[0].shape[1]}."
            )
    if any(map(is_sparse, sides)):
        from scipy.sparse import csr_array

        return [csr_array(side) for side in sides]
    return sides


def _listed(sets: Any) -> list[Any]:
    return list(sets.values() if isinstance(sets, dict) else sets)


def _scaled(rows: Any, metric: str) -> Any:
    if metric == "iou":
        values = rows.data if is_sparse(rows) else rows
        if ((values != 0) & (values != 1)).any():
            raise SubmodsumError('"iou" takes sets, or rows of 0 and 1. Pass `features > 0`.')
    if metric != "cosine":
        return rows
    lengths = np.sqrt(_squared_lengths(rows, float))
    # A row of zeros is similar to nothing, and one that is too long to measure is refused later.
    lengths[(lengths == 0) | (lengths == np.inf)] = 1
    scaled = rows / lengths.astype(rows.dtype)[:, None]
    return scaled.tocsr() if is_sparse(rows) else scaled


def _squared_lengths(rows: Any, dtype: Any = None) -> np.ndarray:
    if is_sparse(rows):
        return rows.multiply(rows).sum(axis=1, dtype=dtype)
    return np.einsum("ij,ij->i", rows, rows, dtype=dtype)


@compiled_in_place
def _to_negative_squares(
    products: np.ndarray, left_sizes: np.ndarray, right_sizes: np.ndarray, rounding: float
) -> None:
    for row in range(len(left_sizes)):
        for column in range(len(right_sizes)):
            both = left_sizes[row] + right_sizes[column]
            negative = products[row, column] + products[row, column] - both
            products[row, column] = negative if -negative > rounding * both else both - both


@compiled_in_place
def _to_overlaps(products: np.ndarray, left_sizes: np.ndarray, right_sizes: np.ndarray) -> None:
    for row in range(len(left_sizes)):
        for column in range(len(right_sizes)):
            union = left_sizes[row] + right_sizes[column] - products[row, column]
            products[row, column] = products[row, column] / union if union else 0.0
