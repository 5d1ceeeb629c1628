"""The protocol of VISIOCITY: F1 against many references, and what the annotation says."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from submodsum.errors import SubmodsumError, warn
from submodsum.evaluation.datasets import AnnotatedVideo, Dataset
from submodsum.evaluation.judging import Baselines, Judgement, Scores, Settings, shuffle, video_rng
from submodsum.evaluation.randomization import random_means
from submodsum.evaluation.summary import SCORE_BUDGET, Summary
from submodsum.evaluation.units import choose_units, covered_units, unit_intervals
from submodsum.metrics.annotated import measure_all
from submodsum.metrics.frames import leave_one_out
from submodsum.metrics.layout import uniformity, visual_continuity
from submodsum.metrics.matching import concept_matching_table
from submodsum.metrics.overlap import interval_f1_table
from submodsum.objectives.terms import Terms
from submodsum.references.baselines import random_summaries, uniform_summaries
from submodsum.timeline import DECIMALS

ALIKE = 0.95  # methods whose lengths are this close share the baselines of the longest
MAX_MATCHED_REFERENCES = 10  # with more, concept matching is slow and has to be asked for


def describe(
    dataset: Dataset, videos: Sequence[AnnotatedVideo], settings: Settings, has_scores: bool
) -> str:
    counts = sorted({len(video.references) for video in videos})
    count = f"{counts[0]}" if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
    overlap = f"AF1 and MF1 are the mean and the maximum F1 by duration over {count} references."
    if counts == [0]:
        overlap = "There are no references, so AF1 and MF1 are absent."
    length = f"a length of {settings.budget}" if settings.budget else "the summary's own length"
    terms = "IMP, MC, DT and DC are shares of the best that can be reached at"
    selection = (
        f" Scores become summaries by {settings.selector}, and are judged at a length of "
        f"{settings.budget or SCORE_BUDGET}."
    )
    return (
        f"VISIOCITY measures, in percent. {overlap} "
        f"{terms if any(map(_has_content, videos)) else 'They are judged at'} {length}, and the "
        f"random and uniform summaries are that long.{selection if has_scores else ''}"
    )


def _has_content(video: AnnotatedVideo) -> bool:
    """Bare units, without concepts or ratings, can only be compared with references."""
    return bool(video.annotation.concepts) or video.annotation.is_rated


def judge(
    video: AnnotatedVideo, methods: Mapping[str, Sequence[Summary]], settings: Settings
) -> Judgement:
    measurer = Measurer(video, settings)
    chosen = {name: [measurer.resolve(s) for s in given] for name, given in methods.items()}
    lengths = {name: tuple(map(measurer.allowance, given)) for name, given in chosen.items()}
    scoring = [name for name, given in methods.items() if all(s.form == "scores" for s in given)]
    limits = dict.fromkeys(scoring, measurer.budget.limits(measurer.timeline)[1])
    scores = {
        name: measurer.measure(chosen[name], limits.get(name, measurer.limit)) for name in methods
    }

    if not methods:
        own = tuple(map(measurer.allowance, measurer.references))
        baseline = _baselines(measurer, own, settings)
        return Judgement(
            {"references": measurer.measure_references()}, {"references": baseline}, {}
        )

    shuffled, baselines = {}, {}
    made: dict[tuple[float, ...], Baselines] = {}
    for name in scoring:
        means = [summary.unit_scores(measurer.timeline) for summary in methods[name]]
        shuffled[name] = measurer.measure_scores(shuffle(means, settings, video.name))
    if scoring:
        fps = next((s.fps for name in scoring for s in methods[name] if s.fps), None)
        baselines = dict.fromkeys(scoring, _baselines_of_scores(measurer, fps, settings))
    for name in sorted(methods.keys() - scoring, key=lambda name: (-np.mean(lengths[name]), name)):
        alike = (key for key in made if np.mean(lengths[name]) >= ALIKE * np.mean(key))
        if (key := next(alike, lengths[name])) not in made:
            made[key] = _baselines(measurer, key, settings)
        baselines[name] = made[key]
    return Judgement(scores, baselines, measurer.measure_references(), shuffled)


def _baselines(measurer: "Measurer", lengths: tuple[float, ...], settings: Settings) -> Baselines:
    """Random and uniform summaries of all these lengths."""
    rng, costs = video_rng(settings.seed, measurer.video.name), measurer.terms.costs
    drawn, chosen = random_summaries(costs, lengths, settings.trials, rng)
    random = [unit_intervals(units, measurer.timeline) for units in chosen]
    return Baselines(lengths, measurer.measure(random, drawn), measurer.measure_uniform(lengths))


def _baselines_of_scores(
    measurer: "Measurer", fps: Fraction | None, settings: Settings
) -> Baselines:
    """A random score for each frame, or for each unit if frames are unknown, then the selection."""
    timeline, rng = measurer.timeline, video_rng(settings.seed, measurer.video.name)
    frames = (timeline.durations * float(fps or timeline.fps or 0)).round().astype(int).clip(1)
    random = measurer.measure_scores(random_means(frames, rng, settings.trials))
    return Baselines(None, random, measurer.measure_uniform(measurer.budget.limits(timeline)[1:]))


class Measurer:
    """Measures summaries of one video. They are sorted rows of (start, end) on its timeline."""

    def __init__(self, video: AnnotatedVideo, settings: Settings) -> None:
        annotation, budget = video.annotation, settings.budget
        self.video, self.settings, self.timeline = video, settings, annotation.timeline
        self.budget = budget or SCORE_BUDGET
        self.limit = budget.limits(self.timeline)[1] if budget else None
        self.terms = Terms(annotation, self.budget.costs(self.timeline))
        self.references = [self._intervals(reference) for reference in video.references]
        self.matches_concepts = settings.concept_matching
        if self.matches_concepts is None:
            is_quick = len(self.references) <= MAX_MATCHED_REFERENCES
            self.matches_concepts = is_quick and not annotation.is_rated and _has_content(video)

    def resolve(self, summary: Summary) -> np.ndarray:
        intervals = self._intervals(summary)
        units = covered_units(intervals, self.timeline)
        if not len(units):
            warn(f"{summary.source} covers no unit, nor half of one, so its measures are 0.")
        if self.limit and (cost := self.terms.costs[units].sum()) > self.limit * (1 + 1e-9):
            unit = "units" if self.budget.measure == "units" else self.timeline.time_unit
            raise SubmodsumError(
                f"{summary.source} takes {cost:g} {unit}, but the budget {self.budget} allows "
                f"{self.limit:g}. Raise --budget, or leave it out to judge by the summary's length."
            )
        return intervals

    def _intervals(self, summary: Summary) -> np.ndarray:
        return summary.intervals(self.timeline, self.budget, self.settings.selector)

    def allowance(self, intervals: np.ndarray) -> float:
        """How long its baselines may be."""
        length = round(float(np.diff(intervals).sum()), DECIMALS)
        return self.limit or max(length, float(self.terms.costs.min()))

    def measure_scores(self, table: np.ndarray) -> Scores:
        """Of the summary that each row of the units' scores gives."""
        masks = choose_units(table, self.timeline, self.budget, self.settings.selector)
        chosen = [unit_intervals(np.flatnonzero(mask), self.timeline) for mask in masks]
        return self.measure(chosen, self.budget.limits(self.timeline)[1])

    def measure_uniform(self, lengths: Sequence[float]) -> Scores:
        even = uniform_summaries(self.terms.costs, lengths)
        return self.measure([unit_intervals(units, self.timeline) for units in even], self.limit)

    def measure_references(self) -> Scores:
        return self.measure(self.references, None, among_themselves=True) if self.references else {}

    def measure(
        self,
        summaries: Sequence[np.ndarray],
        budgets: Sequence[float] | float | None,
        among_themselves: bool = False,
    ) -> Scores:
        """The best of each term is taken at `budgets`, or else at each summary's own length."""
        scores = self.agreement(summaries, among_themselves)
        if _has_content(self.video):
            units = [covered_units(intervals, self.timeline) for intervals in summaries]
            limits = None if budgets is None else np.broadcast_to(budgets, len(units)).tolist()
            rows = measure_all(units, self.terms, limits)
            scores |= {name: np.array([row[name] for row in rows]) for name in rows[0]}
        end = float(self.timeline.ends[-1])
        lengths = np.array([np.diff(intervals).sum() for intervals in summaries])
        return scores | {
            "VC": 100 * np.array([visual_continuity(intervals) for intervals in summaries]),
            "UN": 100 * np.array([uniformity(intervals, end) for intervals in summaries]),
            "length%": 100 * lengths / self.timeline.total,
            self.timeline.time_unit: lengths,
        }

    def agreement(self, summaries: Sequence[np.ndarray], among_themselves: bool = False) -> Scores:
        """AF1, MF1 and CM, where there are references to agree with."""
        if len(self.references) <= among_themselves:
            return {}
        tables = {"F1": interval_f1_table(summaries, self.references)}
        if self.matches_concepts:
            tables["CM"] = self._concept_table(summaries)
        if among_themselves:
            tables = {name: leave_one_out(table) for name, table in tables.items()}
        f1 = 100 * tables.pop("F1")
        scores = {"AF1": f1.mean(axis=1), "MF1": f1.max(axis=1)}
        return scores | {name: 100 * table.mean(axis=1) for name, table in tables.items()}

    def _concept_table(self, summaries: Sequence[np.ndarray]) -> np.ndarray:
        sets = self.video.annotation.concept_sets
        ours, theirs = (
            [[sets[unit] for unit in covered_units(each, self.timeline)] for each in group]
            for group in (summaries, self.references)
        )
        return concept_matching_table(ours, theirs)
