"""Between the three forms of a summary, and from many people's summaries to one.

Scores have a value per frame, keyshots are a mask of frames, and keyframes are frame numbers.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError
from submodsum.evaluation.selection import (
    Solver,
    scores_to_keyshots,
    segment_lengths,
)
from submodsum.metrics.checks import finite, rows
from submodsum.metrics.runs import merge_runs
from submodsum.timeline import Budget


def keyframes_to_keyshots(
    keyframes: ArrayLike,
    lengths: ArrayLike,
    budget: str | Budget = SUMMARY_BUDGET,
    *,
    solver: Solver = "knapsack",
    fps: Fraction | None = None,
) -> np.ndarray:
    """Choose among the segments that hold a keyframe, by their keyframes per frame.

    >>> keyframes_to_keyshots([1, 5], [2, 2, 2], "100%").astype(int).tolist()
    [1, 1, 0, 0, 1, 1]
    """
    marks = keyframes_to_scores(keyframes, int(segment_lengths(lengths).sum()))
    return scores_to_keyshots(marks, lengths, budget, solver=solver, fps=fps)


def keyframes_to_scores(keyframes: ArrayLike, n_frames: int) -> np.ndarray:
    """1 at each keyframe, and 0 elsewhere."""
    frames = finite(keyframes, "the keyframes")
    if (outside := frames[(frames < 0) | (frames >= n_frames) | (frames % 1 > 0)]).size:
        raise SubmodsumError(f"There is no frame {outside[0]:g} among 0 to {n_frames - 1}.")
    scores = np.zeros(n_frames)
    scores[frames.astype(int)] = 1
    return scores


def scores_to_keyframes(
    scores: ArrayLike,
    lengths: ArrayLike,
    budget: str | Budget = SUMMARY_BUDGET,
    *,
    fps: Fraction | None = None,
) -> np.ndarray:
    """The best frame of each segment that the knapsack chooses."""
    frames, sizes = finite(scores, "the scores"), segment_lengths(lengths)
    keyshots, starts = scores_to_keyshots(frames, sizes, budget, fps=fps), sizes.cumsum() - sizes
    chosen = zip(starts[keyshots[starts]], sizes[keyshots[starts]], strict=True)
    return np.array([start + frames[start : start + n].argmax() for start, n in chosen], int)


def keyshots_to_intervals(keyshots: ArrayLike) -> np.ndarray:
    """The half-open frame range of each run of chosen frames."""
    changes = np.diff(finite(keyshots, "the keyshots") > 0, prepend=False, append=False)
    return np.flatnonzero(changes).reshape(-1, 2)


def keyshots_to_keyframes(keyshots: ArrayLike) -> np.ndarray:
    """The middle frame of each run of chosen frames.

    >>> keyshots_to_keyframes([1, 1, 0, 0, 1, 1]).tolist()
    [1, 5]
    """
    return keyshots_to_intervals(keyshots).sum(axis=1) // 2


def keyshots_to_scores(users: ArrayLike) -> np.ndarray:
    """The share of the users who chose each frame."""
    return (rows(users, "the users' summaries") > 0).mean(axis=0)


def training_summary(users: ArrayLike) -> np.ndarray:
    """One mask from many users' masks: add the best frame for as long as the mean F-score rises.

    >>> training_summary([[1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [1, 1, 0, 1, 0]]).astype(int).tolist()
    [1, 1, 0, 0, 0]
    """
    marks = rows(users, "the users' summaries") > 0
    [runs], lengths = merge_runs(marks)
    votes, sizes = runs.T.astype(float), marks.sum(axis=1)
    taken, shared, reached = np.zeros_like(lengths), np.zeros(len(marks)), 0.0
    for count in range(1, marks.shape[1] + 1):
        worth = 1 / (count + sizes)  # what one shared frame adds to each user's F, halved
        gains = np.where(taken < lengths, votes @ worth, -1)
        best = gains.argmax()
        if (value := shared @ worth + gains[best]) <= reached * (1 + 1e-12):
            break
        taken[best] += 1
        shared += votes[best]
        reached = value
    return np.arange(marks.shape[1]) < np.repeat(lengths.cumsum() - lengths + taken, lengths)
