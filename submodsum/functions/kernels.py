"""From rows of features to similarities or distances: all pairs, or nearest neighbours alone."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from submodsum.errors import SubmodsumError
from submodsum.functions.bands import over_bands
from submodsum.functions.base import CompiledFunction
from submodsum.functions.checks import as_count
from submodsum.functions.comparison import Comparison
from submodsum.functions.labels import is_pandas, labels_of
from submodsum.functions.memory import format_bytes, require_memory
from submodsum.functions.neighbours import nearest_neighbours

TILE_ROWS, TILE_COLUMNS = 256, 600  # finished while they are still in the processor's cache


def similarity_kernel(
    features: Any,
    metric: str = "cosine",
    *,
    served: Any = None,
    n_neighbors: int | None = None,
    gamma: float | None = None,
    dtype: DTypeLike | None = None,
) -> Any:
    """The similarity of each row of `served` (by default the features) to each row of features.

    With d the Euclidean distance, and `gamma` by default 1 / the number of columns:

    - "cosine" and "dot";
    - "euclidean": the largest d less d. "sqeuclidean" is the same with d squared;
    - "rbf": exp(-gamma * d ** 2), and "exponential": exp(-gamma * d);
    - "iou": intersection over union, of sets or of rows of 0 and 1.

    With `n_neighbors` the result is sparse, and each row has only its nearest columns. Otherwise
    a data frame gives a data frame. `dtype` is by default that of the features.

    >>> similarity_kernel([{"cake", "song"}, {"cake"}], "iou").tolist()
    [[1.0, 0.5], [0.5, 1.0]]
    """
    comparison = Comparison.of(features, served, metric, gamma, dtype)
    return _labelled(_similarities(comparison, n_neighbors), features, served)


def distance_matrix(
    features: Any, metric: str = "euclidean", *, gamma: float | None = None, dtype: Any = None
) -> Any:
    """All distances: "euclidean", "sqeuclidean", or 1 less a similarity of `similarity_kernel`.

    >>> distance_matrix([[0, 0], [3, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    if metric == "dot":
        raise SubmodsumError('"dot" gives no distance. Use "cosine" or "euclidean".')
    comparison = Comparison.of(features, None, metric, gamma, dtype)
    distances, _ = _all_pairs(comparison, comparison.to_distances, "Use fewer items")
    np.fill_diagonal(distances, 0)
    return _labelled(distances, features, None)


def _similarities(comparison: Comparison, n_neighbors: int | None) -> Any:
    if n_neighbors is not None:
        kernel = nearest_neighbours(comparison, as_count(n_neighbors, "n_neighbors"))
        comparison.to_similarities(values := kernel.data)
        least = values.min(initial=0)
    else:
        sparse_size = format_bytes(comparison.shape[0] * 10 * (comparison.dtype.itemsize + 4))
        way_out = f"Pass n_neighbors for a sparse kernel (10 neighbours take {sparse_size})"
        kernel, least = _all_pairs(comparison, comparison.to_similarities, way_out)
        values = kernel.T
    if comparison.metric.endswith("euclidean"):
        parts = np.array_split(values, 8)
        over_bands(lambda k: np.subtract(parts[k], least, out=parts[k]), range(8), values.size)
    return kernel


def _all_pairs(comparison: Comparison, finish: Any, way_out: str) -> tuple[np.ndarray, float]:
    """The matrix, and the least of 0 and its entries, which is cheapest to find on the way."""
    height, width = comparison.shape
    what = f"A dense {height:,} x {width:,} matrix of {comparison.dtype}"
    halving = ', or dtype="float32" for half the size.' if comparison.dtype.itemsize > 4 else "."
    require_memory(height * width * comparison.dtype.itemsize, what, way_out + halving)
    # Functions read a candidate's column at a time, so columns are contiguous.
    by_candidate, flipped = np.empty((width, height), comparison.dtype), comparison.flipped()
    is_symmetric = comparison.left is comparison.right
    own = comparison.own_closeness()

    def fill_band(top: int) -> float:
        rows, least = slice(top, top + TILE_ROWS), 0.0
        for left in range(top if is_symmetric else 0, height, TILE_COLUMNS):
            place = by_candidate[rows, left : left + TILE_COLUMNS]
            tile = place if place.flags.c_contiguous else np.empty(place.shape, place.dtype)
            flipped.closeness(rows, slice(left, left + TILE_COLUMNS), tile)
            if is_symmetric and left == top:
                np.fill_diagonal(tile, own[rows])
            finish(tile)
            place[:], least = tile, tile.min(initial=least)
            if is_symmetric:  # half of the tiles are mirror images of the others
                skipped = len(tile) * (left == top)
                by_candidate[left + skipped : left + TILE_COLUMNS, rows] = tile[:, skipped:].T
        return least

    leasts = over_bands(fill_band, range(0, width, TILE_ROWS), height * width)
    return by_candidate.T, min(leasts, default=0.0)


def _labelled(matrix: Any, features: Any, served: Any) -> Any:
    if not (is_pandas(features) and isinstance(matrix, np.ndarray)):
        return matrix
    import pandas

    index = labels_of(features if served is None else served)
    return pandas.DataFrame(matrix, index, features.index, copy=False)


class KernelFunction(CompiledFunction):
    """A function of a matrix over pairs of items, which can be made from their features."""

    @classmethod
    def from_features(
        cls,
        features: Any,
        metric: str = "cosine",
        *,
        served: Any = None,
        n_neighbors: int | None = None,
        gamma: float | None = None,
        dtype: DTypeLike | None = None,
        **parameters: Any,
    ) -> Self:
        """See `similarity_kernel`. Further parameters go to the function itself."""
        options = {"served": served, "n_neighbors": n_neighbors, "gamma": gamma, "dtype": dtype}
        options = {name: value for name, value in options.items() if value is not None}
        function = cls._from_features(features, metric, options, parameters)
        function.labels = labels_of(features)
        return function

    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        return cls(similarity_kernel(features, metric, **options), **parameters)  # type: ignore[call-arg]

    @classmethod
    def _refuse(cls, options: dict[str, Any], *names: str) -> None:
        for name in options.keys() & names:
            raise SubmodsumError(
                f"{cls.__name__} compares the chosen items with each other, so it takes no "
                f"{name}. Leave that out, or use FacilityLocation."
            )


class DistanceFunction(KernelFunction):
    @classmethod
    def _from_features(
        cls, features: Any, metric: str, options: dict[str, Any], parameters: dict[str, Any]
    ) -> Self:
        cls._refuse(options, "served", "n_neighbors")
        return cls(distance_matrix(features, metric, **options), **parameters)  # type: ignore[call-arg]
