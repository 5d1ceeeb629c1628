"""Lists of items, such as clusters or events, packed into two arrays for compiled code."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_items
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
    def of(cls, groups: Any, n: int, name: str = "groups") -> Groups:
        """From a list of members for each group, or from a label for each of the n items.

        Whole-number labels are the groups' indices, and -1 is no group. Other labels are sorted.
        """
        if isinstance(groups, Groups):
            as_items(groups.members, n, name)
            return groups
        groups = groups if isinstance(groups, np.ndarray) else list(groups)
        if are_labels(groups):
            return cls._of_labels(np.asarray(groups), n, name)
        lists = [list(dict.fromkeys(group)) for group in groups]
        members = as_items(list(itertools.chain.from_iterable(lists)), n, name)
        return cls(np.cumsum([0, *map(len, lists)]), members)

    @classmethod
    def _of_labels(cls, labels: np.ndarray, n: int, name: str) -> Groups:
        if len(labels) != n:
            raise SubmodsumError(f"{name} has {len(labels)} labels, but there are {n} items.")
        if labels.dtype.kind == "f" and (labels == labels.round()).all():
            labels = labels.astype(np.int64)
        if labels.dtype.kind not in "iu" or labels.max() > 100 * n + 10_000:
            labels = np.unique(labels, return_inverse=True)[1]
        labelled = labels >= 0
        of_each_item = cls(np.append(0, np.cumsum(labelled)), labels[labelled].astype(np.int64))
        return of_each_item.inverted(int(labels.max()) + 1)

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
        starts, places = self.places_of(groups)
        return Groups(starts, self.members[places])

    def places_of(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `starts` of some of the groups, and where in `members` their members are."""
        firsts, starts = self.starts[groups], np.zeros(len(groups) + 1, np.int64)
        sizes = self.starts[groups + 1] - firsts
        sizes.cumsum(out=starts[1:])
        return starts, np.arange(starts[-1]) + (firsts - starts[:-1]).repeat(sizes)

    def followed_by(self, other: Groups) -> Groups:
        starts = np.concatenate([self.starts, self.starts[-1] + other.starts[1:]])
        return Groups(starts, np.concatenate([self.members, other.members]))

    def are_disjoint(self) -> bool:
        return bool(np.bincount(self.members).max(initial=0) <= 1)


NO_GROUPS = Groups(np.zeros(1, np.int64), np.zeros(0, np.int64))


def are_labels(groups: Any) -> bool:
    return len(groups) > 0 and np.isscalar(next(iter(groups)))


@compiled_in_place
def _scatter(
    starts: np.ndarray, members: np.ndarray, cursors: np.ndarray, owners: np.ndarray
) -> None:
    for group in range(len(starts) - 1):
        for place in range(starts[group], starts[group + 1]):
            owners[cursors[members[place]]] = group
            cursors[members[place]] += 1
