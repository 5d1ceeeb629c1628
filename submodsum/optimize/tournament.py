"""A priority queue over fixed slots, in which any slot's key can change.

It is a binary tree in an array. Leaves hold the slots, and every other node the better of its
children. Ties go to the lowest slot.
"""

from typing import NamedTuple

import numpy as np

from submodsum.jit import inlined


class Tournament(NamedTuple):
    keys: np.ndarray
    winners: np.ndarray

    @classmethod
    def of_size(cls, slots: int) -> "Tournament":
        width = 1 << max(slots - 1, 0).bit_length()
        return cls(
            np.full(width, -np.inf), np.concatenate([np.zeros(width, int), np.arange(width)])
        )


@inlined
def leader(queue: Tournament) -> int:
    return queue.winners[1]


@inlined
def set_key(queue: Tournament, slot: int, key: float) -> None:
    queue.keys[slot] = key
    node = (len(queue.keys) + slot) >> 1
    while node:
        _play(queue, node)
        node >>= 1


@inlined
def replay(queue: Tournament) -> None:
    """Restore the order after many keys were written directly."""
    for node in range(len(queue.keys) - 1, 0, -1):
        _play(queue, node)


@inlined
def _play(queue: Tournament, node: int) -> None:
    # Unsigned indices spare the check for negative ones, which would double the time here.
    left, right = queue.winners[np.uint64(2 * node)], queue.winners[np.uint64(2 * node + 1)]
    is_left = queue.keys[np.uint64(left)] >= queue.keys[np.uint64(right)]
    queue.winners[np.uint64(node)] = left if is_left else right
