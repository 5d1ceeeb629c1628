"""Agreement by meaning: two summaries match if they show the same concepts, wherever they do."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from submodsum.errors import SubmodsumError
from submodsum.functions.kernels import similarity_kernel


class Match(NamedTuple):
    precision: float
    recall: float
    f1: float


def concept_matching(
    summary: Sequence[Collection[Hashable]], reference: Sequence[Collection[Hashable]]
) -> Match:
    """The best one-to-one matching of shots, where a pair counts as the IoU of its concepts.

    >>> concept_matching([{"car", "sky"}, {"tree"}], [{"car"}])
    Match(precision=0.25, recall=0.5, f1=0.3333333333333333)
    """
    from scipy.optimize import linear_sum_assignment

    for shot in (*summary, *reference):
        if isinstance(shot, str) or not isinstance(shot, Collection):
            raise SubmodsumError(f"Each shot must be a set of concepts, but one is {shot!r}.")
    if not len(summary) or not len(reference):
        return Match(0.0, 0.0, 0.0)
    overlap = similarity_kernel(
        list(map(set, reference)), "iou", served=list(map(set, summary)), dtype=float
    )
    weight = float(overlap[linear_sum_assignment(overlap, maximize=True)].sum())
    return Match(weight / len(summary), weight / len(reference), 2 * weight / sum(overlap.shape))
