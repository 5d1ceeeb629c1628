"""The functions without a query or a private set."""

import importlib
from typing import Any

import numpy as np

import submodsum as ss

from .case import Case, ap, sl
from .inputs import CLUSTERS, COLUMNS, CONCEPTS, PENALTY


def _curve(name: str) -> Any:
    return getattr(importlib.import_module("submodlib_cpp").FeatureBased, name)


def _raw_submodlib(name: str, ours: Any, peer: str, *arguments: Any, **case: Any) -> Case:
    return Case(
        f"{name}, cosine",
        lambda d: ours(d.x),
        lambda d: sl(peer, d, "dense", *arguments, data=d.x),
        is_raw=True,
        **case,
    )


def _raw_apricot(name: str, ours: Any, peer: str, *arguments: Any, **options: Any) -> Case:
    return Case(
        f"{name}, squared Euclidean",
        lambda d: ours(d.x, "sqeuclidean"),
        apricot=lambda d: ap(peer, d, d.x, *arguments, **options),
        is_raw=True,
    )


def _cut_of(x: np.ndarray, metric: str = "cosine") -> Any:
    return ss.GraphCut.from_features(x, metric, penalty=PENALTY)


GIVEN = {"metric": "precomputed"}
NAIVE = {"optimizer": "NaiveGreedy"}  # lazy greedy is not valid for these
PLAIN_CASES = [
    Case(
        "facility location",
        lambda d: ss.FacilityLocation(d.s),
        lambda d: sl("FacilityLocation", d, "dense", False, sijs=d.s),
        lambda d: ap("FacilityLocation", d, d.s, **GIVEN),
    ),
    Case(
        "graph cut",
        lambda d: ss.GraphCut(d.s, PENALTY),
        lambda d: sl("GraphCut", d, "dense", PENALTY, False, ggsijs=d.s),
        lambda d: ap("GraphCut", d, d.s, "naive", alpha=1 / PENALTY, **GIVEN),
    ),
    Case(
        "saturated coverage",
        lambda d: ss.SaturatedCoverage(d.s, 0.1),
        apricot=lambda d: ap("SaturatedCoverage", d, d.s, alpha=0.1, **GIVEN),
    ),
    Case(
        "sum redundancy",
        lambda d: ss.SumRedundancy(d.s),
        apricot=lambda d: ap("SumRedundancy", d, d.s, "naive", **GIVEN),
    ),
    Case(
        "log-determinant",
        lambda d: ss.LogDeterminant(d.s),
        lambda d: sl("LogDeterminant", d, "dense", 1, sijs=d.s),
    ),
    Case(
        "disparity sum",
        lambda d: ss.DisparitySum(d.distances),
        lambda d: sl("DisparitySum", d, "dense", sijs=d.s),
        **NAIVE,
    ),
    Case(
        "disparity min",
        lambda d: ss.DisparityMin(d.distances),
        lambda d: sl("DisparityMin", d, "dense", sijs=d.s),
        **NAIVE,
    ),
    *(
        Case(
            f"feature-based, {ours}",
            lambda d, ours=ours: ss.FeatureBased(d.x, ours),
            lambda d, theirs=theirs: sl(
                "FeatureBased", d, d.x, COLUMNS, False, mode=_curve(theirs)
            ),
            lambda d, ours=ours: ap("FeatureBased", d, d.x, concave_func=ours),
            is_square=False,
        )
        for ours, theirs in {
            "sqrt": "squareRoot",
            "log": "logarithmic",
            "sigmoid": "inverse",
        }.items()
    ),
    Case(
        "maximum coverage",
        lambda d: ss.FeatureBased(d.binary, "min"),
        apricot=lambda d: ap("MaxCoverage", d, d.binary),
    ),
    Case(
        "set cover",
        lambda d: ss.SetCover(d.sets, d.weights),
        lambda d: sl("SetCover", d, d.sets, d.n, d.weights),
        is_square=False,
    ),
    Case(
        "probabilistic set cover",
        lambda d: ss.ProbabilisticSetCover(d.chances),
        lambda d: sl("ProbabilisticSetCover", d, d.chance_lists, CONCEPTS),
        is_square=False,
    ),
    _raw_submodlib("facility location", ss.FacilityLocation.from_features, "FacilityLocation"),
    _raw_submodlib("graph cut", _cut_of, "GraphCut", PENALTY),
    _raw_submodlib("log-determinant", ss.LogDeterminant.from_features, "LogDeterminant", 1),
    _raw_submodlib("disparity sum", ss.DisparitySum.from_features, "DisparitySum", **NAIVE),
    _raw_submodlib("disparity min", ss.DisparityMin.from_features, "DisparityMin", **NAIVE),
    _raw_apricot("facility location", ss.FacilityLocation.from_features, "FacilityLocation"),
    _raw_apricot("graph cut", _cut_of, "GraphCut", "naive", alpha=1 / PENALTY),
    _raw_apricot("saturated coverage", ss.SaturatedCoverage.from_features, "SaturatedCoverage"),
    _raw_apricot("sum redundancy", ss.SumRedundancy.from_features, "SumRedundancy", "naive"),
    Case(
        "facility location per cluster",
        lambda d: ss.PerCluster(ss.FacilityLocation.from_features, d.x, d.clusters),
        lambda d: sl(
            "Clustered", d, "FacilityLocation", d.x, "multi", d.clusters.tolist(), CLUSTERS
        ),
        is_raw=True,
        is_square=False,
    ),
]
