"""The volume that the chosen items span: the log-probability of a DPP, up to a constant."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import Context, SetFunction
from submodsum.functions.checks import as_amount
from submodsum.functions.information import ByDefinition
from submodsum.functions.kernels import KernelFunction
from submodsum.functions.labels import is_graph, labels_of
from submodsum.functions.matrices import as_symmetric
from submodsum.functions.members import append, discard, empty_list
from submodsum.functions.memory import require_memory
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined

SINGULAR = 1e-12  # a residual below this share of the diagonal is rounding noise
PANEL = 256  # columns of the factor


class LogDeterminant(KernelFunction):
    """f(X) = log det(kernel[X, X] + ridge * I), for a positive semi-definite kernel.

    It is monotone if the ridge is at least 1. A set without volume is worth -infinity.

    >>> round(LogDeterminant([[1, 1], [1, 1]])([0, 1]), 4)  # log 3
    1.0986
    """

    is_submodular = True

    def __init__(self, kernel: Any, ridge: float = 1.0) -> None:
        if is_graph(kernel):
            raise SubmodsumError(
                "A graph's matrix is not positive semi-definite. Pass a kernel on its nodes, such "
                "as the pseudo-inverse of its Laplacian."
            )
        self.ridge, self.labels = as_amount(ridge, "ridge"), labels_of(kernel)
        self.kernel, sums, _ = as_symmetric(kernel, "kernel", dense=True)
        self.n = len(self.kernel)
        self.is_monotone = ridge >= 1
        diagonal = self.kernel.diagonal()
        if ((diagonal <= 0) & (abs(sums) > 1e-6)).any():
            raise SubmodsumError(
                "The kernel's diagonal is not above 0, so it is not positive semi-definite. For "
                "distances, pass numpy.exp(-distance)."
            )
        self.starts_blind = bool((abs(diagonal - diagonal[:1]) <= 1e-6 * diagonal).all())

    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        cls._refuse(options, "served", "n_neighbors")
        if metric in ("euclidean", "sqeuclidean"):
            raise SubmodsumError(
                f'{metric!r} gives no positive semi-definite kernel. Use "rbf" or "exponential".'
            )
        return super()._from_features(features, metric, options, parameters)

    def value(self, chosen: np.ndarray) -> float:
        minor = self.kernel[chosen[:, None], chosen] + self.ridge * np.eye(len(chosen))
        sign, log_determinant = np.linalg.slogdet(minor)
        return log_determinant if sign > 0 else -math.inf

    def gain_work(self, capacity: int) -> float:
        return capacity * (50 + capacity / 2)

    def link(self, capacity: int) -> LinkedState:
        diagonal = self.kernel.diagonal().astype(float) + self.ridge
        fields = _Cholesky(
            self.kernel,
            diagonal,
            factor=np.empty((-(-capacity // PANEL) * self.n, min(capacity, PANEL))),
            known=np.zeros(self.n, np.int64),
            residuals=diagonal.copy(),
            inverse_pivots=np.empty(capacity),
            chosen=empty_list(capacity),
        )
        return link_compiled(self.n, fields)

    def informed(self, context: Context) -> SetFunction | None:
        if context.query_weight == context.private_weight == 1:
            return None
        require_memory(self.kernel.nbytes, "A second kernel", "Scale the kernel itself instead.")
        kernel = self.kernel.copy()
        query = context.private[:0] if context.query is None else context.query
        others = np.delete(np.arange(self.n), np.union1d(query, context.private))
        for items, weight in (
            (query, context.query_weight),
            (context.private, context.private_weight),
        ):
            kernel[np.ix_(others, items)] *= weight
            kernel[np.ix_(items, others)] *= weight
        # Scaled apart from each other, the blocks may no longer make a kernel that is above 0.
        scaled = self.changed(kernel=kernel, is_monotone=False)
        return ByDefinition(scaled, context._replace(query_weight=1, private_weight=1))


class _Cholesky(NamedTuple):
    """Each item has the row that it would add to the Cholesky factor of the chosen.

    Only its first `known[i]` entries are current. The rest are found when its gain is asked for,
    so lazy optimizers never pay for hopeless items. Rows are cut into panels, which lie one after
    the other in `factor`, so that memory is touched only as far as items are really chosen.
    """

    kernel: np.ndarray
    diagonal: np.ndarray
    factor: np.ndarray
    known: np.ndarray
    residuals: np.ndarray  # the diagonal less the squares of the current entries
    inverse_pivots: np.ndarray
    chosen: np.ndarray

    def gain(self, item: int) -> float:
        residual = _residual(self, item, self.chosen[0])
        return math.log(residual) if residual > SINGULAR * self.diagonal[item] else -math.inf

    def add(self, item: int) -> None:
        append(self.chosen, item)
        _set_pivot(self, self.chosen[0] - 1)

    def remove(self, item: int) -> None:
        position = discard(self.chosen, item)
        for other in range(len(self.known)):
            if self.known[other] > position:
                self.known[other], self.residuals[other] = position, np.nan
        for later in range(position, self.chosen[0]):
            _set_pivot(self, later)


@inlined
def _set_pivot(state: _Cholesky, position: int) -> None:
    residual = _residual(state, state.chosen[position + 1], position)
    state.inverse_pivots[position] = 1 / math.sqrt(residual) if residual > 0 else 0.0


@inlined
def _residual(state: _Cholesky, item: int, count: int) -> float:
    """The item's squared distance from the span of the first `count` chosen items."""
    residual = state.residuals[item]
    if math.isnan(residual):
        residual = state.diagonal[item] - _dot(state, item, item, state.known[item])
    for k in range(state.known[item], count):
        other = state.chosen[k + 1]  # the few rows of the chosen stay in the processor's cache
        entry = (state.kernel[other, item] - _dot(state, item, other, k)) * state.inverse_pivots[k]
        state.factor[k // PANEL * len(state.known) + item, k % PANEL] = entry
        residual -= entry * entry
    state.known[item], state.residuals[item] = count, residual
    return residual


@inlined
def _dot(state: _Cholesky, item: int, other: int, count: int) -> float:
    total, left, right = 0.0, np.uint64(item), np.uint64(other)
    for first in range(0, count, PANEL):
        for k in range(min(PANEL, count - first)):
            total += state.factor[left, k] * state.factor[right, k]
        left, right = left + np.uint64(len(state.known)), right + np.uint64(len(state.known))
    return total
