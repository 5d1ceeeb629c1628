"""A column that repeats few values, kept so that work is done once for each value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeVar

import numpy as np

Value = TypeVar("Value")
Other = TypeVar("Other")


@dataclass(frozen=True, eq=False)
class Coded(Generic[Value]):
    """Row `i` holds `values[codes[i]]`.

    >>> column = Coded.of(["a", "b", "a"]).map(str.upper)
    >>> list(column), column.values
    (['A', 'B', 'A'], ['A', 'B'])
    """

    values: list[Value]
    codes: np.ndarray

    @staticmethod
    def of(rows: Iterable[Other]) -> Coded[Other]:
        code: defaultdict[Other, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code.__getitem__, rows), np.intp)
        return Coded(list(code), codes)

    @staticmethod
    def of_numbers(rows: np.ndarray) -> Coded[int]:
        """For whole numbers from 0. The values are in ascending order."""
        if rows.max(initial=0) > 4 * len(rows):
            values, codes = np.unique(rows, return_inverse=True)
            return Coded(values.tolist(), codes)
        occurs = np.bincount(rows) > 0
        return Coded(np.flatnonzero(occurs).tolist(), (np.cumsum(occurs) - 1)[rows])

    @staticmethod
    def constant(value: Other, n_rows: int) -> Coded[Other]:
        return Coded([value], np.zeros(n_rows, np.intp))

    @staticmethod
    def combine(make: Callable[..., Other], first: Coded, *others: Coded) -> Coded[Other]:
        """`make(*cells)` for each row of several columns."""
        cells, codes = [(value,) for value in first.values], first.codes
        for column in others:
            size = len(column.values)
            pairs = Coded.of_numbers(codes * size + column.codes)
            cells = [(*cells[p // size], column.values[p % size]) for p in pairs.values]
            codes = pairs.codes
        return Coded([make(*row) for row in cells], codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Value:
        return self.values[self.codes[row]]

    def __iter__(self) -> Iterator[Value]:
        return map(self.values.__getitem__, self.codes.tolist())

    def map(self, change: Callable[[Value], Other]) -> Coded[Other]:
        """Values that become equal are joined."""
        changed = Coded.of(map(change, self.values))
        return Coded(changed.values, changed.codes[self.codes])

    def select(self, rows: np.ndarray | list[int]) -> Coded[Value]:
        kept = Coded.of_numbers(self.codes[rows])
        return Coded([self.values[code] for code in kept.values], kept.codes)

    def ranks(self: Coded[Any]) -> np.ndarray:
        """The place of each value, if they were sorted."""
        return np.argsort(sorted(range(len(self.values)), key=self.values.__getitem__))

    def groups(self) -> Iterator[tuple[Value, np.ndarray]]:
        """Each value with its rows."""
        ends = np.cumsum(np.bincount(self.codes, minlength=len(self.values)))
        rows = np.split(np.argsort(self.codes, kind="stable"), ends[:-1])
        return zip(self.values, rows, strict=False)

    def where(self, test: Callable[[Value], object]) -> np.ndarray:
        """The rows whose value passes."""
        return np.flatnonzero(np.array([bool(test(v)) for v in self.values], bool)[self.codes])


def ranges(first: np.ndarray | int, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number of each range, with the index of its range before it.

    >>> np.array(ranges(np.array([5, 0]), np.array([2, 1]))).tolist()
    [[0, 0, 1], [5, 6, 0]]
    """
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first - np.cumsum(counts) + counts)[owner]
