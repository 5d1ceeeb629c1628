"""The user's own names for the items: a data frame's row labels, or a graph's nodes."""

import itertools
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError

Labels = Sequence[Any] | None


def is_graph(value: Any) -> bool:
    # Whoever has such a value has imported its library; the others need not wait for it.
    return isinstance(value, getattr(sys.modules.get("networkx"), "Graph", ()))


def is_pandas(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return isinstance(value, (getattr(pandas, "DataFrame", ()), getattr(pandas, "Series", ())))


def labels_of(data: Any, axis: int = 0) -> Labels:
    """The names along one axis of the data, or None if they are just the positions."""
    if isinstance(data, np.ndarray):
        return None
    if is_graph(data) or isinstance(data, Mapping):
        return list(data)
    if not is_pandas(data) or axis >= data.ndim:
        return None
    index = data.axes[axis]
    return None if index.equals(sys.modules["pandas"].RangeIndex(len(index))) else index.tolist()


def common_labels(several: Iterable[Labels]) -> Labels:
    """The labels that terms share. Terms without any go by position."""
    given = [labels for labels in several if labels is not None]
    for first, labels in itertools.pairwise(given):
        if labels is not first and labels != first:
            place = next(k for k, (a, b) in enumerate(zip(first, labels, strict=True)) if a != b)
            raise SubmodsumError(
                f"Item {place} is {first[place]!r} in one term and {labels[place]!r} in another. "
                "Put the rows of all terms in one order."
            )
    return given[0] if given else None


def aligned(values: Any, labels: Labels, name: str) -> Any:
    """Values by label (a mapping or a Series) in the order of the items. Others are left alone."""
    is_mapping = isinstance(values, Mapping)
    if not is_mapping and (labels is None or labels_of(values) in (None, labels)):
        return values
    by_label = dict(values.items())
    if len(by_label) < len(values):
        raise SubmodsumError(f"The labels of {name} repeat. Pass an array in the items' order.")
    try:
        return [by_label[label] for label in labels or range(len(values))]
    except KeyError as error:
        raise SubmodsumError(f"{name} has nothing for the item {error.args[0]!r}.") from error
