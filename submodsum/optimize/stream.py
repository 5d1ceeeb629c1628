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
        self._spare: Pool | None = None  # twice the sample, as kept rows are left out of that

    def add(self, rows: Any, costs: Any = None) -> None:
        """Take in a batch. One that is refused leaves the stream as it was."""
        batch = pool = Pool.of(rows, self.n_seen, costs, self._rng)
        if not len(batch):
            return
        request, spare = replace(self._request, has_costs=costs is not None), None
        if self._kept is None:
            spare = batch if request.needs_sample(rows) else None
        elif request.has_costs != self._request.has_costs:
            raise SubmodsumError("Give costs with every batch, or with none.")
        else:
            pool = Pool.joined([self._kept, batch])
            spare = self._spare and Pool.joined([self._spare, batch])
        spare = spare and spare.sampled(2 * self._sample_size)
        sample = spare and spare.sampled(self._sample_size, avoiding=self._kept)
        problem = request.problem(pool, sample)
        self._sieves.pour(problem.among(np.arange(len(pool) - len(batch), len(pool))))
        # Sieves carry the guarantee, but take what comes first. Greedy's choice is mostly better.
        favourites = [lazy_greedy(problem).items]
        if sample:  # whose own rows look better than they are, and must not crowd out the others
            outside = np.flatnonzero(~np.isin(pool.positions, sample.positions))
            favourites.append(lazy_greedy(problem.among(outside)).items)
        self._sieves.favourites = np.concatenate(favourites)
        kept = self._sieves.kept()
        self._sieves.renumber()
        self._kept = pool.taken(kept if len(kept) else np.arange(1))  # a function needs a row
        self._request, self._spare, self.n_seen = request, spare, self.n_seen + len(batch)

    def selection(self) -> Selection:
        """The best set so far. Its items are positions from the start of the stream."""
        return self._best()[0]

    def selected_rows(self) -> Any:
        return self._best()[1]

    def _best(self) -> tuple[Selection, Any]:
        if self._kept is None:
            raise SubmodsumError("The stream has no rows yet. Call add(rows) first.")
        sample = self._spare and self._spare.sampled(self._sample_size, avoiding=self._kept)
        problem = self._request.problem(self._kept, sample)
        found, bound = self._sieves.best(problem), None
        if sample is None and problem.function.is_monotone:
            bound = problem.function.value(problem.initial) + self._sieves.bound
        selection = self._kept.located(problem.selection(found, "sieve"), bound)
        return selection, self._kept.taken(found.items).rows
