"""Kernel temporal segmentation (Potapov et al., 2014), with the linear kernel, solved exactly."""

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, warn
from submodsum.parallel import Progress, no_progress
from submodsum.segmentation.request import centred, count_cuts, most_cuts
from submodsum.segmentation.scatter import by_count, by_toll

_TOLLS_PER_SWEEP = 128
_TIE = 1e-12  # as a share of the total scatter


def kts(
    features: ArrayLike,
    n_cuts: int | None = None,
    min_length: int = 1,
    *,
    mean_length: float | None = None,
    vmax: float = 1.0,
    desc_rate: float = 1.0,
    max_cuts: int | None = None,
    progress: Progress = no_progress,
) -> list[int]:
    """The cuts that leave the least scatter within segments. Lengths are in rows.

    Give `n_cuts` or `mean_length`, or let a penalty choose. With J(m) the least scatter for m
    cuts in N rows, and N2 = N * desc_rate, it takes the m up to `max_cuts` that minimizes

        J(m) / N + vmax * m / (2 N2) * (ln(N2 / m) + 1)

    and the smallest on a tie. The penalty suits rows of unit length; they are used as given.

    >>> kts([0, 0, 0, 1, 1, 1, 0, 0, 0], n_cuts=2)
    [3, 6]
    >>> kts([0, 0, 0, 1, 1, 1, 0, 0, 0]), kts([0, 0, 0, 1, 1, 1, 0, 0, 0], vmax=0.5)
    ([], [3, 6])
    """
    rows = centred(features)
    if n_cuts is not None or mean_length is not None:
        count = count_cuts(len(rows), n_cuts, mean_length, min_length)
        return by_count(rows, count, min_length, progress).cuts(count) if count else []

    if not (0 < vmax < np.inf and 0 < desc_rate < np.inf):
        raise SubmodsumError(f"vmax is {vmax} and desc_rate is {desc_rate}. Both must be above 0.")
    if max_cuts is not None and max_cuts < 0:
        raise SubmodsumError(f"max_cuts is {max_cuts}. Give a whole number from 0.")
    most = most_cuts(len(rows), min_length)
    cap = most if max_cuts is None else min(max_cuts, most)
    weight, n2 = vmax / (2 * desc_rate), len(rows) * desc_rate
    tie = _TIE * float(np.vdot(rows, rows))
    tolls = weight * np.log(n2 / np.arange(1, most + 1))
    cuts = _penalized(rows, weight, tolls, tie, min_length, progress)
    if len(cuts) > cap:
        splits = by_count(rows, cap, min_length, progress)
        costs = splits.costs + np.append(0, (tolls[:cap] + weight) * np.arange(1, cap + 1))
        cuts = splits.cuts(int(np.argmax(costs <= costs.min() + tie)))
    if cuts and len(cuts) == cap:
        warn(
            f"KTS made {cap} cuts, the most allowed, so the penalty did not decide. "
            "Scale the rows to unit length, or raise vmax or max_cuts."
        )
    return cuts


def _penalized(
    rows: np.ndarray,
    weight: float,
    tolls: np.ndarray,
    tie: float,
    min_length: int,
    progress: Progress,
) -> list[int]:
    """The best cuts under the penalty, without a table for every count.

    The penalty is concave in the count, and so is the least of its tangents. The tangent at m
    cuts is `weight * m` plus `tolls[m - 1]` per cut. The least cost under a toll is concave in
    the toll, so the tangents that were tried give lower bounds that rule out most others.
    """
    counts = np.arange(1, len(tolls) + 1)
    least = np.full(len(tolls), np.nan)
    best_cost = float(np.vdot(rows, rows))
    best_cuts: list[int] = []
    untried = counts - 1
    while len(untried):
        if len(untried) > _TOLLS_PER_SWEEP:
            spread = np.geomspace(1, len(untried), _TOLLS_PER_SWEEP).round().astype(int)
            untried = untried[np.unique(spread) - 1]
        splits = by_toll(rows, tolls[untried], min_length, progress)
        least[untried] = splits.costs - tolls[untried]  # the first segment needs no cut
        costs = least[untried] + weight * counts[untried]
        column = int(np.argmax(costs <= costs.min() + tie))
        cuts = splits.cuts(column)
        if costs[column] < best_cost + (tie if len(cuts) < len(best_cuts) else -tie):
            best_cost, best_cuts = costs[column], cuts
        tried = ~np.isnan(least)
        bounds = np.interp(-tolls, -tolls[tried], least[tried]) + weight * counts
        untried = np.flatnonzero(~tried & (bounds <= best_cost + tie))
    return best_cuts
