"""How a set of references measures up, beside summaries that know nothing of the content."""

from statistics import fmean

import numpy as np

from submodsum.metrics.annotated import measure_all
from submodsum.metrics.overlap import overlap_measures
from submodsum.objectives.terms import Terms
from submodsum.references.baselines import random_summaries, uniform_summaries
from submodsum.references.model import References

RANDOM_DRAWS = 20


def overview(references: References, terms: Terms) -> dict[str, dict[str, float]]:
    """Mean measures of generated references, and of random and uniform summaries as long.

    AF1 and MF1 are against the references; each reference is held against the others.
    """
    durations, costs = terms.annotation.timeline.durations, terms.costs
    rng = np.random.default_rng(references.settings["seed"])
    budgets = [r.budget_seconds or r.budget_units or 0 for r in references]
    drawn, random = random_summaries(costs, budgets, RANDOM_DRAWS, rng)
    own = [np.array(reference.units) for reference in references]

    def means(summaries: list[np.ndarray], *tables: list[dict[str, float]]) -> dict[str, float]:
        length = {"length": fmean(durations[units].sum() for units in summaries)}
        return length | {
            k: fmean(row[k] for row in rows) for rows in tables if rows for k in rows[0]
        }

    agreement = overlap_measures(own, None, durations) if len(own) > 1 else []
    rows = {"references": means(own, [r.measures for r in references], agreement)}
    for name, summaries in (("random", random), ("uniform", uniform_summaries(costs, drawn))):
        rows[name] = means(
            summaries,
            measure_all(summaries, terms, drawn),
            overlap_measures(summaries, own, durations),
        )
    return rows
