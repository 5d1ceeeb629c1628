"""The optimum, by integer programming on HiGHS, for the terms that have a linear form."""

import numpy as np

from submodsum.errors import SubmodsumError, warn
from submodsum.functions.linear import Programme
from submodsum.optimize.basket import contents
from submodsum.optimize.greedy import searching_by_groups
from submodsum.optimize.problem import Found, Problem

MAX_ENTRIES = 20_000_000
NODES = 200_000  # at an effort of 1; a limit on time would make the answer depend on the machine
SCALE = 1e4  # HiGHS's tolerances are absolute, and normalized terms have tiny profits


def exact(problem: Problem, gap: float = 1e-9) -> Found:
    """The best set, and a proven bound that is within the relative `gap` of it."""
    import highspy

    programme = _programme(problem)
    if not problem.is_candidate.any():
        return Found(np.zeros(0, np.int64), np.zeros(0), problem.function.value(problem.initial))
    profits = np.concatenate(programme.profits)
    scale = SCALE / (np.abs(profits).max() or 1.0)
    lower, upper = np.zeros(len(profits)), np.ones(len(profits))
    upper[: problem.n] = problem.is_candidate & (problem.costs <= problem.budget)
    lower[problem.initial] = upper[problem.initial] = 1
    rows, variables, coefficients = map(np.concatenate, zip(*programme.entries, strict=True))
    if len(rows) > MAX_ENTRIES:
        raise SubmodsumError(
            f"The integer programme has {len(rows):,} entries, and the exact method stops at "
            f'{MAX_ENTRIES:,}. Use method="local", or a sparse kernel.'
        )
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
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        if not solver.getSolution().value_valid:
            raise SubmodsumError('HiGHS found no answer. Raise `effort`, or use method="local".')
        warn("HiGHS stopped before it had a proof. See `upper_bound`, or raise `effort`.")
    is_chosen = np.array(solver.getSolution().col_value[: problem.n]) > 0.5
    with searching_by_groups(problem) as (basket, _):
        found = contents(basket, np.flatnonzero(is_chosen & problem.is_candidate))
    is_useful = found.gains != 0  # the solver is as happy with an idle item as without it
    if not problem.function.is_submodular:
        is_useful |= np.isin(found.items, problem.function.all_synergies.members)
    return Found(
        found.items[is_useful],
        found.gains[is_useful],
        float(-solver.getInfo().mip_dual_bound / scale),
    )


def _programme(problem: Problem) -> Programme:
    programme = Programme(problem.n)
    problem.function.write_linear_form(programme, 1.0)
    free = np.flatnonzero(problem.is_candidate)
    programme.add_entries(programme.add_rows([1.0]), free, problem.costs[free] / problem.budget)
    limits, members = problem.limit_groups, problem.limit_groups.members
    amounts = problem.limit_amounts[members] * problem.is_candidate[members]
    programme.add_entries(
        programme.add_rows(problem.limit_capacities)[limits.owners], members, amounts
    )
    return programme
