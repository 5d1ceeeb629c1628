"""Count, pick and stack the rows of the user's data, in whichever form it has."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import is_sparse
from submodsum.functions.labels import is_pandas


def count_rows(rows: Any) -> int:
    if not (getattr(rows, "shape", None) or isinstance(rows, list | tuple)):
        raise SubmodsumError(
            f"Rows must be an array, a sparse matrix, a data frame or a list, not {rows!r:.60}."
        )
    return rows.shape[0] if is_sparse(rows) else len(rows)


def take_rows(rows: Any, items: np.ndarray) -> Any:
    if is_pandas(rows):
        return rows.iloc[items]
    if isinstance(rows, list | tuple):
        return [rows[item] for item in items]
    return (rows.tocsr() if is_sparse(rows) else rows)[items]


def stack_rows(tables: Sequence[Any]) -> Any:
    """One table after the other. Data frames must have the same columns, in any order."""
    tables = [table for table in tables if count_rows(table)] or tables[-1:]
    if all(isinstance(table, list | tuple) for table in tables):
        return [row for table in tables for row in table]
    are_frames = all(is_pandas(table) and table.ndim == 2 for table in tables)
    layouts = {frozenset(t.columns) if are_frames else np.shape(t)[1:] for t in tables}
    if len(layouts) > 1:
        first, second, *_ = (list(layout) for layout in layouts)
        raise SubmodsumError(f"All rows need the same columns, but got {first} and {second}.")
    if all(map(is_pandas, tables)):
        import pandas

        return pandas.concat(tables)
    if any(map(is_sparse, tables)):
        from scipy import sparse

        return sparse.vstack([sparse.csr_array(table) for table in tables], "csr")
    return np.concatenate(tables)
