"""QVHighlights' measures of moment retrieval, for one query. They run from 0 to 1."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.metrics.checks import finite
from submodsum.metrics.highlights import best_from_here_on

IOU_THRESHOLDS = tuple(percent / 100 for percent in range(50, 100, 5))
MAX_WINDOWS = 10


class MomentScore(NamedTuple):
    """By IoU threshold: the AP, and whether the first listed window finds a true one."""

    average_precision: dict[float, float]
    recall_at_1: dict[float, float]

    @property
    def mean_average_precision(self) -> float:
        return sum(self.average_precision.values()) / len(self.average_precision)


def moment_score(windows: ArrayLike, truth: ArrayLike) -> MomentScore:
    """Score rows of (start, end, confidence) against the true rows of (start, end).

    The first ten windows count, best first. Each takes the free true window of highest IoU.

    >>> score = moment_score([[20, 28, 0.9]], [[0, 10], [20, 30]])
    >>> score.average_precision[0.5], score.recall_at_1[0.7], score.mean_average_precision
    (0.5, 1.0, 0.35)
    """
    predicted = check_windows(windows, "the predicted windows", ("start", "end", "confidence"))
    true = check_windows(truth, "the true windows", ("start", "end"))
    precision, recall = moment_scores(predicted[None], true)
    return MomentScore(
        dict(zip(IOU_THRESHOLDS, precision[0].tolist(), strict=True)),
        dict(zip(IOU_THRESHOLDS, recall[0].tolist(), strict=True)),
    )


def check_windows(windows: ArrayLike, name: str, columns: tuple[str, ...]) -> np.ndarray:
    table = finite(windows, name)
    if not table.size:
        return table.reshape(0, len(columns))
    if table.shape[1:] != (len(columns),) or (table[:, 1] < table[:, 0]).any():
        raise SubmodsumError(f"{name}: expected rows of {', '.join(columns)}, with start <= end.")
    return table


def moment_scores(windows: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """AP and R1 for each of several lists of windows (a row) at each threshold (a column)."""
    windows, thresholds = windows[:, :MAX_WINDOWS], np.array(IOU_THRESHOLDS)
    n_lists, n_windows = windows.shape[:2]
    if not n_windows or not len(truth):
        return np.zeros((n_lists, len(thresholds))), np.zeros((n_lists, len(thresholds)))
    starts, ends = windows[..., :1], windows[..., 1:2]
    shared = (np.minimum(ends, truth[:, 1]) - np.maximum(starts, truth[:, 0])).clip(0)
    union = (ends - starts) + (truth[:, 1] - truth[:, 0]) - shared
    iou = np.divide(shared, union, out=np.zeros_like(shared), where=union > 0)
    recall = iou[:, 0].max(axis=1)[:, None] >= thresholds

    best_first = np.argsort(-windows[..., 2], axis=1, kind="stable")
    iou = np.take_along_axis(iou, best_first[..., None], axis=1)
    free = np.ones((n_lists, len(thresholds), len(truth)), bool)
    hits = np.zeros((n_lists, len(thresholds), n_windows), bool)
    for k in range(n_windows):
        offered = iou[:, k, None] * free
        hits[..., k] = offered.max(axis=2) >= thresholds
        free &= ~(hits[..., k, None] & (offered.argmax(axis=2)[..., None] == np.arange(len(truth))))
    precision = best_from_here_on(hits.cumsum(axis=2) / np.arange(1, n_windows + 1))
    return (precision * hits).sum(axis=2) / len(truth), recall.astype(float)
