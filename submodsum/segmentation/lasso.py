"""Change points by the group fused LASSO, followed by group LARS (Bleakley and Vert, 2011)."""

import heapq

import numpy as np
from numpy.typing import ArrayLike

from submodsum.segmentation.request import centred, count_cuts

_FLAT = 1e-9  # a penalty below this share of the first is rounding error


def group_lasso(
    features: ArrayLike,
    n_cuts: int | None = None,
    min_length: int = 1,
    *,
    mean_length: float | None = None,
) -> list[int]:
    """The first cuts to appear as the penalty on the jumps of a piecewise-constant fit falls.

    A jump at i of n rows is weighted by sqrt(i (n - i) / n), so that no place is favoured. There
    are fewer cuts than were asked for if the fit is exact sooner, or `min_length` leaves no room.

    >>> group_lasso([0, 0, 0, 5, 5, 5, 5, 1, 1], n_cuts=2)
    [3, 7]
    """
    rows = centred(features)
    n = len(rows)
    count = count_cuts(n, n_cuts, mean_length, min_length)
    sums = np.zeros((n + 1, rows.shape[1]))
    np.cumsum(rows, axis=0, out=sums[1:])

    # In LARS the correlation at a cut shrinks with the penalty and keeps its direction. Between
    # two cuts it depends on those two alone, so each segment knows when it will split.
    directions = dict.fromkeys((0, n), sums[0])
    waiting: list[tuple[float, int, int, int, np.ndarray]] = []

    def schedule(start: int, end: int) -> None:
        places = np.arange(start + min_length, end - min_length + 1)
        if not len(places):
            return
        shares = np.column_stack([end - places, places - start]) / (end - start)
        residual = sums[places[0] : places[-1] + 1] - shares @ sums[[start, end]]
        ends = np.array([directions[start], directions[end]])
        # The penalty p at which |residual + p * shares @ ends| = p * weight.
        a = places * (n - places) / n - ((shares @ (ends @ ends.T)) * shares).sum(axis=1)
        b = ((residual @ ends.T) * shares).sum(axis=1)
        penalties = (b + np.sqrt(b * b + a * np.einsum("ij,ij->i", residual, residual))) / a
        if penalties[i := np.argmax(penalties)] > 0:
            direction = residual[i] / penalties[i] + shares[i] @ ends
            heapq.heappush(waiting, (-penalties[i], int(places[i]), start, end, direction))

    schedule(0, n)
    floor = -waiting[0][0] * _FLAT if waiting else 0
    while waiting and len(directions) - 2 < count and -waiting[0][0] > floor:
        _, cut, start, end, direction = heapq.heappop(waiting)
        directions[cut] = direction
        schedule(start, cut)
        schedule(cut, end)
    return sorted(directions)[1:-1]
