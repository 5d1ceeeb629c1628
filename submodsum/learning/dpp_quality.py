"""The quality of a DPP's items, fitted to features by maximum likelihood."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_set
from submodsum.functions.matrices import as_matrix
from submodsum.learning.dpp import DPP, SequentialDPP
from submodsum.learning.newton import minimize_convex

LARGEST_LOG = 30.0  # of a squared quality; beyond it, L + I loses the I to rounding
TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Quality:
    """An item's squared quality is exp(features . weights + intercept)."""

    weights: np.ndarray
    intercept: float

    def __call__(self, features: ArrayLike) -> np.ndarray:
        rows = _rows(features)
        if rows.shape[1] != len(self.weights):
            raise SubmodsumError(f"Expected {len(self.weights)} features, not {rows.shape[1]}.")
        return np.exp((rows @ self.weights + self.intercept) / 2)


class _Choice(NamedTuple):
    """One DPP, with how many sets were chosen from it and how often each item was in them."""

    features: np.ndarray
    similarity: np.ndarray
    n_sets: int
    counts: np.ndarray

    def kernel(self, weights: np.ndarray) -> np.ndarray:
        quality = np.exp(self.features @ weights / 2)
        return self.similarity * np.outer(quality, quality) + np.eye(len(quality))

    def cost(self, weights: np.ndarray) -> float:
        """Minus the log-likelihood, without the similarities' own volume, which is constant."""
        logs = self.features @ weights
        if logs.max() > LARGEST_LOG:
            return np.inf
        return self.n_sets * np.linalg.slogdet(self.kernel(weights))[1] - self.counts @ logs

    def derivatives(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        marginal = np.eye(len(self.counts)) - np.linalg.inv(self.kernel(weights))
        covariance = np.diag(marginal.diagonal()) - marginal**2
        slope = (self.n_sets * marginal.diagonal() - self.counts) @ self.features
        return slope, self.n_sets * self.features.T @ covariance @ self.features


def fit_quality(
    examples: Iterable[tuple[ArrayLike, ArrayLike, Iterable[Iterable[int]]]],
    blocks: Any = None,
    penalty: float = 0.01,
) -> Quality:
    """Each example is the items' features, their similarity kernel, and some chosen sets.

    With `blocks`, the likelihood is that of a `SequentialDPP`. `penalty` is the precision of a
    Gaussian prior on the weights of the standardized features. The problem is convex.

    >>> quality = fit_quality([([[0], [1]], np.eye(2), [[1], [1], [0, 1], []])], penalty=1e-9)
    >>> DPP(np.eye(2), quality([[0], [1]])).marginals.round(2).tolist()
    [0.25, 0.75]
    """
    checked = [(_rows(rows), kernel, list(sets)) for rows, kernel, sets in examples]
    if len({rows.shape[1] for rows, _, _ in checked}) != 1 or not 0 < penalty < np.inf:
        raise SubmodsumError("Give examples with equally many features, and a penalty above 0.")
    every = np.vstack([rows for rows, _, _ in checked]).astype(float)
    centre, spread = every.mean(axis=0), every.std(axis=0)
    spread[spread <= 1e-12 * abs(centre)] = 1
    choices = [
        choice
        for rows, kernel, sets in checked
        for choice in _choices(
            np.c_[(rows - centre) / spread, np.ones(len(rows))], kernel, sets, blocks
        )
    ]

    def derivatives(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slopes, curvatures = zip(*(choice.derivatives(weights) for choice in choices), strict=True)
        return np.sum(slopes, axis=0), np.sum(curvatures, axis=0)

    start = np.zeros(len(centre) + 1)
    fitted = minimize_convex(
        lambda weights: sum(choice.cost(weights) for choice in choices),
        derivatives,
        start + penalty,
        start,
        TOLERANCE,
    )
    weights = fitted[:-1] / spread
    return Quality(weights, float(fitted[-1] - centre @ weights))


def _rows(features: ArrayLike) -> np.ndarray:
    rows = as_matrix(features, "features", dense=True)
    if not np.isfinite(rows).all():
        raise SubmodsumError("The features hold NaN or infinity. Mend or drop those rows.")
    return rows


def _choices(rows: np.ndarray, kernel: Any, sets: list[Any], blocks: Any) -> Iterator[_Choice]:
    process = DPP(kernel)
    if process.n != len(rows) or not sets:
        raise SubmodsumError(
            f"An example has {len(rows)} rows of features, a kernel of {process.n} items and "
            f"{len(sets)} sets. Give a row for each item, and at least one set."
        )
    chosen = [as_set(items, process.n, "a chosen set") for items in sets]
    sequence = None if blocks is None else SequentialDPP(kernel, blocks=blocks)
    for items in chosen:
        if (sequence or process).log_likelihood(items) == -np.inf:
            raise SubmodsumError(
                f"The set {items.tolist()} has no volume under its kernel, so no quality explains "
                "it. Add a little to the kernel's diagonal."
            )
    if sequence is None:
        counts = np.bincount(np.concatenate(chosen), minlength=process.n)
        yield _Choice(rows, process.kernel, len(chosen), counts)
        return
    # Conditioning on the block before commutes with scaling by quality.
    for items in chosen:
        for block, given, inside in sequence.steps(items):
            yield _Choice(rows[block], given, 1, np.bincount(inside, minlength=len(given)))
