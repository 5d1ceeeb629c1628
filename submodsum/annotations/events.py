"""Rows of one name form an event while they follow closely; always, if it ends in a digit."""

from collections.abc import Hashable, Mapping
from itertools import islice

import numpy as np

from submodsum.annotations.cutting import LONGEST, Layout, pace_for
from submodsum.annotations.draft import Events
from submodsum.annotations.intervals import Intervals
from submodsum.annotations.model import Event, fold


def join_events(intervals: Intervals, layout: Layout, ratings: Mapping[str, float]) -> list[Events]:
    """The events of each video. `ratings` are by folded name."""
    found: list[Events] = [{} for _ in intervals.videos.values]
    if (names := intervals.events) is None:
        return found
    named = layout.select(np.isin(layout.rows, names.where(bool), kind="table"))
    spellings = names.map(lambda name: (fold(name), name))
    codes = spellings.codes[named.rows]
    order = np.lexsort((spellings.ranks()[codes], named.last, named.first))
    named, codes = named.select(order), codes[order]
    video = intervals.videos.codes[named.rows]
    first_unit, pause = (
        layout.first_units[video],
        LONGEST * pace_for(np.diff(layout.origins))[video],
    )
    # A row follows closely if its event has reached the unit `near`.
    near = layout.edges.searchsorted(layout.edges[named.first] - pause.astype(np.int64))
    units = (np.array([near, named.first, named.last]) - first_unit).tolist()
    rows = zip(named.rows.tolist(), codes.tolist(), *units, strict=True)

    for events, n_rows in zip(found, np.bincount(video).tolist(), strict=False):
        latest: dict[str, Hashable] = {}  # the last event of each name
        taken, owner = 0, ""  # how far events reach, and the name of the last one
        for row, code, near, first, last in islice(rows, n_rows):
            folded, name = spellings.values[code]
            if first < taken and owner != folded:
                overlap = f"the event {name!r} overlaps the event {owner!r}"
                intervals.warning(row, f"{overlap}, which keeps what they share.", first)
            if last <= taken:
                continue
            if owner != folded or taken < near:
                taken = max(first, taken)
                if folded not in latest or not folded[-1].isdigit():
                    latest[folded] = taken
                    events[taken] = Event(name, (), ratings.get(folded)), []
            events[latest[folded]][1].extend(range(taken, last))
            taken, owner = last, folded
    return found
