"""What an annotation says about a summary: IMP, MC, DT, DC and DSi, in percent."""

from collections.abc import Iterable, Sequence

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.functions.checks import as_set
from submodsum.objectives.concepts import overlap_of_marks
from submodsum.objectives.terms import Terms
from submodsum.optimize.problem import ROUNDING

TERM_OF = {
    "IMP": "importance",
    "MC": "mega_event",
    "DT": "time_diversity",
    "DC": "concept_diversity",
}


def annotation_measures(
    summary: Iterable[int],
    annotation: Annotation,
    budget: float | None = None,
    closest_pair: bool = False,
) -> dict[str, float]:
    """The measures of a list of units. One that the video cannot have is absent.

    Each term is divided by its best within `budget` seconds, by default the summary's own length;
    MC is the square root of that share. DSi is the mean distance between two chosen units, or
    with `closest_pair` the least.
    """
    budgets = None if budget is None else [budget]
    return measure_all([summary], Terms(annotation), budgets, closest_pair)[0]


def measure_all(
    summaries: Sequence[Iterable[int]],
    terms: Terms,
    budgets: Sequence[float] | None = None,
    closest_pair: bool = False,
) -> list[dict[str, float]]:
    """`annotation_measures` of many summaries, with a budget for each on the scale of the costs."""
    sets = [as_set(summary, len(terms.annotation), "the summary") for summary in summaries]
    if budgets is None:
        shortest = float(terms.costs.min())  # an empty summary scores 0 against any length
        budgets = [max(round(float(terms.costs[units].sum()), 9), shortest) for units in sets]
    fits = np.array([terms.costs[units].sum() for units in sets]) <= np.multiply(
        budgets, 1 + ROUNDING
    )
    columns = {}
    for measure, name in TERM_OF.items():
        term = terms[name]
        can_have = terms.annotation.is_rated if measure == "IMP" else True
        if can_have and (terms.event_ratings.any() if measure == "MC" else True):
            values = np.array([term(units) for units in sets])
            # A best that is found by search can fall short of a summary that fits.
            bests = np.maximum(terms.bests(term, budgets), values * fits)
            shares = np.divide(values, bests, out=np.zeros(len(sets)), where=bests > 0)
            columns[measure] = np.sqrt(shares) if measure == "MC" else shares
    columns["DSi"] = np.array([_distance(units, terms, closest_pair) for units in sets])
    return [
        {measure: 100 * float(shares[k]) for measure, shares in columns.items()}
        for k in range(len(sets))
    ]


def _distance(units: np.ndarray, terms: Terms, closest_pair: bool) -> float:
    if len(units) < 2:
        return 0.0
    kinds, counts = np.unique(terms.kinds[0][units], return_counts=True)
    marks = terms.marks[kinds]
    overlap = overlap_of_marks(marks, marks)
    if closest_pair:
        overlap[np.diag_indices(len(kinds))] *= counts > 1
        return 1 - overlap.max()
    with_others = counts @ overlap @ counts - counts @ overlap.diagonal()
    return 1 - with_others / (len(units) * (len(units) - 1))
