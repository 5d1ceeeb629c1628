"""How far apart the two closest chosen items are."""

import math
from typing import Any, NamedTuple

import numpy as np

from submodsum.functions.kernels import DistanceFunction
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_distances
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.state import LinkedState, link_compiled


class DisparityMin(DistanceFunction):
    """f(X) = the least distance[i, j] over the pairs in X, or 0 if there is no pair.

    It is neither submodular nor monotone. Two items always do best, so optimizers fill the budget.

    >>> DisparityMin([[0, 1, 3], [1, 0, 2], [3, 2, 0]])([0, 1, 2])
    1.0
    """

    fills_budget = starts_blind = True

    def __init__(self, distance: Any) -> None:
        self.distance = as_distances(distance)
        self.n, self.labels = len(self.distance), labels_of(distance)

    def value(self, chosen: np.ndarray) -> float:
        first, second = np.triu_indices(len(chosen), 1)
        return self.distance[chosen[first], chosen[second]].min() if len(first) else 0.0

    def link(self, capacity: int) -> LinkedState:
        nearest = np.full(self.n, math.inf, self.distance.dtype)
        fields = _NearestChosen(self.distance, nearest, np.array([math.inf]), empty_list(capacity))
        return link_compiled(self.n, fields)


class _NearestChosen(NamedTuple):
    distance: np.ndarray
    nearest: np.ndarray  # from each item to the nearest chosen item other than itself
    least: np.ndarray  # one number: the least distance within the chosen
    chosen: np.ndarray

    def gain(self, item: int) -> float:
        if self.chosen[0] < 2:
            return float(self.nearest[item]) if self.chosen[0] else 0.0
        return min(self.nearest[item] - self.least[0], 0.0)

    def add(self, item: int) -> None:
        append(self.chosen, item)
        own = self.nearest[item]
        for other in range(len(self.nearest)):
            self.nearest[other] = min(self.nearest[other], self.distance[item, other])
        self.nearest[item] = own
        self.least[0] = min(self.least[0], own)

    def remove(self, item: int) -> None:
        discard(self.chosen, item)
        for other in range(len(self.nearest)):
            if self.nearest[other] == self.distance[item, other]:
                self.nearest[other] = math.inf
                for kept in listed(self.chosen):
                    if kept != other:
                        self.nearest[other] = min(self.nearest[other], self.distance[kept, other])
        self.least[0] = math.inf
        for kept in listed(self.chosen):
            self.least[0] = min(self.least[0], self.nearest[kept])
