"""From a set of concepts for each item to the sparse rows of a matrix of 0 and 1."""

import functools
import itertools
import operator
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.labels import Labels
from submodsum.functions.rows import Rows


def are_sets(data: Any) -> bool:
    """Whether this is a collection of concepts for each item, as opposed to a matrix."""
    return not hasattr(data, "shape") or len(data.shape) == 1


def incidence(sets: Any, name: str) -> tuple[Rows, Labels]:
    """A row of ones for each set, and each column's concept unless concepts are column numbers."""
    try:
        given = list(sets.values() if isinstance(sets, Mapping) else sets)
        sets = [s if type(s) is set else _distinct(s) for s in given]
    except TypeError as error:
        raise SubmodsumError(f"{name} needs a set of concepts for each item: {error}") from error
    if given and all(s <= {0, 1} for s in sets) and min(map(operator.length_hint, given)) > 2:
        raise SubmodsumError(f"{name} has lists of 0 and 1. Pass a matrix as numpy.array({name}).")
    starts = np.frombuffer(struct.pack(f"{len(sets) + 1}q", 0, *map(len, sets)), np.int64).cumsum()
    columns, concepts = _as_columns(sets, int(starts[-1])), None
    if columns is None:
        # Sorted, because the order within a set of strings differs from one process to the next.
        concepts = sorted(set().union(*sets), key=repr)
        index = {concept: column for column, concept in enumerate(concepts)}
        ordered = (sorted(map(index.__getitem__, concepts_of)) for concepts_of in sets)
        columns = np.fromiter(itertools.chain.from_iterable(ordered), np.int32, starts[-1])
    return Rows(starts, columns, np.ones(len(columns)), int(columns.max(initial=-1)) + 1), concepts


def _distinct(concepts: Any) -> Any:
    if isinstance(concepts, str):
        raise TypeError(f"{concepts!r} is text, so split it or put it in a set")
    return set(concepts.tolist() if isinstance(concepts, np.ndarray) else concepts)


def _as_columns(sets: list[Any], count: int) -> np.ndarray | None:
    """The concepts, if all are whole numbers that are small enough to be column numbers."""
    flat: list[Any] = functools.reduce(operator.iadd, sets, [])
    try:
        columns = np.frombuffer(struct.Struct(f"{count}i").pack(*flat), np.int32)
    except struct.error:
        return None
    return columns if columns.view(np.uint32).max(initial=0) < 100 * count + 10**6 else None
