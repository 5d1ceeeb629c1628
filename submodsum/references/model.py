"""Summaries of one video: generated references, a method's output, or people's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, overload

from submodsum.timeline import Timeline


@dataclass(frozen=True)
class Reference:
    """One summary: its units in time order, and the intervals that they cover.

    The budget is in `budget_seconds` if it was a time, and in `budget_units` if it was a count.
    `weights` apply to the normalized terms. `certified_share` is a proven lower bound on the
    summary's value as a share of the optimum for those weights and that budget.
    """

    units: tuple[int, ...]
    segments: tuple[tuple[float, float], ...] = ()
    budget_seconds: float | None = None
    budget_units: int | None = None
    weights: dict[str, float] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)
    certified_share: float | None = None

    @classmethod
    def of(cls, units: Iterable[int], timeline: Timeline, **details: Any) -> Reference:
        ordered = tuple(sorted(map(int, units)))
        return cls(ordered, tuple(timeline.segments(ordered)), **details)

    @property
    def length(self) -> float:
        return sum(end - start for start, end in self.segments)


@dataclass(frozen=True)
class References(Sequence[Reference]):
    """A sequence of summaries, with what is needed to make them again.

    `duration` is that of the whole video. `shortfall` says why there are fewer summaries than were
    asked for, if there are.
    """

    video: str
    n_units: int
    references: tuple[Reference, ...]
    time_unit: Literal["seconds", "units"] = "seconds"
    duration: float | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    input_digest: str | None = None
    submodsum_version: str | None = None
    shortfall: str | None = None

    def __len__(self) -> int:
        return len(self.references)

    def __iter__(self) -> Iterator[Reference]:
        return iter(self.references)

    @overload
    def __getitem__(self, index: int) -> Reference: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Reference, ...]: ...
    def __getitem__(self, index: int | slice) -> Reference | tuple[Reference, ...]:
        return self.references[index]

    def __repr__(self) -> str:
        return f"<{len(self)} references of {self.video!r}>"
