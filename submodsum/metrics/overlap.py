"""F1 by duration between summaries that are lists of units."""

from collections.abc import Iterable, Sequence

import numpy as np

from submodsum.functions.checks import as_items
from submodsum.metrics.frames import leave_one_out, weighted_f1

Summaries = Sequence[Iterable[int]]


def f1_table(summaries: Summaries, references: Summaries, durations: np.ndarray) -> np.ndarray:
    """The F1 of each summary (a row) with each reference (a column), from 0 to 1.

    >>> f1_table([[0, 1]], [[1], [2]], np.array([2.0, 1.0, 1.0])).tolist()
    [[0.5, 0.0]]
    """
    masks = np.zeros((len(summaries) + len(references), len(durations)), bool)
    for mask, units in zip(masks, [*summaries, *references], strict=True):
        mask[as_items(units, len(durations), "the summary")] = True
    used = masks.any(axis=0)
    masks = masks[:, used]
    return weighted_f1(masks[: len(summaries)], masks[len(summaries) :], durations[used])


def overlap_measures(
    summaries: Summaries, references: Summaries | None, durations: np.ndarray
) -> list[dict[str, float]]:
    """AF1 and MF1 in percent: the mean and the maximum over the references.

    Without references, each summary is held against the others.
    """
    table = f1_table(summaries, summaries if references is None else references, durations)
    table = leave_one_out(table) if references is None else table
    return [{"AF1": 100 * float(row.mean()), "MF1": 100 * float(row.max())} for row in table]
