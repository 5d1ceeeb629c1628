"""How well the chosen items stand for all items."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import Context
from submodsum.functions.checks import is_sparse
from submodsum.functions.kernels import KernelFunction
from submodsum.functions.labels import is_graph, labels_of
from submodsum.functions.linear import Programme
from submodsum.functions.matrices import by_columns, with_loops
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.memory import require_memory
from submodsum.functions.rows import HIGHEST, Rows, places
from submodsum.functions.state import LinkedState, link_compiled


class FacilityLocation(KernelFunction):
    """Representativeness: f(X) = sum over rows i of max(0, similarity[i, j] for j in X).

    A row is an item that is served, and a column is a candidate. The matrix is dense or SciPy
    sparse, and need not be square. In a graph, a node serves itself and the ends of its edges.

    >>> FacilityLocation([[1, 0.75, 0], [0.75, 1, 0.25], [0, 0.25, 1]])([1])
    2.0
    """

    is_submodular = is_monotone = True

    def __init__(self, similarity: Any) -> None:
        self.labels = labels_of(similarity, axis=1)
        similarity = with_loops(similarity) if is_graph(similarity) else similarity
        # Row j of `_offers` is what candidate j offers each item, so a gain reads one stretch.
        checked = by_columns(similarity, "similarity")
        self._offers, self.gain_bounds = checked.matrix, checked.row_bounds
        self.n, self._n_served = self._offers.shape
        if checked.negative_sum and _are_negated_distances(self._offers):
            raise SubmodsumError(
                "No similarity is above 0, so every set is worth 0. For distances, pass "
                "distance.max() - distance."
            )

    def value(self, chosen: np.ndarray) -> float:
        return self._best_offers(chosen).sum()

    def _best_offers(self, chosen: np.ndarray) -> np.ndarray:
        return Rows.of(self._offers).folded(HIGHEST, chosen)

    @cached_property
    def _by_item(self) -> Any:
        return self._offers.tocsc()

    def gain_work(self, capacity: int) -> float:
        return self._offers.size / max(self.n, 1) * (3 if is_sparse(self._offers) else 1)

    def link(self, capacity: int) -> LinkedState:
        offers, best = self._offers, np.zeros(self._n_served, self._offers.dtype)
        if not is_sparse(offers):
            return link_compiled(self.n, _DenseService(offers, best, empty_list(capacity)))
        rivals = Rows.of(self._by_item.T).fields
        fields = _SparseService(*Rows.of(offers).fields, *rivals, best, np.zeros(self.n, bool))
        return link_compiled(self.n, fields)

    def informed(self, context: Context) -> "FacilityLocation":
        """An offer counts above the private set's best, and up to the query's best."""
        floors = context.private_weight * self._best_offers(context.private)
        caps = np.full(self._n_served, np.inf)
        if context.query is not None:
            caps = np.maximum(context.query_weight * self._best_offers(context.query), floors)
        floors, caps = floors.astype(self._offers.dtype), caps.astype(self._offers.dtype)
        if is_sparse(self._offers):
            offers, served = self._offers.copy(), self._offers.indices
            offers.data = np.minimum(offers.data, caps[served]) - floors[served]
        else:
            require_memory(self._offers.nbytes, "A second kernel", "Use a sparse kernel.")
            offers = np.minimum(self._offers, caps)
            if len(context.private):
                offers -= floors
        informed = self.changed(_offers=offers, gain_bounds=None)
        vars(informed).pop("_by_item", None)
        return informed

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        from scipy.sparse import csr_array

        programme.make_room(self._offers.size)
        by_item = csr_array(self._offers.T)
        for start, end in zip(by_item.indptr, by_item.indptr[1:], strict=False):
            offers = by_item.data[start:end].astype(float)
            programme.add_best_of(by_item.indices[start:end], weight * offers)


def _are_negated_distances(offers: Any) -> bool:
    is_square = offers.shape[0] == offers.shape[1]
    return is_square and not offers.diagonal().any() and offers.max() <= 0


class _DenseService(NamedTuple):
    offers: np.ndarray
    best: np.ndarray  # the best offer that each served item has
    chosen: np.ndarray

    def gain(self, item: int) -> float:
        total = 0.0
        for served in range(len(self.best)):
            total += max(self.offers[item, served], self.best[served]) - self.best[served]
        return total

    def add(self, item: int) -> None:
        append(self.chosen, item)
        for served in range(len(self.best)):
            self.best[served] = max(self.best[served], self.offers[item, served])

    def remove(self, item: int) -> None:
        discard(self.chosen, item)
        for served in range(len(self.best)):
            if self.offers[item, served] == self.best[served] > 0:
                self.best[served] = 0
                for other in listed(self.chosen):
                    self.best[served] = max(self.best[served], self.offers[other, served])


class _SparseService(NamedTuple):
    starts: np.ndarray  # by candidate
    served: np.ndarray
    offers: np.ndarray
    rival_starts: np.ndarray  # the same entries, by served item
    rivals: np.ndarray
    rival_offers: np.ndarray
    best: np.ndarray
    is_chosen: np.ndarray

    def gain(self, item: int) -> float:
        total = 0.0
        for k in places(self.starts, item):
            total += max(self.offers[k] - self.best[np.uint64(self.served[k])], 0.0)
        return total

    def add(self, item: int) -> None:
        self.is_chosen[item] = True
        for k in range(self.starts[item], self.starts[item + 1]):
            self.best[self.served[k]] = max(self.best[self.served[k]], self.offers[k])

    def remove(self, item: int) -> None:
        self.is_chosen[item] = False
        for k in range(self.starts[item], self.starts[item + 1]):
            served = self.served[k]
            if self.offers[k] == self.best[served]:
                self.best[served] = 0
                for r in range(self.rival_starts[served], self.rival_starts[served + 1]):
                    if self.is_chosen[self.rivals[r]]:
                        self.best[served] = max(self.best[served], self.rival_offers[r])
