"""A small random instance of every function. The shared suites run over all of them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

import submodsum as ss


def distances(rng, n):
    points = rng.normal(size=(n, 3))
    return cdist(points, points)


def similarities(rng, n):
    return np.exp(-distances(rng, n))


def overlapping(rng, n):
    return [np.flatnonzero(rng.random(n) < 0.4) for _ in range(5)]


def events(rng, n):
    labels = np.minimum(np.arange(n) // 3, 2) - 1
    return ss.MegaEventContinuity(rng.permutation(labels), rng.integers(1, 11, labels.max() + 1))


@dataclass(frozen=True)
class RootOfSum(ss.SetFunction):
    """A user's function with nothing but the definition."""

    weights: tuple
    is_submodular = is_monotone = True

    @property
    def n(self):
        return len(self.weights)

    def __call__(self, items):
        return sum(self.weights[i] for i in items) ** 0.5


class BestScore:
    """A user's function that does not inherit from ours, with a state that cannot remove."""

    is_submodular = is_monotone = True

    def __init__(self, scores):
        self.scores, self.n = scores, len(scores)

    def __call__(self, items):
        return self.scores[list(items)].max(initial=0)

    def start(self):
        return BestScore(self.scores)

    def gains(self, items):
        return self.scores[items]

    def add(self, item):
        self.scores = np.maximum(self.scores - self.scores[item], 0)


def amounts(rng, n):
    return rng.random((n, 5)) * (rng.random((n, 5)) < 0.6)


def concepts(rng, n):
    return [{f"c{k}" for k in np.flatnonzero(row)} for row in rng.random((n, 12)) < 0.3]


def chances(rng, n):
    return np.minimum(1.2 * amounts(rng, n), 1)


LINEAR = {
    "graph cut": lambda rng, n: ss.GraphCut(similarities(rng, n)),
    "graph cut, sparse, monotone": lambda rng, n: ss.GraphCut.from_features(
        rng.normal(size=(n, 3)), "rbf", n_neighbors=3, penalty=0.4
    ),
    "graph cut, signed": lambda rng, n: ss.GraphCut.from_features(rng.normal(1, 1, (n, 2))),
    "disparity-sum": lambda rng, n: ss.DisparitySum(distances(rng, n)),
    "set cover": lambda rng, n: ss.SetCover(concepts(rng, n)),
    "saturated coverage": lambda rng, n: ss.SaturatedCoverage(rng.random((6, n)), share=0.3),
    "features, capped": lambda rng, n: ss.FeatureBased(amounts(rng, n), "min", cap=1.5),
    "query coverage": lambda rng, n: ss.QueryCoverage(amounts(rng, n), 0.3),
    "information, facility": lambda rng, n: ss.ConditionalMutualInformation(
        ss.FacilityLocation(similarities(rng, n)), [1], [6], 3, 0.5
    ),
    "information, cover and cut": lambda rng, n: ss.MutualInformation(
        ss.SetCover(concepts(rng, n)) + ss.GraphCut(similarities(rng, n)), [1]
    ),
    "modular": lambda rng, n: ss.Modular(rng.normal(1, 1, n)),
    "facility": lambda rng, n: ss.FacilityLocation(similarities(rng, n)),
    "facility, oblong, signed": lambda rng, n: ss.FacilityLocation(rng.normal(size=(5, n))),
    "facility, float32": lambda rng, n: ss.FacilityLocation(
        rng.integers(0, 4, (n, n)).astype("f4")
    ),
    "facility, sparse": lambda rng, n: ss.FacilityLocation(
        sparse.csr_array(rng.integers(-1, 4, (7, n)) * (rng.random((7, n)) < 0.5))
    ),
    "clusters": lambda rng, n: ss.ClusteredDiversity(rng.integers(-1, 4, n), rng.random(n)),
    "clusters, overlapping, best 2": lambda rng, n: ss.ClusteredDiversity(
        overlapping(rng, n), rng.integers(0, 4, n), k=2
    ),
    "events": events,
    "mixture with disparity": lambda rng, n: (
        0.2 * ss.DisparitySum(distances(rng, n)) + ss.FacilityLocation(similarities(rng, n))
    ),
    "mixture with events": lambda rng, n: (
        0.1 * events(rng, n)
        + ss.Modular(rng.random(n))
        + 2 * ss.ClusteredDiversity(overlapping(rng, n), rng.random(n))
    ),
    "mixture of two kinds of events": lambda rng, n: events(rng, n) + events(rng, n),
}
FUNCTIONS = LINEAR | {
    "log-determinant": lambda rng, n: ss.LogDeterminant(similarities(rng, n)),
    "log-determinant, small ridge": lambda rng, n: ss.LogDeterminant(
        2 * similarities(rng, n), 0.01
    ),
    "disparity-min": lambda rng, n: ss.DisparityMin(distances(rng, n)),
    "sum redundancy": lambda rng, n: ss.SumRedundancy(similarities(rng, n)),
    "features, root": lambda rng, n: ss.FeatureBased(amounts(rng, n)),
    "features, log": lambda rng, n: ss.FeatureBased(amounts(rng, n), "log"),
    "features, log, sparse": lambda rng, n: ss.FeatureBased(
        sparse.csr_array(amounts(rng, n)), "log", rng.random(5)
    ),
    "features, sigmoid": lambda rng, n: ss.FeatureBased(amounts(rng, n), "sigmoid"),
    "features, callable": lambda rng, n: ss.FeatureBased(amounts(rng, n), np.tanh),
    "probabilistic cover": lambda rng, n: ss.ProbabilisticSetCover(chances(rng, n), rng.random(5)),
    "per cluster": lambda rng, n: ss.PerCluster(
        ss.FeatureBased, amounts(rng, n), overlapping(rng, n)
    ),
    "uniformity": lambda rng, n: ss.TemporalUniformity(rng.random(n), weights=rng.random(n)),
    "uniformity, short reach": lambda rng, n: ss.TemporalUniformity(rng.integers(0, 9, n), 2),
    "diversity reward": lambda rng, n: ss.DiversityReward(rng.normal(size=(n, 3)), window=3),
    "representativeness reward": lambda rng, n: ss.RepresentativenessReward(rng.random((n, 3))),
    "information, log-determinant": lambda rng, n: ss.ConditionalMutualInformation(
        ss.LogDeterminant(similarities(rng, n)), [1], [6]
    ),
    "conditional gain, features": lambda rng, n: ss.ConditionalGain(
        ss.FeatureBased(amounts(rng, n)), [6]
    ),
    "plain Python": lambda rng, n: RootOfSum(tuple(rng.random(n))),
    "mixture with Python": lambda rng, n: (
        BestScore(rng.random(n)) + ss.FacilityLocation(similarities(rng, n))
    ),
}
