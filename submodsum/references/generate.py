"""From an annotation to its references: choose lengths, terms and weights, then vary."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from submodsum import __version__, defaults
from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError, warn
from submodsum.metrics.annotated import measure_all
from submodsum.objectives.terms import Terms
from submodsum.parallel import Progress, no_progress
from submodsum.references.certify import certified_shares, check_certifiable
from submodsum.references.model import Reference, References
from submodsum.references.objective import Solution
from submodsum.references.request import Request
from submodsum.references.strategies import STRATEGIES, WeightSearch
from submodsum.references.turns import take_turns
from submodsum.references.variety import Variety
from submodsum.timeline import Budget

TRIALS = 36  # weights tried in one batch, over all lengths
LEAST_TRIALS = 12  # at one length
UNCAPPED_BAR = 0.99  # weights whose best is taken, and whose next best is below this, can wait


def generate_references(
    annotation: Annotation,
    n: int = defaults.N_REFERENCES,
    budget: str | Budget = defaults.REFERENCE_BUDGET,
    seed: int = 0,
    *,
    progress: Progress = no_progress,
    **options: Any,
) -> References:
    """Up to n good summaries, no two of which are alike. `Request` describes the options.

    Where the annotation does not hold n, the result has those that exist, `shortfall` says why,
    and a warning repeats it.
    """
    if not isinstance(annotation, Annotation):
        raise SubmodsumError(f"{annotation!r:.60} is no Annotation. Pass read_annotation(path).")
    return fulfil(Request(n=n, budget=budget, seed=seed, **options), annotation, progress)[0]


def fulfil(
    request: Request, annotation: Annotation, progress: Progress
) -> tuple[References, Terms]:
    """The references, and the terms that measured them, which by now know their bests."""
    n = request.n
    steering, costs = request.steering(annotation), request.length.costs(annotation.timeline)
    terms = Terms(steering.annotation, costs, request.events_by_name)
    rng = np.random.default_rng(request.seed)
    objectives = request.objectives(terms, steering)
    if request.certify:
        check_certifiable(objectives[0])
    searches = [WeightSearch(o, request.weight_floor(o, steering), rng) for o in objectives]
    variety = Variety(annotation.timeline.durations, request.max_overlap, request.min_quality, rng)
    # A few references can afford more exchanges each.
    made = take_turns(
        _batches(request, searches),
        searches,
        partial(variety.add, effort=min(max(6 / n - 0.06, 0), 1)),
        UNCAPPED_BAR if request.max_overlap == 1 else 0.0,
    )

    steps = n * (2 if request.certify else 1)
    solutions = []
    for solution in itertools.islice(made, n):
        solutions.append(solution)
        progress(len(solutions), steps)
    if not solutions:
        raise SubmodsumError(f"{annotation.video}: no summary is worth anything under these terms.")
    shares: list[float | None] = []
    for share in certified_shares(solutions) if request.certify else [None] * len(solutions):
        shares.append(share)
        progress(min(n + len(shares), steps), steps)

    if steering.annotation is not annotation:  # measures go by the annotation's own ratings
        terms = Terms(annotation, costs, request.events_by_name)
    measures = measure_all(
        [s.units for s in solutions], terms, [s.objective.budget for s in solutions]
    )
    shortfall = _shortfall(request, len(solutions))
    if shortfall:
        warn(f"{annotation.video}: {shortfall}")
    if (used := fmean(terms.costs[s.units].sum() / s.objective.budget for s in solutions)) < 0.5:
        warn(
            f"{annotation.video}: the references fill only {used:.0%} of the budget, since further "
            "units add nothing to these terms or do not fit. Ratings make every rated unit count."
        )
    references = References(
        video=annotation.video,
        n_units=len(annotation),
        references=tuple(map(_reference, itertools.repeat(request), solutions, measures, shares)),
        time_unit=annotation.timeline.time_unit,
        duration=float(annotation.timeline.ends[-1]),
        settings=request.settings(objectives) | steering.settings,
        input_digest=annotation.digest,
        submodsum_version=__version__,
        shortfall=shortfall,
    )
    return references, terms


def _batches(request: Request, searches: list[WeightSearch]) -> Iterator[list[Solution]]:
    """Solutions that stand for the weights to make references for, with the lengths in turn."""
    n_trials = max(TRIALS // len(searches), LEAST_TRIALS)
    by_length = [
        STRATEGIES[request.strategy](search, n_trials)
        if search.has_choice
        else iter([[search.objective.solve(search.centre)]])
        for search in searches
    ]
    for batches in itertools.zip_longest(*by_length, fillvalue=[]):
        yield [trial for turn in itertools.zip_longest(*batches) for trial in turn if trial]


def _reference(
    request: Request, solution: Solution, measures: dict[str, float], share: float | None
) -> Reference:
    objective = solution.objective
    timeline = objective.terms.annotation.timeline
    is_time = timeline.timed and request.length.measure != "units"
    return Reference.of(
        solution.units,
        timeline,
        budget_seconds=objective.budget if is_time else None,
        budget_units=None if is_time else math.floor(objective.budget),
        weights=solution.named_weights,
        measures={name: round(value, 2) for name, value in measures.items()},
        certified_share=None if share is None else math.floor(share * 1e4 + 1e-6) / 1e4,
    )


def _shortfall(request: Request, found: int) -> str | None:
    if found == request.n:
        return None
    if request.max_overlap < 1:
        rule = f"with an F1 of at most {request.max_overlap:g} with each of these"
        remedy = "raise --max-overlap, lower --min-quality, or give a longer budget or a range"
    else:
        rule, remedy = "that differs from these", "lower --min-quality, or give a range of budgets"
    return (
        f"Only {found} of {request.n} references were found. No other summary {rule} reached "
        f"{request.min_quality:.0%} of the best value. For more, {remedy}."
    )
