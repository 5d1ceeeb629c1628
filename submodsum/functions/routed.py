"""A weighted sum of states, each over some of the items and with its own numbers for them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from submodsum.functions.groups import Groups
from submodsum.functions.handles import add, gain, remove
from submodsum.functions.state import LinkedState, link_compiled


def link_routed(
    n: int,
    parts: Sequence[LinkedState],
    weights: Sequence[float],
    members: Groups,
    inner_items: np.ndarray,
) -> LinkedState:
    """Part g hears of the items in group g of `members`, under the numbers in `inner_items`."""
    owners, order = members.owners, members.members.argsort(kind="stable")
    handles = np.array([part.handle for part in parts], np.int64)
    starts = np.append(0, np.bincount(members.members, minlength=n).cumsum())
    routes = handles[owners[order]], inner_items[order], np.array(weights, float)[owners[order]]
    return link_compiled(n, _Routes(starts, *routes), parts)


class _Routes(NamedTuple):
    starts: np.ndarray  # by item, into the others
    parts: np.ndarray
    inner_items: np.ndarray
    weights: np.ndarray

    def gain(self, item: int) -> float:
        total = 0.0
        for k in range(self.starts[item], self.starts[item + 1]):
            total += self.weights[k] * gain(self.parts[k], self.inner_items[k])
        return total if total < np.inf else -np.inf  # a difference of infinities means nothing

    def add(self, item: int) -> None:
        for k in range(self.starts[item], self.starts[item + 1]):
            add(self.parts[k], self.inner_items[k])

    def remove(self, item: int) -> None:
        for k in range(self.starts[item], self.starts[item + 1]):
            remove(self.parts[k], self.inner_items[k])
