"""F1 by duration between summaries that are lists of units, or rows of (start, end)."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from submodsum.functions.checks import as_items
from submodsum.metrics.frames import leave_one_out
from submodsum.metrics.layout import chosen_before, join_intervals

Summaries = Sequence[Iterable[int]]


def f1_table(summaries: Summaries, references: Summaries, durations: np.ndarray) -> np.ndarray:
    """The F1 of each summary (a row) with each reference (a column), from 0 to 1.

    >>> f1_table([[0, 1]], [[1], [2]], np.array([2.0, 1.0, 1.0])).tolist()
    [[0.5, 0.0]]
    """
    lengths = np.asarray(durations, float)
    filled, starts, units = _flatten(references, len(lengths))
    theirs = np.add.reduceat(lengths.take(units), starts)
    table = np.zeros((len(summaries), len(references)))
    for row, summary in zip(table, summaries, strict=True):
        chosen, ours = as_items(summary, len(lengths), "the summary"), np.zeros(len(lengths))
        ours[chosen] = lengths[chosen]
        row[filled] = 2 * np.add.reduceat(ours.take(units), starts) / (ours.sum() + theirs)
    return table


def _flatten(references: Summaries, n_units: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The references that have units, where each one's start, and those units, end to end."""
    parts = [r if isinstance(r, np.ndarray) else np.array(list(r)) for r in references]
    sizes = np.fromiter(map(len, parts), np.intp, len(parts))
    filled = np.flatnonzero(sizes)
    joined: Iterable[int] = []
    if len(filled):
        joined = np.concatenate([parts[k] for k in filled.tolist()])
    units, starts = as_items(joined, n_units, "a reference"), (sizes.cumsum() - sizes)[filled]
    rises = units[1:] > units[:-1]
    rises[starts[1:] - 1] = True
    if not rises.all():  # a unit may be listed twice
        return _flatten([np.unique(part) for part in parts], n_units)
    return filled, starts, units


def interval_f1_table(
    summaries: Sequence[ArrayLike], references: Sequence[ArrayLike]
) -> np.ndarray:
    """`f1_table` for intervals, which need not keep to the boundaries of any units.

    >>> interval_f1_table([[[0, 3]]], [[[2, 3]], [[3, 4]]]).tolist()
    [[0.5, 0.0]]
    """
    ours = [join_intervals(summary) for summary in summaries]
    bounds, owners = np.concatenate(ours), np.repeat(np.arange(len(ours)), list(map(len, ours)))
    edges, places = np.unique(bounds, return_inverse=True)
    lengths = np.bincount(owners, np.diff(bounds).ravel(), len(ours))
    table = np.zeros((len(ours), len(references)))
    for column, reference in zip(table.T, map(join_intervals, references), strict=True):
        shared = np.diff(chosen_before(edges, reference)[places.reshape(-1, 2)]).ravel()
        both = lengths + np.diff(reference).sum()
        np.divide(2 * np.bincount(owners, shared, len(ours)), both, out=column, where=both > 0)
    return table.clip(0, 1)


def overlap_measures(
    summaries: Summaries, references: Summaries | None, durations: np.ndarray
) -> list[dict[str, float]]:
    """AF1 and MF1 in percent: the mean and the maximum over the references.

    Without references, each summary is held against the others.
    """
    table = f1_table(summaries, summaries if references is None else references, durations)
    table = leave_one_out(table) if references is None else table
    return [{"AF1": 100 * float(row.mean()), "MF1": 100 * float(row.max())} for row in table]
