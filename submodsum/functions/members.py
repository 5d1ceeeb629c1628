"""The chosen items as a list that compiled states keep: its length first, then the items."""

import numpy as np

from submodsum.jit import inlined, spliced


def empty_list(capacity: int) -> np.ndarray:
    return np.zeros(capacity + 1, np.int64)


@spliced
def listed(chosen: np.ndarray) -> np.ndarray:
    return chosen[1 : chosen[0] + 1]


@inlined
def append(chosen: np.ndarray, item: int) -> None:
    chosen[0] += 1
    chosen[chosen[0]] = item


@inlined
def discard(chosen: np.ndarray, item: int) -> int:
    """Take a listed item out, keeping the order of the rest, and return its position."""
    place = chosen[0]
    while place > 1 and chosen[place] != item:
        place -= 1
    for later in range(place, chosen[0]):
        chosen[later] = chosen[later + 1]
    chosen[0] -= 1
    return place - 1


@inlined
def copy(source: np.ndarray, target: np.ndarray) -> None:
    for k in range(source[0] + 1):
        target[k] = source[k]
