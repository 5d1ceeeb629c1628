"""How a learned taste, a query and concepts to avoid change the terms of an annotation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from submodsum.annotations.model import Annotation, Concept
from submodsum.errors import SubmodsumError, warn
from submodsum.functions.base import SetFunction
from submodsum.functions.information import ConditionalGain
from submodsum.objectives.query import as_words, named_by, relevance, units_with, unknown_word
from submodsum.objectives.terms import Terms

QUERY_WEIGHT = 0.5
LEAST_RATING = 1.0

Words = str | Iterable[str] | None


class Taste(Protocol):
    """A model that was trained on annotations."""

    @property
    def weights(self) -> dict[str, float]: ...
    @property
    def answers_queries(self) -> bool: ...
    @property
    def identity(self) -> dict[str, Any]: ...

    def rated(self, annotation: Annotation) -> Annotation: ...

    def functions(
        self, terms: Terms, budget: float, hits: np.ndarray, allowed: np.ndarray
    ) -> dict[str, SetFunction]: ...


def check_words(query: Words, avoid: Words, concepts: Sequence[Concept], place: str) -> None:
    """A misspelt word must not pass: it would let in what is to be avoided, or steer nothing.

    A query may name what a video lacks, as long as it also names something else.
    """
    wanted, unwanted = as_words(query), as_words(avoid)
    is_aimless = not any(named_by(word, concepts) for word in wanted)
    for word in unwanted + wanted * is_aimless:
        if not named_by(word, concepts):
            raise SubmodsumError(unknown_word(word, concepts, place))


class Steering:
    """All three for one annotation. Without any, it changes nothing.

    `annotation` has the ratings that count: the model's, and above 0 for what the query names.
    Unless `strict`, a word that the annotation lacks is no error.
    """

    def __init__(
        self,
        annotation: Annotation,
        model: Taste | None = None,
        query: Words = None,
        avoid: Words = None,
        strict: bool = True,
    ) -> None:
        self.model, self.query, self.avoid = model, as_words(query), as_words(avoid)
        if model is not None and not hasattr(model, "rated"):
            raise SubmodsumError(
                f"A {type(model).__name__} cannot be used on an annotation. "
                "Give a model that `submodsum train` made from annotations without features."
            )
        if strict:
            check_words(self.query, self.avoid, annotation.concepts, annotation.video)
        rated = annotation if model is None else model.rated(annotation)
        self.annotation = _with_wanted(rated, self.query)
        self.is_avoided = np.asarray(units_with(self.avoid, annotation).any(axis=1))
        self.hits = units_with(self.query, annotation) & ~self.is_avoided[:, None]
        if self.query:
            is_desirable = np.zeros(len(annotation), bool)
            is_desirable[Terms(self.annotation).desirable_units] = True
            self.hits &= is_desirable[:, None]
        for word, is_found in zip(self.query, self.hits.any(axis=0), strict=True):
            if not named_by(word, annotation.concepts):
                warn(unknown_word(word, annotation.concepts, annotation.video))
            elif not is_found:
                warn(f"{annotation.video}: no unit that may be chosen has {word!r}.")

    @property
    def adds_relevance(self) -> bool:
        return bool(self.hits.any()) and not (self.model and self.model.answers_queries)

    def candidates(self, terms: Terms) -> np.ndarray:
        return terms.desirable_units[~self.is_avoided[terms.desirable_units]]

    def functions(
        self, terms: Terms, budgets: Sequence[float], usual: Mapping[str, SetFunction]
    ) -> list[dict[str, SetFunction]]:
        """The terms at each budget: the model's or else the `usual` ones, and `relevance`."""
        by_budget, conditioned = [], None
        for budget in budgets:
            functions = dict(usual)
            if self.model is not None:
                functions = self.model.functions(terms, budget, self.hits, ~self.is_avoided)
            if "representativeness" in functions and self.is_avoided.any():
                # Else the summary would stand for the avoided units, by their nearest lookalikes.
                conditioned = conditioned or ConditionalGain(
                    functions["representativeness"], np.flatnonzero(self.is_avoided)
                )
                functions["representativeness"] = conditioned
            if self.adds_relevance:
                functions["relevance"] = relevance(terms, self.hits, budget)
            by_budget.append(functions)
        return by_budget

    def weights(self, names: Sequence[str], others: Mapping[str, float]) -> np.ndarray:
        """The query takes its share, and the other weights shrink to make room."""
        weights = np.array([others.get(name, 0.0) for name in names], float)
        if self.adds_relevance and "relevance" in names:
            weights *= 1 - QUERY_WEIGHT
            weights[names.index("relevance")] = QUERY_WEIGHT
        return weights

    @property
    def settings(self) -> dict[str, Any]:
        model = self.model and self.model.identity
        given = {"model": model, "query": list(self.query), "avoid": list(self.avoid)}
        return {name: value for name, value in given.items() if value}


def _with_wanted(annotation: Annotation, query: Sequence[str]) -> Annotation:
    """Whoever asks for a concept does not find it undesirable."""
    named = {k for word in query for k in named_by(word, annotation.concepts)}
    concepts = tuple(
        concept._replace(rating=LEAST_RATING) if k in named and concept.rating == 0 else concept
        for k, concept in enumerate(annotation.concepts)
    )
    return annotation if concepts == annotation.concepts else replace(annotation, concepts=concepts)
