"""What graph cut, sum redundancy and disparity sum share: a sum over the pairs of a set."""

from typing import Any, NamedTuple, Self

import numpy as np

from submodsum.functions.base import Context, SetFunction
from submodsum.functions.checks import is_sparse
from submodsum.functions.comparison import Comparison
from submodsum.functions.factored import METRICS, Factored
from submodsum.functions.kernels import KernelFunction, similarity_kernel
from submodsum.functions.linear import Programme
from submodsum.functions.matrices import as_symmetric
from submodsum.functions.modular import Modular
from submodsum.functions.rows import SUM, Rows, column_at, places
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined


class PairSum(KernelFunction):
    """f(X) = sum of scores[i] over X + factor * sum of matrix[i, j] over its unordered pairs."""

    def __init__(self, matrix: Any, scores: np.ndarray, factor: float) -> None:
        self._pairs = matrix if isinstance(matrix, Factored) else _Listed(Rows.of(matrix))
        self._scores, self._factor, self.n = scores, float(factor), len(scores)

    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        cls._refuse(options, "served")
        kernel: Any = None
        if metric in METRICS and options.keys() <= {"dtype"}:
            kernel = Factored.of(Comparison.of(features, None, metric, None, float))
        if kernel is None:
            kernel = similarity_kernel(features, metric, **options)
        if is_sparse(kernel):  # a pair counts if either is a neighbour of the other
            kernel = kernel.maximum(0).maximum(kernel.T)
        return cls(kernel, **parameters)

    def value(self, chosen: np.ndarray) -> float:
        pairs = (
            self._pairs.sum_among(chosen) - self._pairs.diagonal()[chosen].sum(dtype=float)
        ) / 2
        return self._scores[chosen].sum() + self._factor * pairs

    def gain_work(self, capacity: int) -> float:
        return self._pairs.left.shape[1] if isinstance(self._pairs, Factored) else 1

    def link(self, capacity: int) -> LinkedState:
        least = 0.0 if self.is_monotone else -np.inf  # removals leave rounding noise
        return self._pairs.link(self._scores, self._factor, least)

    def informed(self, context: Context) -> SetFunction:
        if context.query is not None:
            to_query = self._pairs.sums_to(context.query)
            return Modular(-self._factor * context.query_weight * to_query)
        to_private = context.private_weight * self._pairs.sums_to(context.private)
        return self.changed(
            _scores=self._scores + self._factor * to_private,
            is_monotone=self.is_monotone and (context.private_weight <= 1 or self._factor > 0),
        )

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        from scipy.sparse import triu

        if self.fills_budget:
            super().write_linear_form(programme, weight)
        if isinstance(self._pairs, Factored):
            programme.make_room(self.n**2)
            pairs = triu(self._pairs.left @ self._pairs.right.T, 1)
        else:
            programme.make_room(len(self._pairs.rows.values))
            pairs = triu(self._pairs.rows.matrix(), 1)
        programme.item_profits += weight * self._scores
        programme.add_products(pairs.row, pairs.col, weight * self._factor * pairs.data)


def as_similarities(similarity: Any) -> tuple[Any, np.ndarray, bool]:
    """A checked symmetric matrix, its row sums, and whether no entry is negative."""
    if isinstance(similarity, Factored):
        return similarity, similarity.sums_to(slice(None)), not similarity.may_be_negative
    matrix, sums, negative_sum = as_symmetric(similarity, "similarity")
    return matrix, sums, negative_sum == 0


class _Listed(NamedTuple):
    """A matrix whose entries are stored, with the methods of `Factored`."""

    rows: Rows

    def diagonal(self) -> np.ndarray:
        return self.rows.matrix().diagonal()

    def sums_to(self, items: np.ndarray) -> np.ndarray:
        return self.rows.folded(SUM, items)

    def sum_among(self, items: np.ndarray) -> float:
        if self.rows.columns is None and len(items) <= 1000:  # else a copy would be large
            return self.rows.matrix()[items[:, None], items].sum(dtype=float)
        return self.sums_to(items)[items].sum()

    def link(self, scores: np.ndarray, factor: float, least: float) -> LinkedState:
        return link_compiled(len(scores), _Gains(*self.rows.fields, factor, least, scores.copy()))


class _Gains(NamedTuple):
    starts: np.ndarray
    columns: Any
    values: np.ndarray
    factor: float
    least: float
    gains: np.ndarray

    def gain(self, item: int) -> float:
        return max(self.gains[np.uint64(item)], self.least)

    def add(self, item: int) -> None:
        _shift(self, item, self.factor)

    def remove(self, item: int) -> None:
        _shift(self, item, -self.factor)


@inlined
def _shift(state: _Gains, item: int, factor: float) -> None:
    own = state.gains[item]
    for place in places(state.starts, item):
        state.gains[column_at(state.columns, item, place)] += factor * state.values[place]
    state.gains[item] = own
