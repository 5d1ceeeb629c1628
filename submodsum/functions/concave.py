"""What feature-based selection and the coverage functions share: a concave curve of column sums."""

import math
from typing import Any, NamedTuple

import numpy as np

from submodsum.functions.base import CompiledFunction
from submodsum.functions.linear import Programme
from submodsum.functions.rows import SUM, Rows, column_at, places
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined

SQRT, LOG, SIGMOID, CAPPED = range(4)
CURVES: dict[int, Any] = {SQRT: np.sqrt, LOG: np.log1p, SIGMOID: lambda total: total / (1 + total)}
RESIDUE = 1e-13  # what is left after a removal is rounding, if it is below this share


class ConcaveOfSums(CompiledFunction):
    """f(X) = sum over columns of weight * curve(the sum of the chosen rows)."""

    is_submodular = is_monotone = True

    def __init__(
        self, rows: Rows, curve: int, weights: np.ndarray, caps: float | np.ndarray
    ) -> None:
        self._rows, self._curve, self.weights = rows, curve, weights
        self._caps = caps
        self.n = rows.height

    def value(self, chosen: np.ndarray) -> float:
        return self.weights @ self.curve(self._rows.folded(SUM, chosen))

    def curve(self, totals: np.ndarray) -> np.ndarray:
        if self._curve == CAPPED:
            return np.minimum(totals, self._caps)
        return CURVES[self._curve](totals)

    def gain_work(self, capacity: int) -> float:
        return self._rows.mean_length * (1 if self._curve == CAPPED else 5)

    def link(self, capacity: int) -> LinkedState:
        totals = np.zeros(self._rows.width)
        caps = totals + self._caps
        marks = caps.copy() if self._curve == CAPPED else totals + (self._curve != SQRT)
        is_unweighted = int(self._curve == LOG and (self.weights == 1).all())
        settings: tuple[Any, ...] = self._curve, is_unweighted, self.weights, caps, totals, marks
        return link_compiled(self.n, _Totals(*self._rows.fields, *settings))

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        if self._curve != CAPPED:
            super().write_linear_form(programme, weight)
        from scipy.sparse import coo_array

        programme.make_room(len(self._rows.values))
        entries = coo_array(self._rows.matrix())
        shares = programme.add_variables(weight * self.weights * self._caps)
        rows = programme.add_rows(np.zeros(len(shares)))
        programme.add_entries(rows, shares, 1)
        caps = np.broadcast_to(self._caps, len(shares))[entries.col]
        amounts = np.minimum(entries.data, caps) / np.where(caps > 0, caps, 1)
        programme.add_entries(rows[entries.col], entries.row, -amounts)


class _Totals(NamedTuple):
    starts: np.ndarray
    columns: Any
    values: np.ndarray
    curve: int
    is_unweighted: int
    weights: np.ndarray
    caps: np.ndarray
    totals: np.ndarray
    marks: np.ndarray  # by curve: the root of the total, 1 / (1 + total), or the room to the cap

    def gain(self, item: int) -> float:
        total = 0.0
        if self.curve == SQRT:
            for place in places(self.starts, item):
                j = column_at(self.columns, item, place)
                root = math.sqrt(self.totals[j] + self.values[place])
                total += self.weights[j] * (root - self.marks[j])
        elif self.curve == CAPPED:
            for place in places(self.starts, item):
                j = column_at(self.columns, item, place)
                total += self.weights[j] * min(np.float64(self.values[place]), self.marks[j])
        elif self.curve == SIGMOID:
            for place in places(self.starts, item):
                j = column_at(self.columns, item, place)
                growth = self.values[place] * self.marks[j]
                total += self.weights[j] * self.marks[j] * growth / (1 + growth)
        else:
            total = _log_gain(self, item)
        return total

    def add(self, item: int) -> None:
        _shift(self, item, 1.0)

    def remove(self, item: int) -> None:
        _shift(self, item, -1.0)


@inlined
def _log_gain(state: _Totals, item: int) -> float:
    if state.is_unweighted:  # one logarithm serves all columns, where the product keeps its digits
        product = 1.0
        for place in places(state.starts, item):
            product *= 1 + state.values[place] * state.marks[column_at(state.columns, item, place)]
        if 1.0001 < product < np.inf:
            return math.log(product)
    total = 0.0
    for place in places(state.starts, item):
        j = column_at(state.columns, item, place)
        total += state.weights[j] * math.log1p(state.values[place] * state.marks[j])
    return total


@inlined
def _shift(state: _Totals, item: int, sign: float) -> None:
    for place in places(state.starts, item):
        j = column_at(state.columns, item, place)
        total = state.totals[j] + sign * state.values[place]
        state.totals[j] = total = total if total > RESIDUE * state.values[place] else 0.0
        if state.curve == SQRT:
            state.marks[j] = math.sqrt(total)
        elif state.curve == CAPPED:
            state.marks[j] = max(state.caps[j] - total, 0.0)
        else:
            state.marks[j] = 1 / (1 + total)
