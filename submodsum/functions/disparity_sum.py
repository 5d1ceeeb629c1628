"""How far apart the chosen items are in all."""

from typing import Any, NamedTuple

import numpy as np

from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_distances
from submodsum.functions.state import LinkedState, link_compiled


class DisparitySum(CompiledFunction):
    """f(X) = sum of distance[i, j] over the unordered pairs in X. It is supermodular.

    >>> DisparitySum([[0, 1, 3], [1, 0, 2], [3, 2, 0]])([0, 1, 2])
    6.0
    """

    is_monotone = True

    def __init__(self, distance: Any) -> None:
        self.distance = as_distances(distance)
        self.n = len(self.distance)

    def value(self, chosen: np.ndarray) -> float:
        return np.triu(self.distance[np.ix_(chosen, chosen)], 1).sum(dtype=float)

    def link(self, capacity: int) -> LinkedState:
        return link_compiled(self.n, _DistanceSums(self.distance, np.zeros(self.n)))


class _DistanceSums(NamedTuple):
    distance: np.ndarray
    sums: np.ndarray  # from each item to all the chosen

    def gain(self, item: int) -> float:
        return max(self.sums[item], 0.0)  # removals leave rounding noise

    def add(self, item: int) -> None:
        for other in range(len(self.sums)):
            self.sums[other] += self.distance[item, other]

    def remove(self, item: int) -> None:
        for other in range(len(self.sums)):
            self.sums[other] -= self.distance[item, other]
