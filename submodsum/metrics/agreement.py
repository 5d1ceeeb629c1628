"""How far people agree with each other, which is what a method can hope to reach."""

from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.metrics.checks import rows
from submodsum.metrics.frames import FScore, f_score_table, leave_one_out
from submodsum.metrics.ranks import RankCorrelation, rank_correlation_tables


def human_f_score(users: ArrayLike) -> FScore:
    """Each user's mean, and maximum, F-score against the others; averaged over the users.

    `per_user` holds the means.

    >>> human_f_score([[1, 1, 0], [1, 1, 0], [0, 0, 1]]).per_user.tolist()
    [0.5, 0.5, 0.0]
    """
    others = leave_one_out(f_score_table(users, users))
    return FScore(float(others.mean()), float(others.max(axis=1).mean()), others.mean(axis=1))


def human_rank_correlation(annotators: ArrayLike) -> RankCorrelation:
    """The mean tau and rho over all pairs of annotators."""
    tables = rank_correlation_tables(annotators, annotators)
    return RankCorrelation(*(float(leave_one_out(table).mean()) for table in tables))


def cronbach_alpha(annotators: ArrayLike) -> float:
    """k / (k - 1) * (1 - the summed variances of k annotators / the variance of their sum).

    >>> cronbach_alpha([[1, 2, 3], [2, 3, 4]])
    1.0
    """
    table = rows(annotators, "the annotators' scores")
    k, sums = len(table), table.sum(axis=0)
    if k < 2 or not sums.size or sums.min() == sums.max():
        raise SubmodsumError("Cronbach's alpha needs two or more annotators whose sum varies.")
    return float(k / (k - 1) * (1 - table.var(axis=1).sum() / sums.var()))
