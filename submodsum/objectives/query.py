"""Concepts that a summary should show, and concepts that it must not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from submodsum.annotations.model import Annotation, Concept, fold
from submodsum.errors import SubmodsumError, did_you_mean, first_few
from submodsum.functions.base import SetFunction
from submodsum.functions.feature_based import FeatureBased
from submodsum.functions.query_coverage import QueryCoverage
from submodsum.objectives.terms import MAX_SERVED, Terms

QUERY_SHARE = 0.5  # of the budget; the rest shows what happens around the query
VARIETY = 0.2  # of the term's value; the rest is for the amount
LISTED = 12


def as_words(words: str | Iterable[str] | None) -> tuple[str, ...]:
    """Each word once, in the order given."""
    listed = [words] if isinstance(words, str) else list(words or ())
    if not all(isinstance(word, str) and word.strip() for word in listed):
        raise SubmodsumError(f"Give names of concepts or categories, not {listed!r}.")
    return tuple({fold(word): word.strip() for word in listed}.values())


def named_by(word: str, concepts: Sequence[Concept]) -> list[int]:
    """The concepts that have this name or this category, or both as in "action: goal".

    >>> named_by("Action", [Concept("goal", "action"), Concept("crowd"), Concept("foul", "action")])
    [0, 2]
    """
    category, _, name = word.partition(":")
    whole, parts = fold(word), (fold(category), fold(name))
    return [k for k, concept in enumerate(concepts) if whole in concept.key or parts == concept.key]


def unknown_word(word: str, concepts: Iterable[Concept], place: str) -> str:
    names = list(dict.fromkeys(name for c in concepts for name in (c.category, c.name) if name))
    hint = did_you_mean(word, names) or f" It has {first_few(names, LISTED) or 'none'}."
    return f"{place} has no concept or category {word!r}.{hint}"


def units_with(words: Sequence[str], annotation: Annotation) -> np.ndarray:
    """Whether each unit (a row) has a concept that each word (a column) names."""
    hits = np.zeros((len(annotation), len(words)), bool)
    for column, word in enumerate(words):
        named = set(named_by(word, annotation.concepts))
        hits[:, column] = [not named.isdisjoint(unit.concepts) for unit in annotation.units]
    return hits


def relevance(terms: Terms, hits: np.ndarray, budget: float) -> SetFunction:
    """Rises until half of the budget matches the query, with a fair part for each word.

    A small share is the facility-location mutual information with the matching units, so that the
    summary shows the query in its different settings.
    """
    hits = hits[:, hits.any(axis=0)]
    amounts = np.column_stack([hits.any(axis=1), hits]) * terms.costs[:, None]
    parts = np.append(1, np.full(hits.shape[1], 1 / hits.shape[1]))
    caps = np.minimum(QUERY_SHARE * budget * parts, amounts.sum(axis=0))
    amount = FeatureBased(amounts / caps, "min", weights=parts / parts.sum())

    kind_of = terms.kinds[0]
    matching = kind_of[hits.any(axis=1)]
    settings = np.unique(matching[:: len(matching) // MAX_SERVED + 1])
    similarity = terms.overlap(kind_of, settings)
    similarity *= hits.any(axis=1, keepdims=True)
    return (1 - VARIETY) * amount + VARIETY / len(settings) * QueryCoverage(similarity, relevance=0)
