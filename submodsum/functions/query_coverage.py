"""Relevance to queries from the similarities to them alone, with no kernel among the items."""

from typing import Any

import numpy as np

from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_amount
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.feature_based import FeatureBased
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_matrix
from submodsum.functions.mixture import Mixture
from submodsum.functions.modular import Modular


class QueryCoverage(Mixture):
    """How well X covers each query + relevance * how well the queries cover each item of X.

    `similarity` has a row for each item and a column for each query. Coverage is the highest
    similarity, or with `concave` (as in `FeatureBased`) that curve of their sum.

    >>> QueryCoverage([[1, 0], [0.5, 0.25]], relevance=2)([0, 1])  # 1.25 + 2 * 1.5
    4.25
    """

    def __init__(self, similarity: Any, relevance: float = 1.0, concave: Any = None) -> None:
        matrix = as_matrix(similarity, "similarity", dense=True)
        coverage: CompiledFunction
        if concave is None:
            coverage = FacilityLocation(matrix.T)
            scores = np.ascontiguousarray(matrix.T).max(axis=0, initial=0)
        else:
            coverage = FeatureBased(matrix, concave)
            scores = coverage.curve(matrix @ np.ones(matrix.shape[1]))
        super().__init__([coverage, Modular(scores)], [1, as_amount(relevance, "relevance")])
        self.labels = labels_of(similarity)
