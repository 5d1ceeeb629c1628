"""Kernels that are a product of two thin matrices. A sum over pairs needs no more than those."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from submodsum.functions.checks import is_sparse
from submodsum.functions.comparison import Comparison
from submodsum.functions.state import LinkedState, link_compiled

METRICS = ("cosine", "dot", "sqeuclidean")
TILE_ROWS, TILE_COLUMNS = 128, 2048


@dataclass(frozen=True, eq=False)
class Factored:
    """The symmetric matrix `left @ right.T`."""

    left: np.ndarray
    right: np.ndarray
    own: np.ndarray  # the diagonal, without rounding
    may_be_negative: bool

    @classmethod
    def of(cls, comparison: Comparison) -> Factored | None:
        """The kernel of `similarity_kernel`, unless that is about as small as its factors."""
        rows = comparison.left
        if is_sparse(rows) or rows.shape[0] < 4 * rows.shape[1]:
            return None
        if comparison.metric != "sqeuclidean":
            return cls(rows, rows, comparison.own_closeness(), bool(rows.min(initial=0) < 0))
        largest, ones = _largest_square(comparison), np.ones(len(rows))
        halves = largest / 2 - comparison.left_sizes
        left, right = np.c_[rows, ones, halves], np.c_[2 * rows, halves, ones]
        return cls(left, right, largest * ones, may_be_negative=False)

    def diagonal(self) -> np.ndarray:
        return self.own

    def sums_to(self, items: np.ndarray | slice) -> np.ndarray:
        return self.left @ self.right[items].sum(axis=0)

    def sum_among(self, items: np.ndarray) -> float:
        return self.left[items].sum(axis=0) @ self.right[items].sum(axis=0)

    def link(self, scores: np.ndarray, factor: float, least: float) -> LinkedState:
        total = np.zeros(self.left.shape[1])
        return link_compiled(
            len(scores), _Total(self.left, self.right, scores, factor, least, total)
        )


def _largest_square(comparison: Comparison) -> float:
    """The largest squared distance. No pair is farther apart than its two lengths together."""
    order = np.argsort(-comparison.left_sizes)
    rows, sizes = comparison.left[order], comparison.left_sizes[order]
    outermost_first = replace(
        comparison, left=rows, right=rows, left_sizes=sizes, right_sizes=sizes
    )
    lengths, largest = np.sqrt(sizes), 0.0
    for top in range(0, len(rows), TILE_ROWS):
        end = np.count_nonzero(lengths[top] + lengths > np.sqrt(largest))
        for left in range(top, end, TILE_COLUMNS):
            band, columns = slice(top, top + TILE_ROWS), slice(left, min(left + TILE_COLUMNS, end))
            tile = np.empty((len(sizes[band]), len(sizes[columns])))
            outermost_first.closeness(band, columns, tile)
            largest = max(largest, -tile.min())
    return float(largest)


class _Total(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    scores: np.ndarray
    factor: float
    least: float
    total: np.ndarray  # of the chosen rows of `right`

    def gain(self, item: int) -> float:
        ties = 0.0
        for k in range(len(self.total)):
            ties += self.left[item, k] * self.total[k]
        return max(self.scores[item] + self.factor * ties, self.least)

    def add(self, item: int) -> None:
        for k in range(len(self.total)):
            self.total[k] += self.right[item, k]

    def remove(self, item: int) -> None:
        for k in range(len(self.total)):
            self.total[k] -= self.right[item, k]
