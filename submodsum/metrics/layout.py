"""How a summary lies in time. Summaries are rows of (start, end); measures run from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.metrics.moments import check_windows


def join_intervals(intervals: ArrayLike) -> np.ndarray:
    """The same time as sorted intervals that neither touch nor overlap.

    >>> join_intervals([[4, 6], [0, 2], [1, 4], [8, 8]]).tolist()
    [[0.0, 6.0]]
    """
    table = check_windows(intervals, "the intervals", ("start", "end"))
    table = table[table[:, 1] > table[:, 0]]
    if not len(table):
        return table
    table = table[table[:, 0].argsort()]
    starts, ends = table[:, 0], np.maximum.accumulate(table[:, 1])
    apart = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.append(True, apart)], ends[np.append(apart, True)]])


def chosen_before(times: ArrayLike, intervals: np.ndarray) -> np.ndarray:
    """How much of these joined intervals lies before each time."""
    if not len(intervals):
        return np.zeros(np.shape(times))
    so_far = np.append(0, np.diff(intervals).cumsum()).repeat(2)[1:-1]
    return np.interp(np.asarray(times, float), intervals.ravel(), so_far)


def visual_continuity(intervals: ArrayLike) -> float:
    """The sum of squared run lengths over the squared total: 1 for one clip, 1/k for k equal ones.

    >>> visual_continuity([[0, 5], [5, 10], [20, 30]]), visual_continuity([])
    (0.5, 0.0)
    """
    lengths = np.diff(join_intervals(intervals)).ravel()
    return float(lengths @ lengths / lengths.sum() ** 2) if len(lengths) else 0.0


def uniformity(intervals: ArrayLike, duration: float) -> float:
    """1 less twice the mean distance by which the summary must move to spread evenly.

    The distance is the earth mover's, as a share of the video. An even spread gives 1, a short
    clip in the middle 0.5, and one at either end 0. An empty summary gives 0.

    >>> uniformity([[0, 100]], 100), uniformity([[0, 50]], 100)
    (1.0, 0.5)
    """
    clips = join_intervals(intervals)
    if not len(clips):
        return 0.0
    if not 0 <= clips[0, 0] < clips[-1, 1] <= duration:
        raise SubmodsumError(
            f"The summary runs from {clips[0, 0]:g} to {clips[-1, 1]:g}, "
            f"but the video from 0 to {duration:g}."
        )
    shares = np.diff(clips).ravel() / np.diff(clips).sum()
    # Within a clip, the way to the even position changes linearly from `first` to `last`.
    last = clips[:, 1] / duration - shares.cumsum()
    first = clips[:, 0] / duration - (shares.cumsum() - shares)
    reach = np.abs(first) + np.abs(last)
    crossing = np.divide(2 * first * last, reach, out=np.zeros_like(reach), where=first * last < 0)
    return float(1 - shares @ (reach + crossing))
