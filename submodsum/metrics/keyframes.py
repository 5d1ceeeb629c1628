"""VSUMM's comparison of user summaries (CUS), for summaries that are keyframes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.metrics.checks import rows, same_length


class Cus(NamedTuple):
    """Matched and unmatched keyframes, both per user keyframe. So `error` can exceed 1."""

    accuracy: float
    error: float


def hue_histogram(image: ArrayLike, bins: int = 16) -> np.ndarray:
    """The share of an RGB image's pixels in each range of hue. Grey pixels have hue 0.

    >>> hue_histogram([[[255, 0, 0], [0, 0, 255], [9, 9, 9], [0, 255, 0]]], bins=3).tolist()
    [0.5, 0.25, 0.25]
    """
    pixels = np.asarray(image, float)
    if pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
        raise SubmodsumError(f"Expected an image of height x width x 3, but got {pixels.shape}.")
    red, green, blue = pixels.reshape(-1, 3).T
    top = np.maximum(np.maximum(red, green), blue)
    chroma = top - np.minimum(np.minimum(red, green), blue)
    past_red = np.where(top == green, 2 * chroma + blue - red, 4 * chroma + red - green)
    sixths = np.where(top == red, green - blue, past_red)
    levels = np.floor(sixths * bins / np.where(chroma > 0, 6 * chroma, 1)).astype(int) % bins
    return np.bincount(levels, minlength=bins) / len(levels)


def cus(keyframes: ArrayLike, user_keyframes: ArrayLike, threshold: float = 0.5) -> Cus:
    """Each keyframe in turn takes the first free user keyframe within the L1 `threshold`.

    Keyframes are rows of descriptors, such as `hue_histogram`s.

    >>> cus([[1, 0], [1, 0], [0, 1]], [[0.9, 0.1]])
    Cus(accuracy=1.0, error=2.0)
    """
    ours, theirs = rows(keyframes, "the keyframes"), rows(user_keyframes, "the user's keyframes")
    same_length(ours, "each keyframe", theirs, "each of the user's")
    free = np.ones(len(theirs), bool)
    for keyframe in ours:
        near = free & (np.abs(1.0 * theirs - keyframe).sum(axis=1) < threshold)
        free[np.flatnonzero(near)[:1]] = False
    matched = int((~free).sum())
    return Cus(matched / len(theirs), (len(ours) - matched) / len(theirs))
