"""What every metric requires of its input."""

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError


def finite(numbers: ArrayLike, name: str) -> np.ndarray:
    """The numbers as an array of floats. `name` says whose they are, if one is NaN or infinite."""
    try:
        array = np.asarray(numbers, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise SubmodsumError(f"{name}: expected numbers, in rows of equal length.") from error
    if not (is_finite := np.isfinite(array)).all():
        place = ", ".join(map(str, np.argwhere(~is_finite)[0]))
        raise SubmodsumError(
            f"{name}: the value at position {place} is {array[~is_finite][0]}, and "
            f"{(~is_finite).sum()} of {array.size} are not finite. Give a number for each."
        )
    return array


def rows(numbers: ArrayLike, name: str) -> np.ndarray:
    """One row of finite numbers, or several, as a table. Masks stay masks."""
    is_mask = isinstance(numbers, np.ndarray) and numbers.dtype == bool
    table = np.atleast_2d(numbers if is_mask else finite(numbers, name))
    if table.ndim != 2 or not len(table):
        raise SubmodsumError(f"{name}: expected rows of numbers, but the shape is {table.shape}.")
    return table


def same_length(first: np.ndarray, first_name: str, second: np.ndarray, second_name: str) -> None:
    if first.shape[-1] != second.shape[-1]:
        raise SubmodsumError(
            f"There are {first.shape[-1]} values in {first_name}, but {second.shape[-1]} in "
            f"{second_name}. If one side is sampled, spread it over the frames with its picks."
        )
