"""Read any of the formats that hold intervals."""

from pathlib import Path
from typing import Any

import numpy as np

from submodsum.annotations.intervals import Intervals
from submodsum.io.annotations import boris, elan, epic
from submodsum.io.annotations.captions import read_captions
from submodsum.io.annotations.columns import ROLES, synonyms
from submodsum.io.annotations.detect import NotAnAnnotationError
from submodsum.io.annotations.interval_table import read_interval_table
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.soccernet import read_soccernet
from submodsum.io.annotations.videos import add_known_facts
from submodsum.io.numbers import parse_numbers
from submodsum.io.tables import Table, column_key, read_table

_EXPORT_READERS = {
    "boris": boris.read_boris,
    "epic": epic.read_epic,
    "elan-export": elan.read_elan_export,
}


def read_timed(source: Any, kind: str, document: Any, options: ReadOptions) -> Intervals:
    """A `table` is taken for a tool's export if it looks like one."""
    is_file = isinstance(source, Path)
    if kind == "soccernet":
        intervals = read_soccernet(document, source, options)
    elif kind == "captions":
        intervals = read_captions(source, options)
    elif kind == "elan":
        intervals = elan.read_eaf(source, options)
    else:
        table, name = _read_table(source, options), source.stem if is_file else "video"
        if (kind := options.format or _table_format(table, options)) == "table":
            return read_interval_table(table, name, options)  # which needs the facts first
        intervals = _EXPORT_READERS[kind](table, name, options)
    info_beside = epic.companion(source) if kind == "epic" and is_file else None
    add_known_facts(intervals.videos.values, options, info_beside)
    return intervals


def _read_table(source: Any, options: ReadOptions) -> Table:
    roles = synonyms(options)
    table = read_table(source, roles, options.sheet)
    numbers = sum(heading[:1].isdigit() and heading[-1].isdigit() for heading in table.header)
    if numbers >= 2 and None in (table.find(*roles["start"]), table.find(*roles["end"])):
        # It was no header, but a row whose label reads like a heading.
        table = read_table(source, {}, options.sheet)
    return table.select(slice(-1)) if _ends_with_totals(table) else table


def _ends_with_totals(table: Table) -> bool:
    """A last row that is called a total, and in which a column adds up, is no interval."""
    if len(table) < 3 or {"total", "totals", "sum"}.isdisjoint(map(column_key, table.row(-1))):
        return False
    columns = (parse_numbers(table.cells(c), table.source, ";") for c in range(table.width))
    return any(c[-1] > 0 and np.isclose(np.nansum(c[:-1]), c[-1]) for c in columns)


def _table_format(table: Table, options: ReadOptions) -> str:
    if options.columns:
        return "table"
    keys = set(map(column_key, table.header))
    roles = {role for role, names in ROLES.items() if table.find(*names) is not None}
    if {"reference", "unit", "start", "end"} <= keys:
        raise NotAnAnnotationError(f"{table.source} holds references. Name an annotation instead.")
    if table.header and not roles & {"start", "end", "time"}:
        if (
            roles <= {"video", "duration", "video_duration", "fps"}
            and "video" in roles
            and len(roles) > 1
        ):
            raise NotAnAnnotationError(
                f"{table.source} lists videos, and holds no intervals. Name the table of intervals "
                "instead, and give this one as --video-info."
            )
        if roles - {"category"} == {"concept", "rating"} and (
            "occurrences" in keys or table.width <= 3
        ):
            raise NotAnAnnotationError(
                f"{table.source} holds ratings, but no times. Name the annotation instead, and "
                "give this table as --ratings."
            )
    if boris.is_boris(table):
        return "boris"
    if epic.is_epic(table):
        return "epic"
    return "elan-export" if elan.is_elan_export(table) else "table"
