"""A function of its own for each cluster."""

from collections.abc import Callable
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction
from submodsum.functions.custom import as_function
from submodsum.functions.groups import Groups
from submodsum.functions.labels import labels_of
from submodsum.functions.routed import link_routed
from submodsum.functions.state import LinkedState
from submodsum.functions.tables import count_rows, take_rows


class PerCluster(CompiledFunction):
    """f(X) = sum over clusters of make_function(the cluster's rows)(its chosen items).

    `clusters` is a label for each row (-1 for none), or the members of each cluster, which may then
    overlap. Only pairs within a cluster are compared, which saves time and memory.

    >>> from submodsum import FeatureBased
    >>> PerCluster(FeatureBased, [[4], [5], [16]], clusters=["a", "a", "b"])([0, 1, 2])
    7.0
    """

    def __init__(self, make_function: Callable[[Any], Any], rows: Any, clusters: Any) -> None:
        self.n, self.labels = count_rows(rows), labels_of(rows)
        groups = Groups.of(clusters, self.n, "clusters", self.labels)
        self.clusters = groups.select(np.flatnonzero(groups.sizes))
        self.parts = [as_function(make_function(take_rows(rows, c))) for c in self.clusters]
        for part, members in zip(self.parts, self.clusters, strict=True):
            if part.n != len(members):
                raise SubmodsumError(f"make_function gave {part!r} for {len(members)} rows.")
            self.excluded |= set(members[list(part.excluded)].tolist())
        self.is_submodular = all(part.is_submodular for part in self.parts)
        self.is_monotone = all(part.is_monotone for part in self.parts)
        self.fills_budget = any(part.fills_budget for part in self.parts)

    @property
    def is_compiled(self) -> bool:
        return all(part.is_compiled for part in self.parts)

    def value(self, chosen: np.ndarray) -> float:
        is_chosen = np.zeros(self.n, bool)
        is_chosen[chosen] = True
        return sum(
            part(np.flatnonzero(is_chosen[members]).tolist())
            for part, members in zip(self.parts, self.clusters, strict=True)
        )

    def gain_work(self, capacity: int) -> float:
        return max((part.gain_work(min(capacity, part.n)) for part in self.parts), default=1)

    def link(self, capacity: int) -> LinkedState:
        states = [part.link(min(capacity, part.n)) for part in self.parts]
        places = np.arange(len(self.clusters.members)) - self.clusters.starts[self.clusters.owners]
        return link_routed(self.n, states, [1.0] * len(states), self.clusters, places)
