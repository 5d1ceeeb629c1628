"""Judge a model on videos that it never saw, beside random scores and beside the references."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumWarning
from submodsum.evaluation.selection import Selector, segment_means, spread_scores
from submodsum.evaluation.units import choose_units
from submodsum.learning.folds import Fold
from submodsum.learning.videos import TrainingVideo
from submodsum.metrics.agreement import human_rank_correlation
from submodsum.metrics.annotated import measure_all
from submodsum.metrics.frames import leave_one_out, weighted_f1
from submodsum.metrics.matching import concept_matching
from submodsum.metrics.ranks import rank_correlation_tables
from submodsum.parallel import Progress, no_progress
from submodsum.references.baselines import random_summary
from submodsum.summarizers.interface import Summarizer, Task
from submodsum.timeline import Budget, Timeline

RANDOM_TRIALS = 20
MATCHED_REFERENCES = 20  # the first so many, since each pair takes an assignment

Measures = dict[str, float]
Learner = Callable[[Fold, Progress], Summarizer]
"""Trains on a fold. What it returns may also have `score(features)`, with a score for each row."""


@dataclass(frozen=True)
class HeldOut:
    """A record for each test of a video, with the measures of `model`, `random` and `references`.

    The references are held against each other, and are absent where there are fewer than two.
    """

    tests: list[dict[str, Any]]
    models: list[Summarizer]

    def means(self, who: str = "model") -> Measures:
        return mean_measures(test[who] for test in self.tests)


def cross_validate(
    learn: Learner,
    folds: Sequence[Fold],
    budget: str | Budget | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> HeldOut:
    """Train on each fold without its test videos, and judge on those."""
    tests, models = [], []
    for index, fold in enumerate(folds):
        beside = [baselines(video, budget, seed) for video in fold.test]  # so faults show early
        model = learn(fold._replace(test=()), part_of(progress, index, len(folds)))
        models.append(model)
        for video, others in zip(fold.test, beside, strict=True):
            measures = judge(model, video, budget, seed)
            tests.append({"video": video.name, "fold": index, "model": measures, **others})
    return HeldOut(tests, models)


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of several like jobs, as that of them all."""
    return lambda done, total: progress(index * total + done, count * total)


def judge(
    model: Summarizer, video: TrainingVideo, budget: str | Budget | None = None, seed: int = 0
) -> Measures:
    """AF1 and MF1 in percent, what the annotation says, and rank correlation with frame scores."""
    task = video.task(budget, seed)
    measures = _measure([list(model(task))], video, task)
    if video.by_query and hasattr(model, "focused"):
        measures |= _by_query(
            video, lambda query, asked: [model.focused(query)(asked.task(budget, seed))]
        )
    if hasattr(model, "score") and video.features is not None:
        measures |= _correlate(model.score(video.features), video)
    return measures


def baselines(
    video: TrainingVideo, budget: str | Budget | None = None, seed: int = 0
) -> dict[str, Measures]:
    task, rng = video.task(budget, seed), np.random.default_rng(seed)
    random = _measure(_random_summaries(video, task, rng), video, task)
    if video.features is not None:
        random |= _correlate(rng.random((RANDOM_TRIALS, len(video.features))), video)
    if video.by_query:
        random |= _by_query(
            video, lambda _, asked: _random_summaries(asked, asked.task(budget), rng, trials=1)
        )
    return {"random": random, "references": _agreement(video)}


def mean_measures(records: Iterable[Measures]) -> Measures:
    """Each measure's mean over the records that have it."""
    table = list(records)
    names = dict.fromkeys(name for record in table for name in record)
    return {name: float(np.mean([r[name] for r in table if name in r])) for name in names}


def _random_summaries(
    video: TrainingVideo, task: Task, rng: np.random.Generator, trials: int = RANDOM_TRIALS
) -> list[np.ndarray]:
    """Random units of an annotation; else random frame scores, chosen as a model's would be."""
    if video.annotation is not None or task.edges is None:
        return [random_summary(task.costs, task.budget, rng) for _ in range(trials)]
    lengths = np.diff(task.edges)
    means = [segment_means(rng.random(lengths.sum()), lengths) for _ in range(trials)]
    chosen = choose_units(np.array(means), task.timeline, task.length, Selector())
    return [np.flatnonzero(mask) for mask in chosen]


def _measure(summaries: Sequence[Any], video: TrainingVideo, task: Task) -> Measures:
    measures = agreement_with_references(summaries, video, by_concepts=video.features is None)
    if video.terms is not None:  # against the best at the budget, so a short summary gains nothing
        budgets = None if task.length.measure == "units" else [task.budget] * len(summaries)
        measures |= mean_measures(measure_all(summaries, video.terms, budgets))
    return measures


def agreement_with_references(
    summaries: Sequence[Any], video: TrainingVideo, by_concepts: bool
) -> Measures:
    """AF1 and MF1, and `by_concepts` also CM: the mean concept-matching F1, in percent."""
    if not len(video.references):
        return {}
    masks = np.zeros((len(summaries), len(video.timeline)), bool)
    for mask, units in zip(masks, summaries, strict=True):
        mask[units] = True
    measures = _overlap(weighted_f1(masks, video.unit_shares, video.timeline.durations))
    if by_concepts:
        measures["CM"] = float(_concept_table(summaries, video).mean())
    return measures


def _concept_table(summaries: Sequence[Any], video: TrainingVideo) -> np.ndarray:
    assert video.annotation is not None
    sets = video.annotation.concept_sets
    ours, theirs = (
        [[sets[unit] for unit in summary] for summary in group]
        for group in (summaries, video.reference_units[:MATCHED_REFERENCES])
    )
    return 100 * np.array([[concept_matching(a, b).f1 for b in theirs] for a in ours])


def _by_query(
    video: TrainingVideo, summarize: Callable[[tuple[str, ...], TrainingVideo], Sequence[Any]]
) -> Measures:
    with warnings.catch_warnings(action="ignore", category=SubmodsumWarning):  # of absent words
        tables = [_concept_table(summarize(q, asked), asked) for q, asked in video.by_query.items()]
    return {"query_CM": float(np.mean([table.mean() for table in tables]))}


def _concept_agreement(video: TrainingVideo) -> float:
    people = video.reference_units[:MATCHED_REFERENCES]
    return float(leave_one_out(_concept_table(people, video)).mean())


def _overlap(table: np.ndarray) -> Measures:
    return {"AF1": 100 * float(table.mean()), "MF1": 100 * float(table.max(axis=1).mean())}


def _correlate(row_scores: np.ndarray, video: TrainingVideo) -> Measures:
    if video.frame_scores is None:
        return {}
    features = video.need_features()
    scored = slice(features.picks[0], None)
    frames = spread_scores(row_scores, features.picks, features.n_frames)
    tau, rho = rank_correlation_tables(frames[..., scored], video.frame_scores[:, scored])
    return {"kendall_tau": float(tau.mean()), "spearman_rho": float(rho.mean())}


def _agreement(video: TrainingVideo) -> Measures:
    measures: Measures = {}
    edges = np.unique(np.concatenate([[], *map(np.ravel, video.references)]))
    if len(video.references) > 1 and len(edges):
        pieces = Timeline(edges[:-1], edges[1:])
        marks = video.shares(pieces)
        measures |= _overlap(leave_one_out(weighted_f1(marks, marks, pieces.durations)))
        if video.features is None:
            measures["CM"] = _concept_agreement(video)
    if asked := [asked for asked in video.by_query.values() if len(asked.references) > 1]:
        measures["query_CM"] = float(np.mean(list(map(_concept_agreement, asked))))
    if video.terms is not None and len(video.references):
        measures |= mean_measures(measure_all(video.reference_units, video.terms))
    if video.frame_scores is not None and len(video.frame_scores) > 1:
        tau, rho = human_rank_correlation(video.frame_scores)
        measures |= {"kendall_tau": tau, "spearman_rho": rho}
    return measures
