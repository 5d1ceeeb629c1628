"""Two-round greedy (RandGreeDi): choose within each shard, then among what the shards chose.

If rows are dealt to shards at random, it reaches (1 - 1/e) / 2 of the optimum of a monotone
submodular function on average (Barbosa and others, 2015), and in practice nearly greedy's value.
"""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_count
from submodsum.optimize.bounds import best_shares
from submodsum.optimize.greedy import lazy_greedy
from submodsum.optimize.pool import SAMPLE, Pool, Request
from submodsum.optimize.problem import Found, Problem, check_budget
from submodsum.optimize.selection import Selection
from submodsum.parallel import Progress, no_progress, parallel_map

ATTEMPTS = 3  # in a row, without a further shard done


def two_round_greedy(problem: Problem) -> Found:
    """The method within one process, on random shards as large as their winners together."""
    free = np.random.default_rng(problem.seed).permutation(problem.free)
    shards = np.array_split(free, max(math.isqrt(len(free) // max(problem.capacity, 1)), 2))
    return _second_round(problem, [lazy_greedy(problem.among(shard)).items for shard in shards])


def maximize_shards(
    make_function: Callable[..., Any],
    shards: Iterable[Any],
    budget: float,
    costs: Callable[[Any], Any] | None = None,
    initial: Any = None,
    seed: int = 0,
    *,
    load: Callable[[Any], Any] | None = None,
    sample: int = SAMPLE,
    workers: int | None = None,
    cluster: Any = None,
    progress: Progress = no_progress,
) -> Selection:
    """Choose rows from shards that no one machine has to hold together.

    A worker calls `load(shard)` for the rows, and `costs(shard)` for their costs. Without `load`,
    shards are the rows themselves. `make_function`, `initial` and `sample` are as in `Stream`.
    `cluster` is a Dask client, a scheduler's address, or "local". The items are positions in all
    the shards, one after the other. The answer does not depend on the workers, even if one dies.

    >>> from submodsum import Modular
    >>> maximize_shards(Modular, [[1, 5], [2, 9], [3, 0]], budget=2, workers=1).items
    [3, 1]
    """
    check_budget(budget, is_count=costs is None)
    if (
        isinstance(shards, str)
        or hasattr(shards, "columns")
        or not (costs is None or callable(costs))
    ):
        raise SubmodsumError("shards must be a list of shards, and costs a function of a shard.")
    request = Request(make_function, budget, costs is not None, initial, as_count(seed, "seed", 0))
    work = _FirstRound(request, load, costs, as_count(sample, "sample"))
    reports = _survive(work, list(enumerate(shards)), workers, cluster, progress)
    if not reports:
        raise SubmodsumError("The shards have no rows.")
    firsts = np.cumsum([0, *(report.n_rows for report in reports)])
    placed = list(zip(reports, firsts, strict=False))
    winners = [report.winners.shifted(first) for report, first in placed]
    samples = [report.sample.shifted(first) for report, first in placed if report.sample]
    pool = Pool.joined(winners)
    problem = request.problem(pool, Pool.joined(samples).sampled(sample, pool) if samples else None)
    starts = np.cumsum([0, *map(len, winners)])
    answers = [start + report.chosen for report, start in zip(reports, starts, strict=False)]
    selection = problem.selection(_second_round(problem, answers), "two-round")
    return pool.located(selection, None if samples else _upper_bound(problem, reports))


def _second_round(problem: Problem, answers: list[np.ndarray]) -> Found:
    merged = lazy_greedy(problem.among(np.concatenate(answers)))
    if problem.function.fills_budget:  # a shard may be too small to fill it
        answers = [items for items in answers if len(items) >= len(merged.items)]
    return max([merged, *map(problem.found, answers)], key=lambda found: found.gains.sum())


class _Report(NamedTuple):
    n_rows: int
    winners: Pool
    chosen: np.ndarray  # among the winners
    sample: Pool | None
    leaders: np.ndarray  # the values and the costs of the rows that are best on their own


@dataclass(frozen=True)
class _FirstRound:
    request: Request
    load: Callable[[Any], Any] | None
    costs: Callable[[Any], Any] | None
    sample: int

    def __call__(self, numbered: tuple[int, Any]) -> _Report | None:
        number, shard = numbered
        rows = shard if self.load is None else self.load(shard)
        rng = np.random.default_rng([self.request.seed, number])
        pool = Pool.of(rows, 0, self.costs and self.costs(shard), rng)
        if not len(pool):
            return None
        sample = pool.sampled(self.sample) if self.request.needs_sample(rows) else None
        problem = self.request.problem(pool, sample)
        found, free = lazy_greedy(problem), problem.free
        singles, costs = np.maximum(problem.start().gains(free), 0), problem.costs[free]
        leaders = np.stack([singles, costs])[:, best_shares(singles, costs, problem.budget) > 0]
        kept = np.sort(found.items) if len(found.items) else np.arange(1)  # a function needs a row
        return _Report(
            len(pool), pool.taken(kept), np.searchsorted(kept, found.items), sample, leaders
        )


def _upper_bound(problem: Problem, reports: list[_Report]) -> float | None:
    """No set is worth more than its rows are one by one."""
    if not (problem.function.is_monotone and problem.function.is_submodular):
        return None
    singles, costs = np.hstack([report.leaders for report in reports])
    best = singles @ best_shares(singles, costs, problem.budget)
    return problem.function.value(problem.initial) + best


def _survive(
    work: _FirstRound, shards: list[Any], workers: int | None, cluster: Any, progress: Progress
) -> list[_Report]:
    """Dask runs a dead worker's shards again by itself, but joblib gives up, so it is restarted."""
    reports: list[_Report | None] = []
    failures = 0
    while len(reports) < len(shards):
        try:
            for report in parallel_map(
                work, shards[len(reports) :], workers=workers, cluster=cluster
            ):
                reports.append(report)
                failures = 0
                progress(len(reports), len(shards))
        except SubmodsumError as error:
            failures += 1
            if not isinstance(error.__cause__, BrokenExecutor) or failures == ATTEMPTS:
                raise
    return [report for report in reports if report is not None]
