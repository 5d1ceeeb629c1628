"""The two rewards of DR-DSN (Zhou, Qiao and Xiang, 2018). Neither is submodular."""

import math
from typing import Any, NamedTuple

import numpy as np

from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_amount, as_numbers
from submodsum.functions.comparison import Comparison
from submodsum.functions.curved import EXPONENTIAL, PAIR_MEAN, link_curved
from submodsum.functions.kernels import similarity_kernel
from submodsum.functions.labels import labels_of
from submodsum.functions.matrices import as_matrix
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.pair_sums import PairSum
from submodsum.functions.rows import HIGHEST, Rows
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined


class DiversityReward(CompiledFunction):
    """f(X) = the mean of 1 - cosine over the pairs in X, or 0 if there is no pair.

    Rows more than `window` apart count as wholly different, so a distant repetition costs nothing.
    `None` compares all rows. With `times`, the window is on their scale. Two items always do best,
    so optimizers fill the budget.

    >>> round(DiversityReward([[1, 0], [1, 0], [0, 1], [1, 0]], window=2)([0, 1, 3]), 4)
    0.3333
    """

    fills_budget = starts_blind = True

    def __init__(self, features: Any, window: float | None = 20, times: Any = None) -> None:
        rows = as_matrix(features, "features", dense=True)
        self.n, self.labels = len(rows), labels_of(features)
        times = (
            np.arange(self.n)
            if times is None
            else as_numbers(times, "times", self.n, True, self.labels)
        )
        if window is None or not self.n or as_amount(window, "window") >= np.ptp(times):
            cosines = similarity_kernel(rows, dtype=float).T
        else:
            cosines = _cosines_within(rows, times, window)
        self._overlap = PairSum(cosines, np.zeros(self.n), -2.0)

    def value(self, chosen: np.ndarray) -> float:
        pairs = len(chosen) * (len(chosen) - 1)
        return 1 + self._overlap.value(chosen) / pairs if pairs else 0.0

    def link(self, capacity: int) -> LinkedState:
        return link_curved(self.n, self._overlap.link(capacity), PAIR_MEAN, 1.0)


def _cosines_within(rows: np.ndarray, times: np.ndarray, window: float) -> Any:
    """A sparse matrix. Each row has as many entries, of which those out of its window are 0."""
    from scipy.sparse import csr_array

    order, n = times.argsort(kind="stable"), len(times)
    unit, times = Comparison.of(rows, None, "cosine", None, float).left[order], times[order]
    reach = int((np.searchsorted(times, times + window, "right") - np.arange(n)).max()) - 1
    bands = np.zeros((2 * reach + 1, n))
    for k in range(reach + 1):
        is_near = times[k:] <= times[: n - k] + window
        cosines = np.einsum("ij,ij->i", unit[k:], unit[: n - k]) * is_near
        bands[reach + k, : n - k] = bands[reach - k, k:] = cosines
    places = order.argsort()
    columns = order.take(places[:, None] + np.arange(-reach, reach + 1), mode="clip")
    entries = bands.T[places].ravel(), columns.ravel(), np.arange(n + 1) * len(bands)
    return csr_array(entries, (n, n))


class RepresentativenessReward(CompiledFunction):
    """f(X) = exp(-mean over all rows of the squared distance to the nearest row of X), or 0.

    Scale the features so that squared distances are near 1, as those of unit vectors are.

    >>> round(RepresentativenessReward([[0], [1]])([0]), 4)  # exp(-1 / 2)
    0.6065
    """

    is_monotone = True

    def __init__(self, features: Any) -> None:
        rows = as_matrix(features, "features")
        self._nearness = similarity_kernel(rows, "sqeuclidean", dtype=float).T
        self.n, self.labels = len(self._nearness), labels_of(features)
        self._farthest = float(self._nearness[0, 0]) if self.n else 0.0

    def value(self, chosen: np.ndarray) -> float:
        nearest = Rows.of(self._nearness).folded(HIGHEST, chosen)
        return math.exp(nearest.mean() - self._farthest) if len(chosen) else 0.0

    def gain_work(self, capacity: int) -> float:
        return 4 * self.n / max(capacity, 1)

    def link(self, capacity: int) -> LinkedState:
        sums = self._nearness @ np.ones(self.n)
        fields = _AllGains(self._nearness, np.zeros(self.n), sums, empty_list(capacity))
        return link_curved(self.n, link_compiled(self.n, fields), EXPONENTIAL, self._farthest)


class _AllGains(NamedTuple):
    """Facility location's mean on a symmetric kernel, with every gain kept current.

    Under the exponential no old gain bounds a new one, so each step asks for all. Keeping them
    current reads only the rows whose best offer changes, and not the whole kernel.
    """

    offers: np.ndarray
    best: np.ndarray
    gains: np.ndarray
    chosen: np.ndarray

    def gain(self, item: int) -> float:
        return max(self.gains[item], 0.0) / len(self.gains)

    def add(self, item: int) -> None:
        append(self.chosen, item)
        for served in range(len(self.best)):
            if self.offers[item, served] > self.best[served]:
                _set_best(self, served, self.offers[item, served])

    def remove(self, item: int) -> None:
        discard(self.chosen, item)
        for served in range(len(self.best)):
            if self.offers[item, served] == self.best[served]:
                best = 0.0
                for other in listed(self.chosen):
                    best = max(best, self.offers[other, served])
                _set_best(self, served, best)


@inlined
def _set_best(state: _AllGains, served: int, best: float) -> None:
    old, state.best[served] = state.best[served], best
    for item in range(len(state.gains)):
        offer = state.offers[served, item]
        state.gains[item] += min(offer, old) - min(offer, best)
