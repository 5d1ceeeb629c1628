"""Between a video's units and time: what units cover, what covers them, and which scores pick."""

import math

import numpy as np
from numpy.typing import ArrayLike

from submodsum.evaluation.selection import Selector
from submodsum.metrics.layout import chosen_before
from submodsum.timeline import Budget, Timeline

_MAX_STEPS = 100_000


def unit_intervals(units: ArrayLike, timeline: Timeline) -> np.ndarray:
    return np.array(timeline.segments(np.asarray(units).tolist())).reshape(-1, 2)


def covered_units(intervals: np.ndarray, timeline: Timeline) -> np.ndarray:
    """The units of which these sorted, separate intervals cover half or more."""
    before, after = chosen_before([timeline.starts, timeline.ends], intervals)
    return np.flatnonzero(2 * (after - before) >= timeline.durations * (1 - 1e-6))


def choose_units(
    scores: np.ndarray, timeline: Timeline, budget: Budget, selector: Selector
) -> np.ndarray:
    """The selection protocol on units: a mask of them, for each row of their mean scores.

    Lengths count in frames where they are whole frames, and else in milliseconds, rounded up. If
    that makes the knapsack huge they are rounded up further, so the budget always holds.
    """
    costs, limit = budget.costs(timeline), budget.limits(timeline)[1]
    scale = float(timeline.fps or 1000)
    if np.abs(costs * scale - (costs * scale).round()).max() > 1e-4:
        scale = 1000
    lengths = np.ceil(costs * scale - 1e-4).astype(np.int64).clip(1)
    step = int(np.gcd.reduce(lengths))
    capacity = math.floor(limit * scale + 1e-4) // step
    coarser = max(1, -(-capacity // _MAX_STEPS))
    return selector.choose(scores, -(-lengths // (step * coarser)), capacity // coarser)
