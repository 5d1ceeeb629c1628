"""The volume that the chosen items span: the log-probability of a DPP, up to a constant."""

import math
from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_symmetric
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined

SINGULAR = 1e-12  # a residual below this share of the diagonal is rounding noise


class LogDeterminant(CompiledFunction):
    """f(X) = log det(kernel[X, X] + ridge * I), for a positive semi-definite kernel.

    It is monotone if the ridge is at least 1. A set without volume is worth -infinity.

    >>> round(LogDeterminant([[1, 1], [1, 1]])([0, 1]), 4)  # log 3
    1.0986
    """

    is_submodular = True

    def __init__(self, kernel: Any, ridge: float = 1.0) -> None:
        if not 0 <= ridge < math.inf:
            raise SubmodsumError(f"ridge is {ridge}, but must be finite and not negative.")
        self.kernel, self.ridge = as_symmetric(kernel, "kernel"), float(ridge)
        self.n = len(self.kernel)
        self.is_monotone = ridge >= 1

    def value(self, chosen: np.ndarray) -> float:
        minor = self.kernel[np.ix_(chosen, chosen)] + self.ridge * np.eye(len(chosen))
        sign, log_determinant = np.linalg.slogdet(minor)
        return log_determinant if sign > 0 else -math.inf

    def link(self, capacity: int) -> LinkedState:
        fields = _Cholesky(
            self.kernel,
            diagonal=self.kernel.diagonal().astype(float) + self.ridge,
            factor=np.empty((self.n, capacity)),
            known=np.zeros(self.n, np.int64),
            pivots=np.empty(capacity),
            chosen=empty_list(capacity),
        )
        return link_compiled(self.n, fields)


class _Cholesky(NamedTuple):
    """Row i of `factor` is the row that item i would add to the Cholesky factor of the chosen.

    Only its first `known[i]` entries are current. The rest are found when its gain is asked for,
    so lazy optimizers never pay for hopeless items.
    """

    kernel: np.ndarray
    diagonal: np.ndarray
    factor: np.ndarray
    known: np.ndarray
    pivots: np.ndarray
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
            self.known[other] = min(self.known[other], position)
        for later in range(position, self.chosen[0]):
            _set_pivot(self, later)


@inlined
def _set_pivot(state: _Cholesky, position: int) -> None:
    residual = _residual(state, listed(state.chosen)[position], position)
    state.pivots[position] = math.sqrt(residual) if residual > 0 else math.inf


@inlined
def _residual(state: _Cholesky, item: int, count: int) -> float:
    """The item's squared distance from the span of the first `count` chosen items."""
    row, chosen = state.factor[item], listed(state.chosen)
    for k in range(state.known[item], count):
        entry = state.kernel[item, chosen[k]] - _dot(row, state.factor[chosen[k]], k)
        row[k] = entry / state.pivots[k]
    state.known[item] = count
    return state.diagonal[item] - _dot(row, row, count)


@inlined
def _dot(left: np.ndarray, right: np.ndarray, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += left[k] * right[k]
    return total
