"""A small scorer of feature rows that needs no PyTorch, and the place for a user's own scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.features import Features

FOLDS = 5
PENALTIES = 10.0 ** np.arange(-4, 2.5, 0.5)  # as multiples of the mean variance of a column
MAX_COLUMNS = 8192
OWN_SCORES = "own_scores"


def with_scores(features: Features, scores: ArrayLike) -> Features:
    """Attach a score for each row, which a mixture then takes as the importance."""
    return replace(features, cues=features.cues | {OWN_SCORES: np.asarray(scores, float).ravel()})


@dataclass(frozen=True)
class Regressor:
    """A row scores `intercept` + its dot product with `coefficients`, and at least 0."""

    intercept: float
    coefficients: tuple[float, ...]

    def score(self, features: Features) -> np.ndarray:
        return np.maximum(features.rows @ np.array(self.coefficients) + self.intercept, 0)


def fit_regressor(
    videos: Sequence[Features], targets: Sequence[np.ndarray]
) -> tuple[Regressor, list[np.ndarray]]:
    """Ridge regression, and each video's scores by a regressor that did not see it.

    Weights that were learned on scores within the sample would trust the scorer too much. The
    penalty is the one under which the scores out of fold err least. Each video counts the same.
    """
    if (width := videos[0].rows.shape[1]) > MAX_COLUMNS:
        raise SubmodsumError(
            f"The features have {width:,} columns, and the regressor takes up to {MAX_COLUMNS:,}. "
            "Reduce them, or give your own --scores."
        )
    pieces = [(video.rows, target) for video, target in zip(videos, targets, strict=True)]
    if len(videos) == 1:  # stretches of it stand in for videos
        count = min(FOLDS, len(videos[0]))
        pieces = list(zip(*(np.array_split(part, count) for part in pieces[0]), strict=True))
    centre = np.mean([rows.mean(axis=0, dtype=float) for rows, _ in pieces], axis=0)
    n_folds = min(FOLDS, len(pieces))
    sums: list[Any] = [
        sum(_moments(*piece, centre) for piece in pieces[k::FOLDS]) for k in range(n_folds)
    ]
    whole = np.sum(sums, axis=0)
    paths = [_ridge_path(whole - part if n_folds > 1 else whole, centre) for part in sums]
    predictions = [
        rows @ paths[k % FOLDS][:-1] + paths[k % FOLDS][-1] for k, (rows, _) in enumerate(pieces)
    ]
    # Only the order within a video matters, so a video's own level is no error.
    errors = sum(
        (predicted - target[:, None]).var(axis=0)
        for predicted, (_, target) in zip(predictions, pieces, strict=True)
    )
    best = int(np.argmin(errors))
    *coefficients, intercept = (float(f"{x:.6g}") for x in _ridge_path(whole, centre)[:, best])
    scores = [np.maximum(predicted[:, best], 0) for predicted in predictions]
    return Regressor(intercept, tuple(coefficients)), (
        scores if len(videos) > 1 else [np.concatenate(scores)]
    )


def _moments(rows: np.ndarray, target: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Of the columns and the target about this video's own means, and in the last row the means."""
    table = np.column_stack([rows - centre, target])
    means = table.mean(axis=0)
    table -= means
    return np.block([[table.T @ table / len(table), np.zeros((len(means), 1))], [means, 1]])


def _ridge_path(moments: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """A column for each penalty: the coefficients, and then the intercept."""
    width = len(centre)
    variances, axes = np.linalg.eigh(moments[:width, :width])
    penalties = PENALTIES * (variances.mean() if variances.mean() > 0 else 1)
    along = (axes.T @ moments[:width, width])[:, None]
    coefficients = axes @ (along / (variances[:, None] + penalties))
    means = moments[-1, :-1] / moments[-1, -1]
    return np.vstack([coefficients, means[-1] - (means[:-1] + centre) @ coefficients])
