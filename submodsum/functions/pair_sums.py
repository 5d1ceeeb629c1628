"""What graph cut, sum redundancy and disparity sum share: a sum over the pairs of a set."""

from typing import Any, NamedTuple, Self

import numpy as np

from submodsum.functions.base import Context, SetFunction
from submodsum.functions.checks import is_sparse
from submodsum.functions.kernels import KernelFunction, similarity_kernel
from submodsum.functions.linear import Programme
from submodsum.functions.modular import Modular
from submodsum.functions.rows import Rows, column_at, places
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined


class PairSum(KernelFunction):
    """f(X) = sum of scores[i] over X + factor * sum of matrix[i, j] over its unordered pairs."""

    def __init__(self, matrix: Any, scores: np.ndarray, factor: float) -> None:
        self._rows, self._scores, self._factor = Rows.of(matrix), scores, float(factor)
        self.n = self._rows.height

    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        cls._refuse(options, "served")
        kernel = similarity_kernel(features, metric, **options)
        if is_sparse(kernel):  # a pair counts if either is a neighbour of the other
            kernel = kernel.maximum(0).maximum(kernel.T)
        return cls(kernel, **parameters)

    def value(self, chosen: np.ndarray) -> float:
        matrix = self._rows.matrix()
        among = matrix[chosen][:, chosen] if is_sparse(matrix) else matrix[chosen[:, None], chosen]
        pairs = (among.sum(dtype=float) - among.diagonal().sum(dtype=float)) / 2
        return self._scores[chosen].sum() + self._factor * pairs

    def link(self, capacity: int) -> LinkedState:
        least = 0.0 if self.is_monotone else -np.inf  # removals leave rounding noise
        fields = _Gains(*self._rows.fields, self._factor, least, self._scores.copy())
        return link_compiled(self.n, fields)

    def informed(self, context: Context) -> SetFunction:
        if context.query is not None:
            to_query = self._rows.folded(np.add, context.query, 0)
            return Modular(-self._factor * context.query_weight * to_query)
        to_private = context.private_weight * self._rows.folded(np.add, context.private, 0)
        return self.changed(
            _scores=self._scores + self._factor * to_private,
            is_monotone=self.is_monotone and (context.private_weight <= 1 or self._factor > 0),
        )

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        from scipy.sparse import triu

        if self.fills_budget:
            super().write_linear_form(programme, weight)
        programme.make_room(len(self._rows.values))
        programme.item_profits += weight * self._scores
        pairs = triu(self._rows.matrix(), 1)
        programme.add_products(pairs.row, pairs.col, weight * self._factor * pairs.data)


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
