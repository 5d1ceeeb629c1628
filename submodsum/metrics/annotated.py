"""What an annotation says about a summary: IMP, MC, DT, DC and DSi, in percent."""

from collections.abc import Iterable, Sequence

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.functions.groups import Groups
from submodsum.functions.many import values_of
from submodsum.objectives.terms import Terms
from submodsum.optimize.problem import ROUNDING
from submodsum.timeline import DECIMALS

TERM_OF = {
    "IMP": "importance",
    "MC": "mega_event",
    "DT": "time_diversity",
    "DC": "concept_diversity",
}
UNITS_AT_ONCE = 1500  # summaries with this many units in all share one table of overlaps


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
    sets = _as_sets(summaries, len(terms.annotation))
    lengths = np.bincount(sets.owners, terms.costs[sets.members], len(sets))
    if budgets is None:  # an empty summary scores 0 against any length
        budgets = np.maximum(lengths.round(DECIMALS), terms.costs.min()).tolist()
    fits = lengths <= np.multiply(budgets, 1 + ROUNDING)
    can_have = {"IMP": terms.annotation.is_rated, "MC": terms.event_ratings.any()}
    columns = {}
    for measure, name in TERM_OF.items():
        if can_have.get(measure, True):
            values = values_of(terms[name], sets)
            # A best that is found by search can fall short of a summary that fits.
            bests = np.maximum(terms.bests(terms[name], budgets), values * fits)
            shares = np.divide(values, bests, out=np.zeros(len(sets)), where=bests > 0)
            columns[measure] = np.sqrt(shares) if measure == "MC" else shares
    columns["DSi"] = _distances(sets, terms, closest_pair)
    rows = 100 * np.column_stack(list(columns.values()))
    return [dict(zip(columns, row, strict=True)) for row in rows.tolist()]


def _as_sets(summaries: Sequence[Iterable[int]], n: int) -> Groups:
    lists = [
        units.tolist() if isinstance(units, np.ndarray) else list(units) for units in summaries
    ]
    return Groups.of(lists, n, "the summary")


def _distances(sets: Groups, terms: Terms, closest_pair: bool) -> np.ndarray:
    """DSi as a share; 0 for a summary that has no pair."""
    likeness, has_pair = np.ones(len(sets)), np.flatnonzero(sets.sizes > 1)
    step = max(UNITS_AT_ONCE // sets.sizes.max(initial=1), 1)
    for first in range(0, len(has_pair), step):
        some = sets.select(which := has_pair[first : first + step])
        kinds, places = np.unique(terms.kinds[0][some.members], return_inverse=True)
        counts = np.zeros((len(some), len(kinds)))
        np.add.at(counts, (some.owners, places), 1)
        overlap = terms.overlap(kinds, kinds, float)
        if closest_pair:
            likeness[which] = [_closest(overlap, row) for row in counts]
        else:
            with_others = (counts @ overlap * counts).sum(axis=1) - counts @ overlap.diagonal()
            likeness[which] = with_others / (some.sizes * (some.sizes - 1))
    return 1 - likeness


def _closest(overlap: np.ndarray, counts: np.ndarray) -> float:
    among_chosen = overlap[np.ix_(counts > 0, counts > 0)]
    among_chosen[np.diag_indices(len(among_chosen))] *= counts[counts > 0] > 1
    return among_chosen.max()
