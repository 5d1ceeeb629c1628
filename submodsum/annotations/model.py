"""A video as a sequence of units that carry rated concepts and may form mega-events."""

from __future__ import annotations

import hashlib
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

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


class Unit(NamedTuple):
    """A shot or a snippet. `concepts` are ascending indices into `Annotation.concepts`.

    Its own `rating`, if it has one, stands in for the ratings of its concepts.
    """

    concepts: tuple[int, ...] = ()
    transition: bool = False
    caption: str = ""
    scene: int | None = None
    rating: float | None = None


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
    units: tuple[Unit, ...]
    events: tuple[Event, ...] = ()
    description: str = ""
    domain: str = ""  # the kind of video, such as soccer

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
        return tuple(() if unit.transition else unit.concepts for unit in self.units)

    @cached_property
    def is_rated(self) -> bool:
        return any(concept.rating is not None for concept in self.concepts) or any(
            unit.rating is not None for unit in self.units
        )

    @cached_property
    def unrated_concepts(self) -> list[Concept]:
        """The concepts without a rating on which some unit's rating depends."""
        needed = {
            concept
            for unit, concepts in zip(self.units, self.concept_sets, strict=True)
            if unit.rating is None
            for concept in concepts
        }
        return [self.concepts[c] for c in sorted(needed) if self.concepts[c].rating is None]

    @cached_property
    def ratings(self) -> np.ndarray:
        """Each unit's highest concept rating; 0 if it has no concept, or one that is rated 0.

        Without any ratings, every unit that has a concept counts as 1.
        """
        if self.is_rated and self.unrated_concepts:
            raise AnnotationError(f"{self.video}: {describe_unrated(self.unrated_concepts)}")
        rating_of = [1.0 if c.rating is None else c.rating for c in self.concepts]
        by_set = {}
        for concepts in set(self.concept_sets):
            rated = [rating_of[c] for c in concepts]
            by_set[concepts] = max(rated) if rated and min(rated) > 0 else 0.0
        return np.array(
            [
                by_set[concepts] if unit.rating is None or unit.transition else unit.rating
                for unit, concepts in zip(self.units, self.concept_sets, strict=True)
            ],
            float,
        )

    def concept_use(self) -> list[ConceptUse]:
        """How often each concept occurs."""
        runs, units, lengths = ([0] * len(self.concepts) for _ in range(3))
        before: tuple[int, ...] = ()
        for concepts, length in zip(
            self.concept_sets, self.timeline.durations.tolist(), strict=True
        ):
            for concept in set(concepts).difference(before):
                runs[concept] += 1
            for concept in concepts:
                units[concept] += 1
                lengths[concept] += length
            before = concepts
        return list(map(ConceptUse, runs, units, lengths))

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
        content = (
            [(*concept.key, concept.rating) for concept in self.concepts],
            [(unit.concepts, unit.transition, unit.scene, unit.rating) for unit in self.units],
            [(event.units, event.rating) for event in self.events],
            self.timeline.timed,
        )
        times = np.concatenate([self.timeline.starts, self.timeline.ends]).astype("<f8")
        return hashlib.sha256(repr(content).encode() + times.tobytes()).hexdigest()


def describe_unrated(concepts: list[Concept]) -> str:
    names = first_few([repr(concept.label) for concept in concepts], 5)
    return f"some concepts are rated, but not {names}. Rate them all, from 0 to 10, or none."
