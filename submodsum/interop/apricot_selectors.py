"""The set function that a configured apricot selector would maximize."""

from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, require
from submodsum.functions.base import SetFunction
from submodsum.functions.checks import is_sparse
from submodsum.functions.concave import CAPPED, ConcaveOfSums
from submodsum.functions.custom import Custom
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.feature_based import FeatureBased
from submodsum.functions.graph_cut import GraphCut
from submodsum.functions.information import ConditionalGain
from submodsum.functions.kernels import similarity_kernel
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_matrix, by_rows
from submodsum.functions.memory import require_memory
from submodsum.functions.mixture import Mixture
from submodsum.functions.rows import Rows
from submodsum.functions.sum_redundancy import SumRedundancy
from submodsum.functions.tables import stack_rows


def from_apricot(selector: Any, X: Any) -> SetFunction:
    """Use it as `maximize(from_apricot(selector, X), selector.n_samples)`.

    The selector's initial subset becomes the private set of a `ConditionalGain`. If it is given as
    rows, they follow those of X.
    """
    apricot = require("apricot", "apricot")
    if not isinstance(selector, apricot.functions.base.BaseSelection):
        raise SubmodsumError(f"A {type(selector).__name__} is not a selector of apricot.")
    rows, labels, initial = as_matrix(X, "X"), labels_of(X), selector.initial_subset
    if initial is not None and initial.ndim == 2:
        n, rows = rows.shape[0], stack_rows([rows, initial])
        initial = np.arange(n, rows.shape[0])
        labels = labels and [*labels, *[None] * len(initial)]
    function = _converted(apricot, selector, _kernel(apricot, selector, rows))
    if initial is not None:
        private = np.flatnonzero(initial) if initial.dtype == bool else initial
        function = ConditionalGain(function, private)
    # apricot goes on to `n_samples` items, whatever their gains.
    return function.changed(labels=labels, fills_budget=not function.is_monotone)


def _kernel(apricot: Any, selector: Any, rows: Any) -> Any:
    metric, n_neighbors = selector.metric, getattr(selector, "n_neighbors", None)
    if metric in ("ignore", "precomputed"):
        return rows
    if n_neighbors is None and metric == "euclidean":
        return similarity_kernel(rows, "sqeuclidean", dtype=float).T
    if n_neighbors is None or metric in ("cosine", "correlation"):
        way_out = 'Use n_neighbors with the metric "euclidean".'
        require_memory(8 * rows.shape[0] ** 2, "This selector's kernel", way_out)
    return apricot.utils._calculate_pairwise_distances(rows, metric=metric, n_neighbors=n_neighbors)


def _converted(apricot: Any, selector: Any, data: Any) -> SetFunction:
    """In apricot's kernels a row is a candidate, and in ours a column is."""
    match selector:
        case apricot.MixtureSelection():
            terms = [_converted(apricot, term, data) for term in selector.functions]
            return Mixture(terms, selector.weights)
        case apricot.FeatureBasedSelection():
            return FeatureBased(data, selector.concave_func_name)
        case apricot.MaxCoverageSelection():
            return FeatureBased(data, "min", cap=selector.threshold)
        case apricot.FacilityLocationSelection():
            return FacilityLocation(data.T)
        case apricot.SaturatedCoverageSelection():
            offers, sums, _ = by_rows(data, "X", signed=False)
            return ConcaveOfSums(Rows.of(offers), CAPPED, np.ones(len(sums)), selector.alpha * sums)
        case apricot.GraphCutSelection():
            return GraphCut((data + data.T) / 2, served=selector.alpha * data.T)
        case apricot.SumRedundancySelection():
            return SumRedundancy((data + data.T) / 2)
        case apricot.CustomSelection() | apricot.CustomGraphSelection():
            rows = data.toarray() if is_sparse(data) else data

            def value(items: list[int]) -> float:
                return selector.function(rows[items], **selector.function_kwds) if items else 0.0

            return Custom(value, len(rows))
    raise SubmodsumError(f"{type(selector).__name__} has no counterpart. Wrap it as Custom.")
