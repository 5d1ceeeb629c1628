"""The dynamic programme under KTS: the least scatter of every prefix, in many columns at once.

table[t, j + step] = tolls[j] + min over s of (table[s, j] + scatter of rows s to t)

With step 1, column j splits a prefix into j segments. With step 0, it splits a prefix into any
number, at a toll for each. The Gram matrix is made in strips and never kept. A start is dropped
from a column once a later one is better, since it then stays so.
"""

from dataclasses import dataclass

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.jit import compiled
from submodsum.parallel import Progress

MAX_BYTES = 4 * 2**30
_STRIP = 160  # rows of the Gram matrix at a time
_GROUP = 8  # starts that are compared in one step, and dropped together


@dataclass(frozen=True)
class Splits:
    """The best split of all rows in each column."""

    costs: np.ndarray
    last_start: np.ndarray
    step: int

    def cuts(self, column: int) -> list[int]:
        cuts = [len(self.last_start) - 1]
        while cuts[-1]:
            cuts.append(int(self.last_start[cuts[-1], column]))
            column -= self.step
        return cuts[-2:0:-1]


def by_count(rows: np.ndarray, n_cuts: int, min_length: int, progress: Progress) -> Splits:
    """Column m has the least scatter with m cuts, for each m up to `n_cuts`."""
    return _sweep(rows, np.zeros(n_cuts + 1), 1, min_length, progress)


def by_toll(rows: np.ndarray, tolls: np.ndarray, min_length: int, progress: Progress) -> Splits:
    """Column j has the least scatter plus tolls[j] for each segment. Falling tolls are fastest."""
    return _sweep(rows, tolls, 0, min_length, progress)


def _sweep(
    rows: np.ndarray, tolls: np.ndarray, step: int, min_length: int, progress: Progress
) -> Splits:
    n, width = len(rows), len(tolls)
    if 12 * n * width > MAX_BYTES:
        raise SubmodsumError(
            f"KTS would need {12 * n * width / 2**30:.0f} GiB for {n} rows. Sample fewer rows, "
            "let the penalty choose the number of cuts, or use group LASSO."
        )
    table = np.full((n + _GROUP, width + step), np.inf)
    table[0, : 1 if step else width] = 0
    last_start = np.zeros((n + 1, width), np.int32)
    live_columns = np.full(n // _GROUP + 1, width)
    traces, sums = np.zeros(n), np.zeros(n)
    room = np.empty(_STRIP * (n + _GROUP))  # for every strip: fresh memory is slow to touch
    for top in range(0, n, _STRIP):
        bottom = min(top + _STRIP, n)
        left = _GROUP * int(np.argmax(live_columns > 0))
        shape = bottom - top, bottom - left + _GROUP
        strip = room[: shape[0] * shape[1]].reshape(shape)
        np.matmul(rows[top:bottom], rows[left:bottom].T, out=strip[:, :-_GROUP])
        _to_scatter(strip, top - left, traces[left:], sums[left:], min_length)
        _advance(table, last_start, live_columns, strip, top, left, tolls, step)
        # An end can stand in for older starts only once a segment fits after it.
        if (end := bottom + 1 - min_length) > top:
            _drop_starts(table, live_columns, strip[end - top - 1], end, left, min_length)
        progress(bottom, n)
    return Splits(table[n, step:].copy(), last_start, step)


@compiled
def _to_scatter(
    strip: np.ndarray, first: int, traces: np.ndarray, sums: np.ndarray, min_length: int
) -> None:
    """Turn Gram rows into the scatter from each start up to and including that row."""
    for i in range(len(strip)):
        row, last = strip[i], first + i
        own, across = row[last], 0.0
        for s in range(last, -1, -1):
            across += row[s]
            sums[s] += 2 * across - own
            traces[s] += own
            row[s] = traces[s] - sums[s] / (last + 1 - s)
        for s in range(max(last + 2 - min_length, 0), len(row)):
            row[s] = np.inf


@compiled
def _advance(
    table: np.ndarray,
    last_start: np.ndarray,
    live_columns: np.ndarray,
    strip: np.ndarray,
    top: int,
    left: int,
    tolls: np.ndarray,
    step: int,
) -> None:
    """Fill the table for the ends that a strip holds."""
    best = np.full((len(strip), len(tolls)), np.inf)
    recent = top - top % _GROUP
    for s in range(left, recent, _GROUP):  # in this order a group's rows stay in the cache
        for i in range(len(strip)):
            width = live_columns[s // _GROUP]
            _try_group(table, s, strip[i], s - left, width, best[i], last_start[top + i + 1])
    for i in range(len(strip)):
        end = top + i + 1
        for s in range(recent, end, _GROUP):
            _try_group(table, s, strip[i], s - left, len(tolls), best[i], last_start[end])
        for j in range(len(tolls)):
            group, least = last_start[end, j], np.inf
            for s in range(max(group, left), min(group + _GROUP, end)):
                cost = table[s, j] + strip[i, s - left]
                if cost < least:
                    last_start[end, j], least = s, cost
            table[end, j + step] = least + tolls[j]


@compiled
def _try_group(
    table: np.ndarray,
    s: int,
    scatter: np.ndarray,
    at: int,
    width: int,
    best: np.ndarray,
    group: np.ndarray,
) -> None:
    """Written out for eight starts, so that the loop over columns uses vector instructions."""
    a, b, c, d = scatter[at], scatter[at + 1], scatter[at + 2], scatter[at + 3]
    e, f, g, h = scatter[at + 4], scatter[at + 5], scatter[at + 6], scatter[at + 7]
    for j in range(width):
        cost = min(
            min(table[s, j] + a, table[s + 1, j] + b),
            min(table[s + 2, j] + c, table[s + 3, j] + d),
            min(table[s + 4, j] + e, table[s + 5, j] + f),
            min(table[s + 6, j] + g, table[s + 7, j] + h),
        )
        group[j] = s if cost < best[j] else group[j]
        best[j] = min(best[j], cost)


@compiled
def _drop_starts(
    table: np.ndarray,
    live_columns: np.ndarray,
    scatter: np.ndarray,
    end: int,
    left: int,
    min_length: int,
) -> None:
    for first in range(left, end - min_length - _GROUP + 2, _GROUP):
        live = 0
        for s in range(first, first + _GROUP):
            for j in range(live_columns[first // _GROUP] - 1, live - 1, -1):
                if table[s, j] < np.inf and table[s, j] + scatter[s - left] <= table[end, j]:
                    live = j + 1
                    break
        live_columns[first // _GROUP] = live
