"""Ties to all items, less ties among the chosen."""

from typing import Any, Self

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_amount
from submodsum.functions.kernels import similarity_kernel
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import by_columns
from submodsum.functions.pair_sums import PairSum, as_similarities


class GraphCut(PairSum):
    """f(X) = sum of similarity[i, j] over all i and j in X - penalty * the same over i, j in X.

    A penalty of 1 gives the weight of the edges that leave X. Up to 0.5 it is monotone. It is
    submodular if no similarity is negative. `served`, a matrix with a row for each item of another
    set, takes the place of `similarity` in the first sum.

    >>> GraphCut([[0, 1, 2], [1, 0, 4], [2, 4, 0]])([0, 1])
    6.0
    """

    def __init__(self, similarity: Any, penalty: float = 1.0, served: Any = None) -> None:
        self.penalty, self.labels = as_amount(penalty, "penalty"), labels_of(similarity)
        matrix, degrees, self.is_submodular = as_similarities(similarity)
        ties = degrees if served is None else by_columns(served, "served").row_sums
        if len(ties) != len(degrees):
            raise SubmodsumError(f"served has {len(ties)} columns for {len(degrees)} items.")
        loops = matrix.diagonal().astype(float)
        super().__init__(matrix, ties - self.penalty * loops, -2 * self.penalty)
        last_gains = ties - self.penalty * (2 * degrees - loops)
        self.is_monotone = self.is_submodular and bool((last_gains >= 0).all())

    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        if "served" in options:
            parameters["served"] = similarity_kernel(features, metric, **options)
            del options["served"]
        return super()._from_features(features, metric, options, parameters)
