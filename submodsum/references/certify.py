"""Prove how close a reference is to the best summary for its weights and length."""

from collections.abc import Iterator

from submodsum.errors import SubmodsumError
from submodsum.functions.base import SetFunction
from submodsum.functions.facility_location import FacilityLocation
from submodsum.optimize.maximize import maximize
from submodsum.references.objective import Objective, Solution

MAX_EXACT_FACILITIES = 150  # the integer programme of facility location grows with its square


def check_certifiable(objective: Objective) -> None:
    for name, function in zip(objective.names, objective.functions, strict=True):
        if not all(_is_linear(term) or _is_bounded(term) for term in (1 * function).terms):
            raise SubmodsumError(
                f"--certify needs terms that have a linear form or are monotone submodular, and "
                f"{name} is neither. Leave out that term, or --certify."
            )


def certified_shares(solutions: list[Solution]) -> Iterator[float]:
    """Each summary's value, divided by a bound that no summary within its budget exceeds."""
    bounds: dict[tuple[Objective, bytes], float] = {}
    for solution in solutions:
        key = solution.objective, solution.weights.tobytes()
        if key not in bounds:
            bounds[key] = _upper_bound(solution)
        yield min(solution.value / bounds[key], 1.0) if bounds[key] > 0 else 1.0


def _upper_bound(solution: Solution) -> float:
    """The optimum of the linear terms, plus a bound from diminishing returns for the others."""
    objective = solution.objective
    parts = objective.mixture(solution.weights).split(_is_linear)
    return sum(
        maximize(part, objective.budget, objective.terms.costs, method).upper_bound or 0.0
        for part, method in zip(parts, ("exact", "lazy"), strict=True)
        if part.terms
    )


def _is_linear(term: SetFunction) -> bool:
    if isinstance(term, FacilityLocation):
        return term.n <= MAX_EXACT_FACILITIES
    return type(term).write_linear_form is not SetFunction.write_linear_form


def _is_bounded(term: SetFunction) -> bool:
    return term.is_monotone and term.is_submodular
