"""Means over videos, how sure they are, and whether they are more than luck."""

import numpy as np

RESAMPLES = 2000
LEVEL = 0.05
_TIE = 1e-9


class Bootstrap:
    """Resamples the videos, the same way for every figure. NaN marks a video that lacks a measure.

    >>> Bootstrap(np.ones(3), seed=0).mean(np.array([1.0, np.nan, 3.0]))
    2.0
    """

    def __init__(self, weights: np.ndarray, seed: int) -> None:
        self.weights, n = weights, len(weights)
        counts = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), RESAMPLES)
        self._resamples = counts * weights

    def mean(self, values: np.ndarray) -> float:
        return float(self._means(self.weights[None], values)[0])

    def interval(self, values: np.ndarray) -> tuple[float, float] | None:
        """The percentile interval of the mean, if two or more videos have the measure."""
        if np.count_nonzero(~np.isnan(values)) < 2:
            return None
        return central_range(self._means(self._resamples, values))

    def beats(self, values: np.ndarray, trials: np.ndarray) -> tuple[bool, float]:
        """Whether values beat random trials (videos by trials), and the p-value among the trials.

        Two things must hold. Random trials rarely do as well on these videos; and, where there are
        several videos, the lead holds when they are resampled.
        """
        known = ~np.isnan(values)
        by_trial = self.weights[known] @ trials[known] / self.weights[known].sum()
        p = float(1 + (by_trial >= self.mean(values) - _TIE).sum()) / (1 + len(by_trial))
        lead = self.interval(values - trials.mean(axis=1))
        return p <= LEVEL and (lead is None or lead[0] > _TIE), p

    @staticmethod
    def _means(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
        totals = weights @ ~np.isnan(values)
        return (weights @ np.nan_to_num(values))[totals > 0] / totals[totals > 0]


def central_range(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)
