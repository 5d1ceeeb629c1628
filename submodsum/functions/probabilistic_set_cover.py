"""The concepts that the chosen items are expected to cover."""

from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction, Context, SetFunction
from submodsum.functions.feature_based import column_weights
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import by_rows
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.rows import MISSES, Rows, column_at, places
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined


class ProbabilisticSetCover(CompiledFunction):
    """f(X) = sum over concepts c of weight * (1 - product over X of (1 - probabilities[i, c])).

    >>> ProbabilisticSetCover([[0.5, 0], [0.5, 1]])([0, 1])
    1.75
    """

    is_submodular = is_monotone = True

    def __init__(self, probabilities: Any, weights: Any = None) -> None:
        self._rows = Rows.of(by_rows(probabilities, "probabilities", signed=False).matrix)
        if (highest := self._rows.values.max(initial=0)) > 1:
            raise SubmodsumError(f"probabilities has {highest:g}, but must lie from 0 to 1.")
        self.weights = column_weights(weights, self._rows.width, labels_of(probabilities, axis=1))
        self.n, self.labels = self._rows.height, labels_of(probabilities)

    def value(self, chosen: np.ndarray) -> float:
        return self.weights @ (1 - self._rows.folded(MISSES, chosen))

    def gain_work(self, capacity: int) -> float:
        return self._rows.mean_length

    def link(self, capacity: int) -> LinkedState:
        fields = _Open(*self._rows.fields, self.weights, self.weights.copy(), empty_list(capacity))
        return link_compiled(self.n, fields)

    def informed(self, context: Context) -> SetFunction | None:
        return reweighted(self, self._rows, context)


def reweighted(function: Any, rows: Rows, context: Context) -> SetFunction | None:
    """A concept counts as far as the query has it and the private set does not."""
    if context.query_weight != 1 or context.private_weight != 1:
        return None
    weights = function.weights * rows.folded(MISSES, context.private)
    if context.query is not None:
        weights *= 1 - rows.folded(MISSES, context.query)
    return function.changed(weights=weights)


class _Open(NamedTuple):
    starts: np.ndarray
    columns: Any
    values: np.ndarray
    weights: np.ndarray
    uncovered: np.ndarray  # by concept: its weight times the chance that all the chosen miss it
    chosen: np.ndarray

    def gain(self, item: int) -> float:
        total = 0.0
        for place in places(self.starts, item):
            total += self.values[place] * self.uncovered[column_at(self.columns, item, place)]
        return total

    def add(self, item: int) -> None:
        append(self.chosen, item)
        _cover(self, item)

    def remove(self, item: int) -> None:
        discard(self.chosen, item)
        is_lost = False
        for place in places(self.starts, item):
            concept = column_at(self.columns, item, place)
            is_lost |= (self.uncovered[concept] < 1e-250) & (self.weights[concept] > 0)
            self.uncovered[concept] /= max(1.0 - self.values[place], 1e-300)
        if is_lost:  # no division undoes a product that reached 0
            for concept in range(len(self.weights)):
                self.uncovered[concept] = self.weights[concept]
            for other in listed(self.chosen):
                _cover(self, other)


@inlined
def _cover(state: _Open, item: int) -> None:
    for place in places(state.starts, item):
        state.uncovered[column_at(state.columns, item, place)] *= 1.0 - state.values[place]
