"""Tables that are safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from submodsum.io.files import PathLike, write_text
from submodsum.io.tables.table import FORMULA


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
                cell = f"'{cell}" if FORMULA.match(cell) else cell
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
        from submodsum.io.tables.workbooks import write_sheet

        def kept(cell: Any) -> Any:  # from `Table.texts`, which takes one apostrophe off
            return f"'{cell}" if str(cell).startswith("'") and FORMULA.match(cell) else cell

        write_sheet(path, [list(map(kept, row)) for row in (header, *rows)])
        return
    text = format_table(header, rows, "\t" if suffix == ".tsv" else ",")
    write_text(path, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark for UTF-8
