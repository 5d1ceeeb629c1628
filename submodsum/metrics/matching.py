"""Agreement by meaning: two summaries match if they show the same concepts, wherever they do."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.kernels import similarity_kernel

Shots = Sequence[Collection[Hashable]]


class Match(NamedTuple):
    precision: float
    recall: float
    f1: float


def concept_matching(summary: Shots, reference: Shots) -> Match:
    """The best one-to-one matching of shots, where a pair counts as the IoU of its concepts.

    >>> concept_matching([{"car", "sky"}, {"tree"}], [{"car"}])
    Match(precision=0.25, recall=0.5, f1=0.3333333333333333)
    """
    for shot in (*summary, *reference):
        if isinstance(shot, str) or not isinstance(shot, Collection):
            raise SubmodsumError(f"Each shot must be a set of concepts, but one is {shot!r}.")
    ours, theirs = len(summary), len(reference)
    if not ours or not theirs:
        return Match(0.0, 0.0, 0.0)
    weight = _weights([summary], [reference]).item()
    return Match(weight / ours, weight / theirs, 2 * weight / (ours + theirs))


def concept_matching_table(summaries: Sequence[Shots], references: Sequence[Shots]) -> np.ndarray:
    """The F1 of each summary (a row) with each reference (a column)."""
    sizes = np.add.outer(list(map(len, summaries)), list(map(len, references)))
    return 2 * _weights(summaries, references) / sizes.clip(1)


def _weights(summaries: Sequence[Shots], references: Sequence[Shots]) -> np.ndarray:
    """Of the best matchings. The IoU of two kinds of shot is found once for all pairs."""
    from scipy.optimize import linear_sum_assignment

    (our_kinds, ours), (their_kinds, theirs) = _kinds(summaries), _kinds(references)
    weights = np.zeros((len(summaries), len(references)))
    if our_kinds and their_kinds:
        overlap = similarity_kernel(their_kinds, "iou", served=our_kinds, dtype=float)
        for row, column in np.ndindex(weights.shape):
            pairs = overlap[np.ix_(ours[row], theirs[column])]
            weights[row, column] = pairs[linear_sum_assignment(pairs, maximize=True)].sum()
    return weights


def _kinds(summaries: Sequence[Shots]) -> tuple[list[set[Hashable]], list[list[int]]]:
    """The distinct sets of concepts, and each summary as their numbers."""
    index: dict[frozenset[Hashable], int] = {}
    numbers = [[index.setdefault(frozenset(s), len(index)) for s in shots] for shots in summaries]
    return list(map(set, index)), numbers
