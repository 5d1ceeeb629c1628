"""The forms that a summary's numbers take: how each is told from the others, and checked."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.metrics.checks import finite
from submodsum.metrics.layout import join_intervals

Form = Literal["units", "intervals", "frames", "mask", "scores"]
FORMS = get_args(Form)


def formed(
    values: ArrayLike, form: str | None, sampled: bool, source: str
) -> tuple[Form, np.ndarray]:
    """The form, if it is not given, and the values in its standard order and type.

    `sampled` says that the values are for some of the frames, so they are a mask or scores.
    """
    if np.isscalar(values) or values is None:
        raise SubmodsumError(f"{source}: expected numbers in a list, not {values!r:.40}.")
    array = finite(values, source)
    if form not in (None, *FORMS):
        raise unknown_choice("form", form, FORMS)
    if form not in ("intervals", "frames") and array.ndim > 1 and array.shape[1:] != (2,):
        array = np.atleast_1d(array.squeeze())
    known: Any = form or _tell_form(array, np.asarray(values).dtype == bool, sampled)
    if form is None and known == "units" and _is_ranking(array):
        raise SubmodsumError(
            f"{source} has every number from 0 to {array.size - 1}, in some order. If they are "
            "scores, give --form scores; if they rank the units, list only the chosen ones."
        )
    return known, _checked(array, known, source)


def _tell_form(array: np.ndarray, is_boolean: bool, sampled: bool) -> Form:
    if array.ndim == 2:
        return "intervals"
    distinct = np.unique(array)
    repeats = len(distinct) < array.size
    if is_boolean or ((repeats or sampled) and np.isin(distinct, (0, 1)).all()):
        return "mask"
    return "scores" if repeats or sampled or (array % 1).any() or (array < 0).any() else "units"


def _is_ranking(array: np.ndarray) -> bool:
    """Of distinct whole numbers. A few may be the first units, in the order chosen."""
    return bool(array.size >= 20 and array.max() == array.size - 1 and (np.diff(array) < 0).any())


def _checked(array: np.ndarray, form: Form, source: str) -> np.ndarray:
    if form in ("intervals", "frames"):
        if array.size and array.shape[1:] != (2,):
            raise SubmodsumError(
                f"{source} has the shape {array.shape}. Give one summary: a list of units, rows of "
                "(start, end), a mask or scores."
            )
        for start, end in (
            array[(array[:, 0] < 0) | (array[:, 0] > array[:, 1])] if array.size else ()
        ):
            raise SubmodsumError(f"{source} has an interval from {start:g} to {end:g}. Correct it.")
    elif array.ndim != 1:
        raise SubmodsumError(f"{source} has the shape {array.shape}, but {form} need one axis.")
    if form in ("units", "frames"):
        for odd in array[(array % 1 != 0) | (array < 0) | (array > 2**53)]:
            raise SubmodsumError(f"{source} has {odd:g}, but {form} are whole numbers from 0.")
    if form == "units":
        return np.unique(array).astype(np.intp)
    if form == "mask":
        return array > 0
    return array if form == "scores" else join_intervals(array)
