"""A column that repeats few values, kept so that work is done once for each value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

import numpy as np

Value = TypeVar("Value")
Other = TypeVar("Other")


@dataclass(frozen=True, eq=False)
class Coded(Generic[Value]):
    """Row `i` holds `values[codes[i]]`. Every value is held by some row.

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
    def combine(make: Callable[..., Other], first: Coded, *others: Coded) -> Coded[Other]:
        """`make(*cells)` for each row of several columns."""
        cells, codes = [(value,) for value in first.values], first.codes
        for column in others:
            size = len(column.values)
            if size > 1:
                pairs, codes = np.unique(codes * size + column.codes, return_inverse=True)
            else:
                pairs = np.arange(len(cells))
            cells = [(*cells[p // size], column.values[p % size]) for p in pairs.tolist()]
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

    def groups(self) -> Iterator[tuple[Value, np.ndarray]]:
        """Each value with its rows."""
        ends = np.cumsum(np.bincount(self.codes))
        rows = np.split(np.argsort(self.codes, kind="stable"), ends[:-1])
        return zip(self.values, rows, strict=False)

    def where(self, test: Callable[[Value], object]) -> np.ndarray:
        """The rows whose value passes."""
        return np.flatnonzero(np.array([bool(test(v)) for v in self.values], bool)[self.codes])
