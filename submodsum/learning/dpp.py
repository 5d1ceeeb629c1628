"""Determinantal point processes: distributions over sets that favour good and unlike items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_numbers, as_set
from submodsum.functions.log_determinant import LogDeterminant
from submodsum.functions.matrices import as_symmetric
from submodsum.optimize.maximize import maximize

ROUNDING = 1e-6  # an eigenvalue this far below 0, as a share of the largest, is still 0
Seed = int | np.random.Generator


class DPP:
    """P(Y) = det L[Y, Y] / det(L + I), for L[i, j] = quality[i] * kernel[i, j] * quality[j].

    >>> process = DPP([[1, 0.5], [0.5, 1]])
    >>> np.exp([process.log_likelihood(y) for y in ([], [0], [0, 1])]).round(3).tolist()
    [0.267, 0.267, 0.2]
    """

    def __init__(self, kernel: ArrayLike, quality: ArrayLike | None = None) -> None:
        self.kernel = _scaled(kernel, quality)
        self.n = len(self.kernel)

    def log_likelihood(self, items: Iterable[int]) -> float:
        """Minus infinity for a set without volume, such as one that holds an item and its twin."""
        return self._volume(items) - float(np.log1p(self._spectrum[0]).sum())

    @property
    def marginals(self) -> np.ndarray:
        """Each item's chance to be in a sample. Their sum is the expected size."""
        values, vectors = self._spectrum
        return vectors**2 @ (values / (1 + values))

    def sample(self, size: int | None = None, seed: Seed = 0) -> list[int]:
        """An exact draw; with `size`, from the sets of that size. For many, pass one generator."""
        rng, (values, vectors) = np.random.default_rng(seed), self._spectrum
        if size is None:
            return _draw_items(vectors[:, rng.random(self.n) < values / (1 + values)], rng)
        return _draw_items(vectors[:, _draw_directions(values, self._checked(size), rng)], rng)

    def likeliest(self, size: int | None = None) -> list[int]:
        """Greedily, the likeliest set of this size, or of any size."""
        if size == 0 or not self.n:
            return []
        if size is None:
            return sorted(maximize(self._volume, self.n, method="lazy", stop="zero").items)
        items = []
        if isinstance(size, int | np.integer) and size > 0:
            items = maximize(self._volume, size, method="lazy", stop="never").items
        if len(items) != size:  # only now is the rank, which takes cubic time, worth finding
            self._checked(size)
        return sorted(items)

    @cached_property
    def _volume(self) -> LogDeterminant:
        return LogDeterminant(self.kernel, ridge=0)

    @cached_property
    def _spectrum(self) -> tuple[np.ndarray, np.ndarray]:
        values, vectors = np.linalg.eigh(self.kernel)
        largest = abs(values).max(initial=0)
        if values.min(initial=0) < -ROUNDING * max(largest, 1):
            raise SubmodsumError(
                f"The kernel has the eigenvalue {values.min():.3g}, but a DPP needs none below 0. "
                "Use cosines or a Gaussian kernel, or add to the diagonal."
            )
        return np.where(values > self.n * np.finfo(float).eps * largest, values, 0), vectors

    def _checked(self, size: int) -> int:
        rank = np.count_nonzero(self._spectrum[0])
        if not isinstance(size, int | np.integer) or not 0 <= size <= rank:
            raise SubmodsumError(f"size is {size}, but this kernel has sets of 0 to {rank} items.")
        return int(size)


class SequentialDPP:
    """A DPP for each block of consecutive items, given what the block before it chose.

    So near repeats are unlikely, and a scene may return later (Gong et al., 2014). `blocks` is
    their length, or the first item of each block after the first.

    >>> SequentialDPP(np.ones((6, 6)), quality=np.full(6, 2), blocks=2).likeliest()
    [0, 4]
    """

    def __init__(
        self, kernel: ArrayLike, quality: ArrayLike | None = None, blocks: Any = 10
    ) -> None:
        self.kernel = _scaled(kernel, quality)
        self.n = len(self.kernel)
        if np.ndim(blocks) == 0:
            if not isinstance(blocks, int | np.integer) or blocks < 1:
                raise SubmodsumError(f"blocks is {blocks!r}. Give a whole length from 1, or cuts.")
            blocks = range(0, self.n, blocks)
        self.edges = np.union1d(as_set(blocks, self.n + 1, "blocks"), [0, self.n])

    def log_likelihood(self, items: Iterable[int]) -> float:
        return sum(DPP(kernel).log_likelihood(chosen) for _, kernel, chosen in self.steps(items))

    def sample(self, seed: Seed = 0) -> list[int]:
        rng = np.random.default_rng(seed)
        return self._walk(lambda process: process.sample(seed=rng))

    def likeliest(self) -> list[int]:
        """Greedily, block by block."""
        return self._walk(DPP.likeliest)

    def steps(self, items: Iterable[int]) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Each block, its kernel given the items before, and its items, counted from its start."""
        chosen, before = as_set(items, self.n), np.zeros(0, int)
        for start, end in pairwise(self.edges):
            inside = chosen[(start <= chosen) & (chosen < end)]
            yield slice(start, end), self._given(before, start, end), inside - start
            before = inside

    def _walk(self, choose: Any) -> list[int]:
        chosen, before = [], np.zeros(0, int)
        for start, end in pairwise(self.edges):
            before = start + np.array(choose(DPP(self._given(before, start, end))), int)
            chosen += before.tolist()
        return chosen

    def _given(self, before: np.ndarray, start: int, end: int) -> np.ndarray:
        block, across = self.kernel[start:end, start:end], self.kernel[before, start:end]
        rest = block - across.T @ np.linalg.lstsq(self.kernel[np.ix_(before, before)], across)[0]
        is_left = abs(rest.diagonal()) > 1e-10 * abs(block.diagonal())
        return (rest + rest.T) / 2 * np.outer(is_left, is_left)


def _scaled(kernel: ArrayLike, quality: ArrayLike | None) -> np.ndarray:
    matrix = as_symmetric(kernel, "kernel", dense=True).matrix.astype(float)
    if quality is not None:
        factors = as_numbers(quality, "quality", len(matrix))
        matrix *= np.outer(factors, factors)
    return matrix


def _draw_directions(values: np.ndarray, size: int, rng: np.random.Generator) -> list[int]:
    """So many eigenvectors, with a chance in proportion to the product of their values."""
    with np.errstate(divide="ignore"):
        logs = np.log(values)
    # sums[m, k]: the log of the sum of such products over all k of the first m values
    sums = np.full((len(values) + 1, size + 1), -np.inf)
    sums[:, 0] = 0
    for m, log in enumerate(logs):
        sums[m + 1, 1:] = np.logaddexp(sums[m, 1:], log + sums[m, :-1])
    drawn: list[int] = []
    for m in reversed(range(len(values))):
        left = size - len(drawn)
        if left and rng.random() < np.exp(logs[m] + sums[m, left - 1] - sums[m + 1, left]):
            drawn.append(m)
    return drawn


def _draw_items(basis: np.ndarray, rng: np.random.Generator) -> list[int]:
    """An item for each column, each in proportion to what the earlier ones leave of its row."""
    residuals, factor = (basis**2).sum(axis=1), np.zeros(basis.shape[::-1])
    drawn = []
    for k in range(len(factor)):
        item = int(rng.choice(len(residuals), p=residuals / residuals.sum()))
        factor[k] = (basis @ basis[item] - factor[:k, item] @ factor[:k]) / np.sqrt(residuals[item])
        residuals = np.maximum(residuals - factor[k] ** 2, 0)
        residuals[item] = 0
        drawn.append(item)
    return sorted(drawn)
