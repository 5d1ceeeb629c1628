"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, did_you_mean
from submodsum.io.files import PathLike, read_text, write_text
from submodsum.io.numbers import parse_numbers

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
SEPARATORS = "\t;,|"
HEADER_WITHIN_ROWS = 200
MAX_ROWS = 2_000_000
MAX_CELLS = 50_000_000

Synonyms = Mapping[str, Sequence[str]]
"""For each role that a column can have, the names that it goes by, best first."""

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[-=+@]")


def column_key(name: str) -> str:
    """The form in which headings are compared: `Start (s)` is `start_s`, and `StartS` too."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Table:
    """Rows of text, all equally long, without the empty ones. `lines` has each row's number.

    `header` is empty if no row names a known column. `preamble` is what stands above it.
    """

    source: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    preamble: Sequence[Sequence[str]] = ()
    separator: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else len(self.header)

    def place(self, row: int) -> str:
        return f"{'line' if self.separator else 'row'} {self.lines[row]}"

    def find(self, *names: str) -> int | None:
        """The column that has the first of these names that any has."""
        keys = [column_key(heading) for heading in self.header]
        for key in filter(None, map(column_key, names)):
            if keys.count(key) > 1:
                heading = self.header[keys.index(key)]
                raise SubmodsumError(f"{self.source}: two columns are named {heading!r}. Keep one.")
            if key in keys:
                return keys.index(key)
        return None

    def need(self, *names: str) -> int:
        if (column := self.find(*names)) is None:
            found = f" It has: {', '.join(filter(None, self.header[:30]))}." if self.header else ""
            hint = did_you_mean(names[0], self.header)
            raise SubmodsumError(f"{self.source}: there is no column {names[0]!r}.{hint}{found}")
        return column

    def cells(self, column: int) -> list[str]:
        """A column, without the space around its cells."""
        return list(map(str.strip, map(itemgetter(column), self.rows)))

    def texts(self, column: int) -> list[str]:
        """A column of names: as `cells`, less the apostrophe that keeps a formula text."""
        cells = self.cells(column)
        plain = {c: c[1:] for c in set(cells) if c.startswith("'") and _FORMULA.match(c)}
        return [plain.get(cell, cell) for cell in cells] if plain else cells

    def numbers(self, column: int) -> np.ndarray:
        """A column of numbers, with NaN for an empty cell. Anything else is an error."""
        cells = self.cells(column)
        values = parse_numbers(cells, self.source, self.separator)
        for row in np.flatnonzero(np.isnan(values)):
            if cells[row]:
                raise SubmodsumError(
                    f"{self.source}: {self.place(row)}: {cells[row][:40]!r} is not a number."
                )
        return values

    def select(self, rows: Iterable[int]) -> Table:
        kept = list(rows)
        return replace(self, rows=[self.rows[r] for r in kept], lines=[self.lines[r] for r in kept])


def read_table(source: PathLike | Any, synonyms: Synonyms, sheet: str | None = None) -> Table:
    """Read delimited text, a workbook or a data frame.

    The header is the row that names the most roles of `synonyms`. That also settles the separator,
    and the sheet of a workbook. If no row names any, the table has no header.
    """
    roles = {column_key(name): role for role, names in synonyms.items() for name in names}
    if hasattr(source, "to_csv"):
        text = source.to_csv(index=any(source.index.names))
        table = parse_table(text, "the data frame", roles, ",")
        return replace(table, separator="", lines=range(len(table)))
    if Path(source).suffix.lower() not in WORKBOOK_SUFFIXES:
        return parse_table(read_text(source), str(source), roles)

    from submodsum.io.workbooks import read_sheets

    sheets = read_sheets(source, sheet, MAX_ROWS, MAX_CELLS)
    scores = {name: _best_header(rows, roles)[0] for name, rows in sheets.items()}
    best = [name for name in sheets if scores[name] == max(scores.values())]
    if len(best) > 1 and scores[best[0]]:
        raise SubmodsumError(
            f"{source}: the sheets {best[0]!r} and {best[1]!r} both hold such a table. "
            "Choose one with --sheet, or join them, with a column for the video."
        )
    rows = sheets[best[0]]
    return _tabulate(str(source), rows, range(1, len(rows) + 1), roles, "")


def parse_table(
    text: str, source: str, roles: Mapping[str, str], separators: str = SEPARATORS
) -> Table:
    """`roles` gives the role of each known `column_key`."""

    def fit(separator: str) -> tuple[int, int]:
        try:
            rows = list(islice(_reader(text[:100_000], separator, False), HEADER_WITHIN_ROWS))
        except csv.Error:
            return -1, 0
        return _best_header(rows, roles)[0], sum(len(row) > 1 for row in rows)

    separator = max(separators, key=fit)
    if text.count("\n") > MAX_ROWS or text.count(separator) > MAX_CELLS:
        raise _too_large(source)
    reader = _reader(text, separator, strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise SubmodsumError(
            f"{source}: line {lines[-1]}: cannot split it into cells ({error}). "
            'Close the quote; within quotes, write a quote as "".'
        ) from error
    return _tabulate(source, rows, lines[:-1], roles, separator)


def _reader(text: str, separator: str, strict: bool) -> Any:
    lines = io.StringIO(text, newline=None)
    if strict and '"' in text:  # space after a closing quote is harmless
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
    rows: list[list[str]],
    lines: Sequence[int],
    roles: Mapping[str, str],
    separator: str,
) -> Table:
    at = _best_header(rows, roles)[1]
    header = rows[at] if at >= 0 else []
    # Tables that were joined end to end repeat their header.
    kept = [r for r in range(at + 1, len(rows)) if "".join(rows[r]).strip() and rows[r] != header]
    body = [rows[r] for r in kept]
    widths = set(map(len, body))
    width = len(header) or max(widths, default=0)
    if width * len(body) > MAX_CELLS:
        raise _too_large(source)
    if widths - {width}:
        for r, row in zip(kept, body, strict=True):
            if separator and "".join(row[width:]).strip():
                raise SubmodsumError(
                    f"{source}: line {lines[r]} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes around a cell that holds {separator!r}."
                )
            row[width:] = [""] * (width - len(row))
    header = [heading.strip() for heading in header]
    return Table(source, header, body, [lines[r] for r in kept], rows[: max(at, 0)], separator)


def _too_large(source: str) -> SubmodsumError:
    return SubmodsumError(
        f"{source}: more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, which is the limit."
    )


def format_table(header: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    """Delimited text. Text that a spreadsheet would run gets an apostrophe; `None` is empty.

    >>> print(format_table(["concept", "n"], [["=1+1", -2]]), end="")
    concept,n
    '=1+1,-2
    """

    def guarded(row: Sequence[Any]) -> Iterator[Any]:
        for cell in row:
            if isinstance(cell, str):
                cell = cell.replace("\r\n", "\n").replace("\r", "\n")
                cell = f"'{cell}" if _FORMULA.match(cell) else cell
            yield cell

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(guarded(header))
    writer.writerows(map(guarded, rows))
    return text.getvalue()


def write_table(path: PathLike, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a workbook, TSV or CSV, as the suffix says. Text stays text in all three."""
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        from submodsum.io.workbooks import write_sheet

        def kept(cell: Any) -> Any:  # from `Table.texts`, which takes one apostrophe off
            return f"'{cell}" if str(cell).startswith("'") and _FORMULA.match(cell) else cell

        write_sheet(path, [list(map(kept, row)) for row in (header, *rows)])
        return
    text = format_table(header, rows, "\t" if suffix == ".tsv" else ",")
    write_text(path, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark for UTF-8
