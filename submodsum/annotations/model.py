"""A video as a sequence of units that carry rated concepts and may form mega-events."""

from __future__ import annotations

import hashlib
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from submodsum.annotations.units import Unit as Unit
from submodsum.annotations.units import Units
from submodsum.errors import AnnotationError, first_few
from submodsum.timeline import Timeline

MAX_RATING = 10


@lru_cache(maxsize=2**14)
def fold(text: str) -> str:
    """The form in which names are compared: case, spacing and a final full stop do not count."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return folded.removesuffix(".") or folded


class Concept(NamedTuple):
    """A keyword within a category, rated from 0 (undesirable) to 10, or not rated."""

    name: str
    category: str = ""
    rating: float | None = None

    @property
    def key(self) -> tuple[str, str]:
        return fold(self.category), fold(self.name)

    @property
    def label(self) -> str:
        return f"{self.category}: {self.name}" if self.category else self.name


class Event(NamedTuple):
    """Units that belong together. `rating` is that of its name, where the source has one."""

    name: str
    units: tuple[int, ...]
    rating: float | None = None


class ConceptUse(NamedTuple):
    """An occurrence is a run of consecutive units that carry the concept."""

    occurrences: int
    units: int
    length: float


@dataclass(frozen=True, repr=False)
class Annotation:
    """What is known about one video. Readers make one through a `Draft`, which checks it."""

    video: str
    timeline: Timeline
    concepts: tuple[Concept, ...]
    units: Units  # or any sequence of `Unit`
    events: tuple[Event, ...] = ()
    description: str = ""
    domain: str = ""  # the kind of video, such as soccer

    def __post_init__(self) -> None:
        object.__setattr__(self, "units", Units.of(self.units))

    def __len__(self) -> int:
        return len(self.units)

    def __repr__(self) -> str:
        return (
            f"<Annotation {self.video!r}: {len(self)} units, "
            f"{len(self.concepts)} concepts, {len(self.events)} events>"
        )

    @cached_property
    def concept_sets(self) -> tuple[tuple[int, ...], ...]:
        """The concepts that count for each unit: a transition has none."""
        sets = list(self.units.concept_sets)
        for unit in np.flatnonzero(self.units.transitions).tolist():
            sets[unit] = ()
        return tuple(sets)

    @cached_property
    def labels(self) -> tuple[np.ndarray, np.ndarray]:
        """The same as two arrays: a unit, and a concept that counts for it, in that order."""
        counts = ~self.units.transitions[self.units.owners]
        return self.units.owners[counts], self.units.concepts[counts]

    @cached_property
    def is_rated(self) -> bool:
        has_own = ~np.isnan(self.units.ratings)
        return any(concept.rating is not None for concept in self.concepts) or bool(has_own.any())

    @cached_property
    def unrated_concepts(self) -> list[Concept]:
        """The concepts without a rating on which some unit's rating depends."""
        unit, concept = self.labels
        needed = np.flatnonzero(np.bincount(concept[np.isnan(self.units.ratings)[unit]])).tolist()
        return [self.concepts[c] for c in needed if self.concepts[c].rating is None]

    @cached_property
    def ratings(self) -> np.ndarray:
        """Each unit's highest concept rating; 0 if it has no concept, or one that is rated 0.

        Without any ratings, every unit that has a concept counts as 1.
        """
        if self.is_rated and self.unrated_concepts:
            names = first_few([repr(concept.label) for concept in self.unrated_concepts], 5)
            raise AnnotationError(
                f"{self.video}: some concepts are rated, but not {names}. "
                "Rate them all, from 0 to 10, or none."
            )
        unit, concept = self.labels
        rating = np.array([1 if c.rating is None else c.rating for c in self.concepts], float)
        best, own = np.zeros(len(self)), self.units.ratings
        np.maximum.at(best, unit, rating[concept])
        best[unit[rating[concept] <= 0]] = 0
        return np.where(np.isnan(own) | self.units.transitions, best, own)

    def concept_use(self) -> list[ConceptUse]:
        """How often each concept occurs."""
        (unit, concept), n = self.labels, len(self.concepts)
        pairs = np.sort(concept << 32 | unit)
        runs = np.bincount(pairs[np.diff(pairs, prepend=-2) > 1] >> 32, minlength=n)
        units = np.bincount(concept, minlength=n)
        lengths = np.bincount(concept, self.timeline.durations[unit], n)
        return list(map(ConceptUse, runs.tolist(), units.tolist(), lengths.tolist()))

    @cached_property
    def event_of(self) -> np.ndarray:
        """The index of each unit's event, or -1."""
        event_of = np.full(len(self), -1)
        for index, event in enumerate(self.events):
            event_of[list(event.units)] = index
        return event_of

    @cached_property
    def digest(self) -> str:
        """A SHA-256 of all that bears on summaries, whatever file format it came from."""
        units, timeline = self.units, self.timeline
        content = (
            [(*concept.key, concept.rating) for concept in self.concepts],
            [(event.units, event.rating) for event in self.events],
            list(units.scenes),
            timeline.timed,
        )
        columns = (
            units.bounds,
            units.concepts,
            units.transitions,
            np.nan_to_num(units.ratings, nan=-1),
        )
        numbers = np.concatenate([*columns, timeline.starts, timeline.ends], dtype="<f8")
        return hashlib.sha256(repr(content).encode() + numbers.tobytes()).hexdigest()
