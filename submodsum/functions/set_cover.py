"""The concepts that the chosen items cover between them."""

from collections.abc import Mapping, Sized
from typing import Any

from submodsum.errors import SubmodsumError
from submodsum.functions.base import Context, SetFunction
from submodsum.functions.concave import CAPPED, ConcaveOfSums
from submodsum.functions.feature_based import column_weights
from submodsum.functions.labels import is_graph, labels_of
from submodsum.functions.matrices import by_rows
from submodsum.functions.probabilistic_set_cover import reweighted
from submodsum.functions.rows import Rows
from submodsum.functions.sets import are_sets, incidence


class SetCover(ConcaveOfSums):
    """f(X) = the total weight of the concepts that any chosen item has.

    `sets` has the concepts of each item, as a list or a mapping. An array, a sparse matrix or a
    data frame has a column of 0 and 1 for each concept instead. In a graph, a node covers itself
    and the ends of its edges. `weights` goes by concept number, or is a mapping.

    >>> SetCover([{"cake", "song"}, {"cake"}, {"dog"}])([0, 1])
    2.0
    """

    def __init__(self, sets: Any, weights: Any = None) -> None:
        self.labels = labels_of(sets)
        if is_graph(sets):
            sets = [{node, *sets[node]} for node in sets]
        if are_sets(sets):
            rows, concepts = incidence(sets, "sets")
            if isinstance(weights, Mapping) and concepts is None:
                concepts = list(range(rows.width))
                weights = dict.fromkeys(set(concepts) - set(rows.columns.tolist()), 0) | {**weights}  # type: ignore[union-attr]
            elif isinstance(weights, Sized) and concepts is None:
                rows = rows._replace(width=max(rows.width, len(weights)))
            elif concepts is not None and weights is not None and labels_of(weights) is None:
                raise SubmodsumError("Named concepts need weights by name: give a mapping.")
        else:
            rows, concepts = Rows.of(by_rows(sets, "sets").matrix), labels_of(sets, axis=1)
            if ((rows.values != 0) & (rows.values != 1)).any():
                raise SubmodsumError(
                    "A matrix of sets must hold 0 and 1 alone. Pass `sets > 0`, or for rows of "
                    "concept numbers, `sets.tolist()`."
                )
        weights = column_weights(weights, rows.width, concepts)
        super().__init__(rows, CAPPED, weights, 1.0)

    def informed(self, context: Context) -> SetFunction | None:
        return reweighted(self, self._rows, context)
