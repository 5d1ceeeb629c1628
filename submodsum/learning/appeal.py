"""How likely people are to pick each unit, from its concepts and its place in the story."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from submodsum.annotations.model import Annotation, fold
from submodsum.learning.newton import minimize_convex

REACHES = (4, 16, 64)  # in units
STORY_CUES = (
    *("position", "duration", "concepts", "first_sight"),
    *(f"{cue}_{reach}" for reach in REACHES for cue in ("like_past", "like_future", "steady")),
)
QUERY_CUES = ("matches", "matches_several", "query_frequency", "word_rarity")
MAX_CONCEPTS = 500  # the most frequent
PENALTIES = (1, 0.3, 0.1, 0.03, 0.01, 0.003)  # on the concepts' weights
CUE_PENALTY = 1e-3
FOLDS = 5
TOLERANCE = 1e-3  # in nats per pick


class Picks(NamedTuple):
    """How often each unit (a column) was picked for each query (a row) of one video.

    `hits` says for each query which units match which of its words.
    """

    annotation: Annotation
    counts: np.ndarray
    hits: Sequence[np.ndarray] = ()


@dataclass(frozen=True)
class Appeal:
    """A unit's chance is in proportion to exp(its weighted cues + the weights of its concepts)."""

    cues: dict[str, float]
    concepts: dict[str, float]

    @classmethod
    def fit(cls, videos: Sequence[Picks]) -> Appeal:
        """By maximum likelihood. Held-out videos among these choose how far concepts may count."""
        labels = _frequent_labels([video.annotation for video in videos])
        tables = [_Table.of(video, labels) for video in videos]
        cues = STORY_CUES + QUERY_CUES * bool(videos[0].hits)
        weights = _fit(tables, len(labels), _best_penalty(tables, len(labels))).round(4).tolist()
        return cls(
            dict(zip(cues, weights[len(labels) :], strict=True)),
            dict(zip(labels, weights, strict=False)),
        )

    def chances(self, annotation: Annotation, hits: np.ndarray | None = None) -> np.ndarray:
        table = _Table.of(
            Picks(annotation, np.ones((1, len(annotation))), () if hits is None else [hits]),
            list(self.concepts),
        )
        cues = STORY_CUES + QUERY_CUES * (hits is not None)
        weights = [*self.concepts.values(), *(self.cues.get(cue, 0.0) for cue in cues)]
        return np.exp(table.log_chances(np.array(weights))[0])


class _Table(NamedTuple):
    shared: np.ndarray  # by unit: its concepts, and then the cues of the story
    by_query: np.ndarray  # by cue of the query, query and unit
    shares: np.ndarray  # by query and unit: its share of the video's picks

    @classmethod
    def of(cls, video: Picks, labels: list[str]) -> _Table:
        annotation = video.annotation
        shared = np.hstack([_marks(annotation, labels), _story_cues(annotation)])
        by_query = np.zeros((0, 1, len(annotation)))
        if video.hits:
            by_query = np.stack([_query_cues(hits) for hits in video.hits], axis=1)
        return cls(shared, by_query, video.counts / video.counts.sum())

    def log_chances(self, weights: np.ndarray) -> np.ndarray:
        split = self.shared.shape[1]
        scores = self.shared @ weights[:split] + np.tensordot(weights[split:], self.by_query, 1)
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def surprise(self, weights: np.ndarray) -> float:
        """Minus the mean log-chance of a pick."""
        return -float(np.vdot(self.log_chances(weights), self.shares))

    def derivatives(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient and the Hessian of the surprise."""
        shared, by_query = self.shared, self.by_query.reshape(len(self.by_query), self.shares.size)
        chances, totals = np.exp(self.log_chances(weights)), self.shares.sum(axis=1, keepdims=True)
        expected = chances * totals
        excess, weighted = expected - self.shares, self.by_query * expected
        means = np.hstack([chances @ shared, (self.by_query * chances).sum(axis=2).T])
        across = weighted.sum(axis=1) @ shared
        squares = np.block(
            [
                [shared.T * expected.sum(axis=0) @ shared, across.T],
                [across, weighted.reshape(by_query.shape) @ by_query.T],
            ]
        )
        slopes = np.append(excess.sum(axis=0) @ shared, by_query @ excess.ravel())
        return slopes, squares - means.T @ (totals * means)


def _fit(
    tables: list[_Table], n_concepts: int, penalty: float, start: np.ndarray | None = None
) -> np.ndarray:
    def derivatives(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slopes, curvatures = zip(*(table.derivatives(weights) for table in tables), strict=True)
        return np.mean(slopes, axis=0), np.mean(curvatures, axis=0)

    size = tables[0].shared.shape[1] + len(tables[0].by_query)
    return minimize_convex(
        lambda weights: float(np.mean([table.surprise(weights) for table in tables])),
        derivatives,
        np.where(np.arange(size) < n_concepts, penalty, CUE_PENALTY),
        np.zeros(size) if start is None else start,
        TOLERANCE,
    )


def _best_penalty(tables: list[_Table], n_concepts: int) -> float:
    if len(tables) == 1:
        return PENALTIES[len(PENALTIES) // 2]
    surprises = np.zeros(len(PENALTIES))
    for part in range(min(FOLDS, len(tables))):
        others, weights = [t for k, t in enumerate(tables) if k % FOLDS != part], None
        for column, penalty in enumerate(PENALTIES):
            weights = _fit(others, n_concepts, penalty, weights)
            surprises[column] += sum(table.surprise(weights) for table in tables[part::FOLDS])
    return PENALTIES[surprises.argmin()]


def _frequent_labels(annotations: Sequence[Annotation]) -> list[str]:
    uses: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for annotation in annotations:
        for concept, use in zip(annotation.concepts, annotation.concept_use(), strict=True):
            uses[spellings.setdefault(fold(concept.label), concept.label)] += use.units
    return sorted(label for label, count in uses.most_common(MAX_CONCEPTS) if count)


def _marks(annotation: Annotation, labels: list[str]) -> np.ndarray:
    columns = {fold(label): column for column, label in enumerate(labels)}
    column_of = np.array([columns.get(fold(c.label), -1) for c in annotation.concepts], int)
    units, concepts = annotation.labels
    marks = np.zeros((len(annotation), len(labels) + 1))  # the last takes all other concepts
    marks[units, column_of[concepts]] = 1
    return marks[:, :-1]


def _story_cues(annotation: Annotation) -> np.ndarray:
    """People pick what is new, what goes on afterwards, and the moments at which things change."""
    marks = _marks(annotation, _frequent_labels([annotation]))
    units, durations = np.arange(len(marks)), annotation.timeline.durations
    seen = np.vstack([np.zeros(marks.shape[1]), marks.cumsum(axis=0)])

    def usual(first: np.ndarray, end: np.ndarray) -> np.ndarray:
        first, end = first.clip(0, len(units)), end.clip(0, len(units))
        return (seen[end] - seen[first]) / np.maximum(end - first, 1)[:, None]

    def overlap(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.minimum(one, other).sum(axis=1) / np.maximum(one, other).sum(axis=1).clip(1e-9)

    cues = [
        units / len(units),
        np.log(durations / durations.mean()),
        np.log1p(marks.sum(axis=1)),
        (marks / np.sqrt(1 + seen[:-1])).max(axis=1, initial=0),
    ]
    for reach in REACHES:
        past, future = usual(units - reach, units), usual(units + 1, units + 1 + reach)
        cues += overlap(marks, past), overlap(marks, future), overlap(past, future)
    return np.column_stack(cues)


def _query_cues(hits: np.ndarray) -> np.ndarray:
    """The more units match, the less a match counts; and a rare word counts more than a common."""
    matches, least = hits.any(axis=1), 1 / len(hits)
    frequency = max(matches.mean(), least)
    rarity = (hits * frequency / hits.mean(axis=0).clip(least)).max(axis=1, initial=1)
    return np.array([matches, hits.sum(axis=1) > 1, matches * np.log(frequency), np.log(rarity)])
