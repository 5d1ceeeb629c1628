"""The selection protocol of the SumMe and TVSum benchmarks: from frame scores to chosen segments.

Segments are given by their lengths in frames. Functions that take scores also take several rows.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError, unknown_choice, warn
from submodsum.metrics.checks import finite
from submodsum.timeline import Budget

Pooling = Literal["mean", "sum"]
Solver = Literal["knapsack", "greedy"]


@dataclass(frozen=True)
class Selector:
    """How scores become segments. The defaults are those of most published figures.

    A segment's value is the `mean` or the `sum` of its frames' scores. The `knapsack` is exact;
    `greedy` goes down the segments by value, and takes each that still fits. Both favour earlier
    segments in a tie, and leave out those that are worth 0 or less.
    """

    pooling: Pooling = "mean"
    solver: Solver = "knapsack"

    def __post_init__(self) -> None:
        if self.pooling not in ("mean", "sum"):
            raise unknown_choice("pooling", self.pooling, ("mean", "sum"))
        if self.solver not in ("knapsack", "greedy"):
            raise unknown_choice("solver", self.solver, ("knapsack", "greedy"))

    def __str__(self) -> str:
        solver = "exact knapsack" if self.solver == "knapsack" else "greedy choice"
        return f"{solver} on {'mean' if self.pooling == 'mean' else 'summed'} scores"

    def choose(self, means: np.ndarray, lengths: np.ndarray, capacity: int) -> np.ndarray:
        """A mask of the chosen segments, for each row of their mean scores.

        `lengths` broadcast against `means`, so that rows may have segments of their own.
        """
        values = means * lengths if self.pooling == "sum" else means
        if self.solver == "knapsack":
            from submodsum.optimize.knapsack import knapsack

            return knapsack(values, lengths, capacity)
        table = values.reshape(-1, values.shape[-1])
        sizes = np.broadcast_to(lengths, values.shape).reshape(table.shape)
        chosen, room = np.zeros(table.shape, bool), np.full(len(table), capacity)
        for segments in np.argsort(-table, axis=1, kind="stable").T:
            at = np.arange(len(table)), segments
            chosen[at] = (sizes[at] <= room) & (table[at] > 0)
            room -= sizes[at] * chosen[at]
        return chosen.reshape(values.shape)


def from_zero(scores: np.ndarray) -> np.ndarray:
    """The same scores, raised just enough that none is negative."""
    return scores - min(scores.min(), 0)


def from_the_least(scores: np.ndarray) -> np.ndarray:
    """The same scores, raised until the least is a little above 0, so that any can be chosen."""
    return scores - scores.min() + (np.ptp(scores) or 1) / len(scores)


def frame_capacity(budget: str | Budget, n_frames: int, fps: Fraction | None = None) -> int:
    """The frames that a budget allows, rounded down exactly. `40units` are 40 frames.

    >>> frame_capacity("29%", 100), int(0.29 * 100)
    (29, 28)
    """
    budget = Budget.parse(budget)
    per_unit = {"percent": Fraction(int(n_frames), 100), "seconds": fps, "units": 1}[budget.measure]
    if per_unit is None:
        raise SubmodsumError(f"The budget {budget} needs a frame rate. Give one, or a percentage.")
    return math.floor(budget.high * per_unit)


def spread_scores(scores: ArrayLike, picks: ArrayLike, n_frames: int) -> np.ndarray:
    """Score i fills the frames from pick i up to the next, and the last runs to the end.

    Frames before the first pick score 0.

    >>> spread_scores([0.2, 0.8, 0.5], [0, 3, 6], 8).tolist()
    [0.2, 0.2, 0.2, 0.8, 0.8, 0.8, 0.5, 0.5]
    """
    sampled, frames = finite(scores, "the scores"), finite(picks, "the picks")
    if frames.ndim != 1 or sampled.shape[-1:] != frames.shape or not len(frames):
        raise SubmodsumError(
            f"The scores have shape {sampled.shape} and the picks {frames.shape}. "
            "Give one pick for each score."
        )
    spans = np.diff(frames, append=n_frames)
    if frames[0] < 0 or (spans <= 0).any() or (frames % 1).any():
        raise SubmodsumError(
            f"The picks run from {frames[0]:g} to {frames[-1]:g}, and the video has {n_frames} "
            "frames. Picks must be rising frame numbers within the video, counted from 0."
        )
    spread = np.zeros((*sampled.shape[:-1], n_frames))
    spread[..., int(frames[0]) :] = np.repeat(sampled, spans.astype(int), axis=-1)
    return spread


def segment_means(scores: ArrayLike, lengths: ArrayLike) -> np.ndarray:
    """The mean frame score of each segment.

    >>> segment_means([1, 3, 5, 5, 8], [2, 3]).tolist()
    [2.0, 6.0]
    """
    frames = np.atleast_1d(finite(scores, "the scores"))
    sizes = segment_lengths(lengths, frames.shape[-1])
    return np.add.reduceat(frames, sizes.cumsum() - sizes, axis=-1) / sizes


def segment_lengths(lengths: ArrayLike, n_frames: int | None = None) -> np.ndarray:
    """Check the lengths of segments, which must cover `n_frames` exactly."""
    sizes = finite(lengths, "the segments' lengths")
    if sizes.ndim != 1 or not len(sizes) or (sizes < 1).any() or (sizes % 1).any():
        raise SubmodsumError("Give the segments as a list of their lengths, in whole frames.")
    if n_frames is not None and sizes.sum() != n_frames:
        raise SubmodsumError(
            f"The segments cover {sizes.sum():.0f} frames, but there are scores or marks for "
            f"{n_frames}. If the scores are sampled, spread them over the frames with their picks."
        )
    return sizes.astype(np.int64)


def scores_to_keyshots(
    scores: ArrayLike,
    lengths: ArrayLike,
    budget: str | Budget = SUMMARY_BUDGET,
    *,
    pooling: Pooling = "mean",
    solver: Solver = "knapsack",
    fps: Fraction | None = None,
) -> np.ndarray:
    """Pool frame scores within segments, and choose the best segments within the budget.

    >>> scores = np.repeat([0.9, 0.5, 0.5, 0.1], [6, 3, 3, 28])
    >>> np.flatnonzero(scores_to_keyshots(scores, [6, 3, 3, 28])).tolist()
    [6, 7, 8, 9, 10, 11]
    """
    means, sizes = segment_means(scores, lengths), segment_lengths(lengths)
    capacity = frame_capacity(budget, sizes.sum(), fps)
    warn_if_nothing_fits(sizes, capacity)
    return np.repeat(Selector(pooling, solver).choose(means, sizes, capacity), sizes, axis=-1)


def warn_if_nothing_fits(lengths: np.ndarray, capacity: int, video: str = "") -> None:
    if lengths.min() > capacity:
        warn(
            f"{video}{': n' if video else 'N'}othing fits: the shortest segment has "
            f"{lengths.min()} frames, and the budget is {capacity}. The summary is empty. "
            "Use shorter segments or a larger budget."
        )
