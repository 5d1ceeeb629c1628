"""Superframes (Gygli et al., 2014): segments of about one length, cut where little moves."""

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.features import Features


def superframes(
    motion: ArrayLike, length: float, *, spread: float = 0.5, gamma: float = 1.0
) -> list[int]:
    """Start with equal segments, and move the cuts uphill on the sum of their energies.

    A segment's energy is P(its length) / (1 + gamma * motion at its first and last frame). P is
    log-normal, with its mode at `length` frames and `spread` as the deviation of the logarithm.
    Motion is one value per frame, and is measured against its mean.

    >>> superframes([1] * 9 + [0, 0] + [1] * 7, length=9)
    [10]
    """
    table = Features.of(motion).rows
    if table.shape[1] != 1 or table.min() < 0:
        raise SubmodsumError("Motion must be one number per frame, and none below 0.")
    if not (length > 0 and spread > 0 and gamma >= 0):
        raise SubmodsumError("The length and the spread must be above 0, and gamma at least 0.")
    cost = gamma * table[:, 0] / (table.mean() or 1)
    n = len(cost)
    edges = np.linspace(0, n, max(round(n / max(length, 1)), 1) + 1).round().astype(int)

    def energy(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        prior = np.exp(-(np.log((ends - starts) / length) ** 2) / (2 * spread**2))
        return prior / (1 + cost[starts] + cost[ends - 1])

    for step in range(max(round(min(length, n) / 4), 1), 0, -1):
        moved = True
        while moved:
            moved = False
            for first in (1, 2):  # every other cut, so that no two that move share a segment
                at = np.arange(first, len(edges) - 1, 2)
                before, after = edges[at - 1], edges[at + 1]
                tries = (edges[at] + np.array([[0], [-step], [step]])).clip(before + 1, after - 1)
                best = (energy(before, tries) + energy(tries, after)).argmax(axis=0)
                edges[at] = tries[best, np.arange(len(at))]
                moved |= bool(best.any())
    return edges[1:-1].tolist()
