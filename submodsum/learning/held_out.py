"""Test models on videos that they never saw. The figures are those of `evaluate`."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from submodsum.errors import SubmodsumError, SubmodsumWarning
from submodsum.evaluation.compare import evaluate
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.evaluation.judging import ALLOWED_TRIALS
from submodsum.evaluation.result import Evaluation
from submodsum.evaluation.splits import Split
from submodsum.evaluation.summary import Summary
from submodsum.learning.folds import Videos
from submodsum.learning.videos import TrainingVideo
from submodsum.parallel import Progress, no_progress
from submodsum.timeline import Budget

Models = Mapping[str, Sequence[Any]]
"""By name: a summarizer for each group of test videos. One that has `score(features)`, with a
score for each row, also gets rank correlations where there are labels per frame.
"""


def check_budget(tests: Sequence[Videos], budget: str | Budget | None) -> None:
    """Refuse a length at which these videos cannot be tested, so that no training is wasted."""
    for video in chain(*tests):
        if video.task(budget).length.measure == "units" and isinstance(video.labels, LabelledVideo):
            raise SubmodsumError(
                f"{video.name} is judged by its frames, and not in units. Give a budget like 15%."
            )


def evaluate_models(
    models: Models,
    tests: Sequence[Videos],
    budget: str | Budget | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
    **judging: Any,
) -> Evaluation:
    """Let each name's k-th model summarize the videos `tests[k]`, and evaluate the summaries.

    They are as long as `budget`, or else each video's own. A video counts as often as it is tested.
    `judging` has more options of `evaluate`.
    """
    check_budget(tests, budget)
    summaries: dict[str, dict[str, list[Summary]]] = {name: defaultdict(list) for name in models}
    jobs = [
        (name, model, video)
        for name, of_folds in models.items()
        for model, videos in zip(of_folds, tests, strict=True)
        for video in videos
    ]
    for done, (name, model, video) in enumerate(jobs, 1):
        summaries[name][video.name] += _summaries(model, video, budget, seed)
        progress(done, len(jobs))
    tested = dict.fromkeys(chain(*tests))
    if len(tested) < sum(map(len, tests)):
        judging["splits"] = [Split((), tuple(video.name for video in videos)) for videos in tests]
    dataset: Dataset[Any] = Dataset("Held-out videos", [video.judged_by for video in tested])
    return evaluate(summaries, dataset, budget=budget, seed=seed, progress=progress, **judging)


def evaluate_queries(
    models: Models,
    tests: Sequence[Videos],
    budget: str | Budget | None = None,
    seed: int = 0,
    **judging: Any,
) -> Evaluation | None:
    """The same for each query of each video, if there are any and the models can be `focused`."""
    asked = [
        (fold, query, answer)
        for fold, videos in enumerate(tests)
        for video in videos
        for query, answer in video.by_query.items()
    ]
    if not asked or not all(hasattr(model, "focused") for of in models.values() for model in of):
        return None
    focused = {name: [of[k].focused(query) for k, query, _ in asked] for name, of in models.items()}
    judging = {
        "trials": ALLOWED_TRIALS[0],
        "concept_matching": True,
    } | judging  # there are many queries
    with warnings.catch_warnings(action="ignore", category=SubmodsumWarning):  # of absent words
        return evaluate_models(focused, [[answer] for *_, answer in asked], budget, seed, **judging)


def _summaries(
    model: Any, video: TrainingVideo, budget: str | Budget | None, seed: int
) -> list[Summary]:
    task, source = video.task(budget, seed), f"The summary of {video.name}"
    summaries = [Summary.of(list(model(task)), "units", source=source, n_units=len(task))]
    if isinstance(video.judged_by, LabelledVideo) and hasattr(model, "score"):
        summaries.append(Summary.of(model.score(video.features), "scores", source=source))
    return summaries
