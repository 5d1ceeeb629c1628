"""The units of a video, kept as columns: a long table then needs no object for each of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple, overload

import numpy as np


class Unit(NamedTuple):
    """A shot or a snippet. `concepts` are ascending indices into `Annotation.concepts`.

    Its own `rating`, if it has one, stands in for the ratings of its concepts.
    """

    concepts: tuple[int, ...] = ()
    transition: bool = False
    caption: str = ""
    scene: int | None = None
    rating: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Units(Sequence[Unit]):
    """Unit `i` has `concepts[bounds[i]:bounds[i + 1]]`. `ratings` are NaN where a unit has none.

    >>> units = Units.of([Unit((0, 2)), Unit(), Unit((1,), rating=7)])
    >>> units.owners.tolist(), units.concepts.tolist(), units[1:][1].rating
    ([0, 0, 2], [0, 2, 1], 7.0)
    """

    bounds: np.ndarray
    concepts: np.ndarray
    transitions: np.ndarray
    captions: Sequence[str]
    scenes: Sequence[int | None]
    ratings: np.ndarray

    @staticmethod
    def of(units: Iterable[Unit]) -> Units:
        if isinstance(units, Units):
            return units
        rows = tuple(units)
        sets, transitions, captions, scenes, ratings = list(zip(*rows, strict=True)) or [()] * 5
        columns = Units(
            np.cumsum([0, *map(len, sets)]),
            np.fromiter(chain.from_iterable(sets), np.intp),
            np.array(transitions, bool),
            captions,
            scenes,
            np.array(ratings, float),
        )
        vars(columns).update(_rows=rows, concept_sets=sets)  # they need not be made again
        return columns

    def __len__(self) -> int:
        return len(self.transitions)

    def __iter__(self) -> Iterator[Unit]:
        return iter(self._rows)

    @overload
    def __getitem__(self, index: int) -> Unit: ...
    @overload
    def __getitem__(self, index: slice) -> Units: ...
    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._rows[index]
        first, last, step = index.indices(len(self))
        if step != 1 or last < first:
            return Units.of(self._rows[index])
        bounds = self.bounds[first : last + 1]
        return Units(
            bounds - bounds[0],
            self.concepts[bounds[0] : bounds[-1]],
            self.transitions[index],
            self.captions[index],
            self.scenes[index],
            self.ratings[index],
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._rows == tuple(other)

    def __repr__(self) -> str:
        return repr(self._rows)

    @cached_property
    def owners(self) -> np.ndarray:
        """The unit of each entry of `concepts`."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def concept_sets(self) -> tuple[tuple[int, ...], ...]:
        concepts = tuple(self.concepts.tolist())
        return tuple([concepts[a:b] for a, b in pairwise(self.bounds.tolist())])

    def without_ratings(self, units: Any = slice(None)) -> Units:
        ratings = self.ratings.copy()
        ratings[units] = np.nan
        return replace(self, ratings=ratings)

    @cached_property
    def _rows(self) -> tuple[Unit, ...]:
        ratings = np.where(np.isnan(self.ratings), None, self.ratings)  # type: ignore[call-overload]
        columns = self.transitions.tolist(), self.captions, self.scenes, ratings.tolist()
        return tuple(map(Unit, self.concept_sets, *columns))
