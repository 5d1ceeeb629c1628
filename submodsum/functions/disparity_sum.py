"""How far apart the chosen items are in all."""

from typing import Any

import numpy as np

from submodsum.functions.kernels import DistanceFunction
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_distances
from submodsum.functions.pair_sums import PairSum


class DisparitySum(DistanceFunction, PairSum):
    """f(X) = sum of distance[i, j] over the unordered pairs in X. It is supermodular.

    >>> DisparitySum([[0, 1, 3], [1, 0, 2], [3, 2, 0]])([0, 1, 2])
    6.0
    """

    is_monotone = starts_blind = True

    def __init__(self, distance: Any) -> None:
        self.distance, self.labels = as_distances(distance), labels_of(distance)
        super().__init__(self.distance, np.zeros(len(self.distance)), 1.0)
