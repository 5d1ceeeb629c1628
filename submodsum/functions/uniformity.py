"""How evenly the chosen items spread over time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_amount, as_numbers
from submodsum.functions.labels import labels_of
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined, inner


class TemporalUniformity(CompiledFunction):
    """f(X) = sum over all items of max(0, 1 - the time to the nearest chosen item / reach).

    This is facility location on a line, in memory that grows with n alone. `reach` is by default
    the whole span. A shorter one, such as twice the gap of an even summary, tells even from uneven
    more sharply. `weights`, such as durations, say how much each item counts.

    >>> TemporalUniformity([0, 1, 2, 3, 4])([2])
    3.5
    """

    is_submodular = is_monotone = True

    def __init__(
        self, times: ArrayLike, reach: float | None = None, weights: ArrayLike | None = None
    ) -> None:
        self.labels = labels_of(times)
        moments = as_numbers(times, "times", signed=True, labels=self.labels)
        self.n = len(moments)
        moments = moments - (moments.min() if self.n else 0)
        self.reach = (moments.max(initial=0) or 1.0) if reach is None else as_amount(reach, "reach")
        if not self.reach:
            raise SubmodsumError("reach is 0, but must be above 0.")
        self._times = moments / self.reach
        weights = np.ones(self.n) if weights is None else weights
        self._weights = as_numbers(weights, "weights", self.n, labels=self.labels)

    def value(self, chosen: np.ndarray) -> float:
        posts = np.concatenate([[-np.inf], np.sort(self._times[chosen]), [np.inf]])
        after = np.searchsorted(posts, self._times)
        gaps = np.minimum(posts[after] - self._times, self._times - posts[after - 1])
        return self._weights @ np.maximum(1 - gaps, 0)

    def gain_work(self, capacity: int) -> float:
        return 1000  # a dozen binary searches

    def link(self, capacity: int) -> LinkedState:
        order = self._times.argsort()
        line, weights = self._times[order], self._weights[order]
        totals = np.append(0, weights.cumsum()), np.append(0, (weights * line).cumsum())
        posts = np.append(-np.inf, np.full(capacity + 1, np.inf))
        return link_compiled(self.n, _Posts(self._times, line, *totals, posts, np.full(1, 2)))


class _Posts(NamedTuple):
    times: np.ndarray  # in units of the reach
    line: np.ndarray  # the same, ascending
    masses: np.ndarray  # running sums along the line, of weights
    moments: np.ndarray  # and of weight * time
    posts: np.ndarray  # the chosen times, ascending, between two infinities
    size: np.ndarray  # one number: how many posts there are

    def gain(self, item: int) -> float:
        time = self.times[item]
        place = _rank(self.posts, self.size[0], time)
        before, after = self.posts[place - 1], self.posts[place]
        if after == time:
            return 0.0
        split = _between(self, before, time) + _between(self, time, after)
        return max(split - _between(self, before, after), 0.0)

    def add(self, item: int) -> None:
        place = self.size[0]
        while self.posts[place - 1] > self.times[item]:
            self.posts[place] = self.posts[place - 1]
            place -= 1
        self.posts[place] = self.times[item]
        self.size[0] += 1

    def remove(self, item: int) -> None:
        self.size[0] -= 1
        for place in range(_rank(self.posts, self.size[0], self.times[item]), self.size[0]):
            self.posts[place] = self.posts[place + 1]


@inner
def _between(state: _Posts, before: float, after: float) -> float:
    """The value of the items from one post up to the next."""
    line, masses, moments, n = state.line, state.masses, state.moments, len(state.line)
    middle, total = (before + after) / 2, 0.0
    if before > -np.inf:
        first, end = _rank(line, n, before), _rank(line, n, min(middle, before + 1))
        total += (1 + before) * (masses[end] - masses[first]) - (moments[end] - moments[first])
    if after < np.inf:
        first, end = _rank(line, n, max(middle, after - 1)), _rank(line, n, after)
        total += (1 - after) * (masses[end] - masses[first]) + (moments[end] - moments[first])
    return total


@inlined
def _rank(ascending: np.ndarray, count: int, value: float) -> int:
    """How many of the first `count` numbers are below the value."""
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ascending[np.uint64(middle)] < value else (low, middle)
    return low
