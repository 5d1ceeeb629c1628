"""The simulated data that all libraries are given."""

from functools import cached_property
from typing import Any

import numpy as np

import submodsum as ss

COLUMNS, QUERIES, PRIVATE, CONCEPTS, CLUSTERS = 64, 10, 10, 100, 20
PENALTY, ETA, NU = 0.4, 0.9, 0.5


def simulate_features(n: int, rng: np.random.Generator, dtype: Any = np.float64) -> np.ndarray:
    """Rows around 50 centres, with each column from 0 to 1, since submodlib rescales to that."""
    rows = rng.standard_normal((n, COLUMNS), dtype)
    rows += rng.standard_normal((50, COLUMNS), dtype)[rng.integers(50, size=n)]
    np.abs(rows, out=rows)
    rows -= rows.min(axis=0)
    rows /= rows.max(axis=0)
    return rows


class Inputs:
    """Simulated data. Each matrix is made once, and before the clock starts."""

    def __init__(self, n: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.n, self.budget = n, max(n // 20, min(n // 10, 100))
        self.x = simulate_features(n, rng)
        self.xq, self.xp = np.split(simulate_features(QUERIES + PRIVATE, rng), [QUERIES])
        self.query, self.private = n + np.arange(QUERIES), n + QUERIES + np.arange(PRIVATE)
        self.clusters = rng.permutation(n) % CLUSTERS
        self.sets = [set(row) for row in rng.integers(n, size=(n, 10)).tolist()]
        self.weights = rng.random(n).tolist()
        self.wanted, self.hidden = (set(rng.integers(n, size=n // s).tolist()) for s in (1, 4))
        self.chances = 0.1 * rng.random((n, CONCEPTS))
        self.topics = set(range(0, CONCEPTS, 2)), set(range(0, CONCEPTS, 5))
        self.topic_rows = np.array([[c in s for c in range(CONCEPTS)] for s in self.topics], float)
        self.binary = (rng.random((n, 1000)) < 0.002).astype(float)
        self.chance_lists = self.chances.tolist()
        self.sq, self.sp = (
            ss.similarity_kernel(y, served=self.x).copy() for y in (self.xq, self.xp)
        )
        self.qq, self.pp = ss.similarity_kernel(self.xq), ss.similarity_kernel(self.xp)
        self.qp = ss.similarity_kernel(self.xp, served=self.xq)

    @cached_property
    def s(self) -> np.ndarray:
        return ss.similarity_kernel(self.x).T

    @cached_property
    def distances(self) -> np.ndarray:
        return ss.distance_matrix(self.x, "cosine").T

    @cached_property
    def joint(self) -> np.ndarray:
        """Over the items, the queries and the private rows."""
        return ss.similarity_kernel(self.stacked).T

    @cached_property
    def offers(self) -> np.ndarray:
        """From all three sets, to the items."""
        return ss.similarity_kernel(self.stacked, served=self.x)

    @property
    def stacked(self) -> np.ndarray:
        return np.vstack([self.x, self.xq, self.xp])

    def release(self) -> None:
        for name in ("s", "distances", "joint", "offers"):
            vars(self).pop(name, None)
