"""Mutual information, conditional gain, and the two together."""

from collections.abc import Callable
from typing import Any

import numpy as np

import submodsum as ss

from .case import Case, sl
from .inputs import CONCEPTS, ETA, NU, PENALTY, PRIVATE, QUERIES, Inputs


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


QUERY_CASES = [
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
