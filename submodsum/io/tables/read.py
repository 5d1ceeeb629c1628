"""Tables as people save them: find the separator, the sheet and the header."""

from __future__ import annotations

import csv
import functools
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.io.files import read_text
from submodsum.io.tables.table import Table, column_key

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
SEPARATORS = "\t;,|"
HEADER_WITHIN_ROWS = 200
MAX_ROWS = 2_000_000
MAX_CELLS = 50_000_000

Synonyms = Mapping[str, Sequence[str]]
"""For each role that a column can have, the names that it goes by, best first."""


def read_table(source: Any, synonyms: Synonyms, sheet: str | None = None) -> Table:
    """Read delimited text, a workbook or a data frame.

    The header is the row that names the most roles of `synonyms`. That also settles the separator,
    and the sheet of a workbook. If no row names any, the table has no header.
    """
    roles = _roles(tuple((role, tuple(names)) for role, names in synonyms.items()))
    if hasattr(source, "to_csv"):
        text = source.to_csv(index=any(source.index.names))
        table = _parse(text, "the data frame", roles, ",")
        return replace(table, separator="", lines=np.arange(len(table)))
    if Path(source).suffix.lower() not in WORKBOOK_SUFFIXES:
        return _parse(read_text(source), str(source), roles)

    from submodsum.io.tables.workbooks import read_sheets

    sheets = read_sheets(source, sheet, MAX_ROWS, MAX_CELLS)
    scores = {name: _best_header(rows, roles)[0] for name, rows in sheets.items()}
    best = [name for name in sheets if scores[name] == max(scores.values())]
    if len(best) > 1 and scores[best[0]]:
        raise SubmodsumError(
            f"{source}: the sheets {best[0]!r} and {best[1]!r} both hold such a table. "
            "Choose one with --sheet, or join them, with a column for the video."
        )
    rows = sheets[best[0]]
    ends, lines = np.cumsum(list(map(len, rows))), np.arange(len(rows)) + 1
    return _tabulate(str(source), list(chain.from_iterable(rows)), ends, lines, roles, "")


@functools.lru_cache(maxsize=16)
def _roles(synonyms: tuple[tuple[str, tuple[str, ...]], ...]) -> dict[str, str]:
    return {column_key(name): role for role, names in synonyms for name in names}


def _parse(text: str, source: str, roles: Mapping[str, str], separators: str = SEPARATORS) -> Table:
    def fit(separator: str) -> tuple[int, int]:
        try:
            rows = list(islice(_reader(head, separator, strict=False), HEADER_WITHIN_ROWS))
        except csv.Error:
            return -1, 0
        return _best_header(rows, roles)[0], sum(len(row) > 1 for row in rows)

    head = text[:50_000]
    candidates = [separator for separator in separators if separator in head] or [","]
    separator = max(candidates, key=fit) if len(candidates) > 1 else candidates[0]
    if len(text) > MAX_ROWS and (text.count("\n") > MAX_ROWS or text.count(separator) > MAX_CELLS):
        raise _too_large(source)
    if '"' in text:
        return _tabulate(source, *_split_quoted(text, separator, source), roles, separator)
    # Without quotes, every separator and line end closes a cell.
    text = io.StringIO(text, newline=None).getvalue() if "\r" in text else text
    text += "\n" * (not text.endswith("\n"))
    characters = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    closers = characters[np.flatnonzero((characters == ord(separator)) | (characters == ord("\n")))]
    ends = np.flatnonzero(closers == ord("\n")) + 1
    cells = text.replace("\n", separator).split(separator)
    return _tabulate(source, cells, ends, np.arange(len(ends)) + 1, roles, separator)


def _split_quoted(
    text: str, separator: str, source: str
) -> tuple[list[str], np.ndarray, np.ndarray]:
    cells: list[str] = []  # one list for all rows: a list for each keeps the garbage collector busy
    ends, lines = [], [0]
    reader = _reader(text, separator, strict=True)
    try:
        for row in reader:
            cells += row
            ends.append(len(cells))
            lines.append(reader.line_num)
    except csv.Error as error:
        raise SubmodsumError(
            f"{source}: line {lines[-1] + 1}: cannot split it into cells ({error}). "
            'Close the quote; within quotes, write a quote as "".'
        ) from error
    return cells, np.array(ends), np.array(lines[:-1]) + 1


def _reader(text: str, separator: str, strict: bool) -> Any:
    lines = io.StringIO(text, newline=None)
    if strict and '" ' in text:  # space after a closing quote is harmless
        padding = rf'(?<!")" +(?={re.escape(separator)}|$)'
        lines = io.StringIO(re.sub(padding, '"', lines.read(), flags=re.MULTILINE))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _best_header(rows: Sequence[Sequence[str]], roles: Mapping[str, str]) -> tuple[int, int]:
    """How many roles the best row names, and which row that is."""
    best = 0, -1
    for index, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if best[0] > 1 and index > best[1] + 20:
            break
        named = {roles.get(column_key(cell[:100])) for cell in row[:1000] if cell} - {None}
        if len(named) > best[0]:
            best = len(named), index
    return best


def _tabulate(
    source: str,
    cells: list[str],
    ends: np.ndarray,
    lines: np.ndarray,
    roles: Mapping[str, str],
    separator: str,
) -> Table:
    """`ends` says where each row ends in `cells`, and `lines` where it starts in the file."""
    bounds = np.append(0, ends).astype(np.intp)
    top = [cells[a:b] for a, b in pairwise(bounds[: HEADER_WITHIN_ROWS + 1].tolist())]
    at = _best_header(top, roles)[1]
    header = [heading.strip() for heading in top[at]] if at >= 0 else []
    starts, widths, lines = bounds[at + 1 : -1], np.diff(bounds)[at + 1 :], lines[at + 1 :]
    width = len(header) or int(widths.max(initial=1))
    if width * len(starts) > MAX_CELLS:
        raise _too_large(source)
    for row in np.flatnonzero(widths > width).tolist() if separator else ():
        if "".join(cells[starts[row] + width : starts[row] + widths[row]]).strip():
            raise SubmodsumError(
                f"{source}: line {lines[row]} has {widths[row]} cells, but the header has {width}. "
                f"Put quotes around a cell that holds {separator!r}."
            )
    if (widths == width).all():
        del cells[bounds[-1] :], cells[: bounds[at + 1]]
    else:
        cells.append("")  # which fills up the short rows
        columns = np.arange(width)
        places = np.where(columns < widths[:, None], starts[:, None] + columns, -1)
        cells = np.array(cells, object)[places.ravel()].tolist()
    return _without_idle_rows(
        Table(source, header, cells, width, lines, top[: max(at, 0)], separator)
    )


def _without_idle_rows(table: Table) -> Table:
    """Empty rows, and the header again, as in tables that were joined end to end."""
    first, header = table.column(0), table.header
    if all(map(str.strip, first)) and not (header and header[0] in "".join(first)):
        return table
    kept, doubtful = np.ones(len(table), bool), {"", *header[:1]}
    for row in compress(range(len(table)), map(doubtful.__contains__, table.cells(0))):
        texts = list(map(str.strip, table.row(row)))
        kept[row] = any(texts) and texts != header
    return table if kept.all() else table.select(np.flatnonzero(kept))


def _too_large(source: str) -> SubmodsumError:
    return SubmodsumError(
        f"{source}: more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, which is the limit."
    )
