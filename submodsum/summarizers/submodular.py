"""Summarizers that maximize a set function: mixtures, a DPP, and DR-DSN's reward."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.base import Mixture, SetFunction
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.log_determinant import LogDeterminant
from submodsum.functions.modular import Modular
from submodsum.objectives.terms import Terms
from submodsum.summarizers.distances import served, similarities
from submodsum.summarizers.interest import Interestingness
from submodsum.summarizers.interface import Task

MAX_PAIRWISE_UNITS = 10_000


@dataclass(frozen=True)
class WeightedTerms:
    """The best units for a weighted sum of terms, each divided by the best it reaches alone.

    By default the weights are equal. Features have the terms of Gygli et al. (2015), which are
    `interest`, `representativeness` and `uniformity`; an annotation has those of its references.
    """

    weights: Mapping[str, float] | None = None

    def __call__(self, task: Task) -> list[int]:
        candidates = None
        if task.annotation is None:
            terms = feature_terms(task, self.weights)
        else:
            known = Terms(task.annotation)
            terms, candidates = known.of_mixture(self.weights), known.desirable_units
        weights = None if self.weights is None else self.weights.values()
        mixture = Mixture(terms.values(), weights, len(task))
        if not mixture.terms:
            raise SubmodsumError("Give at least one term a weight above 0.")
        return task.maximize(mixture.normalized(task.budget, task.costs), candidates=candidates)


def feature_terms(task: Task, names: Iterable[str] | None = None) -> dict[str, SetFunction]:
    """Terms over the units that need no annotation, before they are normalized."""
    for name in names or ():
        if name not in _TERMS:
            raise unknown_choice("term for features", name, _TERMS)
    return {name: _TERMS[name](task) for name in names or _TERMS}


def dpp(task: Task) -> list[int]:
    """Greedily maximize log det(I + L) for L = quality * similarity * quality, as a DPP decomposes."""
    task.limit_units("dpp", MAX_PAIRWISE_UNITS)
    worth = _worth(task)
    quality = np.sqrt(worth / (worth.mean() or 1))
    kernel = similarities(task.vectors, task.vectors)
    kernel *= np.outer(quality, quality)
    return task.maximize(LogDeterminant(kernel), method="lazy")


def _worth(task: Task) -> np.ndarray:
    """Each unit's summed interest, so that neither short nor long units are favoured."""
    if task.annotation is not None:
        return task.annotation.ratings * task.timeline.durations
    scores = Interestingness().score(task.need_features("Interest"))
    return task.unit_scores(scores) * task.timeline.durations


def _representativeness(task: Task) -> SetFunction:
    task.limit_units("Representativeness")
    units = served(len(task))
    offers = similarities(task.vectors, task.vectors[units])
    offers *= task.timeline.durations[units]
    return FacilityLocation(offers.T)


_TERMS: dict[str, Callable[[Task], SetFunction]] = {
    "interest": lambda task: Modular(_worth(task)),
    "representativeness": _representativeness,
}
