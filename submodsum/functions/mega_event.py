"""Events that are worth more whole than in parts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_count, as_numbers
from submodsum.functions.groups import Groups, are_labels, numbered
from submodsum.functions.labels import aligned, labels_of
from submodsum.functions.linear import Choices, Programme
from submodsum.functions.state import LinkedState, link_compiled


class MegaEventContinuity(CompiledFunction):
    """f(X) = sum over events e of ratings[e] * (items of e in X) ** 2. It is supermodular.

    `events` is the event of each item (-1 for none), or the members of each event along with `n`.
    `ratings` is in the order of the sorted events, or a mapping from event to rating.

    >>> MegaEventContinuity([0, 0, -1, 1], ratings=[10, 4])([0, 1, 3])
    44.0
    """

    is_monotone = True

    def __init__(self, events: Any, ratings: ArrayLike, n: int | None = None) -> None:
        if n is None and not are_labels(events):
            raise SubmodsumError("Events that are lists of members need n, the number of items.")
        self.n, names = len(events) if n is None else as_count(n, "n", 0), None
        if n is None:
            self.labels = labels_of(events)
            events = aligned(events, self.labels, "events")
        if labels_of(ratings) is not None and are_labels(events):
            events, names = numbered(events)
        self.events = self.synergies = Groups.of(events, self.n, "events")
        self.ratings = as_numbers(ratings, "ratings", len(self.events), labels=names)
        if not self.events.are_disjoint():
            shared = np.bincount(self.events.members).argmax()
            raise SubmodsumError(f"Item {shared} is in several events. Events must not overlap.")
        # Items outside events share one more event, which is rated 0.
        self._event_of = np.full(self.n, len(self.events))
        self._event_of[self.events.members] = self.events.owners
        self._ratings = np.append(self.ratings, 0.0)

    def value(self, chosen: np.ndarray) -> float:
        counts = np.bincount(self._event_of[chosen], minlength=len(self._ratings))
        return (self._ratings * counts**2).sum()

    def link(self, capacity: int) -> LinkedState:
        counts = np.zeros(len(self._ratings))
        return link_compiled(self.n, _EventCounts(self._event_of, self._ratings, counts))

    def _options(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each event and each count from 1 to its size: the event, the count, the value."""
        events = self.events.owners
        counts = np.arange(1, len(events) + 1) - self.events.starts[events]
        return events, counts, self.ratings[events] * counts**2

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        events, counts, values = self._options()
        has_count = programme.add_variables(weight * values, binary=True)
        one_count = programme.add_rows(np.ones(len(self.events)))
        enough_chosen = programme.add_rows(np.zeros(len(self.events)))
        programme.add_entries(one_count[events], has_count, 1)
        programme.add_entries(enough_chosen[events], has_count, counts)
        programme.add_entries(enough_chosen[events], self.events.members, -1)

    def choices(self, costs: np.ndarray) -> Choices:
        events, _, values = self._options()
        cheapest_first = [np.sort(costs[members]).cumsum() for members in self.events]
        return Choices(events, np.concatenate([np.zeros(0), *cheapest_first]), values)


class _EventCounts(NamedTuple):
    event_of: np.ndarray
    ratings: np.ndarray
    counts: np.ndarray

    def gain(self, item: int) -> float:
        event = self.event_of[item]
        return self.ratings[event] * (2 * self.counts[event] + 1)

    def add(self, item: int) -> None:
        self.counts[self.event_of[item]] += 1

    def remove(self, item: int) -> None:
        self.counts[self.event_of[item]] -= 1
