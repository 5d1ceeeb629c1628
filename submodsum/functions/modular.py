"""A score for each item."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.functions.base import CompiledFunction, Context
from submodsum.functions.checks import as_numbers
from submodsum.functions.labels import labels_of
from submodsum.functions.linear import Choices, Programme
from submodsum.functions.state import LinkedState, link_compiled


class Modular(CompiledFunction):
    """Importance: f(X) = sum of scores[i] over X. Scores may be negative.

    >>> Modular([1, 4, 2])([0, 2])
    3.0
    """

    is_submodular = is_modular = True

    def __init__(self, scores: ArrayLike) -> None:
        self.labels = labels_of(scores)
        self.scores = as_numbers(scores, "scores", signed=True, labels=self.labels)
        self.n, self.gain_bounds = len(self.scores), self.scores
        self.is_monotone = not np.count_nonzero(self.scores < 0)

    def value(self, chosen: np.ndarray) -> float:
        return self.scores[chosen].sum()

    def link(self, capacity: int) -> LinkedState:
        return link_compiled(self.n, _Scores(self.scores))

    def informed(self, context: Context) -> "Modular":
        return self if context.query is None else Modular(np.zeros(self.n))

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        programme.item_profits += weight * self.scores

    def choices(self, costs: np.ndarray) -> Choices:
        return Choices(np.arange(self.n), costs, self.scores)


class _Scores(NamedTuple):
    scores: np.ndarray

    def gain(self, item: int) -> float:
        return self.scores[item]

    def add(self, item: int) -> None:
        """Gains do not depend on what is chosen."""

    def remove(self, item: int) -> None:
        """Gains do not depend on what is chosen."""
