"""ELAN: its own .eaf files, and its tab-delimited export. Both give the same intervals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Places
from submodsum.annotations.intervals import Intervals, Tag, Video
from submodsum.errors import AnnotationError
from submodsum.io.annotations.columns import ROLES, checked_times, read_times
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.videos import videos_of
from submodsum.io.files import read_bytes
from submodsum.io.tables import Table, column_key

# A tier is a transcript, not a set of codes, if it has more values than this and most are new.
CODES_PER_TIER = 10

_TIME = re.compile(r"\d[\d:.,\s]*")


def _labelled(
    source: str,
    videos: Coded[Video],
    times: np.ndarray,
    tiers: Sequence[str],
    values: Sequence[str],
    places: Places,
) -> Intervals:
    """A code is a concept in its tier's category. Else the tier is the concept."""
    values = [" ".join(value.split()) for value in values]
    own_tiers = list(zip(videos, tiers, strict=True))
    sizes = Counter(own_tiers)
    variety = Counter(tier for tier, _ in set(zip(own_tiers, values, strict=True)))
    is_prose = [variety[tier] > max(CODES_PER_TIER, sizes[tier] / 2) for tier in own_tiers]
    tags: Coded[tuple[Tag, ...]] = Coded.of(
        ((tier, value) if value and not prose else ("", tier),)
        for tier, value, prose in zip(tiers, values, is_prose, strict=True)
    )
    captions = Coded.of(value * prose for value, prose in zip(values, is_prose, strict=True))
    return Intervals(source, videos, times[0], times[1], tags, places, captions=captions)


def read_eaf(path: Path, options: ReadOptions) -> Intervals:
    try:
        root = ElementTree.fromstring(read_bytes(path).lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        cause = str(error).removeprefix(f"{path}: ").rstrip(".")
        raise AnnotationError(f"{path}: broken XML: {cause}. Save it again from ELAN.") from error
    if root.tag != "ANNOTATION_DOCUMENT":
        raise AnnotationError(f"{path}: XML, but not ELAN's: its root is <{root.tag[:40]}>.")
    marks = [
        (tier.get("TIER_ID", "").strip(), mark)
        for tier in root.iterfind("TIER")
        for mark in tier.iterfind("ANNOTATION/*")
    ]
    if not marks:
        raise AnnotationError(f"{path}: its tiers hold no annotations.")
    places = [f"tier {tier!r}, annotation {mark.get('ANNOTATION_ID')}" for tier, mark in marks]
    spans = _spans(marks, _slots(root, marks, path))
    times = np.array([spans.get(m.get("ANNOTATION_ID"), (np.nan, np.nan)) for _, m in marks]).T
    tiers, values = [t for t, _ in marks], [m.findtext("ANNOTATION_VALUE") or "" for _, m in marks]
    videos = Coded.constant(Video(path.stem), len(marks))
    intervals = _labelled(
        str(path), videos, times / 1000, tiers, values, Places("{}", np.array(places, object))
    )
    for row in np.flatnonzero(np.isnan(times).any(axis=0)).tolist():
        intervals.starts[row] = np.nan
        intervals.error(row, "it leads to no time. Align it in ELAN, or remove it.")
    return intervals


Marks = list[tuple[str, ElementTree.Element]]
Id = str | None


def _slots(root: ElementTree.Element, marks: Marks, path: Path) -> dict[Id, float]:
    """Milliseconds. Slots without a time share the stretch between the timed ones evenly."""
    slots: dict[Id, float] = {}
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]"):
        if not re.fullmatch(r"[0-9]{1,15}", value := slot.get("TIME_VALUE", "").strip()):
            raise AnnotationError(f"{path}: {slot.get('TIME_SLOT_ID')} has the time {value!r}.")
        slots[slot.get("TIME_SLOT_ID")] = float(value)
    aligned = [(t, m.get("TIME_SLOT_REF1"), m.get("TIME_SLOT_REF2")) for t, m in marks]
    following: dict[tuple[str, Id], Id] = {(t, start): end for t, start, end in aligned if start}
    waiting: dict[Id, list[str]] = {}
    for tier, start, end in aligned:
        if start and end not in slots:
            waiting.setdefault(start, []).append(tier)
    ready = [start for start in waiting if start in slots][::-1]
    while ready:
        start = ready.pop()
        for tier in waiting.pop(start, []):
            chain = [following.pop((tier, start), None)]
            while chain[-1] not in slots and (tier, chain[-1]) in following:
                chain.append(following.pop((tier, chain[-1])))
            if chain[-1] in slots:
                shares = np.linspace(slots[start], slots[chain[-1]], len(chain) + 1)[1:]
                slots.update(zip(chain, shares.tolist(), strict=True))
                ready += chain[:-1]
    return slots


def _spans(marks: Marks, slots: dict[Id, float]) -> dict[Id, tuple[float, float]]:
    """Annotations that refer to another take its time, in equal parts if a tier has several."""
    spans: dict[Id, tuple[float, float]] = {}
    children: dict[Id, dict[str, list[ElementTree.Element]]] = {}
    for tier, mark in marks:
        if (parent := mark.get("ANNOTATION_REF")) is not None:
            children.setdefault(parent, {}).setdefault(tier, []).append(mark)
        else:
            start, end = (slots.get(mark.get(f"TIME_SLOT_REF{k}"), np.nan) for k in (1, 2))
            spans[mark.get("ANNOTATION_ID")] = start, end
    ready = list(spans)
    while ready:
        start, end = spans[known := ready.pop()]
        for parts in children.pop(known, {}).values():
            step = (end - start) / len(parts)
            for k, part in enumerate(_in_order(parts)):
                spans[part] = start + k * step, start + (k + 1) * step
                ready.append(part)
    return spans


def _in_order(parts: list[ElementTree.Element]) -> list[Id]:
    after = {part.get("PREVIOUS_ANNOTATION"): part.get("ANNOTATION_ID") for part in parts}
    chain: list[Id] = [None]
    while chain[-1] in after:
        chain.append(after.pop(chain[-1]))
    return chain[1:] if len(chain) > len(parts) else [part.get("ANNOTATION_ID") for part in parts]


def _time_columns(table: Table) -> list[int]:
    """The run of columns that hold times, which follows the tier and perhaps the participant."""
    sample = table.select(slice(-200, None))
    timed = [
        2 * sum(bool(_TIME.fullmatch(cell)) for cell in sample.cells(column)) > len(sample)
        for column in range(min(table.width, 20))
    ]
    first = next((c for c in range(1, len(timed)) if timed[c]), 0)
    return list(range(first, [*timed, False].index(False, first))) if first and not timed[0] else []


def is_elan_export(table: Table) -> bool:
    if table.header:
        return any(re.match("begin time - ", heading, re.IGNORECASE) for heading in table.header)
    least_width = 4 if table.separator == "\t" else 6  # a spreadsheet may have saved it again
    return table.width >= least_width and len(_time_columns(table)) >= 2


def read_elan_export(table: Table, name: str, options: ReadOptions) -> Intervals:
    """A row for each annotation, without a header; or, with one, a column for each tier."""
    if table.header:
        return _read_tier_columns(table, name, options)
    table = table.select([r for r in range(len(table)) if "".join(table.row(r)[1:]).strip()])
    start, end, value, unit = _layout(table)
    is_assumed = options.time_unit is None and unit == "ms"
    options = replace(options, time_unit=options.time_unit or unit)
    files = [c for c in range(value + 1, table.width) if table.cell(0, c).lower().endswith(".eaf")]
    videos = videos_of(table, files[0] if files else None, name)
    times, _ = checked_times(table, [start, end], options, videos)
    if is_assumed and not (times[1] - times[0] > 0.2).any():
        raise AnnotationError(
            f"{table.source}: as ELAN's milliseconds, no row would last 0.2 s. "
            "Give --time-unit, or add a header such as category,start,end,concept."
        )
    values = table.texts(value) if value < table.width else [""] * len(table)
    return _labelled(table.source, videos, times, table.texts(0), values, table.places)


def _layout(table: Table) -> tuple[int, int, int, str]:
    """The columns of the begin, the end and the value, and the unit of the first two.

    The begin, the end and perhaps the duration each come in the same one to four spellings.
    """
    if len(columns := _time_columns(table)) < 2:
        raise AnnotationError(
            f"{table.source}: not ELAN's export, whose rows have a tier, a begin, an end and a "
            "value. Export it again with begin and end times."
        )
    sample = table.select(slice(-200, None))
    spellings = [re.sub(r"\d+", "0", max(sample.cells(c), key=len)) for c in columns]
    if len(set(spellings[:2])) > 1 and spellings[0] not in spellings[1:]:
        spellings = ["0.0"] * len(spellings)  # a spreadsheet has dropped some trailing zeros
    step = spellings.index(spellings[0], 1)
    start, end, after = columns[0], columns[step], columns[0] + 2 * step

    def read(unit: str, *which: int) -> np.ndarray:
        return read_times(sample, which, ReadOptions(time_unit=unit, fps=25))[0]

    # Seconds have decimals. A program that adds them to milliseconds adds only zeros.
    times = read("ms", start, end) * 1000
    is_whole = ":" not in spellings[0] and not (np.abs(times - times.round()) > 1e-6).any()
    is_ms = is_whole and (spellings[0] == "0" or (times[1] - times[0] > 200).any())
    unit = "ms" if is_ms else "seconds"
    if len(columns) >= 3 * step:  # a duration, unless it is a value that happens to be a number
        begins, ends, lengths = read(unit, start, end, after)
        after += step * bool((np.abs(ends - begins - lengths) < 0.05).mean() > 0.5)
    return start, end, after, unit


def _read_tier_columns(table: Table, name: str, options: ReadOptions) -> Intervals:
    columns = [table.need("Begin Time", *ROLES["start"]), table.need("End Time", *ROLES["end"])]
    other = re.compile("(begintime|endtime|duration).*|file|filepath|")
    tiers = [
        c for c, heading in enumerate(table.header) if not other.fullmatch(column_key(heading))
    ]
    videos = videos_of(table, table.find("File"), name)
    times, _ = checked_times(table, columns, options, videos)
    marks = [(r, c, value) for c in tiers for r, value in enumerate(table.texts(c)) if value]
    if not marks:
        raise AnnotationError(f"{table.source}: its tiers hold no annotations.")
    at = [row for row, _, _ in marks]
    names, values = [table.header[c] for _, c, _ in marks], [value for _, _, value in marks]
    videos = Coded(videos.values, videos.codes[at])
    return _labelled(table.source, videos, times[:, at], names, values, table.places.select(at))
