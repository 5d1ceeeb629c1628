"""Frames come in long runs on which nobody changes their mind. Metrics work on the runs."""

import numpy as np


def merge_runs(*tables: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """Keep one column for each run on which all tables are constant, and the runs' lengths.

    >>> [merged], lengths = merge_runs(np.array([[1, 1, 1, 2], [0, 0, 5, 5]]))
    >>> merged.tolist(), lengths.tolist()
    ([[1, 1, 2], [0, 5, 5]], [2, 1, 1])
    """
    n = tables[0].shape[1]
    starts_run = np.arange(n) == 0
    for table in tables:
        starts_run[1:] |= (table[:, 1:] != table[:, :-1]).any(axis=0)
    starts = np.flatnonzero(starts_run)
    return [table[:, starts] for table in tables], np.diff(starts, append=n)
