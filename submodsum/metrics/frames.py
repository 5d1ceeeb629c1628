"""The F-score of the SumMe and TVSum benchmarks. Any value above 0 marks a chosen frame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.metrics.checks import rows, same_length
from submodsum.metrics.runs import merge_runs


class FScore(NamedTuple):
    """Over the users. Papers report the mean for TVSum, and the maximum for SumMe."""

    mean: float
    max: float
    per_user: np.ndarray


def f_score(summary: ArrayLike, users: ArrayLike) -> FScore:
    """F = 2 |A and B| / (|A| + |B|) against each user's frames; 0 where both are empty.

    >>> f_score([1, 1, 0, 0], [[1, 1, 0, 0], [0, 1, 1, 0]])[:2]
    (0.75, 1.0)
    """
    table = f_score_table(summary, users)
    if len(table) != 1:
        raise SubmodsumError(f"Got {len(table)} summaries. Give one, or use f_score_table.")
    return FScore(float(table.mean()), float(table.max()), table[0])


def f_score_table(summaries: ArrayLike, users: ArrayLike) -> np.ndarray:
    """The F-score of each summary (a row) against each user (a column)."""
    ours, theirs = rows(summaries, "the summary") > 0, rows(users, "the users' summaries") > 0
    same_length(ours, "the summary", theirs, "the users' summaries")
    (ours, theirs), lengths = merge_runs(ours, theirs)
    return weighted_f1(ours, theirs, lengths)


def weighted_f1(first: np.ndarray, second: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """F1 between the rows of two tables of masks, whose columns have these lengths.

    `second` may hold the share that is chosen of each column. Stacks of tables give a stack.
    """
    spans, marks = lengths.astype(float)[..., None, :], np.asarray(second, float).mT
    weighted = first * spans
    both = weighted.sum(axis=-1, keepdims=True) + spans @ marks
    return np.divide(2 * (weighted @ marks), both, out=np.zeros_like(both), where=both > 0)


def leave_one_out(table: np.ndarray) -> np.ndarray:
    """A square table of everyone against everyone, without each row's entry against itself."""
    if (n := table.shape[-1]) < 2:
        raise SubmodsumError("Leaving one out needs two or more summaries or annotators.")
    return table[..., ~np.eye(n, dtype=bool)].reshape(*table.shape[:-1], n - 1)
