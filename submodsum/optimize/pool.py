"""Rows that are kept from data too large to hold, and the function over them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_numbers
from submodsum.functions.custom import as_function
from submodsum.functions.labels import labels_of
from submodsum.functions.tables import count_rows, stack_rows, take_rows
from submodsum.optimize.problem import Problem
from submodsum.optimize.selection import Selection

SAMPLE = 2000
PROBED_ROWS = 16


@dataclass(frozen=True)
class Pool:
    """Rows, each with its position in the whole data, its cost, its label and a random key."""

    rows: Any
    positions: np.ndarray
    costs: np.ndarray
    labels: list[Any]  # None for a row without one
    keys: np.ndarray

    @classmethod
    def of(cls, rows: Any, first: int, costs: Any, rng: np.random.Generator) -> Pool:
        n, labels = count_rows(rows), labels_of(rows)
        costs = np.ones(n) if costs is None else as_numbers(costs, "costs", n, labels=labels)
        return cls(rows, first + np.arange(n), costs, list(labels or [None] * n), rng.random(n))

    @classmethod
    def joined(cls, pools: Sequence[Pool]) -> Pool:
        return cls(
            stack_rows([pool.rows for pool in pools]),
            np.concatenate([pool.positions for pool in pools]),
            np.concatenate([pool.costs for pool in pools]),
            [label for pool in pools for label in pool.labels],
            np.concatenate([pool.keys for pool in pools]),
        )

    def __len__(self) -> int:
        return len(self.positions)

    def taken(self, items: np.ndarray) -> Pool:
        rows, labels = take_rows(self.rows, items), [self.labels[item] for item in items]
        return Pool(rows, self.positions[items], self.costs[items], labels, self.keys[items])

    def sampled(self, size: int, avoiding: Pool | None = None) -> Pool:
        """The rows of lowest key. So a sample of joined samples is an even sample of all rows.

        Avoided rows come last. A candidate in the sample would serve itself, and there stand for
        the many rows that the sample leaves out.
        """
        keys = self.keys + (avoiding is not None and np.isin(self.positions, avoiding.positions))
        return self.taken(np.sort(keys.argsort()[:size]))

    def shifted(self, first: int) -> Pool:
        return replace(self, positions=self.positions + first)

    def located(self, selection: Selection, bound: float | None) -> Selection:
        """A selection among these rows, in terms of the whole data."""
        items = self.positions[selection.items].tolist()
        labels = [self.labels[item] for item in selection.items]
        labels = [
            item if label is None else label for item, label in zip(items, labels, strict=True)
        ]
        return replace(selection, items=items, labels=labels, bound=bound)


@dataclass(frozen=True)
class Request:
    """A problem whose items are yet to come."""

    make_function: Callable[..., Any]
    budget: float
    has_costs: bool
    initial: Any  # rows
    seed: int
    epsilon: float | None = None

    def needs_sample(self, rows: Any) -> bool:
        """Whether a row's value depends on the rows around it, as in facility location."""
        few = np.arange(min(count_rows(rows), PROBED_ROWS))
        once, twice = (
            as_function(self.make_function(take_rows(rows, items)))(few[:2].tolist())
            for items in (few, np.tile(few, 2))
        )
        if np.isclose(once, twice, rtol=1e-4, atol=0):
            return False
        try:
            inspect.signature(self.make_function).bind(rows, served=rows)
        except TypeError as error:
            raise SubmodsumError(
                "The value of a set depends on the other rows, which are never all at hand. Let "
                "make_function take `served`, a random sample of them, as from_features does."
            ) from error
        return True

    def problem(self, pool: Pool, sample: Pool | None) -> Problem:
        """Over the pool's rows, and then the initial ones."""
        rows = pool.rows if self.initial is None else stack_rows([pool.rows, self.initial])
        served = {} if sample is None else {"served": sample.rows}
        function, n = as_function(self.make_function(rows, **served)), count_rows(rows)
        if function.n != n:
            raise SubmodsumError(f"make_function gave {function!r} for {n} rows.")
        costs = np.pad(pool.costs, (0, n - len(pool)), "edge") if self.has_costs else None
        held = np.arange(len(pool), n)
        return Problem.of(function, self.budget, costs, held, self.seed, epsilon=self.epsilon)
