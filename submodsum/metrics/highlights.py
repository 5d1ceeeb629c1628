"""QVHighlights' measures of highlight detection, for one query. They run from 0 to 1."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, warn
from submodsum.metrics.checks import rows

LEVELS = {"Fair": 2, "Good": 3, "VeryGood": 4}  # the lowest rating that makes a highlight


class HighlightScore(NamedTuple):
    average_precision: float
    hit_at_1: float


def highlight_score(scores: ArrayLike, ratings: ArrayLike, threshold: float = 4) -> HighlightScore:
    """AP averaged over the raters, and whether any rater counts the top clip as a highlight.

    `ratings` has a row per rater and a column per clip. As in the published protocol, scores of
    another length are cut or padded with 0 for AP, with a warning.

    >>> highlight_score([0.1, 0.9, 0.5], [[0, 0, 4], [0, 4, 0]])
    HighlightScore(average_precision=0.75, hit_at_1=1.0)
    """
    predicted, rated = rows(scores, "the clip scores"), rows(ratings, "the ratings")
    if len(predicted) != 1 or not predicted.size or not rated.size:
        raise SubmodsumError("Give one row of clip scores, and ratings of at least one clip.")
    if predicted.size != rated.shape[1]:
        warn(
            f"There are {predicted.size} scores for {rated.shape[1]} clips. "
            "The protocol cuts them, or pads them with 0, which outranks any negative score."
        )
    precision, hit = highlight_scores(predicted, rated >= threshold)
    return HighlightScore(float(precision[0]), float(hit[0]))


def highlight_scores(scores: np.ndarray, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """AP and HIT@1 for each row of scores, given each rater's highlights as a row of `positive`.

    Equal scores form one threshold. Each precision becomes the best at that or a lower threshold,
    and AP is their plain mean over the thresholds at which recall rises.
    """
    n_clips = positive.shape[1]
    top = scores.argmax(axis=1)
    hit = np.append(positive.any(axis=0), False)[np.minimum(top, n_clips)]

    fitted = np.zeros((len(scores), n_clips))
    fitted[:, : scores.shape[1]] = scores[:, :n_clips]
    order = np.argsort(-fitted, axis=1)
    ranked = np.take_along_axis(fitted, order, axis=1)
    is_threshold = np.diff(ranked, axis=1, append=-np.inf) < 0
    found = positive[:, order].cumsum(axis=2) * is_threshold  # rater x row x clip
    precision = best_from_here_on(found / np.arange(1, n_clips + 1))
    rises = np.diff(np.maximum.accumulate(found, axis=2), axis=2, prepend=0) > 0
    per_rater = (precision * rises).sum(axis=2) / np.maximum(rises.sum(axis=2), 1)
    return per_rater.mean(axis=0), hit.astype(float)


def best_from_here_on(precision: np.ndarray) -> np.ndarray:
    """Interpolate precisions along the last axis."""
    return np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]
