"""How well the chosen items stand for all items."""

from typing import Any, NamedTuple

import numpy as np

from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_matrix, as_numbers, first_asymmetry, is_sparse
from submodsum.functions.linear import Programme
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.state import LinkedState, link_compiled


class FacilityLocation(CompiledFunction):
    """Representativeness: f(X) = sum over rows i of max(0, similarity[i, j] for j in X).

    A row is an item that is served, and a column is a candidate. The matrix is dense or SciPy
    sparse, and need not be square.

    >>> FacilityLocation([[1, 0.75, 0], [0.75, 1, 0.25], [0, 0.25, 1]])([1])
    2.0
    """

    is_submodular = is_monotone = True

    def __init__(self, similarity: Any) -> None:
        # Row j of `_offers` is what candidate j offers each item, so a gain reads one stretch.
        if is_sparse(similarity):
            self._offers = similarity.T.tocsr().astype(float)
            self._offers.sum_duplicates()
            as_numbers(self._offers.data, "similarity.data", signed=True)
        else:
            matrix = as_matrix(similarity, "similarity")
            is_own_transpose = (
                matrix.flags.c_contiguous
                and matrix.shape[0] == matrix.shape[1]
                and first_asymmetry(matrix, 0.0)[0] < 0
            )
            self._offers = matrix if is_own_transpose else np.ascontiguousarray(matrix.T)
        self.n, self._n_served = self._offers.shape

    def value(self, chosen: np.ndarray) -> float:
        best = np.zeros(self._n_served, self._offers.dtype)
        if is_sparse(self._offers):
            offers = self._offers[chosen]
            np.maximum.at(best, offers.indices, offers.data)
        else:
            for item in chosen:
                np.maximum(best, self._offers[item], out=best)
        return best.sum(dtype=float)

    def link(self, capacity: int) -> LinkedState:
        offers, best = self._offers, np.zeros(self._n_served, self._offers.dtype)
        if not is_sparse(offers):
            return link_compiled(self.n, _DenseService(offers, best, empty_list(capacity)))
        by_item = offers.tocsc()
        fields = _SparseService(
            *(offers.indptr, offers.indices, offers.data),
            *(by_item.indptr, by_item.indices, by_item.data),
            best,
            np.zeros(self.n, bool),
        )
        return link_compiled(self.n, fields)

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        from scipy.sparse import csr_array

        by_item = csr_array(self._offers.T)
        for start, end in zip(by_item.indptr, by_item.indptr[1:], strict=False):
            offers = by_item.data[start:end].astype(float)
            programme.add_best_of(by_item.indices[start:end], weight * offers)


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
        for k in range(self.starts[item], self.starts[item + 1]):
            total += max(self.offers[k] - self.best[self.served[k]], 0.0)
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
