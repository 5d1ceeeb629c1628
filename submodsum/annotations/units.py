"""The one rule by which intervals become units: first cut the video, then label the pieces.

docs/importing.md states the rule for users. Nothing here depends on the order of the rows.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.draft import MAX_SECONDS, MAX_UNITS, Draft
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.annotations.model import MAX_RATING, Event, Unit, fold
from submodsum.errors import AnnotationError
from submodsum.timeline import format_clock

# The usual unit lasts 5 s, as VISIOCITY's do. A short video takes the longest pace at which even
# a unit of twice that length fits the default budget of 5%.
PACES = (5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.04)
PACES_PER_VIDEO = 40
# Units, in paces. A budget buys more concepts in slivers, so slivers would make summaries flicker.
SHORTEST, LONGEST = 0.4, 2
# Rows that mostly start where another ends are the user's own shots, and may be shorter.
SHOT_LIST_SHARE, SHORTEST_SHOT = 0.8, 0.1
OVERRUN_SECONDS = 1.0  # an end this little past the video's is rounding, not a fault
MAX_LABELS = 20_000_000
MAX_CAPTION = 2000  # characters, past which a unit takes no further caption
DECIMALS = 6  # so that 83.4 and 1:23.4 are one time


class _Spans(NamedTuple):
    """For each usable row: its index, and the half-open range of units that it labels."""

    rows: np.ndarray
    first: np.ndarray
    last: np.ndarray


def add_intervals(
    intervals: Intervals,
    draft: Draft,
    unit_seconds: float | None = None,
    shots: np.ndarray | None = None,
) -> None:
    """Fill an empty draft. Units follow the intervals, unless snippets or shots are asked for.

    If the draft has a vocabulary already, every tag must be in it.
    """
    draft.findings += intervals.findings
    draft.n_intervals = len(intervals)
    starts = intervals.starts.clip(-1e15, 1e15).round(DECIMALS)
    ends = intervals.ends.clip(-1e15, 1e15).round(DECIMALS)
    rows = _usable_rows(intervals, starts, ends, draft)
    concepts_of = _concepts(intervals, draft)
    if not len(rows):
        return
    starts, ends = starts[rows], ends[rows]
    edges = _edges(starts, ends, draft, unit_seconds, shots)
    spans = _Spans(rows, *_covered(starts, ends, edges))
    _warn_of_stray_times(intervals, spans, edges, draft)

    n = len(edges) - 1
    span, concept = _expand(concepts_of, intervals.tags.codes[rows])
    labelled = _Spans(*(column[span] for column in spans))
    own_ratings = None
    if intervals.ratings is not None:
        own_ratings = _rate(
            intervals, intervals.ratings[labelled.rows], concept, labelled, n, draft
        )
    draft.add_units(edges, _units(*_spread(concept, labelled, n, draft), own_ratings, n))
    if intervals.captions is not None and any(intervals.captions.values):
        _caption(intervals.captions, starts, spans, draft)
    if intervals.events is not None and any(intervals.events.values):
        _join_events(intervals, intervals.events, spans, edges, draft)


def _usable_rows(
    intervals: Intervals, starts: np.ndarray, ends: np.ndarray, draft: Draft
) -> np.ndarray:
    limit = MAX_SECONDS if draft.duration is None else draft.duration + OVERRUN_SECONDS
    past = "which is beyond all limits. Check the time, and --time-unit."
    if draft.duration is not None:
        past = f"but the video ends at {draft.duration:g} s. Check --duration and --time-unit."
    usable = (starts >= 0) & (starts <= ends) & (ends <= limit)
    for row in np.flatnonzero(~usable & ~np.isnan(starts)).tolist():
        start, end = starts[row], ends[row]
        if start < 0:
            message = f"it starts at {start:g} s, before the video does. Correct the time."
        elif end < start:
            message = f"it ends at {end:g} s, before its start at {start:g} s. Correct the times."
        else:
            message = f"it runs to {end:g} s, {past}"
        draft.error(intervals.place(row), message)
    return np.flatnonzero(usable)


def _concepts(intervals: Intervals, draft: Draft) -> list[list[int]]:
    """The concepts of each distinct set of tags."""
    distinct = intervals.tags.values
    tags = sorted(set(chain.from_iterable(distinct)), key=lambda t: (fold(t[0]), fold(t[1]), t))
    found: dict[Tag, Any]
    if draft.concepts:
        found = {tag: draft.resolve(tag[0] or None, tag[1]) for tag in tags}
    else:
        found = {tag: draft.declare(tag[1], tag[0], place="") for tag in tags}
        draft.typed_freely = intervals.typed_freely
    if unknown := {tag for tag in tags if isinstance(found[tag], str)}:
        for row, row_tags in enumerate(intervals.tags):
            for tag in sorted(unknown.intersection(row_tags)):
                draft.error(intervals.place(row), found[tag])
    if draft.typed_freely:
        first_rows = np.full(len(distinct), len(intervals))
        np.minimum.at(first_rows, intervals.tags.codes, np.arange(len(intervals)))
        for code in np.argsort(first_rows).tolist():
            for tag in distinct[code]:
                if found[tag] not in draft.first_use:
                    draft.first_use[found[tag]] = intervals.place(first_rows[code])
    return [[found[tag] for tag in some if tag not in unknown] for some in distinct]


def _pace(length: float) -> float:
    return next((pace for pace in PACES if pace * PACES_PER_VIDEO <= length), PACES[-1])


def _edges(
    starts: np.ndarray,
    ends: np.ndarray,
    draft: Draft,
    unit_seconds: float | None,
    shots: np.ndarray | None,
) -> np.ndarray:
    length = draft.duration or max(ends.max(), 0 if shots is None else shots.max())
    pace = unit_seconds or _pace(length)
    if draft.duration is None and starts.max() >= length:  # the last instant needs a unit too
        length = (length // pace + 1) * pace
    length = round(length, DECIMALS)
    if shots is not None:
        cuts = shots.round(DECIMALS)
        return np.union1d(cuts[cuts < length], [0, length])
    if length / pace > MAX_UNITS:
        raise AnnotationError(
            f"{draft.source}: {length:g} s in units of {pace:g} s are more than {MAX_UNITS:,} "
            "units, which is the limit. Check --time-unit, or give a larger --unit-seconds."
        )
    if unit_seconds is not None:
        cuts = (np.arange(np.ceil(length / pace)) * pace).round(DECIMALS)
        return np.append(cuts[cuts < length], length)

    lasting = starts < ends
    opens, closes = np.unique(starts[lasting]), np.unique(ends[lasting])
    boundaries = np.sort(np.append(opens, closes), kind="stable")
    is_shot_list = np.count_nonzero(np.diff(boundaries) == 0) >= SHOT_LIST_SHARE * (len(opens) - 1)
    shortest = (SHORTEST_SHOT if is_shot_list else SHORTEST) * pace - 10**-DECIMALS / 2
    kept = np.append(0.0, _thinned(boundaries[boundaries <= length - shortest], shortest))
    lengths = np.diff(kept, append=length).round(DECIMALS)
    parts = np.where(lengths > LONGEST * pace, np.rint(lengths / pace), 1).astype(np.intp)
    piece, part = _ranges(np.zeros_like(parts), parts)
    return np.append(kept[piece] + part * (lengths / parts)[piece], length).round(DECIMALS)


def _thinned(cuts: np.ndarray, shortest: float) -> np.ndarray:
    """Without the cuts that come too soon after the last one that is kept."""
    following = memoryview(cuts.searchsorted(cuts + shortest))
    kept, at, n = [], int(cuts.searchsorted(shortest)), len(cuts)
    while at < n:
        kept.append(at)
        at = following[at]
    return cuts[np.fromiter(kept, np.intp, len(kept))]


def _covered(
    starts: np.ndarray, ends: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The units whose middle an interval covers; failing that, the one that holds its middle."""
    middles = (edges[:-1] + edges[1:]) / 2
    first, last = middles.searchsorted(starts), middles.searchsorted(ends)
    brief = first == last
    first[brief] = edges[1:-1].searchsorted((starts[brief] + ends[brief]) / 2, "right")
    last[brief] = first[brief] + 1
    return first, last


def _warn_of_stray_times(
    intervals: Intervals, spans: _Spans, edges: np.ndarray, draft: Draft
) -> None:
    """One mistyped time makes the video, and so a budget in percent, many times too long."""
    if draft.duration is None and len(spans.rows) >= 10:
        others, latest = np.argpartition(spans.last, -2)[-2:]
        if edges[spans.last[latest]] > 3 * edges[spans.last[others]]:
            draft.warning(
                intervals.place(spans.rows[latest]),
                f"it runs to {format_clock(edges[spans.last[latest]])}, but all other rows end by "
                f"{format_clock(edges[spans.last[others]])}. Is the time mistyped?",
            )


def _ranges(first: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number of each range, with the index of its range before it."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first - np.cumsum(counts) + counts)[owner]


def _expand(lists: list[list[int]], chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A pair (i, member) for each member of each `lists[chosen[i]]`."""
    sizes = np.array([len(members) for members in lists])
    owner, at = _ranges((np.cumsum(sizes) - sizes)[chosen], sizes[chosen])
    return owner, np.fromiter(chain.from_iterable(lists), np.intp)[at]


def _spread(
    labels: np.ndarray, spans: _Spans, n: int, draft: Draft
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a unit and a label that it carries, once, by unit and then by label."""
    # Ranges of one label are trimmed against each other first, so that repeats cost nothing.
    low, high = np.sort(labels * n + spans.first), np.sort(labels * n + spans.last)
    low[1:] = np.maximum(low[1:], high[:-1])
    if (high - low).sum() > MAX_LABELS:
        raise AnnotationError(
            f"{draft.source}: the units would carry more than {MAX_LABELS:,} labels, which is the "
            "limit. Give a larger --unit-seconds."
        )
    label, unit = np.divmod(_ranges(low, high - low)[1], n)
    pairs = np.sort(unit << 32 | label)
    return pairs >> 32, pairs & (2**32 - 1)


def _units(unit: np.ndarray, concept: np.ndarray, ratings: np.ndarray | None, n: int) -> list[Unit]:
    """Equal units share one object, since making objects is most of the work."""
    counts = np.bincount(unit, minlength=n)
    ends = np.cumsum(counts)
    keys = np.zeros(n, np.uint64)  # a sum of random 64-bit numbers tells the sets apart
    tokens = np.random.default_rng(0).integers(2**64, size=concept.max(initial=0) + 1, dtype="u8")
    np.add.at(keys, unit, tokens[concept])
    if ratings is not None:
        keys += ratings.view(np.uint64)
    distinct, kind = np.unique(keys, return_inverse=True)
    model = np.empty(len(distinct), np.intp)
    model[kind] = np.arange(n)
    units = np.empty(len(distinct), object)
    for size in np.flatnonzero(np.bincount(counts)).tolist():  # so that `zip` makes the tuples
        alike = model[counts[model] == size]
        columns = concept[ends[alike] + np.arange(-size, 0)[:, None]].tolist()
        sets = zip(*columns, strict=True) if size else repeat((), len(alike))
        own = (
            repeat(None) if ratings is None else np.where(ratings[alike] < 0, None, ratings[alike])
        )
        fields = zip(sets, repeat(False), repeat(""), repeat(None), own, strict=False)
        units[kind[alike]] = np.fromiter(map(tuple.__new__, repeat(Unit), fields), object)
    return units[kind].tolist()


def _rate(
    intervals: Intervals,
    ratings: np.ndarray,
    concept: np.ndarray,
    spans: _Spans,
    n: int,
    draft: Draft,
) -> np.ndarray | None:
    """Rows that agree rate their concept. Where they differ, each rates only its own units.

    In that case, return each unit's own rating, or -1.
    """
    blank = np.isnan(ratings)
    for at in np.flatnonzero((ratings < 0) | (ratings > MAX_RATING)):
        label = repr(draft.concepts[concept[at]].label)
        draft.checked_rating(ratings[at], label, intervals.place(spans.rows[at]))
        ratings[at] = np.nan
    lowest, highest = np.full((2, len(draft.concepts)), np.nan)
    np.fmin.at(lowest, concept, ratings)
    np.fmax.at(highest, concept, ratings)
    for index in np.flatnonzero(lowest == highest).tolist():
        draft.rate(index, lowest[index], "")
    if not (varies := lowest < highest).any():
        return None
    for index in np.flatnonzero(varies).tolist():
        draft.warning(
            draft.first_use.get(index, ""),
            f"the rows of {draft.concepts[index].label!r} are rated from {lowest[index]:g} to "
            f"{highest[index]:g}, so each rating holds for its own row only.",
        )
    for at in np.flatnonzero(blank & varies[concept]):
        message = "it has no rating, and its concept's other rows differ. Give it one."
        draft.error(intervals.place(spans.rows[at]), message)
    declared = np.array([c.rating for c in draft.concepts], float)
    values = np.where(varies[concept], ratings, declared[concept])
    levels = np.unique(values)
    unit, level = _spread(levels.searchsorted(values), spans, n, draft)
    best = np.zeros(n)
    last_of_unit = np.diff(unit, append=n) > 0
    best[unit[last_of_unit]] = levels[level[last_of_unit]]
    best[unit[levels[level] == 0]] = 0
    own = _Spans(*(column[varies[concept]] for column in spans))
    depth = np.bincount(own.first, minlength=n + 1) - np.bincount(own.last, minlength=n + 1)
    return np.where((np.cumsum(depth)[:n] > 0) & ~np.isnan(best), best, -1.0)


def _caption(captions: Coded[str], starts: np.ndarray, spans: _Spans, draft: Draft) -> None:
    """A caption goes to the first unit of its interval."""
    alphabetical = np.argsort(sorted(range(len(captions.values)), key=captions.values.__getitem__))
    codes = captions.codes[spans.rows]
    order = np.lexsort((alphabetical[codes], starts))
    texts: dict[int, str] = {}
    for index, code in zip(spans.first[order].tolist(), codes[order].tolist(), strict=True):
        if (caption := captions.values[code]) and len(text := texts.get(index, "")) < MAX_CAPTION:
            texts[index] = f"{text} {caption}" if text else caption
    for index, text in texts.items():
        unit = draft.units[index]
        draft.units[index] = Unit(unit.concepts, caption=text, rating=unit.rating)


def _join_events(
    intervals: Intervals, names: Coded[str], spans: _Spans, edges: np.ndarray, draft: Draft
) -> None:
    """Rows of one name form an event while they follow closely; always, if it ends in a digit."""
    pause = LONGEST * _pace(edges[-1])
    named = np.flatnonzero(np.isin(spans.rows, names.where(bool), kind="table"))
    rows, firsts, lasts = (column[named].tolist() for column in spans)
    spellings = [(fold(name), name) for name in names.values]
    texts = map(spellings.__getitem__, names.codes[spans.rows[named]].tolist())
    latest: dict[str, tuple[Hashable, int]] = {}  # for each name, its event and where that ends
    taken, owner = 0, ""
    for first, last, (folded, name), row in sorted(zip(firsts, lasts, texts, rows, strict=True)):
        key, reached = latest.get(folded, (None, 0))
        follows = owner == folded and (first <= reached or edges[first] - edges[reached] <= pause)
        if not follows and (key is None or not folded[-1].isdigit()):
            key = folded, first
        if first < taken and owner != folded:
            message = (
                f"the event {name!r} overlaps the event {owner!r}, which keeps what they share."
            )
            draft.warning(intervals.place(row), message, first)
        if last > taken:
            if key not in draft.events:
                draft.events[key] = Event(name, (), draft.event_ratings.get(folded)), []
            draft.events[key][1].extend(range(taken if follows else max(first, taken), last))
            latest[folded], taken, owner = (key, last), last, folded
