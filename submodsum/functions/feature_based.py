"""Diminishing returns on each feature."""

from collections.abc import Callable
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.checks import as_amount, as_numbers
from submodsum.functions.concave import CAPPED, LOG, SIGMOID, SQRT, ConcaveOfSums
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import by_rows
from submodsum.functions.rows import SUM, Rows
from submodsum.functions.state import LinkedState, link_python

NAMED = {"sqrt": SQRT, "log": LOG, "sigmoid": SIGMOID, "min": CAPPED}
BY_CALLABLE = -1
BLOCK = 2**16


class FeatureBased(ConcaveOfSums):
    """f(X) = sum over features of weight * concave(the feature's sum over X).

    Features are not negative, and are used as they are. `concave` is "sqrt", "log" for log(1 + x),
    "sigmoid" for x / (1 + x), "min" for min(x, cap), or a rising concave function of arrays.

    >>> FeatureBased([[9, 0], [16, 4]])([0, 1])
    7.0
    """

    def __init__(
        self,
        features: Any,
        concave: str | Callable[[np.ndarray], np.ndarray] = "sqrt",
        weights: Any = None,
        cap: float = 1.0,
    ) -> None:
        if not callable(concave) and concave not in NAMED:
            raise unknown_choice("concave function", concave, NAMED)
        rows = Rows.of(by_rows(features, "features", signed=False).matrix)
        super().__init__(
            rows,
            BY_CALLABLE if callable(concave) else NAMED[concave],
            column_weights(weights, rows.width, labels_of(features, axis=1)),
            as_amount(cap, "cap"),
        )
        self.concave, self.labels = concave, labels_of(features)
        if callable(concave):
            _check_concave(concave, rows.folded(SUM, np.arange(self.n)).max(initial=1))

    @property
    def is_compiled(self) -> bool:
        return not callable(self.concave)

    def curve(self, totals: np.ndarray) -> np.ndarray:
        return self.concave(totals) if callable(self.concave) else super().curve(totals)

    def link(self, capacity: int) -> LinkedState:
        if self.is_compiled:
            return super().link(capacity)
        return link_python(self.n, lambda: _CallingState(self), repr(self))


def column_weights(weights: Any, width: int, columns: Any) -> np.ndarray:
    if weights is None:
        return np.ones(width)
    return as_numbers(weights, "weights", width, labels=columns).copy()


def _check_concave(concave: Callable[[np.ndarray], np.ndarray], largest: float) -> None:
    """Optimizers rely on it, so a sample of slopes has to be finite, not negative, and falling."""
    points = np.append(0, largest * 2.0 ** np.arange(-12, 1))
    with np.errstate(all="ignore"):
        slopes = np.diff(concave(points.copy())) / np.diff(points)
    slack = 1e-6 * abs(slopes[0])
    if not (
        np.isfinite(slopes).all() and slopes[-1] >= -slack and (np.diff(slopes) <= slack).all()
    ):
        raise SubmodsumError(
            f"concave must be finite, rising and concave from 0 to {largest:g}, as numpy.log1p is. "
            "For another kind of function, use Custom."
        )


class _CallingState:
    def __init__(self, function: FeatureBased) -> None:
        self.function, self.totals = function, np.zeros(function._rows.width)

    def gains(self, items: np.ndarray) -> np.ndarray:
        rows, heights = self.function._rows, self.function.curve
        before, step = heights(self.totals.copy()), BLOCK // max(rows.width, 1) + 1
        blocks = (rows.dense(items[k : k + step]) for k in range(0, len(items), step))
        rises = (heights((self.totals + b).ravel()).reshape(b.shape) - before for b in blocks)
        return np.concatenate([rise @ self.function.weights for rise in rises])

    def add(self, item: int) -> None:
        self.totals += self.function._rows.dense(np.array([item]))[0]

    def remove(self, item: int) -> None:
        self.totals = np.maximum(self.totals - self.function._rows.dense(np.array([item]))[0], 0)
