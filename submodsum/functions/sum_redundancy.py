"""How little the chosen items repeat each other."""

from typing import Any

from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_symmetric
from submodsum.functions.pair_sums import PairSum


class SumRedundancy(PairSum):
    """f(X) = -(sum of similarity[i, j] over all i and j in X).

    It is submodular if no similarity is negative. The empty set does best, so optimizers fill the
    budget.

    >>> SumRedundancy([[1, 0.25], [0.25, 1]])([0, 1])
    -2.5
    """

    fills_budget = True

    def __init__(self, similarity: Any) -> None:
        matrix, _, negative_sum = as_symmetric(similarity, "similarity")
        super().__init__(matrix, -matrix.diagonal().astype(float), -2.0)
        self.is_submodular, self.labels = negative_sum == 0, labels_of(similarity)
