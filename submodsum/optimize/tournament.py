"""A priority queue over fixed slots, in which any slot's key can change.

It is a binary tree in an array. Leaves hold the slots, and every other node the better of its
children. Ties go to the lowest slot.
"""

from typing import NamedTuple

import numpy as np

from submodsum.jit import inlined


class Tournament(NamedTuple):
    keys: np.ndarray  # by slot: the leaves of `best`
    best: np.ndarray  # by node: its winner's key
    winners: np.ndarray

    @classmethod
    def of_size(cls, slots: int) -> "Tournament":
        width = 1 << max(slots - 1, 0).bit_length()
        best = np.full(2 * width, -np.inf)
        return cls(best[width:], best, np.arange(-width, width))


@inlined
def leader(queue: Tournament) -> int:
    return queue.winners[1]


@inlined
def set_key(queue: Tournament, slot: int, key: float) -> None:
    # The winner is carried up, so no level waits for memory. Unsigned indices spare the check for
    # negative ones, which would double the time here.
    one, node, winner = np.uint64(1), np.uint64(len(queue.keys) + slot), np.int64(slot)
    queue.best[node] = key
    while node > one:
        rival_key, rival = queue.best[node ^ one], queue.winners[node ^ one]
        is_beaten = (rival_key > key) | ((rival_key == key) & (node & one == one))
        key, winner = max(key, rival_key), winner ^ ((winner ^ rival) & -np.int64(is_beaten))
        node >>= one
        queue.best[node], queue.winners[node] = key, winner


@inlined
def replay(queue: Tournament) -> None:
    """Restore the order after many keys were written directly."""
    for node in range(len(queue.keys) - 1, 0, -1):
        left, right = np.uint64(2 * node), np.uint64(2 * node + 1)
        better = left + np.uint64(queue.best[left] < queue.best[right])
        queue.best[np.uint64(node)] = queue.best[better]
        queue.winners[np.uint64(node)] = queue.winners[better]
