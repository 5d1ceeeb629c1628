"""A person's work as named cells, which is how the page sees it and changes it.

The cells are `concepts`, `budget`, `unit:N` and `pick:N`. An edit says what it takes a cell to
hold. So it can be sent twice, or after a restart, and it never replaces what its author has not
seen. No value depends on a running server: concepts go by name, and an event by its first unit.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta, Struct

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import MAX_RATING, Annotation, Event, Unit
from submodsum.annotations.units import Units
from submodsum.errors import SubmodsumError
from submodsum.io.files import conform
from submodsum.timeline import Budget, Timeline

Rating = Annotated[float, Meta(ge=0, le=MAX_RATING)]
Vocabulary = list[tuple[str, str, Rating | None]]  # category, name, rating


class EventCell(Struct, frozen=True):
    first: int
    name: str
    rating: Rating | None = None


class UnitCell(Struct, frozen=True):
    concepts: frozenset[tuple[str, str]] = frozenset()
    transition: bool = False
    caption: str = ""
    scene: int | None = None
    rating: Rating | None = None
    event: EventCell | None = None


class BudgetCell(Struct, frozen=True):
    """`low` and `high` are in seconds, unless the budget `counts` units."""

    text: str
    low: float
    high: float
    counts: bool

    @classmethod
    def of(cls, text: str, timeline: Timeline) -> BudgetCell:
        budget = Budget.parse(text)
        return cls(str(budget), *budget.limits(timeline), budget.measure == "units")


_OF_THE_WHOLE = {"concepts": Vocabulary, "budget": BudgetCell}
_OF_UNITS = {"unit": UnitCell, "pick": bool}


class Edit(Struct):
    """`was` has several values if the page does not know whether its earlier edits arrived."""

    key: str
    was: list[Any]
    now: Any


@dataclass(frozen=True)
class Work:
    """An annotation, and the units that are picked for a summary within a budget."""

    annotation: Annotation
    picks: frozenset[int]
    budget: BudgetCell

    def __getitem__(self, key: str) -> Any:
        annotation = self.annotation
        if key == "concepts":
            return [(c.category, c.name, c.rating) for c in annotation.concepts]
        if key == "budget":
            return self.budget
        kind, _, number = key.partition(":")
        if kind == "pick":
            return int(number) in self.picks
        unit = annotation.units[int(number)]
        tags = frozenset(map(self._tags.__getitem__, unit.concepts))
        event = self._events.get(int(number))
        return UnitCell(tags, unit.transition, unit.caption, unit.scene, unit.rating, event)

    def cells(self) -> dict[str, Any]:
        numbered = (f"{kind}:{i}" for kind in _OF_UNITS for i in range(len(self.annotation)))
        return {key: self[key] for key in (*_OF_THE_WHOLE, *numbered)}

    def parse(self, edits: Iterable[Edit]) -> list[Edit]:
        """The edits with their values checked, and in the types that the cells have."""
        parsed = []
        for edit in edits:
            kind, _, number = edit.key.partition(":")
            is_unit = re.fullmatch("[0-9]{1,9}", number) and int(number) < len(self.annotation)
            schema: Any = _OF_UNITS.get(kind) if is_unit else _OF_THE_WHOLE.get(edit.key)
            if schema is None:
                raise SubmodsumError(f"There is no cell {edit.key[:50]!r}.")
            now, *was = (conform(value, schema, edit.key) for value in (edit.now, *edit.was))
            parsed.append(Edit(edit.key, was, now))
        return parsed

    def conflicts(self, edits: Iterable[Edit]) -> list[str]:
        """The cells that someone else has changed to something else."""
        return [edit.key for edit in edits if self[edit.key] not in (edit.now, *edit.was)]

    def edited(self, edits: Iterable[Edit]) -> Work:
        values = {edit.key: edit.now for edit in edits}
        budget = BudgetCell.of(values.pop("budget", self.budget).text, self.annotation.timeline)
        vocabulary = values.pop("concepts", None)
        units, picks = {}, set(self.picks)
        for key, value in values.items():
            index = int(key.partition(":")[2])
            if isinstance(value, UnitCell):
                units[index] = value
            else:
                (picks.add if value else picks.discard)(index)
        annotation = self.annotation
        if units or vocabulary is not None:
            annotation = self._annotated(units, vocabulary)
        return Work(annotation, frozenset(picks), budget)

    def tidied(self) -> Work:
        """In the order in which its file will be read back."""
        return replace(self, annotation=self._annotated({}, None))

    def _annotated(self, cells: dict[int, UnitCell], vocabulary: Vocabulary | None) -> Annotation:
        before = self.annotation
        kept = {unit.concepts for index, unit in enumerate(before.units) if index not in cells}
        in_use = {self._tags[concept] for concepts in kept for concept in concepts}
        in_use.update(tag for cell in cells.values() for tag in cell.concepts)
        draft = self._declared(self["concepts"] if vocabulary is None else vocabulary, in_use)
        index_of = {tag: draft.named(tag[1], tag[0])[0] for tag in in_use}

        def numbered(tags: Iterable[tuple[str, str]]) -> tuple[int, ...]:
            return tuple(sorted({index_of[tag] for tag in tags}))

        units, events = list(before.units), dict(self._events)
        if [(c.category, c.name) for c in draft.concepts] != self._tags:
            moved = {old: numbered(self._tags[concept] for concept in old) for old in kept}
            units = [Unit(moved.get(unit.concepts, ()), *unit[1:]) for unit in units]
        for index, cell in cells.items():
            content = cell.transition, cell.caption, cell.scene, cell.rating
            units[index] = Unit(numbered(cell.concepts), *content)
            events.pop(index, None)
            if cell.event is not None:
                events[index] = cell.event
        members: dict[EventCell, list[int]] = {}
        for index in sorted(events):
            members.setdefault(events[index], []).append(index)
        return replace(
            before,
            concepts=tuple(draft.concepts),
            units=Units.of(units),
            events=tuple(Event(e.name, tuple(own), e.rating) for e, own in members.items()),
        )

    def _declared(self, vocabulary: Vocabulary, in_use: set[tuple[str, str]]) -> Draft:
        """By category. A concept that one tab removes while another uses it stays."""
        listed = {(category, name) for category, name, _ in vocabulary}
        ratings = {(category, name): rating for category, name, rating in self["concepts"]}
        rows = [*vocabulary, *((*tag, ratings.get(tag)) for tag in sorted(in_use - listed))]
        order = {category: k for k, category in enumerate(dict.fromkeys(r[0] for r in rows))}
        draft = Draft(self.annotation.video, self.annotation.video)
        for category, name, rating in sorted(rows, key=lambda row: order[row[0]]):
            draft.declare(name, category, rating, place="")
        return draft

    @cached_property
    def _tags(self) -> list[tuple[str, str]]:
        return [(concept.category, concept.name) for concept in self.annotation.concepts]

    @cached_property
    def _events(self) -> dict[int, EventCell]:
        cells = {e: EventCell(e.units[0], e.name, e.rating) for e in self.annotation.events}
        return {unit: cell for event, cell in cells.items() for unit in event.units}
