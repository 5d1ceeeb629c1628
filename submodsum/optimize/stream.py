"""Selection from batches of rows that are each seen once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_count
from submodsum.optimize.greedy import lazy_greedy
from submodsum.optimize.pool import SAMPLE, Pool, Request
from submodsum.optimize.problem import check_budget
from submodsum.optimize.selection import Selection
from submodsum.optimize.sieve import Sieves


class Stream:
    """Sieve streaming. Memory holds one batch, and the rows that the sieves keep.

    `make_function(rows)` gives the set function over some rows. If a set's value depends on the
    other rows, as in facility location, it is also given `served`: an even sample of at most
    `sample` rows so far. `initial` is rows that are in the set from the start.

    >>> from submodsum import Modular
    >>> stream = Stream(Modular, budget=2)
    >>> for batch in [1, 5], [2, 9], [3, 0]:
    ...     stream.add(batch)
    >>> stream.selection().items, stream.selected_rows()
    ([3, 1], [9, 5])
    """

    def __init__(
        self,
        make_function: Callable[..., Any],
        budget: float,
        initial: Any = None,
        seed: int = 0,
        *,
        sample: int = SAMPLE,
        epsilon: float | None = None,
    ) -> None:
        check_budget(budget, is_count=False)
        self.n_seen = 0
        self._request = Request(make_function, budget, False, initial, seed, epsilon)
        self._rng = np.random.default_rng(as_count(seed, "seed", 0))
        self._sieves, self._sample_size = Sieves(), as_count(sample, "sample")
        self._kept: Pool | None = None
        self._sample: Pool | None = None

    def add(self, rows: Any, costs: Any = None) -> None:
        """Take in a batch. One that is refused leaves the stream as it was."""
        batch = pool = Pool.of(rows, self.n_seen, costs, self._rng)
        if not len(batch):
            return
        request, sample = replace(self._request, has_costs=costs is not None), None
        if self._kept is None:
            sample = batch.sampled(self._sample_size) if request.needs_sample(rows) else None
        elif request.has_costs != self._request.has_costs:
            raise SubmodsumError("Give costs with every batch, or with none.")
        else:
            pool = Pool.joined([self._kept, batch])
            if self._sample is not None:
                sample = Pool.joined([self._sample, batch]).sampled(self._sample_size)
        problem = request.problem(pool, sample)
        self._sieves.pour(problem.among(np.arange(len(pool) - len(batch), len(pool))))
        # Sieves carry the guarantee, but take what comes first. Greedy's choice is mostly better.
        self._sieves.favourites = lazy_greedy(problem).items
        kept = self._sieves.kept()
        self._sieves.renumber()
        self._kept = pool.taken(kept if len(kept) else np.arange(1))  # a function needs a row
        self._request, self._sample, self.n_seen = request, sample, self.n_seen + len(batch)

    def selection(self) -> Selection:
        """The best set so far. Its items are positions from the start of the stream."""
        return self._best()[0]

    def selected_rows(self) -> Any:
        return self._best()[1]

    def _best(self) -> tuple[Selection, Any]:
        if self._kept is None:
            raise SubmodsumError("The stream has no rows yet. Call add(rows) first.")
        problem = self._request.problem(self._kept, self._sample)
        found, bound = self._sieves.best(problem), None
        if self._sample is None and problem.function.is_monotone:
            bound = problem.function.value(problem.initial) + self._sieves.bound
        selection = self._kept.located(problem.selection(found, "sieve"), bound)
        return selection, self._kept.taken(found.items).rows
