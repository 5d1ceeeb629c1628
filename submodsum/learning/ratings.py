"""Concept ratings that explain which units people chose."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from submodsum.annotations.model import MAX_RATING, Annotation, fold

PRIOR_UNITS = 3  # a concept counts as seen in this many more units of the usual rate
LEAST_RATING = 1.0
SHUNNED = 0.1  # of the picks that its units would otherwise get
LEAST_EVIDENCE = 2.0  # expected picks


def learn_ratings(videos: Sequence[tuple[Annotation, np.ndarray]]) -> dict[str, float]:
    """A rating for each concept's label, given the share of references that hold each unit.

    A unit is as good as its best concept. So the concept whose units are picked most often is
    rated first, and those units then say nothing about the others. A concept is rated 0 if its
    units are passed over although their other concepts would have them picked.
    """
    labels, marks, shares, is_event = _items(videos)
    rates = _rates(marks, shares)
    expected = marks.multiply(rates).max(axis=1).toarray().ravel() * ~is_event @ marks
    observed = shares * ~is_event @ marks
    is_shunned = (expected >= LEAST_EVIDENCE) & (observed <= SHUNNED * expected)
    kept = is_event | (marks @ is_shunned == 0)
    rates = _rates(marks[kept], shares[kept])
    # The chance of a pick rises faster than the rating, since a summary takes the best first.
    ratings = (MAX_RATING * np.sqrt(rates / (rates.max() or 1))).clip(LEAST_RATING) * ~is_shunned
    return {labels[k]: round(float(ratings[k]), 2) for k in np.argsort(-ratings, kind="stable")}


def with_ratings(annotation: Annotation, ratings: Mapping[str, float]) -> Annotation:
    """Concepts that are not listed get the median. Ratings of single units are dropped."""
    known = {fold(label): rating for label, rating in ratings.items()}
    usual = max(float(np.median(list(known.values()))), LEAST_RATING)
    return replace(
        annotation,
        concepts=tuple(
            concept._replace(rating=known.get(fold(concept.label), usual))
            for concept in annotation.concepts
        ),
        units=annotation.units.without_ratings(),
    )


def _items(
    videos: Sequence[tuple[Annotation, np.ndarray]],
) -> tuple[list[str], Any, np.ndarray, np.ndarray]:
    """What is picked or not: an event as a whole, or another unit. Each has a row of marks."""
    from scipy.sparse import csr_array

    columns: dict[str, int] = {}
    labels: dict[str, str] = {}
    members, shares, is_event = [], [], []
    for annotation, unit_shares in videos:
        alone: list[tuple[int, ...]] = [
            (unit,) for unit in np.flatnonzero(annotation.event_of < 0).tolist()
        ]
        for units in [*alone, *(event.units for event in annotation.events)]:
            item = set()
            for concept in sorted({c for unit in units for c in annotation.concept_sets[unit]}):
                label = annotation.concepts[concept].label
                item.add(columns.setdefault(labels.setdefault(fold(label), label), len(columns)))
            members.append(sorted(item))
            shares.append(unit_shares[list(units)].mean())
        is_event += [False] * len(alone) + [True] * len(annotation.events)
    starts = np.cumsum([0, *map(len, members)])
    entries = np.ones(starts[-1]), np.concatenate(members).astype(int), starts
    marks = csr_array(entries, shape=(len(members), len(columns)))
    return list(columns), marks, np.array(shares), np.array(is_event)


def _rates(marks: Any, shares: np.ndarray) -> np.ndarray:
    """How often the items are picked of which each concept is the best."""
    by_concept = marks.T.tocsr()
    rates, is_open = np.full(marks.shape[1], -1.0), np.ones(len(shares))
    rate = 1.0
    while (rates < 0).any() and is_open @ shares > 0:
        usual = is_open @ shares / is_open.sum()
        estimates = (by_concept @ (shares * is_open) + PRIOR_UNITS * usual) / (
            by_concept @ is_open + PRIOR_UNITS
        )
        best = np.where(rates < 0, estimates, -1).argmax()
        rates[best] = rate = min(rate, estimates[best])
        is_open[by_concept.indices[by_concept.indptr[best] : by_concept.indptr[best + 1]]] = 0
    return rates.clip(0)
