"""How alike two units are, by their concepts."""

import itertools
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from submodsum.errors import SubmodsumError

MAX_CELLS = 2**30


def concept_overlap(
    first: Sequence[Collection[Hashable]], second: Sequence[Collection[Hashable]]
) -> np.ndarray:
    """The IoU of each set in `first` (a row) with each in `second`; 0 where both are empty.

    >>> concept_overlap([{"car", "sky"}], [{"car"}, set()]).tolist()
    [[0.5, 0.0]]
    """
    marks = concept_marks([*first, *second])
    return overlap_of_marks(marks[: len(first)], marks[len(first) :])


def concept_marks(sets: Sequence[Collection[Hashable]]) -> np.ndarray:
    """A row for each set, with a 1 in the column of each of its concepts."""
    columns: dict[Hashable, int] = {}
    entries = [columns.setdefault(c, len(columns)) for c in itertools.chain.from_iterable(sets)]
    _refuse_too_many(len(sets), len(columns))
    marks = np.zeros((len(sets), len(columns)), np.float32)
    marks[np.repeat(np.arange(len(sets)), [len(concepts) for concepts in sets]), entries] = 1
    return marks


def overlap_of_marks(first: np.ndarray, second: np.ndarray, dtype: type = float) -> np.ndarray:
    _refuse_too_many(len(first), len(second))
    shared = (first @ second.T).astype(dtype, copy=False)
    union = first.sum(axis=1)[:, None] + second.sum(axis=1)
    union -= shared
    return np.divide(shared, np.maximum(union, 1, out=union), out=shared)


def _refuse_too_many(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise SubmodsumError(
            f"Comparing these units by their concepts needs a table of {rows:,} by {columns:,}, "
            f"and the limit is {MAX_CELLS:,} cells. Split the video, or use longer units."
        )
