"""Excel workbooks, as rows of text."""

import contextlib
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
from openpyxl.utils import column_index_from_string

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.io.files import MAX_TEXT_BYTES, PathLike, read_bytes, replacing

Sheets = dict[str, list[list[str]]]

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


def read_sheets(path: PathLike, sheet: str | None, max_rows: int, max_cells: int) -> Sheets:
    """The named sheet, or all visible ones. A formula gives its stored result, or else its text."""
    content = io.BytesIO(read_bytes(path))

    def load(data_only: bool) -> Sheets:
        book = openpyxl.load_workbook(content, read_only=True, data_only=data_only)
        if sheet is not None and sheet not in book.sheetnames:
            raise unknown_choice(f"sheet of {path}:", sheet, book.sheetnames)
        sheets: Sheets = {}
        n_cells = 0
        for page in book.worksheets:
            if page.title == sheet or (sheet is None and page.sheet_state == "visible"):
                page.reset_dimensions()  # some programs state them wrongly
                rows = sheets[page.title] = []
                for row in page.iter_rows():
                    n_cells += len(row)
                    if len(rows) >= max_rows or n_cells > max_cells:
                        raise SubmodsumError(
                            f"{path}: more than {max_rows:,} rows or {max_cells:,} cells, "
                            "which is the limit."
                        )
                    rows.append([_text(cell) for cell in row])
                _fill_merged(page, rows, max_cells)
        return sheets or {"": []}

    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_TEXT_BYTES:
            raise SubmodsumError(f"{path}: unpacks to more than {MAX_TEXT_BYTES >> 20} MiB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = load(data_only=False)
            if any(cell[:1] == "=" for rows in sheets.values() for row in rows for cell in row):
                for name, results in load(data_only=True).items():
                    sheets[name] = [
                        [result or typed for result, typed in zip(*pair, strict=True)]
                        for pair in zip(results, sheets[name], strict=True)
                    ]
        return sheets
    except (SubmodsumError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no one exception for a damaged file
        raise SubmodsumError(
            f"{path}: not an .xlsx workbook, or a damaged one ({error}). Save it again."
        ) from error


def _fill_merged(page: Any, rows: list[list[str]], max_cells: int) -> None:
    """A cell that is merged over several rows holds for each of them."""
    with page._get_source() as source:  # openpyxl reads merged cells only along with all styles
        merges = _MERGED.findall(source.read())
    for letters, top, bottom in merges:
        column = column_index_from_string(letters.decode()) - 1
        first, *others = rows[int(top) - 1 : int(bottom)] or [[]]
        if (max_cells := max_cells - len(others) * (column + 1)) < 0:
            raise ValueError("too many merged cells")
        for row in filter(any, others) if column < len(first) else ():
            row += [""] * (column + 1 - len(row))
            row[column] = first[column]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        shown = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        # Excel stores a typed 1:30 as an hour and a half. Keep what was typed, as its CSV would.
        typed_so = "s" not in cell.number_format.lower() and not seconds
        return shown if typed_so else f"{shown}:{seconds:09.6f}"
    return "" if value is None else str(value)


def write_sheet(path: PathLike, rows: Iterable[Sequence[Any]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet()

    def stored(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type, cell.quotePrefix = "s", True  # text, even once it has been edited
        return cell

    with replacing(path) as scratch:
        try:
            for row in rows:
                page.append([stored(value) for value in row])
            page.close()
        except OSError:
            with contextlib.suppress(Exception):  # left open, it would fail again as Python ends
                page.close()
            raise
        book.save(content := io.BytesIO())
        scratch.write_bytes(content.getbuffer())
