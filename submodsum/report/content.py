"""What a report shows, worked out once for the page and for the figures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError
from submodsum.evaluation.compare import evaluate
from submodsum.evaluation.result import Evaluation
from submodsum.evaluation.selection import Selector
from submodsum.evaluation.summary import Summary, as_summaries
from submodsum.evaluation.units import covered_units
from submodsum.metrics.overlap import interval_f1_table
from submodsum.references.strategies import is_pareto_optimal

FRONT_MEASURES = ("IMP", "MC", "DT", "DC", "DSi")
WORDS = {  # what stands beside a measure's letters
    "AF1": "mean F1",
    "MF1": "best F1",
    "CM": "concept match",
    "IMP": "importance",
    "MC": "whole events",
    "DT": "time diversity",
    "DC": "concept diversity",
    "DSi": "dissimilarity",
    "VC": "continuity",
    "UN": "uniformity",
}
MAX_SUMMARIES = 2000  # the table of their agreement grows with the square


class Entry(NamedTuple):
    """One summary. `kind` is `reference` or `method`."""

    name: str
    kind: str
    intervals: np.ndarray
    measures: dict[str, float]
    weights: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Report:
    annotation: Annotation
    references: list[Entry]
    methods: list[Entry]
    evaluation: Evaluation

    @classmethod
    def of(
        cls,
        annotation: Annotation,
        references: Any,
        summaries: Mapping[str, Any] | None = None,
        **judging: Any,
    ) -> Report:
        """`summaries` maps the names of methods to theirs. `judging` goes to `evaluate`."""
        theirs = as_summaries(references, "a reference", many=True)
        ours = {name: as_summaries(given, name) for name, given in (summaries or {}).items()}
        if not theirs or len(theirs) + sum(map(len, ours.values())) > MAX_SUMMARIES:
            raise SubmodsumError(f"A report shows from 1 reference to {MAX_SUMMARIES} summaries.")
        evaluation = evaluate(ours or None, annotation, theirs, **judging)
        selector = Selector(
            **{key: judging[key] for key in ("pooling", "solver") if key in judging}
        )

        def entries(
            name: str, kind: str, given: list[Summary], scores: dict[str, Any]
        ) -> list[Entry]:
            return [
                Entry(
                    f"{name} {index}" if len(given) > 1 else name,
                    kind,
                    summary.intervals(annotation.timeline, judging.get("budget"), selector),
                    {measure: float(values[index]) for measure, values in scores.items()},
                    summary.weights,
                )
                for index, summary in enumerate(given)
            ]

        [own] = (row for row in evaluation.rows if row.kind == "references")
        methods = [
            entry
            for name, given in ours.items()
            for entry in entries(name, "method", given, evaluation[name].per_summary)
        ]
        listed = entries("Reference", "reference", theirs, own.per_summary)
        return cls(annotation, listed, methods, evaluation)

    @property
    def axes(self) -> list[str]:
        """The measures that the front is taken over."""
        return [measure for measure in FRONT_MEASURES if measure in self.references[0].measures]

    def on_front(self, *measures: str) -> np.ndarray:
        """Which references no other beats on all of these measures, or on all that there are."""
        table = [[entry.measures[m] for m in measures or self.axes] for entry in self.references]
        return is_pareto_optimal(np.array(table))

    @cached_property
    def agreement(self) -> np.ndarray:
        """The F1 of each reference with each other, in percent."""
        intervals = [entry.intervals for entry in self.references]
        return 100 * interval_f1_table(intervals, intervals)

    @cached_property
    def order(self) -> np.ndarray:
        """The references along a path on which each is followed by its nearest unvisited one."""
        path, left = [int(self.agreement.sum(axis=1).argmin())], np.ones(len(self.references), bool)
        while len(path) < len(left):
            left[path[-1]] = False
            path.append(int(np.where(left, self.agreement[path[-1]], -1).argmax()))
        return np.array(path)

    @cached_property
    def chosen_share(self) -> np.ndarray:
        """For each unit, the share of the references that hold it."""
        timeline = self.annotation.timeline
        units = [covered_units(entry.intervals, timeline) for entry in self.references]
        return np.bincount(np.concatenate(units), minlength=len(timeline)) / len(units)

    @cached_property
    def concept_order(self) -> list[int]:
        """The concepts that occur: first those that bring the references the most rating."""
        held: dict[int, float] = defaultdict(float)
        for share, concepts in zip(self.chosen_share, self.annotation.concept_sets, strict=True):
            for concept in concepts:
                held[concept] += share
        ratings = [1 if c.rating is None else c.rating for c in self.annotation.concepts]
        return sorted(held, key=lambda c: (-held[c] * ratings[c], c))
