"""The summarizers by name, and the one way to run any of them."""

from typing import Any

import numpy as np

from submodsum import __version__
from submodsum.annotations.model import Annotation
from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.features import Features
from submodsum.functions.checks import as_set
from submodsum.optimize.problem import ROUNDING
from submodsum.references.baselines import random_summary, uniform_summary
from submodsum.references.model import Reference, References
from submodsum.segmentation.methods import Segmenter
from submodsum.summarizers.clustering import k_means, k_medoids, vsumm1, vsumm2
from submodsum.summarizers.interest import Interestingness
from submodsum.summarizers.interface import Keyframes, Summarizer, Task
from submodsum.summarizers.submodular import WeightedTerms, dpp, dr_dsn
from submodsum.timeline import Budget, Timeline

METHODS: dict[str, Summarizer] = {
    "mixture": WeightedTerms(),
    "uniform": lambda task: uniform_summary(task.costs, task.budget),
    "random": lambda task: random_summary(
        task.costs, task.budget, np.random.default_rng(task.seed)
    ),
    "k-means": k_means,
    "k-medoids": k_medoids,
    "vsumm1": vsumm1,
    "vsumm2": vsumm2,
    "interestingness": Interestingness(),
    "dr-dsn": dr_dsn,
    "dpp": dpp,
}


def summarize(
    source: Features | Annotation,
    method: str | Summarizer = "mixture",
    budget: str | Budget = SUMMARY_BUDGET,
    *,
    segments: Segmenter | None = None,
    seed: int = 0,
) -> References:
    """One summary, which is within the budget and never empty.

    >>> summarize(Features.of(np.eye(12)), "uniform", "25%")[0].units
    (2, 6, 10)
    """
    if isinstance(method, str) and method not in METHODS:
        raise unknown_choice("method", method, METHODS)
    name = method if isinstance(method, str) else getattr(method, "__name__", type(method).__name__)
    task = Task.of(source, budget, seed, segments)
    chosen = (METHODS[method] if isinstance(method, str) else method)(task)
    units = as_set(list(chosen), len(task), f"the units from {name}")
    if not len(units):  # nothing stood out, as in a video of one still picture
        units = uniform_summary(task.costs, task.budget)
    if (spent := task.costs[units].sum()) > task.budget * (1 + 10 * ROUNDING):
        raise SubmodsumError(
            f"{name} chose {spent:g}, which is over the budget of {task.budget:g}."
        )

    settings: dict[str, Any] = {"method": name, "budget": str(task.length), "seed": seed}
    timeline, digest = task.timeline, None
    if isinstance(source, Annotation):
        digest = source.digest
    else:
        assert task.edges is not None
        made = dict(source.settings)
        digest = made.pop("digest", None)
        settings |= made | ({"features": source.kind} if source.kind else {})
        settings |= {"segments": segments.settings} if segments else {}
        if isinstance(chosen, Keyframes):
            settings["keyframes"] = source.picks[chosen.rows].tolist()
        if source.fps:
            ranges = Timeline(task.edges[:-1], task.edges[1:]).segments(units)
            settings |= {"n_frames": source.n_frames, "fps": str(source.fps), "frames": ranges}
            if len(source) == source.n_frames and not source.kind:
                del settings["n_frames"]  # a bare table's rows need not be the video's frames
        else:  # with no times to go by, other programs can know only the frames
            timeline = Timeline.untimed(source.n_frames)
            units = np.flatnonzero(np.isin(np.arange(len(task)), units).repeat(np.diff(task.edges)))
    return References(
        video=source.video,
        n_units=len(timeline),
        references=(Reference.of(units, timeline, **_stated_budget(task)),),
        time_unit=timeline.time_unit,
        duration=float(timeline.ends[-1]),
        settings=settings,
        input_digest=digest,
        submodsum_version=__version__,
    )


def _stated_budget(task: Task) -> dict[str, Any]:
    if task.timeline.timed and task.length.measure != "units":
        return {"budget_seconds": task.budget}
    return {"budget_units": int(task.budget)}
