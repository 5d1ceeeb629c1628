"""The accumulation curve of Otani and others (2019)."""

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.metrics.checks import rows, same_length


def accumulation_curve(scores: ArrayLike, annotators: ArrayLike) -> np.ndarray:
    """The share of the mean human score that lies in the best 1, 2, ... frames by `scores`.

    Frames with equal scores share their human score evenly, so their order does not matter.
    Random scores follow the diagonal, and the mean human score gives the upper bound.

    >>> accumulation_curve([0.1, 0.9, 0.5], [[1, 6, 3]]).tolist()
    [0.6, 0.9, 1.0]
    """
    ours, human = rows(scores, "the scores"), rows(annotators, "the annotators' scores")
    same_length(ours, "the scores", human, "the annotators' scores")
    mean = human.mean(axis=0)
    if len(ours) != 1 or not mean.sum() > 0 or mean.min() < 0:
        raise SubmodsumError("Give one row of scores, and human scores from 0 up, not all 0.")
    _, level, counts = np.unique(-1.0 * ours[0], return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(level, mean) / counts, counts).cumsum() / mean.sum()
