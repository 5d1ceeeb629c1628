"""Every function that we share with apricot or submodlib, built by each from the same inputs.

The benchmark times these, and the tests check that values and selections agree.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import submodsum as ss

COLUMNS, QUERIES, PRIVATE, CONCEPTS, CLUSTERS = 64, 10, 10, 100, 20
PENALTY, ETA, NU = 0.4, 0.9, 0.5


def simulate_features(n: int, rng: np.random.Generator, dtype: Any = np.float64) -> np.ndarray:
    """Rows around 50 centres, with each column from 0 to 1, since submodlib rescales to that."""
    rows = rng.standard_normal((n, COLUMNS), dtype)
    rows += rng.standard_normal((50, COLUMNS), dtype)[rng.integers(50, size=n)]
    np.abs(rows, out=rows)
    rows -= rows.min(axis=0)
    rows /= rows.max(axis=0)
    return rows


class Inputs:
    """Simulated data. Each matrix is made once, and before the clock starts."""

    def __init__(self, n: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.n, self.budget = n, max(n // 20, min(n // 10, 100))
        self.x = simulate_features(n, rng)
        self.xq, self.xp = np.split(simulate_features(QUERIES + PRIVATE, rng), [QUERIES])
        self.query, self.private = n + np.arange(QUERIES), n + QUERIES + np.arange(PRIVATE)
        self.clusters = rng.permutation(n) % CLUSTERS
        self.sets = [set(row) for row in rng.integers(n, size=(n, 10)).tolist()]
        self.weights = rng.random(n).tolist()
        self.wanted, self.hidden = (set(rng.integers(n, size=n // s).tolist()) for s in (1, 4))
        self.chances = 0.1 * rng.random((n, CONCEPTS))
        self.topics = set(range(0, CONCEPTS, 2)), set(range(0, CONCEPTS, 5))
        self.topic_rows = np.array([[c in s for c in range(CONCEPTS)] for s in self.topics], float)
        self.binary = (rng.random((n, 1000)) < 0.002).astype(float)
        self.chance_lists = self.chances.tolist()
        self.sq, self.sp = (
            ss.similarity_kernel(y, served=self.x).copy() for y in (self.xq, self.xp)
        )
        self.qq, self.pp = ss.similarity_kernel(self.xq), ss.similarity_kernel(self.xp)
        self.qp = ss.similarity_kernel(self.xp, served=self.xq)

    @cached_property
    def s(self) -> np.ndarray:
        return ss.similarity_kernel(self.x).T

    @cached_property
    def distances(self) -> np.ndarray:
        return ss.distance_matrix(self.x, "cosine").T

    @cached_property
    def joint(self) -> np.ndarray:
        """Over the items, the queries and the private rows."""
        return ss.similarity_kernel(self.stacked).T

    @cached_property
    def offers(self) -> np.ndarray:
        """From all three sets, to the items."""
        return ss.similarity_kernel(self.stacked, served=self.x)

    @property
    def stacked(self) -> np.ndarray:
        return np.vstack([self.x, self.xq, self.xp])

    def release(self) -> None:
        for name in ("s", "distances", "joint", "offers"):
            vars(self).pop(name, None)


@dataclass(frozen=True)
class Case:
    """`ours` gives a function. `submodlib` its own, and `apricot` a selector and its input."""

    name: str
    ours: Callable[[Inputs], Any]
    submodlib: Callable[[Inputs], Any] | None = None
    apricot: Callable[[Inputs], Any] | None = None
    is_raw: bool = False  # the kernel is part of the job
    is_square: bool = True  # submodlib copies an n x n kernel, mostly into Python lists
    optimizer: str = "LazyGreedy"


def sl(name: str, d: Inputs, *arguments: Any, **options: Any) -> Any:
    peer = importlib.import_module("submodlib")
    return getattr(peer, f"{name}Function")(d.n, *arguments, **options)


def ap(name: str, d: Inputs, data: np.ndarray, optimizer: str = "lazy", **options: Any) -> Any:
    peer = importlib.import_module("apricot")
    if name == "SaturatedCoverage" and 10 * d.budget >= d.n:  # near saturation, laziness is slower
        optimizer = "naive"
    return getattr(peer, f"{name}Selection")(d.budget, optimizer=optimizer, **options), data


def _curve(name: str) -> Any:
    return getattr(importlib.import_module("submodlib_cpp").FeatureBased, name)


def _informed(f: Any, query: Any, private: Any, form: str, weighted: bool = False) -> Any:
    weights = (ETA, NU) if weighted else (1, 1)
    if form == "MutualInformation":
        return ss.MutualInformation(f, query, weights[0])
    if form == "ConditionalGain":
        return ss.ConditionalGain(f, private, weights[1])
    return ss.ConditionalMutualInformation(f, query, private, *weights)


def _query_cases(form: str) -> list[Case]:
    """One of the three forms, over each family."""
    has_query, has_private = "Mutual" in form, "Conditional" in form

    def only(query: Any, private: Any) -> list[Any]:
        return [query] * has_query + [private] * has_private

    def options(query: dict[str, Any], private: dict[str, Any]) -> dict[str, Any]:
        return {name: value for part in only(query, private) for name, value in part.items()}

    def informed(f: Any, d: Inputs, weighted: bool = False) -> Any:
        unused = np.setdiff1d([*d.query, *d.private], np.concatenate(only(d.query, d.private)))
        f = f.changed(excluded=frozenset(unused.tolist()))
        return _informed(f, d.query, d.private, form, weighted)

    def covering(f: Any, d: Inputs) -> Any:
        return _informed(f.changed(excluded=frozenset([d.n, d.n + 1])), [d.n], [d.n + 1], form)

    def given(d: Inputs) -> dict[str, Any]:
        return {"data_sijs": d.s} | options({"query_sijs": d.sq}, {"private_sijs": d.sp})

    def raw(d: Inputs) -> dict[str, Any]:
        return {"data": d.x} | options({"queryData": d.xq}, {"privateData": d.xp})

    def inner(d: Inputs) -> dict[str, Any]:
        both = {"query_private_sijs": d.qp} if has_query and has_private else {}
        return both | options({"query_query_sijs": d.qq}, {"private_private_sijs": d.pp})

    sizes, strengths = (
        only(QUERIES, PRIVATE),
        options({"magnificationEta": ETA}, {"privacyHardness": NU}),
    )
    short = "".join(filter(str.isupper, form))
    cases = [
        Case(
            f"facility location {short}",
            lambda d: informed(ss.FacilityLocation(d.offers), d, True),
            lambda d: sl(f"FacilityLocation{form}", d, *sizes, **given(d), **strengths),
        ),
        Case(
            f"facility location {short}",
            lambda d: informed(ss.FacilityLocation.from_features(d.stacked, served=d.x), d, True),
            lambda d: sl(f"FacilityLocation{form}", d, *sizes, **raw(d), **strengths),
            is_raw=True,
        ),
        Case(
            f"log-determinant {short}",
            lambda d: informed(ss.LogDeterminant(d.joint), d),
            lambda d: sl(f"LogDeterminant{form}", d, *sizes, 1, **given(d), **inner(d)),
            optimizer="NaiveGreedy" if has_query else "LazyGreedy",
        ),
        Case(
            f"log-determinant {short}",
            lambda d: informed(ss.LogDeterminant.from_features(d.stacked), d),
            lambda d: sl(f"LogDeterminant{form}", d, *sizes, 1, **raw(d)),
            is_raw=True,
            optimizer="NaiveGreedy" if has_query else "LazyGreedy",
        ),
        Case(
            f"set cover {short}",
            lambda d: covering(ss.SetCover([*d.sets, d.wanted, d.hidden], d.weights), d),
            lambda d: sl(f"SetCover{form}", d, d.sets, d.n, *only(d.wanted, d.hidden), d.weights),
            is_square=False,
        ),
        Case(
            f"probabilistic set cover {short}",
            lambda d: covering(ss.ProbabilisticSetCover(np.vstack([d.chances, d.topic_rows])), d),
            lambda d: sl(
                f"ProbabilisticSetCover{form}", d, CONCEPTS, d.chance_lists, *only(*d.topics)
            ),
            is_square=False,
        ),
    ]
    if not has_query:
        cut = {"lambdaVal": PENALTY, "privacyHardness": NU}
        cases += [
            Case(
                "graph cut CG",
                lambda d: informed(ss.GraphCut(d.joint, PENALTY, d.offers), d, True),
                lambda d: sl("GraphCutConditionalGain", d, PRIVATE, **given(d), **cut),
            ),
            Case(
                "graph cut CG",
                lambda d: informed(
                    ss.GraphCut.from_features(d.stacked, served=d.x, penalty=PENALTY), d, True
                ),
                lambda d: sl("GraphCutConditionalGain", d, PRIVATE, **raw(d), **cut),
                is_raw=True,
            ),
        ]
    return cases


def _query_only_cases(name: str, peer: str, make: Callable[[np.ndarray], Any]) -> list[Case]:
    return [
        Case(name, lambda d: make(d.sq), lambda d: sl(peer, d, QUERIES, d.sq), is_square=False),
        Case(
            name,
            lambda d: make(ss.similarity_kernel(d.x, served=d.xq).T),
            lambda d: sl(peer, d, QUERIES, data=d.x, queryData=d.xq),
            is_raw=True,
            is_square=False,
        ),
    ]


def _raw_cases(name: str, ours: Any, peer: str, *arguments: Any, **case: Any) -> Case:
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
CASES = [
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
    _raw_cases("facility location", ss.FacilityLocation.from_features, "FacilityLocation"),
    _raw_cases("graph cut", _cut_of, "GraphCut", PENALTY),
    _raw_cases("log-determinant", ss.LogDeterminant.from_features, "LogDeterminant", 1),
    _raw_cases("disparity sum", ss.DisparitySum.from_features, "DisparitySum", **NAIVE),
    _raw_cases("disparity min", ss.DisparityMin.from_features, "DisparityMin", **NAIVE),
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
    *_query_cases("MutualInformation"),
    *_query_cases("ConditionalGain"),
    *_query_cases("ConditionalMutualInformation"),
    *_query_only_cases(
        "graph cut MI", "GraphCutMutualInformation", lambda s: ss.Modular(s @ np.ones(QUERIES))
    ),
    *_query_only_cases(
        "facility location variant MI", "FacilityLocationVariantMutualInformation", ss.QueryCoverage
    ),
    *_query_only_cases(
        "concave over modular", "ConcaveOverModular", lambda s: ss.QueryCoverage(s, concave="log")
    ),
]


def run_submodlib(case: Case, d: Inputs) -> list[int]:
    picks = case.submodlib(d).maximize(d.budget, case.optimizer, show_progress=False)
    return [item for item, _ in picks]


def run_apricot(case: Case, d: Inputs) -> list[int]:
    selector, data = case.apricot(d)
    return selector.fit(data).ranking.tolist()
