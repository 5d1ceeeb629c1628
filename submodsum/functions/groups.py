"""Lists of items, such as clusters or events, packed into two arrays for compiled code."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_items
from submodsum.functions.labels import Labels, aligned
from submodsum.jit import compiled_in_place


@dataclass(frozen=True, eq=False)
class Groups:
    """Group g holds `members[starts[g]:starts[g + 1]]`.

    >>> [group.tolist() for group in Groups.of([1, -1, 0, 1], n=4)]
    [[2], [0, 3]]
    >>> [group.tolist() for group in Groups.of([[0, 1], [1, 2]], n=3).inverted(3)]
    [[0], [0, 1], [1]]
    """

    starts: np.ndarray
    members: np.ndarray

    @classmethod
    def of(cls, groups: Any, n: int, name: str = "groups", labels: Labels = None) -> Groups:
        """From a list of members for each group, or from a label for each of the n items.

        Whole-number labels are the groups' indices, and others are sorted. -1, None and NaN are no
        group. A mapping or a Series is put in the order of the items' own `labels`.
        """
        if isinstance(groups, Groups):
            as_items(groups.members, n, name)
            return groups
        groups = aligned(groups, labels, name)
        groups = groups if isinstance(groups, np.ndarray) else list(groups)
        if are_labels(groups):
            return cls._of_labels(groups, n, name)
        lists = [list(dict.fromkeys(group)) for group in groups]
        members = as_items(list(itertools.chain.from_iterable(lists)), n, name)
        return cls(np.cumsum([0, *map(len, lists)]), members)

    @classmethod
    def _of_labels(cls, labels: Any, n: int, name: str) -> Groups:
        if len(labels) != n:
            raise SubmodsumError(f"{name} has {len(labels)} labels, but there are {n} items.")
        numbers = np.asarray(labels)
        are_indices = (
            numbers.dtype.kind in "iuf"
            and (
                (numbers >= -1) & (numbers <= 100 * n + 10_000) & (numbers == numbers.round())
            ).all()
        )
        numbers = numbers.astype(np.int64) if are_indices else numbered(labels)[0]
        of_each_item = cls(np.append(0, np.cumsum(numbers >= 0)), numbers[numbers >= 0])
        return of_each_item.inverted(int(numbers.max()) + 1)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self.members[a:b] for a, b in itertools.pairwise(self.starts.tolist()))

    @property
    def sizes(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> np.ndarray:
        """The group of each entry of `members`."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def inverted(self, n: int) -> Groups:
        """For each of the n items, the groups that it is in."""
        starts = np.zeros(max(n, 0) + 1, np.int64)
        if not len(self.members):
            return Groups(starts, self.members)
        np.cumsum(np.bincount(self.members, minlength=len(starts) - 1), out=starts[1:])
        owners = np.empty(len(self.members), np.int64)
        _scatter(self.starts, self.members, starts.copy(), owners)
        return Groups(starts, owners)

    def select(self, groups: np.ndarray) -> Groups:
        firsts, starts = self.starts[groups], np.zeros(len(groups) + 1, np.int64)
        sizes = self.starts[groups + 1] - firsts
        sizes.cumsum(out=starts[1:])
        places = np.arange(starts[-1]) + (firsts - starts[:-1]).repeat(sizes)
        return Groups(starts, self.members[places])

    def followed_by(self, other: Groups) -> Groups:
        starts = np.concatenate([self.starts, self.starts[-1] + other.starts[1:]])
        return Groups(starts, np.concatenate([self.members, other.members]))

    def are_disjoint(self) -> bool:
        return bool(np.bincount(self.members).max(initial=0) <= 1)


NO_ITEMS = np.zeros(0, np.int64)
NO_GROUPS = Groups(np.zeros(1, np.int64), NO_ITEMS)


def are_labels(groups: Any) -> bool:
    first = next(iter(groups), ())
    return isinstance(first, str | bytes) or not isinstance(first, Iterable)


def numbered(labels: Iterable[Any]) -> tuple[np.ndarray, list[Any]]:
    """Each label's place among the sorted distinct ones, or -1 if it names no group; and those."""
    import pandas

    column = pandas.Series(list(labels))
    numbers, distinct = pandas.factorize(column.mask(column.isin([-1])), sort=True)
    return numbers.astype(np.int64), distinct.tolist()


@compiled_in_place
def _scatter(
    starts: np.ndarray, members: np.ndarray, cursors: np.ndarray, owners: np.ndarray
) -> None:
    for group in range(len(starts) - 1):
        for place in range(starts[group], starts[group + 1]):
            owners[cursors[members[place]]] = group
            cursors[members[place]] += 1
