"""Segments by length alone. Lengths are in seconds, or in frames if the clock is untimed."""

import heapq
import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import Clock
from submodsum.timeline import DECIMALS


def uniform(clock: Clock, length: float) -> list[int]:
    """A cut at the frame nearest to each multiple of `length`. The last segment is what is left.

    >>> uniform(Clock(10), 4)
    [4, 8]
    """
    _check_length(length)
    starts = clock.seconds(np.arange(clock.n_frames + 1))
    middles = (starts[:-1] + starts[1:]) / 2
    passed = np.ceil((middles / length).round(DECIMALS))
    return (np.flatnonzero(np.diff(passed)) + 1).tolist()


def split_long(cuts: Iterable[int], clock: Clock, longest: float) -> list[int]:
    """Divide each segment that is longer than `longest` evenly. A frame is never divided.

    >>> split_long([2], Clock(11), 4)
    [2, 5, 8]
    """
    _check_length(longest)
    starts = clock.seconds(np.arange(clock.n_frames + 1))
    result = []
    for start, end in pairwise(_edges(cuts, clock)):
        while end - start > 1 and (left := _between(starts[start], starts[end])) > longest:
            result.append(start)
            piece = left / math.ceil(round(left / longest, DECIMALS))
            cut = int(clock.frames(starts[start] + piece))
            if _between(starts[start], starts[cut]) > longest:
                cut -= 1
            start = min(max(cut, start + 1), end - 1)
        result.append(start)
    return result[1:]


def merge_short(cuts: Iterable[int], clock: Clock, shortest: float) -> list[int]:
    """Join each segment shorter than `shortest` to its shorter neighbour, the shortest first.

    >>> merge_short([5, 6, 9], Clock(14), 3)
    [5, 9]
    """
    _check_length(shortest)
    edges = _edges(cuts, clock)
    time = dict(zip(edges, clock.seconds(edges).tolist(), strict=True))
    following = dict(pairwise(edges))
    preceding = {end: start for start, end in following.items()}

    def length(start: int | None, end: int | None) -> float:
        return math.inf if start is None or end is None else _between(time[start], time[end])

    waiting = sorted((length(start, end), start, end) for start, end in following.items())
    while len(following) > 1 and waiting[0][0] < shortest:
        _, start, end = heapq.heappop(waiting)
        if following.get(start) == end:
            backward = length(preceding.get(start), start) <= length(end, following.get(end))
            gone = start if backward else end
            start, end = preceding.pop(gone), following.pop(gone)
            following[start], preceding[end] = end, start
            heapq.heappush(waiting, (length(start, end), start, end))
    return sorted(following)[1:]


def _between(start: float, end: float) -> float:
    return round(float(end - start), DECIMALS)


def _edges(cuts: Iterable[int], clock: Clock) -> list[int]:
    edges = [0, *map(int, cuts), clock.n_frames]
    if any(start >= end for start, end in pairwise(edges)):
        raise SubmodsumError(f"Cuts must rise, and lie from frame 1 to {clock.n_frames - 1}.")
    return edges


def _check_length(length: float) -> None:
    if not 10**-DECIMALS <= length < math.inf:
        raise SubmodsumError(f"A segment cannot last {length}. Give a length above 0.")
