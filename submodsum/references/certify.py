"""Prove how close a reference is to the best summary for its weights and length."""

from collections.abc import Iterator

import numpy as np

from submodsum.optimize.maximize import maximize
from submodsum.references.objective import Objective, Summary


def certified_shares(summaries: list[Summary]) -> Iterator[float]:
    """Each summary's value, divided by a bound that no summary within its budget exceeds."""
    bounds: dict[tuple[Objective, bytes], float] = {}
    for summary in summaries:
        key = summary.objective, summary.weights.tobytes()
        if key not in bounds:
            bounds[key] = _upper_bound(summary)
        yield min(summary.value / bounds[key], 1.0)


def _upper_bound(summary: Summary) -> float:
    objective = summary.objective
    return (
        maximize(
            objective.mixture(summary.weights), objective.budget, objective.terms.costs, "exact"
        ).upper_bound
        or np.inf
    )
