"""Rank correlation between frame scores: Kendall's tau-b, and Spearman's rho on average ranks.

Correlation is taken per annotator and then averaged. Scores that are all equal rank nothing, so
their correlation with anything is 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.jit import compiled_in_place
from submodsum.metrics.checks import rows, same_length
from submodsum.metrics.runs import merge_runs


class RankCorrelation(NamedTuple):
    tau: float
    rho: float


def rank_correlation(scores: ArrayLike, annotators: ArrayLike) -> RankCorrelation:
    """The mean tau and rho between the scores and each annotator's.

    >>> np.round(rank_correlation([1, 2, 3, 4], [[1, 2, 4, 3], [2, 1, 3, 4]]), 4).tolist()
    [0.6667, 0.8]
    """
    tau, rho = rank_correlation_tables(scores, annotators)
    if len(tau) != 1:
        raise SubmodsumError(f"Got {len(tau)} rows of scores. Use rank_correlation_tables.")
    return RankCorrelation(float(tau.mean()), float(rho.mean()))


def kendall_tau(scores: ArrayLike, annotators: ArrayLike) -> float:
    """Kendall's tau-b with one annotator's scores, or its mean over several."""
    return rank_correlation(scores, annotators).tau


def spearman_rho(scores: ArrayLike, annotators: ArrayLike) -> float:
    """Spearman's rho with one annotator's scores, or its mean over several."""
    return rank_correlation(scores, annotators).rho


def rank_correlation_tables(
    scores: ArrayLike, annotators: ArrayLike, lengths: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Tau and rho of each row of scores (a row) with each annotator (a column).

    With `lengths`, each column of the input stands for that many frames.
    """
    ours, theirs = rows(scores, "the scores"), rows(annotators, "the annotators' scores")
    same_length(ours, "the scores", theirs, "the annotators' scores")
    if not ours.shape[1]:
        raise SubmodsumError("The scores are empty, so there is nothing to correlate.")
    if lengths is None:
        (ours, theirs), lengths = merge_runs(ours, theirs)
    weights = rows(lengths, "the lengths")[0]
    same_length(ours, "the scores", weights, "the lengths")
    # People's scores change far less often than a method's, so they are ranked on their own runs.
    [theirs], spans = merge_runs(theirs)
    starts, run_of = spans.cumsum() - spans, np.repeat(np.arange(len(spans)), spans)
    x, y = _Ranking.of(ours, weights), _Ranking.of(theirs, np.add.reduceat(weights, starts))
    net, scratch = np.zeros((len(ours), len(theirs))), np.empty((2, len(spans) + 1))
    ascending = np.take_along_axis(x.levels, x.order, axis=1)
    _count_net_concordance(ascending, run_of[x.order], weights[x.order], y.levels, net, scratch)
    products = np.add.reduceat(x.centred * weights, starts, axis=1) @ y.centred.T
    return (
        _correlation(net, x.untied_pairs, y.untied_pairs),
        _correlation(products, x.spread, y.spread),
    )


class _Ranking(NamedTuple):
    order: np.ndarray
    levels: np.ndarray  # 0 for the lowest value, 1 for the next, and so on
    centred: np.ndarray  # average ranks, less their mean
    untied_pairs: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, table: np.ndarray, weights: np.ndarray) -> "_Ranking":
        table = np.ascontiguousarray(table)
        order = table.argsort(axis=1)
        ascending = np.take_along_axis(table, order, axis=1)
        steps = np.zeros(table.shape, np.intp)
        np.cumsum(ascending[:, 1:] != ascending[:, :-1], axis=1, out=steps[:, 1:])
        levels = np.empty_like(steps)
        np.put_along_axis(levels, order, steps, axis=1)
        tied = np.array([np.bincount(row, weights, steps[:, -1].max() + 1) for row in levels])
        total = weights.sum()
        centred = np.take_along_axis(tied.cumsum(axis=1) - (tied + total) / 2, levels, axis=1)
        untied_pairs = (total**2 - (tied**2).sum(axis=1)) / 2
        return cls(order, levels, centred, untied_pairs, centred**2 @ weights)


def _correlation(products: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    scale = np.sqrt(np.outer(first, second))
    return np.divide(products, scale, out=np.zeros_like(scale), where=scale > 0).clip(-1, 1)


@compiled_in_place
def _count_net_concordance(
    xs: np.ndarray,
    runs: np.ndarray,
    weights: np.ndarray,
    ys: np.ndarray,
    net: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Concordant less discordant pairs, with a Fenwick tree of the lower x by their level of y.

    The rows of `xs` ascend, and `runs` give the column of `ys` for each of their entries.
    """
    tree, on_level = scratch[0], scratch[1]
    for b in range(len(ys)):
        y, n_levels = ys[b], 0
        for level in y:
            n_levels = max(n_levels, level + 1)
        for a in range(len(xs)):
            x, run, weight = xs[a], runs[a], weights[a]
            for level in range(n_levels + 1):
                tree[level] = on_level[level] = 0.0
            entered, seen, total = 0, 0.0, 0.0
            for i in range(len(x)):
                while x[entered] < x[i]:
                    node = y[run[entered]] + 1
                    on_level[node - 1] += weight[entered]
                    seen += weight[entered]
                    while node <= n_levels:
                        tree[node] += weight[entered]
                        node += node & -node
                    entered += 1
                below, node = 0.0, y[run[i]]
                while node:
                    below += tree[node]
                    node &= node - 1
                total += weight[i] * (2 * below + on_level[y[run[i]]] - seen)
            net[a, b] = total
