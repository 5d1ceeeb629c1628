"""Distances between rows, and the similarity that the summarizers share."""

import numpy as np

MAX_SERVED = 2000


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    centre = a.mean(axis=0, dtype=float)
    a, b = a - centre, b - centre
    squares = a @ (-2 * b).T
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.maximum(squares, 0, out=squares)


def similarities(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A Gaussian kernel as wide as the spread of `b`, so that the scale does not matter."""
    squares = squared_distances(a, b)
    squares /= -(b.var(axis=0).sum() or 1)
    return np.exp(squares, out=squares)


def served(n: int) -> np.ndarray:
    """The rows that a summary must stand for: of many, an even sample, so that memory is linear."""
    return np.linspace(0, n - 1, min(n, MAX_SERVED)).round().astype(int)
