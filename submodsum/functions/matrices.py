"""Take a matrix in any form (array, SciPy sparse, data frame, graph), and check it in one pass."""

import functools
from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.bands import over_bands
from submodsum.functions.checks import as_floats, check_values, is_sparse
from submodsum.functions.labels import is_graph
from submodsum.functions.memory import require_memory
from submodsum.jit import compiled_in_place

TILE = 64  # a tile and its mirror image fit in the processor's cache
BAND = 2**21  # entries, at least
ASYMMETRY = 1e-5  # relative; anything less is rounding


class Checked(NamedTuple):
    """A finite matrix of float32 or float64: an array with contiguous rows, or CSR."""

    matrix: Any
    row_sums: np.ndarray
    negative_sum: float  # of the negative entries

    @property
    def row_bounds(self) -> np.ndarray | None:
        """What no sum over a part of a row exceeds, however it is rounded."""
        return None if self.negative_sum else self.row_sums * (1 + 1e-9)


def as_matrix(values: Any, name: str, dense: bool = False) -> Any:
    """An array or a sparse matrix of floats, without a copy if it is one. Values are unchecked.

    In a graph's matrix, the edge from u to v is at [v, u].
    """
    if is_graph(values):
        import networkx

        values = networkx.to_scipy_sparse_array(values, dtype=float).T if values else np.eye(0)
    if is_sparse(values) and dense:
        rows, columns = values.shape
        what = f"{name}, as a dense {rows:,} x {columns:,} matrix,"
        require_memory(8 * rows * columns, what, "Use fewer items, or FacilityLocation.")
        values = values.toarray()
    if not is_sparse(values):
        values = as_floats(values, name)
    elif values.dtype not in (np.float32, np.float64):
        values = values.astype(float)
    if values.ndim != 2:
        raise SubmodsumError(f"{name} has the shape {values.shape}, but must be a matrix.")
    return values


def with_loops(graph: Any) -> Any:
    """A graph's matrix in which a node without a loop gets one, as heavy as the heaviest edge."""
    from scipy.sparse import csr_array, diags_array

    matrix = csr_array(as_matrix(graph, "graph"))
    heaviest = matrix.data.max(initial=0) or 1.0
    return matrix + diags_array(np.where(matrix.diagonal() == 0, heaviest, 0.0))


def by_rows(values: Any, name: str, signed: bool = True) -> Checked:
    matrix = as_matrix(values, name)
    return _survey(_row_major(matrix, name), matrix, name, signed)[0]


def by_columns(values: Any, name: str, signed: bool = True) -> Checked:
    """The transpose. A symmetric matrix is its own, which spares a copy."""
    matrix = as_matrix(values, name)
    if not is_sparse(matrix) and matrix.flags.c_contiguous and len(matrix) == matrix.shape[1]:
        checked, is_symmetric = _survey(matrix, matrix, name, signed)
        if is_symmetric:
            return checked
    return _survey(_row_major(matrix.T, name), matrix, name, signed)[0]


def as_symmetric(values: Any, name: str, dense: bool = False) -> Checked:
    matrix = as_matrix(values, name, dense)
    if matrix.shape[0] != matrix.shape[1]:
        raise SubmodsumError(
            f"{name} has the shape {matrix.shape}, but must be a square matrix. "
            "For rows of features, use from_features."
        )
    is_column_major = not is_sparse(matrix) and matrix.flags.f_contiguous
    rows = _row_major(matrix.T if is_column_major else matrix, name)
    checked, is_symmetric = _survey(rows, matrix, name, signed=True)
    if not is_symmetric:
        find = _first_sparse_asymmetry if is_sparse(rows) else _first_asymmetry
        row, column = find(rows)
        if row >= 0:
            matrix = rows if is_sparse(rows) else matrix
            raise SubmodsumError(
                f"{name} must be symmetric, but [{row}, {column}] is {matrix[row, column]:g} and "
                f"[{column}, {row}] is {matrix[column, row]:g}. Pass ({name} + {name}.T) / 2."
            )
    return checked


def as_distances(values: Any) -> np.ndarray:
    """A dense symmetric matrix that is not negative but for rounding."""
    if is_graph(values):
        raise SubmodsumError(
            "Edges alone leave most distances unknown. Pass networkx.floyd_warshall_numpy(graph), "
            "and name the items by .with_labels(graph)."
        )
    matrix, sums, negative_sum = as_symmetric(values, "distance", dense=True)
    if negative_sum < -1e-6 and matrix.min() < -1e-6:
        check_values(matrix, "distance", signed=False)
    if (own := matrix.trace()) > 1e-6 * len(matrix) and own * len(matrix) > sums.sum():
        raise SubmodsumError(
            "distance has its items farther from themselves than from each other, as similarities "
            "do. Pass 1 - similarity, or set its diagonal to 0."
        )
    return matrix


def _row_major(matrix: Any, name: str) -> Any:
    if is_sparse(matrix):
        from scipy.sparse import csr_array

        rows = csr_array(matrix)
        if not rows.has_canonical_format:
            rows = rows.copy()
            rows.sum_duplicates()
        return rows
    if matrix.flags.c_contiguous:
        return matrix
    what = f"A copy of {name} in the other memory order"
    require_memory(matrix.nbytes, what, "Build it in that order, as float32, or sparse.")
    rows = np.empty(matrix.shape, matrix.dtype)
    band = max(TILE, 2**14 // max(len(rows), 1))  # far quicker than one strided copy
    for left in range(0, matrix.shape[1], band):
        rows[:, left : left + band] = matrix[:, left : left + band]
    return rows


def _survey(rows: Any, as_given: Any, name: str, signed: bool) -> tuple[Checked, bool]:
    """Check the values, and tell whether a dense matrix is symmetric to about twelve digits.

    A matrix is symmetric if it acts alike from both sides on a random vector. That takes one pass
    in memory order, which is several times quicker than comparing it with its mirror image.
    """
    if is_sparse(rows):
        sums = rows @ np.ones(rows.shape[1])
        negative_sum, is_symmetric = float(rows.data[rows.data < 0].sum()), False
    else:
        sums, negative_sum, is_symmetric = _survey_dense(rows)
    if (negative_sum < 0 and not signed) or not np.isfinite(sums).all():
        check_values(as_given, name, signed)
    return Checked(rows, sums, negative_sum), is_symmetric


def _survey_dense(matrix: np.ndarray) -> tuple[np.ndarray, float, bool]:
    height, width = matrix.shape
    step = max(BAND // max(width, 1), height // 16 + 1)
    probe, by_row = _probe(max(height, width)), np.empty((3, height))

    def scan(top: int) -> tuple[float, np.ndarray]:
        by_column = np.zeros(width)
        return _scan(matrix, top, min(top + step, height), probe, by_row, by_column), by_column

    bands = over_bands(scan, range(0, height, step), matrix.size)
    sums, sizes, probed = by_row
    is_symmetric = height == width
    if is_symmetric:
        with np.errstate(invalid="ignore"):  # the caller refuses what is not finite
            gaps = abs(probed - sum(by_column for _, by_column in bands))
        is_symmetric = bool((gaps <= 5e-14 * sizes).all())
    return sums, sum(negative for negative, _ in bands), is_symmetric


@functools.lru_cache(8)
def _probe(length: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(1, 2, length)


@compiled_in_place
def _scan(
    matrix: np.ndarray,
    top: int,
    end: int,
    probe: np.ndarray,
    by_row: np.ndarray,
    by_column: np.ndarray,
) -> float:
    """Each row's sum, size and product with the probe, and that product by column."""
    negative_sum = 0.0
    for row in range(np.uint64(top), np.uint64(end)):
        total, negative, probed, weight = 0.0, 0.0, 0.0, probe[row]
        for column in range(matrix.shape[1]):
            value = np.float64(matrix[row, column])
            total += value
            negative += value if value < 0 else 0.0
            probed += value * probe[column]
            by_column[column] += value * weight
        by_row[0, row], by_row[1, row], by_row[2, row] = total, total - 2 * negative, probed
        negative_sum += negative
    return negative_sum


@compiled_in_place
def _first_asymmetry(matrix: np.ndarray) -> tuple[int, int]:
    n = len(matrix)
    for top in range(0, n, TILE):
        for left in range(top, n, TILE):
            for row in range(top, min(top + TILE, n)):
                for column in range(left, min(left + TILE, n)):
                    here, there = matrix[row, column], matrix[column, row]
                    if abs(here - there) > ASYMMETRY * max(abs(here), 1):
                        return row, column
    return -1, -1


def _first_sparse_asymmetry(matrix: Any) -> tuple[int, int]:
    excess = (abs(matrix - matrix.T) - ASYMMETRY * abs(matrix)).tocoo()
    wrong = np.flatnonzero(excess.data > ASYMMETRY)
    return (excess.row[wrong[0]], excess.col[wrong[0]]) if len(wrong) else (-1, -1)
