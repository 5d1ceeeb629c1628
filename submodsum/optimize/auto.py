"""Which method `auto` runs. It goes by sizes, never by the clock, so that answers repeat."""

from dataclasses import replace

from submodsum.optimize.greedy import group_greedy, lazy_greedy
from submodsum.optimize.local_search import EXCHANGES, iterated_local_search
from submodsum.optimize.modular import exact_knapsack, whole_costs
from submodsum.optimize.problem import Found, Problem

TINY = 64  # items; a search is over before anyone could notice
KNAPSACK_CELLS = 10**8
WORK = 10**9  # numbers that a search may read: some tenths of a second
QUEUE_WORK = 30  # what it takes to queue an item, on that scale


def run_suitable(problem: Problem) -> tuple[Found, str]:
    function = problem.function
    is_plain = problem.has_equal_costs and not len(problem.limit_groups)
    is_easy = function.is_modular or problem.n > TINY or not function.is_compiled
    if is_plain and function.is_submodular and is_easy:
        found = lazy_greedy(problem)
        # Greedy is near the optimum, unless gains turned negative before the budget was spent.
        is_full = len(found.items) + len(problem.initial) == problem.capacity
        if is_full or function.is_monotone or function.is_modular:
            return found, "lazy"
    if function.is_modular and not len(problem.limit_groups):
        whole = whole_costs(problem)
        if whole is not None and max(len(whole[0]), 100) * whole[1] <= KNAPSACK_CELLS:
            return exact_knapsack(problem), "knapsack"
    if effort := affordable_effort(problem):
        return iterated_local_search(replace(problem, effort=effort)), "local"
    return (
        (group_greedy(problem), "groups") if len(problem.groups) else (lazy_greedy(problem), "lazy")
    )


def affordable_effort(problem: Problem) -> float:
    """The effort of a local search that is still quick, or 0 if there is none."""
    exchanges = min(
        WORK / (max(problem.n, 1) * (problem.function.gain_work + QUEUE_WORK)), EXCHANGES
    )
    return problem.effort * exchanges / EXCHANGES if exchanges >= 10 else 0.0
