"""The two forms in which a function can describe itself to an exact solver."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError

MAX_ENTRIES = 20_000_000


class Choices(NamedTuple):
    """The function as a multiple-choice knapsack: take at most one option of each group.

    Options of one group are adjacent.
    """

    groups: np.ndarray
    costs: np.ndarray
    values: np.ndarray


class Programme:
    """A mixed-integer programme under construction: maximize profits @ x, where A @ x <= limits.

    All variables lie between 0 and 1. The first n are binary, and say which items are chosen.
    """

    def __init__(self, n: int) -> None:
        self.n = n
        self.item_profits = np.zeros(n)
        self.profits = [self.item_profits]
        self.is_binary = [np.ones(n, bool)]
        self.limits: list[np.ndarray] = []
        self.entries: list[tuple[np.ndarray, ...]] = []
        self.n_variables, self.n_rows = n, 0

    def make_room(self, n_entries: int) -> None:
        """Refuse a large form before it is built."""
        if (total := n_entries + sum(entry[0].size for entry in self.entries)) > MAX_ENTRIES:
            raise SubmodsumError(
                f"The integer programme has {total:,} entries or more, and the exact method stops "
                f'at {MAX_ENTRIES:,}. Use method="local", or a sparse kernel.'
            )

    def add_variables(self, profits: ArrayLike, binary: bool = False) -> np.ndarray:
        self.profits.append(np.asarray(profits, float))
        count = len(self.profits[-1])
        self.is_binary.append(np.full(count, binary))
        self.n_variables += count
        return np.arange(self.n_variables - count, self.n_variables)

    def add_rows(self, limits: ArrayLike) -> np.ndarray:
        self.limits.append(np.asarray(limits, float))
        count = len(self.limits[-1])
        self.n_rows += count
        return np.arange(self.n_rows - count, self.n_rows)

    def add_entries(self, rows: ArrayLike, variables: ArrayLike, coefficients: ArrayLike) -> None:
        self.entries.append(tuple(np.broadcast_arrays(rows, variables, coefficients)))

    def add_best_of(self, items: np.ndarray, values: np.ndarray, k: int = 1) -> None:
        """Add the sum of the k highest values among those of the items that are chosen.

        That is a sum of steps: each level pays for up to k chosen items that reach it. A level's
        row counts the items at that level and passes the count on, so the form is linear in size.
        """
        items, values = items[values > 0], values[values > 0]
        levels, level_of = np.unique(values, return_inverse=True)
        k = min(k, len(items))
        reached = self.add_variables(k * np.diff(levels, prepend=0))
        rows = self.add_rows(np.zeros(len(levels)))
        self.add_entries(rows, reached, k)
        self.add_entries(rows[:-1], reached[1:], -k)
        self.add_entries(rows[level_of], items, -1)

    def add_products(self, first: np.ndarray, second: np.ndarray, values: np.ndarray) -> None:
        """Add each value if both of its items are chosen."""
        both, pays = self.add_variables(values), values > 0
        for items in (first, second):
            rows = self.add_rows(np.zeros(pays.sum()))
            self.add_entries(rows, both[pays], 1)
            self.add_entries(rows, items[pays], -1)
        rows = self.add_rows(np.ones(len(values) - pays.sum()))
        for variables, coefficient in ((first, 1), (second, 1), (both, -1)):
            self.add_entries(rows, variables[~pays], coefficient)
