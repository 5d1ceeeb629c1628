"""A person's summary, kept in a references file so that `evaluate` and `train` read it."""

from pathlib import Path

import numpy as np

from submodsum import defaults
from submodsum.annotations.model import Annotation
from submodsum.annotator.cells import BudgetCell, Work
from submodsum.errors import SubmodsumError
from submodsum.io.references import read_references, write_references
from submodsum.references.model import Reference, References
from submodsum.timeline import Timeline

METHOD = "human"
_BUDGETS = (defaults.REFERENCE_BUDGET, "15%", "50%")
_UNITS_TO_FIT = 3


def usual_budget(timeline: Timeline) -> BudgetCell:
    """The default budget, or a longer one for a video so short that it would hold too little."""
    needed = _UNITS_TO_FIT * np.median(timeline.durations)
    budgets = [BudgetCell.of(text, timeline) for text in _BUDGETS]
    return next((budget for budget in budgets if budget.high >= needed), budgets[-1])


def with_summary(annotation: Annotation, path: Path) -> Work:
    """The annotation and the summary in the file, which must be one that this tool made for it."""
    timeline = annotation.timeline
    if not path.exists():
        return Work(annotation, frozenset(), usual_budget(timeline))
    way_out = "It stays as it is. Name another file with --summary."
    try:
        stored = read_references(path)
    except SubmodsumError as error:
        raise SubmodsumError(f"{error} {way_out}") from error
    if stored.settings.get("method") != METHOD or len(stored) > 1:
        raise SubmodsumError(f"{path} holds summaries that were not marked here. {way_out}")
    if stored.n_units != len(annotation) or any(
        list(summary.segments) != timeline.segments(summary.units) for summary in stored
    ):
        raise SubmodsumError(f"{path} is a summary of other units. {way_out}")
    picks = frozenset(unit for summary in stored for unit in summary.units)
    return Work(annotation, picks, BudgetCell.of(stored.settings.get("budget", ""), timeline))


def write_summary(work: Work, path: Path) -> None:
    annotation, budget = work.annotation, work.budget
    length = (
        {"budget_units": int(budget.high)} if budget.counts else {"budget_seconds": budget.high}
    )
    summaries = References(
        video=annotation.video,
        n_units=len(annotation),
        references=(Reference.of(work.picks, annotation.timeline, **length),) if work.picks else (),
        duration=float(annotation.timeline.ends[-1]),
        settings={"method": METHOD, "budget": budget.text},
    )
    path.parent.mkdir(exist_ok=True)
    write_references(summaries, path)
