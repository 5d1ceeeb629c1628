"""Which method `auto` runs. It goes by sizes, never by the clock, so that answers repeat."""

from dataclasses import replace

import numpy as np

from submodsum.optimize.greedy import group_greedy, lazy_greedy
from submodsum.optimize.local_search import EXCHANGES, iterated_local_search
from submodsum.optimize.modular import exact_knapsack, whole_costs
from submodsum.optimize.problem import Found, Problem

TINY = 64  # items; a search is over before anyone could notice
KNAPSACK_CELLS = 10**8
WORK = 2 * 10**9  # numbers that a search may read: some tenths of a second
QUEUE_WORK = 50  # what it takes to queue an item, on that scale


def run_suitable(problem: Problem) -> tuple[Found, str]:
    function = problem.function
    if problem.is_plain and (function.is_modular or problem.n > TINY or not function.is_compiled):
        return _run_for_a_count(problem)
    if function.is_modular and not len(problem.limit_groups):
        whole = whole_costs(problem)
        if whole is not None and max(len(whole[0]), 100) * whole[1] <= KNAPSACK_CELLS:
            return exact_knapsack(problem), "knapsack"
    return _search(problem)


def _run_for_a_count(problem: Problem) -> tuple[Found, str]:
    """Here greedy is near the optimum, unless it has no way to see what an item leads to."""
    function = problem.function
    if len(problem.groups) or (problem.n <= TINY and not function.is_submodular):
        return _search(problem)
    if function.starts_blind and not function.is_submodular:
        best = _search(problem, most_exchanges=2 * problem.capacity)
    else:
        best = lazy_greedy(problem), "lazy"
        is_short = len(best[0].items) + len(problem.initial) < problem.capacity
        if is_short and not (function.is_monotone or function.is_modular):
            return _search(problem)
    if function.starts_blind and not len(problem.initial) and len(best[0].items) > 1:
        # A determinant often does best from an outlier, which greedy's second choice is.
        outliers = [best[0].items[1:2]] if function.is_submodular else []
        others = [
            (_greedy_from(problem, f), "lazy, restarted") for f in [problem.free[-1:], *outliers]
        ]
        return max(best, *others, key=lambda run: run[0].gains.sum())
    return best


def _greedy_from(problem: Problem, first: np.ndarray) -> Found:
    rest = problem.among(np.setdiff1d(problem.free, first, assume_unique=True))
    later = lazy_greedy(replace(rest, initial=first, budget=rest.budget - rest.costs[first].sum()))
    return Found(np.append(first, later.items), np.append(rest.function.value(first), later.gains))


def _search(problem: Problem, most_exchanges: int | None = None) -> tuple[Found, str]:
    if effort := affordable_effort(problem, most_exchanges):
        return iterated_local_search(replace(problem, effort=effort)), "local"
    if len(problem.groups):
        return group_greedy(problem), "groups"
    return lazy_greedy(problem), "lazy"


def affordable_effort(
    problem: Problem, most_exchanges: int | None = None, work_allowed: float = WORK
) -> float:
    """The effort of a local search that is still quick, or 0 if there is none."""
    function = problem.function
    passes = 4 if problem.can_lead_on or len(problem.groups) else 1
    work = passes * max(problem.n, 1) * (function.gain_work(problem.capacity) + QUEUE_WORK)
    wanted = most_exchanges or min(max(5 * problem.n, EXCHANGES), 3 * EXCHANGES)
    is_slow = not function.is_compiled and problem.n > 10 * TINY
    return (
        0.0
        if is_slow or work > WORK / 10
        else problem.effort * min(work_allowed / work, wanted) / EXCHANGES
    )
