"""A trained mixture: its terms and weights, and what it learned in order to build the terms."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from submodsum.annotations.model import Annotation, fold
from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError, first_few, unknown_choice, warn
from submodsum.evaluation.selection import from_zero
from submodsum.features import Features
from submodsum.functions.base import SetFunction
from submodsum.functions.mixture import Mixture
from submodsum.functions.modular import Modular
from submodsum.learning.appeal import QUERY_CUES, STORY_CUES, Appeal
from submodsum.learning.brevity import check_brevity
from submodsum.learning.ratings import with_ratings
from submodsum.learning.regression import OWN_SCORES, Regressor
from submodsum.learning.videos import digest_of
from submodsum.objectives.matching import expected_matching
from submodsum.objectives.steering import Words
from submodsum.objectives.terms import TERM_NAMES, Terms
from submodsum.summarizers.interface import Summarizer, Task
from submodsum.summarizers.submodular import WeightedTerms, feature_terms
from submodsum.timeline import Budget

FEATURE_TERMS = ("importance", "representativeness", "uniformity")
LARGEST = 1e30


@dataclass(frozen=True, kw_only=True)
class MixtureModel(ABC):
    """`weights` apply to terms that are each divided by the best they reach alone at the budget.

    `budget` is the length of the summaries that it was trained to make, and `seen` has digests of
    those videos.
    """

    name: str
    weights: dict[str, float]
    normalization: Literal["best_at_budget"] = "best_at_budget"
    budget: str = SUMMARY_BUDGET
    seen: tuple[str, ...] = field(default=(), repr=False, compare=False)
    training: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @abstractmethod
    def __call__(self, task: Task) -> list[int]: ...

    def has_seen(self, video: Features | Annotation) -> bool:
        return digest_of(video) in self.seen

    @property
    def identity(self) -> dict[str, Any]:
        """What an output records: the name, and a digest of all that bears on summaries."""
        content = {k: value for k, value in vars(self).items() if k not in ("seen", "training")}
        return {"name": self.name, "digest": hashlib.sha256(repr(content).encode()).hexdigest()}

    def _check(self, terms: tuple[str, ...], *numbers: float) -> None:
        Budget.parse(self.budget)
        for name in self.weights:
            if name not in terms:
                raise unknown_choice("term", name, terms)
        if min(self.weights.values(), default=0) < 0 or not any(self.weights.values()):
            raise SubmodsumError("The weights must be numbers from 0, and not all 0.")
        if not all(abs(number) < LARGEST for number in (*self.weights.values(), *numbers)):
            raise SubmodsumError(f"A number is NaN or beyond {LARGEST:g}.")


@dataclass(frozen=True, kw_only=True, repr=False)
class FeatureMixture(MixtureModel):
    """Summarizes features. Without a `regressor`, they must come `with_scores`.

    `brevity` is that of `Task.unit_values`, which gives the importance of a unit.
    """

    columns: int
    brevity: float = 1.0
    feature_kind: str = ""
    regressor: Regressor | None = None

    def __post_init__(self) -> None:
        numbers = (*self.regressor.coefficients, self.regressor.intercept) if self.regressor else ()
        self._check(FEATURE_TERMS, *numbers)
        check_brevity(self.brevity)
        if self.regressor and len(self.regressor.coefficients) != self.columns:
            raise SubmodsumError(f"The regressor needs {self.columns} coefficients.")

    def __call__(self, task: Task) -> list[int]:
        features = task.need_features(f"This {self.name} model")
        functions = terms_of_features(task, self.score(features), self.weights, self.brevity)
        return task.maximize(Mixture(functions.values(), self.weights.values(), len(task)))

    def score(self, features: Features) -> np.ndarray:
        """The importance of each row."""
        check_features(features, self.columns, self.feature_kind, "the model was trained on")
        if OWN_SCORES in features.cues:
            return features.cues[OWN_SCORES]
        if self.regressor is None:
            raise SubmodsumError(
                "The model was trained on your own scores, and needs them for this video too. "
                "Give --scores."
            )
        return self.regressor.score(features)


@dataclass(frozen=True, kw_only=True, repr=False)
class AnnotationMixture(MixtureModel):
    """Summarizes an annotation, and steers `generate_references`.

    `ratings` replace the annotation's own, unless it has some and `keeps_own_ratings`. The term
    `matching` draws on `appeal`, and for a query on `query_appeal`.
    """

    ratings: dict[str, float] = field(default_factory=dict)
    keeps_own_ratings: bool = False
    appeal: Appeal | None = None
    query_appeal: Appeal | None = None

    def __post_init__(self) -> None:
        appeals = [appeal for appeal in (self.appeal, self.query_appeal) if appeal]
        numbers = [x for a in appeals for x in (*a.cues.values(), *a.concepts.values())]
        self._check((*TERM_NAMES, "matching") if self.appeal else TERM_NAMES, *numbers)
        for cue in {cue for appeal in appeals for cue in appeal.cues} - {*STORY_CUES, *QUERY_CUES}:
            raise unknown_choice("cue", cue, STORY_CUES + QUERY_CUES)
        for label, rating in self.ratings.items():
            if not 0 <= rating <= 10:
                raise SubmodsumError(f"{label!r} is rated {rating}. Ratings run from 0 to 10.")

    def __call__(self, task: Task) -> list[int]:
        return WeightedTerms(model=self)(task)

    def focused(self, query: Words = None, avoid: Words = None) -> Summarizer:
        """The same, for a query and without some concepts."""
        return WeightedTerms(model=self, query=query, avoid=avoid)

    @property
    def answers_queries(self) -> bool:
        return self.query_appeal is not None

    def rated(self, annotation: Annotation) -> Annotation:
        """The annotation with the ratings that this model goes by."""
        if self.keeps_own_ratings and annotation.is_rated:
            return annotation
        self._check_concepts(annotation)
        return with_ratings(annotation, self.ratings) if self.ratings else annotation

    def functions(
        self, terms: Terms, budget: float, hits: np.ndarray, allowed: np.ndarray
    ) -> dict[str, SetFunction]:
        """The terms that have a weight, before they are normalized."""
        # Terms of weight 0 take part here, since importance changes beside mega_event.
        functions = terms.of_mixture(name for name in self.weights if name != "matching")
        if self.appeal and "matching" in self.weights:
            if self.query_appeal and hits.any():
                chances = self.query_appeal.chances(terms.annotation, hits)
            else:
                chances = self.appeal.chances(terms.annotation)
            functions["matching"] = expected_matching(terms, (chances + 1e-300) * allowed, budget)
        return {name: functions[name] for name, weight in self.weights.items() if weight}

    def _check_concepts(self, annotation: Annotation) -> None:
        labels = [*self.ratings, *(self.appeal.concepts if self.appeal else ())]
        known = set(map(fold, labels))
        used = {annotation.concepts[c].label for c in set().union(*annotation.concept_sets)}
        new = sorted(label for label in used if fold(label) not in known)
        if labels and new and len(new) == len(used):
            raise SubmodsumError(
                f"{annotation.video} shares no concept with the model: it has {new[0]!r} and the "
                f"like, and the model {labels[0]!r}. Train on videos with the same vocabulary."
            )
        if self.ratings and new:
            warn(
                f"{annotation.video}: the model never saw {first_few(new, 3)}, "
                "and gives such concepts its median rating."
            )


def terms_of_features(
    task: Task, scores: np.ndarray, names: Iterable[str], brevity: float
) -> dict[str, SetFunction]:
    """Each is divided by the best that it reaches alone."""
    values = task.unit_values(from_zero(scores), brevity)
    functions = {
        name: Modular(values) if name == "importance" else feature_terms(task, [name])[name]
        for name in names
    }
    return {name: f.normalized(task.budget, task.costs) for name, f in functions.items()}


def check_features(features: Features, columns: int, kind: str, source: str) -> None:
    width = features.rows.shape[1]
    if width != columns or (kind and features.kind and kind != features.kind):
        ours, theirs = (f" ({name})" if name else "" for name in (features.kind, kind))
        raise SubmodsumError(
            f"{features.video or 'The video'} has {width} columns of features{ours}, but {source} "
            f"{columns}{theirs}. Make all features in the same way."
        )
