"""The optimum, by integer programming on HiGHS, for the terms that have a linear form."""

import numpy as np

from submodsum.errors import SubmodsumError, warn
from submodsum.functions.groups import NO_ITEMS
from submodsum.functions.linear import Programme
from submodsum.optimize.problem import Found, Problem

NODES = 200_000  # at an effort of 1; a limit on time would make the answer depend on the machine
SCALE = 1e4  # HiGHS's tolerances are absolute, and normalized terms have tiny profits


def exact(problem: Problem, gap: float = 1e-9) -> Found:
    """The best set, and a proven bound that is within the relative `gap` of it."""
    programme = _programme(problem)
    items, bound = _solve(problem, programme, np.concatenate(programme.profits), gap)
    found = problem.found(items)
    is_useful = found.gains != 0  # the solver is as happy with an idle item as without it
    is_useful |= np.isin(items, problem.function.all_synergies.members) | problem.can_lead_on
    return Found(items[is_useful], found.gains[is_useful], bound)


def exact_cover(problem: Problem, target: float, gap: float = 1e-9) -> Found:
    """The cheapest set that reaches a value."""
    programme = _programme(problem)
    profits = np.concatenate(programme.profits)
    largest = np.abs(profits).max(initial=0) or 1.0
    every = np.arange(len(profits))
    programme.add_entries(programme.add_rows([-target / largest]), every, -profits / largest)
    savings = np.zeros(len(profits))
    savings[: problem.n] = -problem.costs * problem.is_candidate
    return problem.found(_solve(problem, programme, savings, gap)[0])


def _programme(problem: Problem) -> Programme:
    programme = Programme(problem.n)
    problem.function.write_linear_form(programme, 1.0)
    programme.make_room(0)
    free = np.flatnonzero(problem.is_candidate)
    programme.add_entries(programme.add_rows([1.0]), free, problem.costs[free] / problem.budget)
    limits, members = problem.limit_groups, problem.limit_groups.members
    amounts = problem.limit_amounts[members] * problem.is_candidate[members]
    programme.add_entries(
        programme.add_rows(problem.limit_capacities)[limits.owners], members, amounts
    )
    return programme


def _solve(
    problem: Problem, programme: Programme, profits: np.ndarray, gap: float
) -> tuple[np.ndarray, float]:
    """The candidates of the most profitable answer, and a bound on its profit."""
    import highspy

    if not problem.is_candidate.any():
        return NO_ITEMS, problem.function.value(problem.initial)
    scale = SCALE / (np.abs(profits).max(initial=0) or 1.0)
    lower, upper = np.zeros(len(profits)), np.ones(len(profits))
    upper[: problem.n] = problem.is_candidate & (problem.costs <= problem.budget)
    lower[problem.initial] = upper[problem.initial] = 1
    rows, variables, coefficients = map(np.concatenate, zip(*programme.entries, strict=True))
    order = np.argsort(rows, kind="stable")

    solver = highspy.Highs()
    settings = {
        "output_flag": False,
        "mip_rel_gap": gap,
        "mip_feasibility_tolerance": 1e-9,
        "mip_max_nodes": max(int(NODES * problem.effort), 1),
    }
    for name, setting in settings.items():
        solver.setOptionValue(name, setting)
    every = np.arange(len(profits), dtype=np.int32)
    solver.addVars(len(profits), lower, upper)
    solver.changeColsCost(len(profits), every, -scale * profits)
    solver.changeColsIntegrality(
        len(profits), every, np.concatenate(programme.is_binary).astype(np.uint8)
    )
    solver.addRows(
        programme.n_rows,
        np.full(programme.n_rows, -np.inf),
        np.concatenate(programme.limits),
        len(rows),
        np.searchsorted(rows[order], np.arange(programme.n_rows)).astype(np.int32),
        variables[order].astype(np.int32),
        coefficients[order].astype(float),
    )
    solver.run()
    if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        raise SubmodsumError("No allowed set reaches the target. Lower it.")
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        if not solver.getSolution().value_valid:
            raise SubmodsumError('HiGHS found no answer. Raise `effort`, or use method="local".')
        warn("HiGHS stopped before it had a proof that its answer is the best. Raise `effort`.")
    is_chosen = np.array(solver.getSolution().col_value[: problem.n]) > 0.5
    bound = float(-solver.getInfo().mip_dual_bound / scale)
    return np.flatnonzero(is_chosen & problem.is_candidate), bound
