"""An annotation under construction. Every reader fills one, so all formats share its checks."""

from __future__ import annotations

import math
from array import array
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from submodsum.annotations.findings import Finding, Places, raise_errors
from submodsum.annotations.model import MAX_RATING, Annotation, Concept, Event, fold
from submodsum.annotations.units import Unit, Units
from submodsum.errors import AnnotationError, did_you_mean, warn
from submodsum.timeline import DECIMALS, Timeline, format_clock

MAX_UNITS = 500_000
MAX_CONCEPTS = 50_000
MAX_SECONDS = 1e8  # three years

Events = dict[Hashable, tuple[Event, list[int]]]
"""Each event under the key that its reader knows it by, with its units so far."""


def rating_fault(rating: float, what: str) -> str:
    return f"{what} is rated {rating:g}. Ratings run from 0 to {MAX_RATING}."


@dataclass
class Draft:
    """Collects concepts, units and events, and notes each fault instead of stopping at it.

    >>> draft = Draft(source="typed", video="match")
    >>> goal = draft.declare("Goal", rating=10, place="line 1")
    >>> draft.add_unit(0, 5, Unit((goal,)), place="line 2")
    >>> draft.build()
    <Annotation 'match': 1 units, 1 concepts, 0 events>
    """

    source: str
    video: str
    timed: bool = True
    fps: Fraction | None = None
    description: str = ""
    domain: str = ""
    n_intervals: int | None = None  # where the units were made from intervals
    typed_freely: bool = False  # the concepts came from no list, so they may be misspelt
    first_use: Places | None = None  # of each such concept
    event_ratings: dict[str, float] = field(default_factory=dict)  # by folded name
    concepts: list[Concept] = field(default_factory=list)
    units: Sequence[Unit] = field(default_factory=list)
    starts: array[float] = field(default_factory=lambda: array("d"))
    ends: array[float] = field(default_factory=lambda: array("d"))
    places: list[str] = field(default_factory=list)
    events: Events = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    _compared: int = 0
    _resolved: dict[tuple[str | None, str], int | str] = field(default_factory=dict)

    @cached_property
    def _index(self) -> dict[tuple[str, str], int]:
        return {concept.key: index for index, concept in enumerate(self.concepts)}

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        named: dict[str, list[int]] = {}
        for index, concept in enumerate(self.concepts):
            named.setdefault(fold(concept.name), []).append(index)
        return named

    def error(self, place: str, message: str, unit: int | None = None) -> None:
        self.findings.append(Finding("error", place, message, unit))

    def warning(self, place: str, message: str, unit: int | None = None) -> None:
        self.findings.append(Finding("warning", place, message, unit))

    def declare(
        self, name: str, category: str = "", rating: float | None = None, *, place: str
    ) -> int:
        """The index of a concept, which is added to the vocabulary if it is new."""
        concept = Concept(name.strip(), category.strip())
        index = self._index.setdefault(concept.key, len(self.concepts))
        if index == len(self.concepts):
            self._refuse_past(MAX_CONCEPTS, index + 1, "concepts")
            if not concept.name:
                self.error(place, "a concept has no name. Name it, or remove it.")
            self._named.setdefault(fold(name), []).append(index)
            self.concepts.append(concept)
            self._resolved.clear()
        if rating is not None:
            earlier = self.concepts[index].rating
            if earlier not in (None, rating):
                self.error(
                    place, f"{concept.label!r} is rated both {earlier:g} and {rating:g}. Keep one."
                )
            self.rate(index, rating, place)
        return index

    def rate(self, concept: int, rating: float, place: str) -> None:
        checked = self.checked_rating(rating, repr(self.concepts[concept].label), place)
        self.concepts[concept] = self.concepts[concept]._replace(rating=checked)

    def checked_rating(self, rating: float, what: str, place: str) -> float:
        if 0 <= rating <= MAX_RATING:
            return float(rating)
        self.error(place, rating_fault(rating, what))
        return 0.0

    def named(self, name: str, category: str | None = None) -> list[int]:
        """The declared concepts of that name, in one category or in any."""
        if category is None:
            return self._named.get(fold(name), [])
        index = self._index.get((fold(category), fold(name)))
        return [] if index is None else [index]

    def look_up(self, tags: Iterable[tuple[str | None, str]], place: str) -> tuple[int, ...]:
        """The declared concepts that the next unit's (category, name) tags stand for."""
        found = set()
        for tag in tags:
            if isinstance(concept := self.resolve(*tag), str):
                self.error(place, concept, len(self.units))
            else:
                found.add(concept)
        return tuple(sorted(found))

    def resolve(self, category: str | None, name: str) -> int | str:
        """The declared concept's index, or why there is none."""
        if (found := self._resolved.get((category, name))) is None:
            found = self._resolved[category, name] = self._resolve(category, name)
        return found

    def _resolve(self, category: str | None, name: str) -> int | str:
        if len(matches := self.named(name, category)) == 1:
            return matches[0]
        homes = " and ".join(repr(self.concepts[c].category) for c in self.named(name))
        if matches:
            return f"{name!r} is in the categories {homes}. Give its category too."
        where = "" if category is None else f" in the category {category!r}"
        if homes:
            return f"unknown keyword {name!r}{where}. It is declared in {homes}."
        # Searching is slow, and a file with this many faults has the wrong vocabulary anyway.
        self._compared += len(self.concepts)
        known = (concept.name for concept in self.concepts) if self._compared < 200_000 else ()
        hint = did_you_mean(name[:100], known)
        return f"unknown keyword {name!r}{where}.{hint} Correct it, or declare it."

    def add_unit(self, start: float, end: float, unit: Unit, *, place: str) -> None:
        assert isinstance(self.units, list)
        index = len(self.units)
        self._refuse_past(MAX_UNITS, index + 1, "units")
        previous_end = self.ends[-1] if index else 0.0
        if not 0 <= start < end - 10**-DECIMALS <= MAX_SECONDS:
            self.error(
                place,
                f"the unit runs from {start} to {end}. "
                f"It must have a length above 0, and lie between 0 and {MAX_SECONDS:.0f} seconds.",
                index,
            )
            start, end = previous_end, previous_end
        elif start < previous_end and not math.isclose(start, previous_end, abs_tol=1e-6):
            self.error(
                place,
                f"the unit starts at {start:g}, but the one before it ends at {previous_end:g}. "
                "Units must be in order and must not overlap.",
                index,
            )
        if unit.rating is not None:
            unit = unit._replace(rating=self.checked_rating(unit.rating, "the unit", place))
        self.units.append(unit)
        self.starts.append(max(start, previous_end))
        self.ends.append(end)
        self.places.append(place)

    def add_units(self, edges: np.ndarray, units: Sequence[Unit]) -> None:
        """Fill an empty draft with units that lie between ascending edges."""
        self._refuse_past(MAX_UNITS, len(units), "units")
        self._refuse_past(MAX_CONCEPTS, len(self.concepts), "concepts")
        times = array("d", edges.tobytes())
        self.units, self.starts, self.ends = units, times[:-1], times[1:]

    def place(self, unit: int) -> str:
        """Where a unit is in the source; if it was made from intervals, that is its time."""
        return self.places[unit] if self.places else f"at {format_clock(self.starts[unit])}"

    def join_event(self, key: Hashable, name: str, rating: float | None = None) -> None:
        """Put the latest unit in the event that `key` identifies."""
        if key not in self.events:
            if rating is not None:
                rating = self.checked_rating(rating, f"the event {name!r}", self.places[-1])
            self.events[key] = Event(name, (), rating), []
        self.events[key][1].append(len(self.units) - 1)

    def assemble(self) -> Annotation:
        """The annotation as far as it could be read, whatever the findings."""
        starts, ends = np.frombuffer(self.starts + self.ends).round(DECIMALS).reshape(2, -1)
        return Annotation(
            video=self.video,
            timeline=Timeline(starts, ends, self.timed, self.fps),
            concepts=tuple(self.concepts),
            units=Units.of(self.units),
            events=tuple(
                Event(e.name, tuple(units), e.rating) for e, units in self.events.values()
            ),
            description=self.description,
            domain=self.domain,
        )

    def build(self) -> Annotation:
        """The annotation, or an error that lists what makes it unusable."""
        raise_errors(self.source, self.findings)
        if not self.units:
            raise AnnotationError(f"{self.source}: there are no units. Annotate at least one.")
        if self.findings:
            more = " `submodsum validate` lists more." * (len(self.findings) > 1)
            warn(f"{self.source}: {self.findings[0]}{more}")
        return self.assemble()

    def _refuse_past(self, limit: int, count: int, what: str) -> None:
        if count > limit:
            raise AnnotationError(
                f"{self.source}: {self.video} has more than {limit:,} {what}, which is the limit. "
                "Split the video."
            )
