"""Summarizers that maximize a set function: mixtures, a DPP, and DR-DSN's reward."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.base import SetFunction
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.kernels import similarity_kernel
from submodsum.functions.log_determinant import LogDeterminant
from submodsum.functions.mixture import Mixture
from submodsum.functions.modular import Modular
from submodsum.functions.rewards import DiversityReward, RepresentativenessReward
from submodsum.functions.uniformity import TemporalUniformity
from submodsum.objectives.steering import Steering, Taste, Words
from submodsum.objectives.terms import UNRATED_LEAD, Terms
from submodsum.optimize.best_value import best_values
from submodsum.summarizers.interest import Interestingness
from submodsum.summarizers.interface import Task, served

MAX_PAIRWISE_UNITS = 10_000
SCALING_EFFORT = 0.02  # a term's best only sets its scale, for which a few exchanges do


@dataclass(frozen=True)
class WeightedTerms:
    """The best units for a weighted sum of terms, each divided by the best it reaches alone.

    By default the weights are equal. Features have the terms of Gygli et al. (2015), which are
    `interest`, `representativeness` and `uniformity`; an annotation has those of its references,
    and may be steered by a trained `model`, a `query`, and concepts to `avoid`.
    """

    weights: Mapping[str, float] | None = None
    model: Taste | None = None
    query: Words = None
    avoid: Words = None

    def __call__(self, task: Task) -> list[int]:
        if self.weights is not None and not any(self.weights.values()):
            raise SubmodsumError("Give at least one term a weight above 0.")
        if task.annotation is not None:
            return self._of_annotation(task, task.annotation)
        if self.model or self.query or self.avoid:
            raise SubmodsumError(
                "A query, concepts to avoid, and a model that was trained on annotations all "
                "need an annotation, and not a video or its features."
            )
        terms = feature_terms(task, self.weights).values()
        weights = np.array(list(self.weights.values()) if self.weights else 1.0)
        bests = [f(task.maximize(f, method="local", effort=SCALING_EFFORT)) for f in terms]
        return task.maximize(_scaled(terms, weights, bests))

    def _of_annotation(self, task: Task, annotation: Annotation) -> list[int]:
        steering = Steering(annotation, self.model, self.query, self.avoid)
        terms = Terms(steering.annotation, task.costs)
        candidates = steering.candidates(terms)
        if not (task.costs[candidates] <= task.budget).any() and self.avoid:
            raise SubmodsumError(f"{annotation.video}: every unit that fits is avoided.")
        usual = {} if self.model else terms.of_mixture(self.weights)
        [functions] = steering.functions(terms, [task.budget], usual)
        if len(functions) == 1:  # which needs no normalizing
            return task.maximize(*functions.values(), candidates=candidates)
        given = self.model.weights if self.model else self.weights or _usual_weights(usual, terms)
        shares = {name: weight / sum(given.values()) for name, weight in given.items()}
        weights = steering.weights(list(functions), shares)
        bests = np.concatenate(
            [best_values(f, [task.budget], task.costs, SCALING_EFFORT) for f in functions.values()]
        )
        return task.maximize(_scaled(functions.values(), weights, bests), candidates=candidates)


def _scaled(terms: Iterable[SetFunction], weights: np.ndarray, bests: ArrayLike) -> Mixture:
    """A term whose best is 0 gets no weight."""
    return Mixture(terms, weights / np.where(np.greater(bests, 0), bests, np.inf))


def _usual_weights(names: Collection[str], terms: Terms) -> dict[str, float]:
    lead = {} if terms.annotation.is_rated else UNRATED_LEAD
    return dict.fromkeys(names, (1 - sum(lead.values())) / (len(names) - len(lead))) | lead


def feature_terms(task: Task, names: Iterable[str] | None = None) -> dict[str, SetFunction]:
    """Terms over the units that need no annotation, before they are normalized."""
    for name in names or ():
        if name not in _TERMS:
            raise unknown_choice("term for features", name, _TERMS)
    return {name: _TERMS[name](task) for name in names or _TERMS}


def dpp(task: Task) -> list[int]:
    """Greedy on log det(I + L), where L = quality * similarity * quality."""
    task.limit_units("dpp", MAX_PAIRWISE_UNITS)
    worth = _worth(task)
    quality = np.sqrt(worth / (worth.mean() or 1))
    kernel = _similarity(task)
    kernel *= np.outer(quality, quality)
    return task.maximize(LogDeterminant(kernel), method="lazy")


def dr_dsn(task: Task) -> list[int]:
    """Greedy on the reward that trains DR-DSN. Its window of 20 counts rows, as in the paper."""
    task.limit_units("dr-dsn", MAX_PAIRWISE_UNITS)
    vectors = task.vectors / (np.linalg.norm(task.vectors, axis=1).max() or 1)
    first_rows = task.unit_of_row.searchsorted(np.arange(len(task)))
    reward = DiversityReward(vectors, times=first_rows) + RepresentativenessReward(vectors)
    return task.maximize(reward, method="greedy")


def _worth(task: Task) -> np.ndarray:
    """Each unit's summed interest, so that neither short nor long units are favoured."""
    if task.annotation is not None:
        return task.annotation.ratings * task.timeline.durations
    scores = Interestingness().score(task.need_features("Interest"))
    return task.unit_values(scores, brevity=0)


def _representativeness(task: Task) -> SetFunction:
    task.limit_units("Representativeness")
    units = served(len(task))
    similarity = _similarity(task, task.vectors[units])
    similarity *= task.timeline.durations[units, None]
    return FacilityLocation(similarity)


def _uniformity(task: Task) -> SetFunction:
    timeline = task.timeline
    even_gap = timeline.total * task.costs.mean() / min(task.budget, task.costs.sum())
    middles = (timeline.starts + timeline.ends) / 2
    return TemporalUniformity(middles, 2 * even_gap, timeline.durations)


def _similarity(task: Task, rows: np.ndarray | None = None) -> np.ndarray:
    """A Gaussian kernel as wide as the units' spread, so that a still camera works like others."""
    spread = task.vectors.var(axis=0).sum()
    gamma = 1 / spread if spread > 1e-12 * np.abs(task.vectors).max() ** 2 else 1
    return similarity_kernel(task.vectors, "rbf", served=rows, gamma=gamma)


_TERMS: dict[str, Callable[[Task], SetFunction]] = {
    "interest": lambda task: Modular(_worth(task)),
    "representativeness": _representativeness,
    "uniformity": _uniformity,
}
