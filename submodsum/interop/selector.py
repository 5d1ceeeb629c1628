"""A scikit-learn transformer that keeps some of the rows."""

from typing import Any, Self

import joblib
import numpy as np

from submodsum.errors import SubmodsumError, require, unknown_choice
from submodsum.functions.checks import as_count
from submodsum.functions.custom import as_function
from submodsum.functions.disparity_min import DisparityMin
from submodsum.functions.disparity_sum import DisparitySum
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.feature_based import FeatureBased
from submodsum.functions.graph_cut import GraphCut
from submodsum.functions.labels import is_pandas, labels_of
from submodsum.functions.log_determinant import LogDeterminant
from submodsum.functions.saturated_coverage import SaturatedCoverage
from submodsum.functions.sum_redundancy import SumRedundancy
from submodsum.functions.tables import take_rows
from submodsum.optimize.maximize import maximize
from submodsum.optimize.selection import Selection

require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin  # noqa: E402
from sklearn.utils import check_consistent_length  # noqa: E402
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data  # noqa: E402

FUNCTIONS: dict[str, Any] = {
    "facility-location": FacilityLocation.from_features,
    "feature-based": FeatureBased,
    "graph-cut": GraphCut.from_features,
    "log-determinant": LogDeterminant.from_features,
    "saturated-coverage": SaturatedCoverage.from_features,
    "sum-redundancy": SumRedundancy.from_features,
    "disparity-sum": DisparitySum.from_features,
    "disparity-min": DisparityMin.from_features,
}


class SubsetSelector(
    OneToOneFeatureMixin,
    TransformerMixin,
    BaseEstimator,
    auto_wrap_output_keys=None,  # type: ignore[call-arg]
):
    """Keep the rows that maximize a set function, in the order chosen.

    `function` is a name, or a callable that makes a function from the rows. `options` go to it,
    as in `{"metric": "rbf"}`. After `fit`, `ranking_` has the positions of the chosen rows,
    `gains_` their gains, `labels_` their labels in a data frame, and `value_` their value.

    >>> SubsetSelector(2, "feature-based").fit_transform([[9, 0], [8, 0], [0, 4]])
    [[9, 0], [0, 4]]
    """

    def __init__(
        self,
        budget: float = 10,
        function: Any = "facility-location",
        options: dict[str, Any] | None = None,
        method: str = "auto",
        initial: Any = None,
        random_state: int | None = 0,
    ) -> None:
        self.budget, self.function, self.options = budget, function, options
        self.method, self.initial, self.random_state = method, initial, random_state

    def fit(self, X: Any, y: Any = None, costs: Any = None) -> Self:
        rows = self._checked(X, reset=True)
        best = self._select(X, rows, costs)
        self.ranking_, self.gains_ = np.array(best.items, np.intp), np.array(best.gains)
        self.labels_, self.value_ = best.labels, best.value
        self._digest, self._has_costs = joblib.hash(rows), costs is not None
        return self

    def transform(self, X: Any) -> Any:
        """The chosen rows. Positions mean nothing in other data, so that is chosen from anew."""
        check_is_fitted(self)
        rows = self._checked(X, reset=False)
        if joblib.hash(rows) == self._digest:
            return _kept(X, self.ranking_)
        if self._has_costs or self.initial is not None:
            raise SubmodsumError("The costs and initial rows are those of other data. Fit again.")
        return _kept(X, np.array(self._select(X, rows, None).items, np.intp))

    def fit_resample(self, X: Any, y: Any, costs: Any = None) -> tuple[Any, Any]:
        """The chosen rows with their targets, as the samplers of imbalanced-learn give them."""
        check_consistent_length(X, y)
        ranking = self.fit(X, costs=costs).ranking_
        return _kept(X, ranking), _kept(y, ranking)

    def _checked(self, X: Any, reset: bool) -> Any:
        floats = [np.float64, np.float32]
        rows = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=floats, order="C")
        if self.function == "feature-based":
            check_non_negative(rows, type(self).__name__)
        return rows

    def _select(self, X: Any, rows: Any, costs: Any) -> Selection:
        if not callable(self.function) and self.function not in FUNCTIONS:
            raise unknown_choice("function", self.function, FUNCTIONS)
        make = self.function if callable(self.function) else FUNCTIONS[self.function]
        function = as_function(make(rows, **(self.options or {}))).changed(labels=labels_of(X))
        seed = as_count(self.random_state or 0, "random_state", 0)
        return maximize(function, self.budget, costs, self.method, self.initial, seed)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self.function == "feature-based"
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _kept(data: Any, ranking: np.ndarray) -> Any:
    is_known = is_pandas(data) or isinstance(data, list | tuple) or hasattr(data, "tocsr")
    return take_rows(data if is_known else np.asarray(data), ranking)
