"""The named terms that an annotation gives rise to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.errors import AnnotationError, unknown_choice
from submodsum.functions.base import SetFunction
from submodsum.functions.clustered_diversity import ClusteredDiversity
from submodsum.functions.comparison import DENSE_COLUMNS
from submodsum.functions.disparity_min import DisparityMin
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.groups import Groups
from submodsum.functions.kernels import similarity_kernel
from submodsum.functions.mega_event import MegaEventContinuity
from submodsum.functions.modular import Modular
from submodsum.optimize.best_value import best_values

RATED_DEFAULT = ("mega_event", "importance", "time_diversity", "concept_diversity")
UNRATED_DEFAULT = ("representativeness", "mega_event", "time_diversity")
UNRATED_LEAD = {"representativeness": 0.8}
MAX_SERVED = 4096  # kinds of unit that representativeness sums over
MAX_OFFERS = 2**27  # and fewer in a long video, so that its table stays within 512 MiB


def annotation_terms(
    annotation: Annotation, names: Iterable[str] | None = None, events_by_name: bool = False
) -> dict[str, SetFunction]:
    """The terms as they go into a mixture, before they are normalized."""
    return Terms(annotation, events_by_name=events_by_name).of_mixture(names)


class Terms:
    """Builds each term of an annotation once, and remembers the best that it can reach.

    `costs` are the units' durations unless given. With `events_by_name`, an event is rated by its
    name instead of by its best unit.
    """

    def __init__(
        self, annotation: Annotation, costs: np.ndarray | None = None, events_by_name: bool = False
    ) -> None:
        self.annotation = annotation
        self.costs = annotation.timeline.durations if costs is None else costs
        self.events_by_name = events_by_name
        self._built: dict[str, SetFunction] = {}
        self._bests: dict[tuple[int, float], tuple[float, SetFunction]] = {}

    def __getitem__(self, name: str) -> SetFunction:
        if name not in _BUILDERS:
            raise unknown_choice("term", name, _BUILDERS)
        if name not in self._built:
            self._built[name] = _BUILDERS[name](self)
        return self._built[name]

    def of_mixture(self, names: Iterable[str] | None = None) -> dict[str, SetFunction]:
        default = RATED_DEFAULT if self.annotation.is_rated else UNRATED_DEFAULT
        terms = {name: self[name] for name in (default if names is None else names)}
        if "importance" in terms and "mega_event" in terms:  # which already pays for the events
            terms["importance"] = self._importance_outside_events
        return terms

    def bests(self, term: SetFunction, budgets: Sequence[float]) -> np.ndarray:
        if new := sorted({b for b in budgets if (id(term), b) not in self._bests}):
            for budget, best in zip(new, best_values(term, new, self.costs), strict=True):
                self._bests[id(term), budget] = best, term  # holding the term keeps its id unique
        return np.array([self._bests[id(term), budget][0] for budget in budgets])

    @cached_property
    def desirable_units(self) -> np.ndarray:
        """Units rated 0 may enter a summary only as part of an event."""
        event_ratings = np.append(self.event_ratings, 0)[self.annotation.event_of]
        return np.flatnonzero((self.annotation.ratings > 0) | (event_ratings > 0))

    @cached_property
    def event_ratings(self) -> np.ndarray:
        events, ratings = self.annotation.events, self.annotation.ratings
        if not self.events_by_name:
            return np.array([ratings[list(event.units)].max() for event in events], float)
        for event in events:
            if event.rating is None:
                raise AnnotationError(
                    f"{self.annotation.video}: the event {event.name!r} has no rating of its own. "
                    "Give it one, or rate events by their units."
                )
        return np.array([event.rating for event in events], float)

    @cached_property
    def kinds(self) -> tuple[np.ndarray, list[tuple[int, ...]]]:
        """Units with the same concepts are of one kind: each unit's kind, and each kind's set."""
        index: dict[tuple[int, ...], int] = {}
        kind_of = [
            index.setdefault(concepts, len(index)) for concepts in self.annotation.concept_sets
        ]
        return np.array(kind_of), list(index)

    def overlap(
        self, rows: np.ndarray, columns: np.ndarray, dtype: type = np.float32
    ) -> np.ndarray:
        """The IoU of the concepts of some kinds with those of others; 0 where both have none."""
        marks = self._marks
        return similarity_kernel(marks[rows], "iou", served=marks[columns], dtype=dtype).T

    @cached_property
    def concepts_of_kinds(self) -> Groups:
        return Groups.of(self.kinds[1], len(self.annotation.concepts))

    @cached_property
    def _marks(self) -> Any:
        """The concepts of each kind, as a row of 0 and 1."""
        concepts = self.concepts_of_kinds
        shape = len(concepts), max(len(self.annotation.concepts), 1)
        if shape[1] > DENSE_COLUMNS:
            from scipy.sparse import csr_array

            ones = np.ones(len(concepts.members), np.float32)
            return csr_array((ones, concepts.members, concepts.starts), shape)
        marks = np.zeros(shape, np.float32)
        marks[concepts.owners, concepts.members] = 1
        return marks

    @cached_property
    def _importance_outside_events(self) -> SetFunction:
        if not self.annotation.events:
            return self["importance"]
        return Modular(self.annotation.ratings * (self.annotation.event_of < 0))


def _mega_event(terms: Terms) -> SetFunction:
    return MegaEventContinuity(terms.annotation.event_of, terms.event_ratings)


def _importance(terms: Terms) -> SetFunction:
    return Modular(terms.annotation.ratings)


def _time_diversity(terms: Terms) -> SetFunction:
    runs = np.cumsum(np.diff(terms.kinds[0], prepend=0) != 0)
    return ClusteredDiversity(runs, terms.annotation.ratings)


def _concept_diversity(terms: Terms) -> SetFunction:
    concepts_of = terms.concepts_of_kinds.select(terms.kinds[0])
    n_concepts = len(terms.annotation.concepts)
    return ClusteredDiversity(concepts_of.inverted(n_concepts), terms.annotation.ratings)


def _scene_diversity(terms: Terms) -> SetFunction:
    index: dict[int, int] = {}
    scenes = (unit.scene for unit in terms.annotation.units)
    labels = [-1 if scene is None else index.setdefault(scene, len(index)) for scene in scenes]
    return ClusteredDiversity(labels, terms.annotation.ratings)


def _similarity_diversity(terms: Terms) -> SetFunction:
    overlap = terms.overlap(terms.kinds[0], terms.kinds[0])
    return DisparityMin(np.subtract(1, overlap, out=overlap))


def _representativeness(terms: Terms) -> SetFunction:
    """Units of one kind are served alike, so each kind is served once, weighted by its count."""
    kind_of = terms.kinds[0]
    served, counts = np.unique(kind_of, return_counts=True)
    most = min(MAX_SERVED, MAX_OFFERS // len(kind_of))
    if len(served) > most:  # an even sample stands in, which keeps memory linear
        sample = kind_of[np.linspace(0, len(kind_of) - 1, most).astype(int)]
        served, counts = np.unique(sample, return_counts=True)
    offers = terms.overlap(kind_of, served)
    offers *= (counts * len(kind_of) / counts.sum()).astype(np.float32)
    return FacilityLocation(offers.T)


_BUILDERS: dict[str, Callable[[Terms], SetFunction]] = {
    "mega_event": _mega_event,
    "importance": _importance,
    "time_diversity": _time_diversity,
    "concept_diversity": _concept_diversity,
    "scene_diversity": _scene_diversity,
    "similarity_diversity": _similarity_diversity,
    "representativeness": _representativeness,
}
TERM_NAMES = tuple(_BUILDERS)
