"""The best few items of each cluster."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_count, as_numbers
from submodsum.functions.groups import Groups
from submodsum.functions.labels import labels_of
from submodsum.functions.linear import Choices, Programme
from submodsum.functions.state import LinkedState, link_compiled


class ClusteredDiversity(CompiledFunction):
    """f(X) = sum over clusters of the k highest scores among their chosen items.

    `clusters` is a label for each item (-1 for none), or the members of each cluster, which may
    then overlap.

    >>> ClusteredDiversity([[0, 1], [1, 2]], scores=[5, 3, 1])([0, 1])
    8.0
    """

    is_submodular = is_monotone = True

    def __init__(self, clusters: Any, scores: ArrayLike, k: int = 1) -> None:
        self.labels = labels_of(scores)
        self.scores: np.ndarray = as_numbers(scores, "scores", labels=self.labels)
        self.n = len(self.scores)
        self.k: int = min(as_count(k, "k"), max(self.n, 1))
        self.clusters: Groups = Groups.of(clusters, self.n, "clusters", self.labels)
        self._clusters_of: Groups = self.clusters.inverted(self.n)

    def value(self, chosen: np.ndarray) -> float:
        memberships = self._clusters_of.select(chosen)
        clusters, scores = memberships.members, self.scores[chosen].repeat(memberships.sizes)
        order = np.lexsort((-scores, clusters))
        ranks = np.arange(len(order)) - np.searchsorted(clusters[order], clusters[order])
        return scores[order[ranks < self.k]].sum()

    def link(self, capacity: int) -> LinkedState:
        fields = _Ranking(
            self.scores,
            self._clusters_of.starts,
            self._clusters_of.members,
            self.k,
            bars=np.zeros(len(self.clusters)),
            ranked=np.empty(len(self.clusters.members)),
            firsts=self.clusters.starts,
            ends=self.clusters.starts.copy(),
        )
        return link_compiled(self.n, fields)

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        for members in self.clusters:
            programme.add_best_of(members, weight * self.scores[members], self.k)

    def choices(self, costs: np.ndarray) -> Choices | None:
        if self.k > 1 or not self.clusters.are_disjoint():
            return None
        members = self.clusters.members
        return Choices(self.clusters.owners, costs[members], self.scores[members])


class _Ranking(NamedTuple):
    scores: np.ndarray
    starts: np.ndarray  # by item, into `clusters`
    clusters: np.ndarray
    k: int
    bars: np.ndarray  # each cluster's k-th best chosen score, which a newcomer has to beat
    ranked: np.ndarray  # cluster c's chosen scores, descending, from firsts[c] to ends[c]
    firsts: np.ndarray
    ends: np.ndarray

    def gain(self, item: int) -> float:
        total = 0.0
        for m in range(self.starts[item], self.starts[item + 1]):
            total += max(self.scores[item] - self.bars[self.clusters[m]], 0.0)
        return total

    def add(self, item: int) -> None:
        for m in range(self.starts[item], self.starts[item + 1]):
            cluster = self.clusters[m]
            first, place = self.firsts[cluster], self.ends[cluster]
            while place > first and self.ranked[place - 1] < self.scores[item]:
                self.ranked[place] = self.ranked[place - 1]
                place -= 1
            self.ranked[place] = self.scores[item]
            self.ends[cluster] += 1
            if first + self.k <= self.ends[cluster]:
                self.bars[cluster] = self.ranked[first + self.k - 1]

    def remove(self, item: int) -> None:
        for m in range(self.starts[item], self.starts[item + 1]):
            cluster = self.clusters[m]
            self.ends[cluster] -= 1
            first, place = self.firsts[cluster], self.ends[cluster]
            carried = self.ranked[place]
            while place > first and carried != self.scores[item]:
                place -= 1
                carried, self.ranked[place] = self.ranked[place], carried
            is_full = first + self.k <= self.ends[cluster]
            self.bars[cluster] = self.ranked[first + self.k - 1] if is_full else 0.0
