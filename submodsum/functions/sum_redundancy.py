"""How little the chosen items repeat each other."""

from typing import Any

from submodsum.functions.labels import labels_of
from submodsum.functions.pair_sums import PairSum, as_similarities


class SumRedundancy(PairSum):
    """f(X) = -(sum of similarity[i, j] over all i and j in X).

    It is submodular if no similarity is negative. The empty set does best, so optimizers fill the
    budget.

    >>> SumRedundancy([[1, 0.25], [0.25, 1]])([0, 1])
    -2.5
    """

    fills_budget = True

    def __init__(self, similarity: Any) -> None:
        matrix, _, self.is_submodular = as_similarities(similarity)
        super().__init__(matrix, -matrix.diagonal().astype(float), -2.0)
        self.labels = labels_of(similarity)
