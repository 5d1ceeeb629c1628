"""Intervals become drafts: the videos are cut, and each unit takes the labels of its rows."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from submodsum.annotations.coded import Coded, ranges
from submodsum.annotations.cutting import TICKS, Layout, cut
from submodsum.annotations.draft import Draft, rating_fault
from submodsum.annotations.events import join_events
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.annotations.model import MAX_RATING, Concept, fold
from submodsum.annotations.units import Units
from submodsum.errors import AnnotationError

MAX_LABELS = 20_000_000
MAX_CAPTION = 2000  # characters, past which a unit takes no further caption
_LOW_BITS = 2**32 - 1  # two numbers in one sort faster than two columns


def make_drafts(
    intervals: Intervals,
    vocabulary: Draft,
    unit_seconds: float | None = None,
    shots: Sequence[np.ndarray] | None = None,
) -> list[Draft]:
    """A draft for each video. If `vocabulary` has concepts, every tag must be one of them."""
    videos, layout = intervals.videos.values, cut(intervals, unit_seconds, shots)
    known, members = _concepts(intervals, vocabulary)
    of_row, concept = _expand(members, intervals.tags.codes[layout.rows])
    labelled = layout.select(of_row)

    # A label is a concept of one video. Those of a video are numbered in a run, from its `bounds`.
    video = intervals.videos.codes[labelled.rows]
    declared = np.arange(len(videos) * len(vocabulary.concepts))
    pairs = Coded.of_numbers(np.append(video * len(known) + concept, declared))
    label = pairs.codes[: len(concept)]
    bounds = np.searchsorted(pairs.values, np.arange(len(videos) + 1) * len(known))
    concepts = Coded(known, np.array(pairs.values, np.intp) % max(len(known), 1))
    first_rows = np.full(len(concepts), len(intervals) - 1)
    np.minimum.at(first_rows, label, labelled.rows)

    n = layout.n_units
    own_ratings = np.full(n, np.nan)
    if intervals.ratings is not None:
        ratings = intervals.ratings[labelled.rows]
        concepts, own_ratings = _rate(intervals, ratings, labelled, label, concepts, first_rows)
    unit, carried = _spread(label - bounds[video], labelled, intervals.source)
    units = Units(
        np.append(0, np.cumsum(np.bincount(unit, minlength=n))),
        np.sort(unit << 32 | carried) & _LOW_BITS,
        np.zeros(n, bool),
        _captions(intervals, layout),
        [None] * n,
        own_ratings,
    )
    events = join_events(intervals, layout, vocabulary.event_ratings)

    drafts, listed = [], list(concepts)
    n_rows = np.bincount(intervals.videos.codes, minlength=len(videos)).tolist()
    spans = zip(pairwise(bounds.tolist()), pairwise(layout.first_units.tolist()), strict=True)
    for v, ((low, high), (first, last)) in enumerate(spans):
        draft = Draft(
            intervals.source,
            videos[v].name,
            fps=videos[v].fps,
            n_intervals=n_rows[v],
            event_ratings=vocabulary.event_ratings,
            concepts=listed[low:high],
            events=events[v],
            findings=vocabulary.findings + videos[v].findings,
        )
        if intervals.typed_freely and not vocabulary.concepts:
            draft.typed_freely = True
            draft.first_use = intervals.places.select(first_rows[low:high])
        edges = layout.edges[first : last + 1] - layout.origins[v]
        draft.add_units(edges / TICKS, units[first:last])
        drafts.append(draft)
    return drafts


def _concepts(intervals: Intervals, vocabulary: Draft) -> tuple[list[Concept], list[list[int]]]:
    """The concepts of the whole file, and those that each distinct set of tags stands for."""
    distinct = intervals.tags.values
    tags = sorted(set(chain.from_iterable(distinct)), key=lambda t: (fold(t[0]), fold(t[1]), t))
    found: dict[Tag, Any]  # an index, or why there is none
    if concepts := vocabulary.concepts:
        found = {tag: vocabulary.resolve(tag[0] or None, tag[1]) for tag in tags}
    else:
        concepts, found = [], {}
        for category, name in tags:
            concept = Concept(name.strip(), category.strip())
            if not concepts or concepts[-1].key != concept.key:
                concepts.append(concept)
            nameless = not concept.name and "a concept has no name. Name it, or remove it."
            found[category, name] = nameless or len(concepts) - 1
    if unknown := {tag for tag in tags if isinstance(found[tag], str)}:
        for row in intervals.tags.where(unknown.intersection).tolist():
            for tag in sorted(unknown.intersection(intervals.tags[row])):
                intervals.error(row, found[tag])
    return concepts, [[found[tag] for tag in some if tag not in unknown] for some in distinct]


def _expand(lists: list[list[int]], chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A pair (i, member) for each member of each `lists[chosen[i]]`."""
    sizes = np.array([len(members) for members in lists], np.intp)
    owner, at = ranges((np.cumsum(sizes) - sizes)[chosen], sizes[chosen])
    return owner, np.fromiter(chain.from_iterable(lists), np.intp)[at]


def _spread(labels: np.ndarray, layout: Layout, source: str) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a unit and a label that it carries, once."""
    # Ranges of one label are trimmed against each other first, so that repeats cost nothing.
    low, high = np.sort(labels << 32 | layout.first), np.sort(labels << 32 | layout.last)
    low[1:] = np.maximum(low[1:], high[:-1])
    if (counts := high - low).sum() > MAX_LABELS:
        raise AnnotationError(
            f"{source}: the units would carry more than {MAX_LABELS:,} labels, which is the "
            "limit. Give a larger --unit-seconds."
        )
    pairs = ranges(low, counts)[1]
    return pairs & _LOW_BITS, pairs >> 32


def _rate(
    intervals: Intervals,
    ratings: np.ndarray,
    layout: Layout,
    label: np.ndarray,
    concepts: Coded[Concept],
    first_rows: np.ndarray,
) -> tuple[Coded[Concept], np.ndarray]:
    """Rows that agree rate their concept. Where they differ, each rates only its own units.

    Return the rated concepts, and each unit's own rating.
    """
    blank = np.isnan(ratings)
    for at in np.flatnonzero((ratings < 0) | (ratings > MAX_RATING)).tolist():
        intervals.error(layout.rows[at], rating_fault(ratings[at], repr(concepts[label[at]].label)))
        ratings[at] = np.nan
    lowest, highest = np.full((2, len(concepts)), np.nan)
    np.fmin.at(lowest, label, ratings)
    np.fmax.at(highest, label, ratings)
    declared = np.array([concept.rating for concept in concepts.values], float)[concepts.codes]
    agreed, varies = np.where(lowest == highest, lowest, declared), lowest < highest
    rated = Coded.combine(
        lambda concept, rating: concept._replace(rating=None if rating < 0 else rating),
        concepts,
        Coded.of(np.nan_to_num(agreed, nan=-1).tolist()),
    )
    if not len(varied := np.flatnonzero(varies)):
        return rated, np.full(layout.n_units, np.nan)
    for index in varied[np.diff(intervals.videos.codes[first_rows[varied]], prepend=-1) > 0]:
        intervals.warning(
            first_rows[index],
            f"the rows of {concepts[index].label!r} are rated from {lowest[index]:g} to "
            f"{highest[index]:g}. Where a concept's rows differ, each rates only its own units.",
        )
    for row in layout.rows[blank & varies[label]].tolist():
        intervals.error(row, "it has no rating, and its concept's other rows differ. Give it one.")

    values = np.where(varies[label], ratings, agreed[label])
    levels = np.unique(values)
    unit, level = _spread(levels.searchsorted(values), layout, intervals.source)
    best, value = np.zeros(layout.n_units), levels[level]
    with np.errstate(invalid="ignore"):  # beside a concept without a rating, a unit has none
        np.maximum.at(best, unit, value)
    best[unit[value == 0]] = 0
    opened, closed = (
        np.bincount(units[varies[label]], minlength=len(best) + 1)
        for units in (layout.first, layout.last)
    )
    return rated, np.where(np.cumsum(opened - closed)[:-1] > 0, best, np.nan)


def _captions(intervals: Intervals, layout: Layout) -> list[str]:
    """A caption goes to the first unit of its interval."""
    texts = [""] * layout.n_units
    if (captions := intervals.captions) is not None and any(captions.values):
        codes = captions.codes[layout.rows]
        order = np.lexsort((captions.ranks()[codes], intervals.starts[layout.rows].round(6)))
        for unit, code in zip(layout.first[order].tolist(), codes[order].tolist(), strict=True):
            if (caption := captions.values[code]) and len(text := texts[unit]) < MAX_CAPTION:
                texts[unit] = f"{text} {caption}" if text else caption
    return texts
