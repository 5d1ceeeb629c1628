"""The checks that the change-point methods share."""

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.features import Features


def centred(features: ArrayLike) -> np.ndarray:
    """The rows less their mean, which moves no cut and keeps sums of squares accurate."""
    rows = np.array(Features.of(features).rows, np.float64, order="C")
    if max(rows.max(), -rows.min()) > 1e100:
        raise SubmodsumError("The features reach beyond 1e100. Scale them down.")
    rows -= rows.mean(axis=0)
    return rows


def most_cuts(n: int, min_length: int) -> int:
    if min_length < 1 or min_length != int(min_length):
        raise SubmodsumError(f"The minimum length is {min_length}. Give a whole number from 1.")
    if min_length > n:
        raise SubmodsumError(f"The minimum length is {min_length}, but there are only {n} rows.")
    return n // min_length - 1


def count_cuts(n: int, n_cuts: int | None, mean_length: float | None, min_length: int) -> int:
    """The number of cuts, given as such or by the mean length of a segment."""
    most = most_cuts(n, min_length)
    if n_cuts is None and mean_length is not None:
        if not mean_length > 0:
            raise SubmodsumError(f"The mean length is {mean_length}. Give a length above 0.")
        return min(max(round(n / max(mean_length, 1)) - 1, 0), most)
    if n_cuts is None or mean_length is not None:
        raise SubmodsumError("Give either the number of cuts or the mean length.")
    if n_cuts < 0 or n_cuts != int(n_cuts):
        raise SubmodsumError(f"The number of cuts is {n_cuts}. Give a whole number from 0.")
    if n_cuts > most:
        raise SubmodsumError(
            f"{n_cuts} cuts with a minimum length of {min_length} need "
            f"{(n_cuts + 1) * min_length} rows, but there are {n}. Ask for at most {most}."
        )
    return int(n_cuts)
