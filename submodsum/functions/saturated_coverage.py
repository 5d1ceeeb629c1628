"""Similarity to every item, which stops counting once that item is covered well enough."""

from typing import Any, Self

import numpy as np

from submodsum.functions.checks import as_amount, is_sparse
from submodsum.functions.concave import CAPPED, ConcaveOfSums
from submodsum.functions.kernels import KernelFunction, similarity_kernel
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_matrix, by_columns
from submodsum.functions.rows import Rows


class SaturatedCoverage(ConcaveOfSums, KernelFunction):
    """f(X) = sum over rows i of min(sum of similarity[i, j] over X, share * the row's whole sum).

    A row is an item that is served, and a column is a candidate. Similarities are not negative;
    `from_features` takes a negative one as 0.

    >>> SaturatedCoverage([[3, 1], [1, 3]], share=0.5)([0])
    3.0
    """

    def __init__(self, similarity: Any, share: float = 0.1) -> None:
        self.share, self.labels = as_amount(share, "share"), labels_of(similarity, axis=1)
        matrix = as_matrix(similarity, "similarity")
        checked = offers, sums, _ = by_columns(matrix, "similarity", signed=False)
        rows, self.gain_bounds = Rows.of(offers), checked.row_bounds
        if offers is not matrix:
            sums = np.asarray(offers.sum(axis=0, dtype=float))
        super().__init__(rows, CAPPED, np.ones(rows.width), self.share * sums)

    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        kernel = as_matrix(similarity_kernel(features, metric, **options), "similarity")
        if metric in ("cosine", "dot"):
            values = kernel.data if is_sparse(kernel) else kernel
            values.flags.writeable = True  # a data frame lends its array read-only
            np.maximum(values, 0, out=values)
        if options.keys().isdisjoint({"served", "n_neighbors"}):
            kernel = kernel.T  # the same matrix, in the order whose row sums come with its check
        return cls(kernel, **parameters)
