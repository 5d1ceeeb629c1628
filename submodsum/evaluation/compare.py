"""Evaluate methods on videos, beside random, uniform and human summaries."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.defaults import TRIALS
from submodsum.errors import SubmodsumError, warn
from submodsum.evaluation.datasets import AnnotatedVideo, Dataset, HighlightQuery, LabelledVideo
from submodsum.evaluation.judging import Judgement, Settings
from submodsum.evaluation.result import Evaluation
from submodsum.evaluation.rows import table_rows
from submodsum.evaluation.selection import Pooling, Selector, Solver, from_the_least
from submodsum.evaluation.splits import Split, describe_splits
from submodsum.evaluation.statistics import RESAMPLES, Bootstrap
from submodsum.evaluation.summary import Summary, as_summaries
from submodsum.parallel import Progress, no_progress, parallel_map
from submodsum.timeline import Budget

Methods = dict[str, dict[str, list[Any]]]
"""By method and video: its summaries, whose scores are averaged."""

VIDEOS_WORTH_PROCESSES = 30


def evaluate(
    summaries: Any,
    against: Annotation | LabelledVideo | AnnotatedVideo | Dataset,
    references: Any = None,
    *,
    budget: str | Budget | None = None,
    pooling: Pooling = "mean",
    solver: Solver = "knapsack",
    segments: str | None = None,
    concept_matching: bool | None = None,
    splits: Sequence[Split] | None = None,
    trials: int = TRIALS,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Every measure that the labels allow, beside baselines on the same segments.

    Against one video, `summaries` is a summary in any form, or maps the names of methods to
    theirs. Against a data set it maps videos to summaries, or methods to such mappings.
    `references` go with an annotation; if `summaries` is None, they are judged themselves, each
    against the others. With `splits`, each video counts as often as it is tested. `segments` names
    a way to cut a data set of frames, as in `randomization_test`.
    """
    length = None if budget is None else Budget.parse(budget)
    selector = Selector(pooling, solver)
    settings = Settings(length, selector, segments, concept_matching, trials, seed)
    dataset, methods = _gather(summaries, against, references)
    counts = _count_videos(dataset, methods, splits)
    videos = [video for video in dataset if video.name in counts]
    protocol = _protocol_of(videos, methods, settings)

    tasks = [
        (video, {name: given[video.name] for name, given in methods.items()}) for video in videos
    ]
    is_heavy = isinstance(videos[0], AnnotatedVideo) and len(videos) >= VIDEOS_WORTH_PROCESSES
    workers = workers if is_heavy or isinstance(videos[0], LabelledVideo) else 1
    job = partial(_judge, protocol.judge, settings)
    judged = list(
        parallel_map(job, tasks, workers=workers, threads=not is_heavy, progress=progress)
    )

    bootstrap = Bootstrap(np.array([counts[video.name] for video in videos], float), seed)
    people = "human" if all(getattr(video, "by_people", True) for video in videos) else "references"
    statistics = _describe_statistics(len(videos), len(dataset), splits, settings)
    if any(video.shuffled for video in judged):
        statistics += " Scores must also beat themselves, shuffled among the segments."
    for name, given in methods.items():
        if seen := sum(getattr(s, "in_training", 0) for v in videos for s in given[v.name][:1]):
            leak = (
                f"{name} was trained on {seen} of these {len(videos)} videos, so its figures say "
                "nothing about new ones."
            )
            warn(f"{leak} Judge it on other videos, or by the folds of `submodsum train`.")
            statistics += f" {leak}"
    judged_summaries = (s for _, given in tasks for own in given.values() for s in own)
    has_scores = any(getattr(summary, "form", None) == "scores" for summary in judged_summaries)
    return Evaluation(
        f"{protocol.describe(dataset, videos, settings, has_scores)} {statistics}",
        tuple(video.name for video in videos),
        tuple(table_rows(judged, bootstrap, "method" if methods else "references", people)),
    )


def _judge(judge: Any, settings: Settings, task: tuple[Any, Any]) -> Judgement:
    return judge(*task, settings)


def _protocol_of(videos: list[Any], methods: Methods, settings: Settings) -> Any:
    """The module that judges this kind of video. Each loads only what it needs."""
    if isinstance(videos[0], LabelledVideo):
        from submodsum.evaluation import by_frames

        return by_frames
    if settings.segments is not None:
        raise SubmodsumError("Only data sets with labels per frame take other segments.")
    if isinstance(videos[0], AnnotatedVideo):
        from submodsum.evaluation import by_annotation

        return by_annotation
    from submodsum.evaluation import by_query

    for name, predictions in methods.items():
        by_query.warn_of_padding(name, videos, predictions)
    return by_query


def _gather(summaries: Any, against: Any, references: Any) -> tuple[Dataset, Methods]:
    if isinstance(against, Annotation):
        listed = [] if references is None else as_summaries(references, "a reference", many=True)
        against = AnnotatedVideo(against.video, against, listed)
    elif references is not None:
        raise SubmodsumError("References go with an annotation. This has people's labels already.")
    dataset = against if isinstance(against, Dataset) else Dataset(against.name, [against])
    if summaries is None:
        if not all(getattr(video, "references", None) for video in dataset):
            raise SubmodsumError("There is nothing to evaluate. Give summaries or references.")
        return dataset, {}
    if dataset is not against:
        named = summaries if isinstance(summaries, Mapping) else {"summary": summaries}
        summaries = {name: {against.name: given} for name, given in named.items()}
    if not isinstance(summaries, Mapping) or not summaries:
        raise SubmodsumError(f"Give a summary for each video of {against.name}, by its name.")
    if not all(isinstance(given, Mapping) for given in summaries.values()):
        summaries = {"method": summaries}

    methods: Methods = {}
    for method, by_video in summaries.items():
        found = methods[str(method)] = {}
        for name, given in by_video.items():
            video = dataset[name]
            is_query = isinstance(video, HighlightQuery)
            source = f"{method} ({video.name})"
            listed = [given] if is_query else list(map(_choosable, as_summaries(given, source)))
            found.setdefault(video.name, []).extend(listed)
    return dataset, methods


def _choosable(summary: Summary) -> Summary:
    """Scores that are all negative, such as log-probabilities, would choose nothing."""
    values = summary.values
    if summary.form == "scores" and values.min(initial=0) < 0 and values.max() <= 0:
        return replace(summary, values=from_the_least(values))
    return summary


def _count_videos(
    dataset: Dataset, methods: Methods, splits: Sequence[Split] | None
) -> Counter[str]:
    """How often each video counts. Every method must cover the same videos."""
    if splits is None:
        wanted = {video: method for method, by_video in methods.items() for video in by_video}
        counts = Counter(wanted.keys() if methods else (video.name for video in dataset))
    else:
        keys = (key if key in dataset else key.rpartition("/")[2] for s in splits for key in s.test)
        counts = Counter(dataset[key].name for key in keys)
        wanted = dict.fromkeys(counts, "the splits")
    if not counts:
        raise SubmodsumError(f"There is no summary of any video of {dataset.name}.")
    for method, by_video in methods.items():
        if missing := [video for video in wanted if not by_video.get(video)]:
            raise SubmodsumError(
                f"{method} has no summary of {missing[0]}, which is in {wanted[missing[0]]} "
                f"({len(missing)} of {len(wanted)} are missing). Compare on the same videos."
            )
    return counts


def _describe_statistics(
    n_videos: int, n_known: int, splits: Sequence[Split] | None, settings: Settings
) -> str:
    part = "" if n_videos == n_known else f" of the {n_known}"
    if n_videos == 1:
        return (
            f"One video{part}: the interval holds 95% of {settings.trials} random trials "
            f"(seed {settings.seed}), and beating random means beating 95% of them."
        )
    over = f"{n_videos}{part} videos" if splits is None else describe_splits(splits)
    return (
        f"Means over {over}, with 95% intervals from {RESAMPLES} resamples of the videos. Beating "
        f"random means beating 95% of {settings.trials} random trials (seed {settings.seed}), by a "
        "lead whose interval is above 0."
    )
