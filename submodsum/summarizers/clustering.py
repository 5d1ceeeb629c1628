"""Keyframes by clustering: k-means, k-medoids, and VSUMM (de Avila et al., 2011)."""

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.facility_location import FacilityLocation
from submodsum.functions.kernels import similarity_kernel
from submodsum.optimize.maximize import maximize
from submodsum.summarizers.interface import Keyframes, Task, served

_DIFFERENT = 0.5  # VSUMM's distance between hue histograms that tells two frames apart
_DRAWS, _ROUNDS = 4, 20
_BLOCK = 2**18  # distances at a time, which stay in the processor's cache
_ALIKE = 1e-5  # a smaller share of the largest squared length is rounding
_FULL_SEARCH = 200_000  # distances; with more, exchanges cost much and gain little
_BLANK = 0.02  # the contrast below which a frame is taken for part of a fade


def k_means(task: Task) -> Keyframes:
    """The row nearest each centre, with as many clusters as there is room for units."""
    task.limit_units("k-means")
    return task.around_keyframes(*_cluster(task.rows, _room(task), task.seed))


def k_medoids(task: Task) -> Keyframes:
    """The rows, at most one to a unit, that leave the least summed distance to all rows."""
    task.limit_units("k-medoids")
    rows, unit_of = task.rows, task.unit_of_row
    candidates, _ = _nearest_to_centres(rows, unit_of, task.vectors)
    nearness = similarity_kernel(
        rows[candidates], "euclidean", served=rows[served(len(rows))], dtype=float
    )
    k = min(_room(task), len(candidates))
    effort = min(_FULL_SEARCH / nearness.size, 1)
    medoids = maximize(FacilityLocation(nearness), k, method="local", effort=effort).items
    sizes = np.bincount(nearness[:, medoids].argmax(axis=1), minlength=len(medoids))
    return task.around_keyframes(candidates[medoids][sizes > 0], sizes[sizes > 0])


def vsumm1(task: Task) -> Keyframes:
    """Cluster the hues of a frame a second, with a cluster for each large change among them."""
    return _vsumm(task, smallest=0)


def vsumm2(task: Task) -> Keyframes:
    """VSUMM1 without the clusters of less than half the mean size."""
    return _vsumm(task, smallest=0.5)


def _vsumm(task: Task, smallest: float) -> Keyframes:
    features = task.need_features("VSUMM")
    if not {"hue", "contrast"} <= features.cues.keys():
        raise SubmodsumError(
            "VSUMM needs hue histograms. Give the video, or a .npz file from: submodsum features"
        )
    _, sampled = np.unique(np.floor(features.times + 1e-3), return_index=True)
    if (meaningful := features.cues["contrast"][sampled] >= _BLANK).any():
        sampled = sampled[meaningful]
    hues = features.cues["hue"][sampled]
    changes = np.linalg.norm(np.diff(hues, axis=0), axis=1) > _DIFFERENT
    nearest, sizes = _cluster(hues, 1 + int(changes.sum()), task.seed)
    kept: list[int] = []
    for cluster in np.argsort(-sizes, kind="stable"):
        apart = np.linalg.norm(hues[nearest[kept]] - hues[nearest[cluster]], axis=1) >= _DIFFERENT
        if sizes[cluster] >= smallest * sizes.mean() and apart.all():
            kept.append(cluster)
    return task.around_keyframes(sampled[nearest[kept]], sizes[kept])


def _room(task: Task) -> int:
    return max(round(task.budget / task.costs.mean()), 1)


def _cluster(rows: np.ndarray, k: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The row nearest each centre, and the clusters' sizes. Equal rows may give fewer than k."""
    rows = rows - rows.mean(axis=0, dtype=float)
    rows = (rows / (np.abs(rows).max() or 1)).astype(np.float32)
    centres, labels = _spread_out(rows, k, seed), np.full(len(rows), -1)
    for _ in range(_ROUNDS):
        before, labels = labels, _nearest_centre(rows, centres)
        if np.array_equal(before, labels):
            break
        order = labels.argsort(kind="stable")
        used, firsts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
        centres[used] = np.add.reduceat(rows[order], firsts) / sizes[:, None]
    return _nearest_to_centres(rows, labels, centres)


def _nearest_centre(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    halves = np.einsum("ij,ij->i", centres, centres) / 2
    blocks = np.array_split(rows, len(rows) * len(centres) // _BLOCK + 1)
    return np.concatenate([(block @ centres.T - halves).argmax(axis=1) for block in blocks])


def _spread_out(rows: np.ndarray, k: int, seed: int) -> np.ndarray:
    """The greedy k-means++ start: of a few rows drawn by their distance, the best joins."""
    rng, lengths = np.random.default_rng(seed), np.einsum("ij,ij->i", rows, rows)
    gaps, chances = np.full(len(rows), np.inf, np.float32), np.arange(1.0, len(rows) + 1)
    columns, alike = np.ascontiguousarray(-2 * rows.T), _ALIKE * lengths.max()
    chosen: list[int] = []
    while len(chosen) < k and chances[-1]:
        drawn = chances.searchsorted(rng.random(_DRAWS) * chances[-1], "right")
        after = np.minimum(gaps, rows[drawn] @ columns + lengths + lengths[drawn, None])
        best = after.sum(axis=1).argmin()
        chosen.append(drawn[best])
        gaps = after[best]
        chances = (gaps * (gaps > alike)).cumsum(dtype=float)
    return rows[chosen]


def _nearest_to_centres(
    rows: np.ndarray, labels: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    order = np.lexsort((np.linalg.norm(rows - centres[labels], axis=1), labels))
    _, firsts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
    return order[firsts], sizes
