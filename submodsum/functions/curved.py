"""A state whose value is a curve of another state's value and of the number of items."""

import math
from typing import NamedTuple

import numpy as np

from submodsum.functions.handles import add, add_gains_to, gain, remove
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined

AT_MOST, EXPONENTIAL, PAIR_MEAN = range(3)
BATCH = 64


def link_curved(n: int, part: LinkedState, curve: int, level: float) -> LinkedState:
    """With v what the chosen add to the part's value, and m their number, the curves are:

    - `AT_MOST`: min(v, level);
    - `EXPONENTIAL`: exp(v - level), and 0 for the empty set;
    - `PAIR_MEAN`: level + v / (m * (m - 1)), and 0 without a pair.
    """
    fields = _Curved(part.handle, curve, float(level), np.zeros(2), np.empty(BATCH))
    return link_compiled(n, fields, [part])


class _Curved(NamedTuple):
    part: int
    curve: int
    level: float
    reached: np.ndarray  # v and m
    part_gains: np.ndarray  # scratch

    def gain(self, item: int) -> float:
        return _rise(self, gain(self.part, item), self.reached[0], self.reached[1])

    def add_gains_to(self, weight: float, items: np.ndarray, totals: np.ndarray) -> None:
        value, count = self.reached[0], self.reached[1]
        for first in range(0, len(items), BATCH):
            batch, sums = items[first : first + BATCH], totals[first:]
            self.part_gains[:] = 0.0
            add_gains_to(self.part, 1.0, batch, self.part_gains)
            for k in range(len(batch)):
                sums[k] += weight * _rise(self, self.part_gains[k], value, count)

    def add(self, item: int) -> None:
        self.reached[0] += gain(self.part, item)
        self.reached[1] += 1
        add(self.part, item)

    def remove(self, item: int) -> None:
        remove(self.part, item)
        self.reached[1] -= 1
        self.reached[0] = self.reached[0] - gain(self.part, item) if self.reached[1] else 0.0


@inlined
def _rise(state: _Curved, gained: float, value: float, count: float) -> float:
    if state.curve == AT_MOST:
        room = state.level - value
        return min(gained, room) if room > 0 else min(gained - room, 0.0)
    return _height(state, value + gained, count + 1) - _height(state, value, count)


@inlined
def _height(state: _Curved, value: float, count: float) -> float:
    if state.curve == EXPONENTIAL:
        return math.exp(value - state.level) if count else 0.0
    return state.level + value / (count * (count - 1)) if count > 1 else 0.0
