"""Summaries in tables and plain text: a row for each interval, unit or frame, or bare numbers."""

import re
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.evaluation.datasets import name_key
from submodsum.evaluation.summary import Summary
from submodsum.io.annotations.columns import ROLES, read_times, stated_unit
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import read_text
from submodsum.io.numbers import parse_numbers, parse_times
from submodsum.io.tables import WORKBOOK_SUFFIXES, Table, column_key, read_table

_NAMES = {
    "scores": ("scores", "score", "framescores", "importance", "prediction", "predictions"),
    "mask": ("mask", "machinesummary", "summary", "selected", "chosen", "usersummary"),
    "units": ("units", "unit", "shots", "shot", "snippets", "snippet"),
    "intervals": ("intervals", "segments", "clips"),
    "frames": ("frames", "frameranges"),
}
FORM_OF = {name: form for form, names in _NAMES.items() for name in names}
"""The form that a heading or key stands for. Where a record has several, the first counts."""

_NUMBERS_AND_SPACE = re.compile(r"[\d\s.+\-eE]+")  # as numpy.savetxt writes
_RANGE = re.compile(r"(\d[\d:.]*) *(?:-|\N{EN DASH}|-->|to) *(\d[\d.]*:[\d:.]*)")  # 0:10-0:20
_ROLES = {
    **{role: ROLES[role] for role in ("start", "end", "video")},
    **{form: _NAMES[form] for form in ("scores", "units")},
    "mask": ("mask", "selected", "chosen"),
    "picks": ("frame", "pick", "picks", "frame index", "frame number"),
    "author": ("reference", "summary", "user", "annotator", "author"),
}


def read_summary_table(path: Path, given: dict[str, Any], fps: Fraction | None) -> list[Summary]:
    """The columns `video` and `reference` (or `user`) part the rows into several summaries."""
    text = "" if path.suffix.lower() in WORKBOOK_SUFFIXES else read_text(path)
    if _NUMBERS_AND_SPACE.fullmatch(text):
        rows = [line.split() for line in text.splitlines() if line.strip()]
        return [Summary.of(rows if len(rows) > 1 else _one_line(rows), source=str(path), **given)]
    if all(ranges := [_RANGE.fullmatch(line.strip()) for line in text.strip().split("\n")]):
        times = parse_times(
            [time for match in ranges if match for time in match.groups()], str(path), ","
        )[0]
        return [Summary.of(times.reshape(-1, 2), source=str(path), **given)]
    heading, _, column = text.lstrip().replace(",", ".").partition("\n")
    if column_key(heading) in _ROLES["scores"] and _NUMBERS_AND_SPACE.fullmatch(column):
        # In a table of one column, a comma can only be a decimal mark.
        return [Summary.of(column.split(), source=str(path), **given | {"form": "scores"})]
    table = read_table(path, _ROLES)
    if not table.header:
        return [Summary.of(_bare_cells(table), source=str(path), **given)]
    columns = {role: at for role, names in _ROLES.items() if (at := table.find(*names)) is not None}
    if "author" in columns and not columns.keys() & {"start", "scores", "units", "mask"}:
        columns["mask"] = columns.pop("author")
    videos, authors = (
        table.texts(columns[role]) if role in columns else [""] * len(table)
        for role in ("video", "author")
    )
    keys, groups = {name: name_key(name) or name for name in {*videos, *authors}}, defaultdict(list)
    for row, (video, author) in enumerate(zip(videos, authors, strict=True)):
        groups[keys[video], keys[author]].append(row)
    details = {**given, "source": str(path)}
    return [
        _summary(table.select(rows), columns, fps, details | {"video": videos[rows[0]]})
        for rows in groups.values()
    ]


def read_shot_numbers(path: Path) -> Summary:
    """One shot per line, counted from 1, as in the query-focused data."""
    words = read_text(path).split()
    for word in words:
        if not (word.isdecimal() and len(word) < 10 and int(word)):
            raise SubmodsumError(f"{path}: {word[:40]!r} is not a shot. They count from 1 here.")
    return Summary.of([int(word) - 1 for word in words], "units", source=str(path))


def scores_or_intervals(source: str) -> SubmodsumError:
    return SubmodsumError(
        f"{source} has both intervals and scores. Give --form intervals if the intervals are the "
        "summary, or --form scores to choose by the scores."
    )


def _one_line(rows: list[list[str]]) -> list[Any]:
    return rows if len(rows[0]) == 2 and "." in "".join(rows[0]) else rows[0]


def _bare_cells(table: Table) -> np.ndarray:
    cells = [cell.strip() for cell in table.flat]
    values, bare = parse_times([cell for cell in cells if cell], table.source, table.separator)
    if np.isnan(values).any():
        place = [at for at, cell in enumerate(cells) if cell][np.isnan(values).argmax()]
        raise SubmodsumError(
            f"{table.source}: {table.place(place // table.width)}: {cells[place][:40]!r} is not a "
            "number, nor one of the headings start and end, unit, score or mask."
        )
    if len(table) == 1 and bare.all():
        return values
    if len(values) % len(table):
        raise SubmodsumError(f"{table.source}: its rows differ in length. Give it a header.")
    pairs = values.reshape(len(table), -1)
    if table.separator == "," and pairs.shape[1] == 2 and not pairs[:, 0].any() and len(pairs) > 1:
        raise SubmodsumError(f"{table.source}: these look like decimal commas. Use decimal points.")
    return pairs


def _summary(
    table: Table, columns: dict[str, int], fps: Fraction | None, details: dict[str, Any]
) -> Summary:
    def numbers(role: str) -> np.ndarray:
        return _filled(table, table.numbers(columns[role]), columns[role])

    asked = details.pop("form")
    if "start" in columns and "mask" in columns:
        table = table.select(np.flatnonzero(_marks(table, columns["mask"])).tolist())
    elif "start" not in columns or asked == "scores":
        for form in ("mask", "scores") if asked != "scores" else ("scores", "mask"):
            if form in columns:
                values = _marks(table, columns[form]) if form == "mask" else numbers(form)
                if "picks" in columns:
                    order = numbers("picks").argsort()
                    return Summary.of(values[order], form, picks=numbers("picks")[order], **details)
                if "units" in columns:
                    values = values[_unit_order(table, numbers("units"))]
                return Summary.of(values, form, **details)
        if "units" in columns:
            return Summary.of(numbers("units"), "units", **details)
    ends = [table.need(*_ROLES["start"]), table.need(*_ROLES["end"])]
    if asked == "frames" or "frames" in (stated_unit(table.header[column]) for column in ends):
        return Summary.of(np.column_stack([numbers("start"), numbers("end")]), "frames", **details)
    times = read_times(table, ends, ReadOptions(), fps)[0] if len(table) else np.empty((2, 0))
    filled = [_filled(table, row, column) for row, column in zip(times, ends, strict=True)]
    if (
        "scores" in columns
        and asked is None
        and np.array_equal(filled[0][1:], filled[1][:-1])
        and len(table) > 1
    ):
        raise scores_or_intervals(table.source)  # they may be all the segments, each with its score
    counted = [str(int(start)) for start, end in zip(*filled, strict=True) if end == start + 1]
    if "units" in columns and table.cells(columns["units"]) == counted:
        return Summary.of(filled[0], "units", **details)  # as for an annotation without times
    return Summary.of(np.column_stack(filled), "intervals", **details)


def _filled(table: Table, values: np.ndarray, column: int) -> np.ndarray:
    for row in np.flatnonzero(np.isnan(values)).tolist():
        raise SubmodsumError(
            f"{table.source}: {table.place(row)}: cannot read {table.cells(column)[row][:40]!r} "
            f"as its {table.header[column]}."
        )
    return values


def _marks(table: Table, column: int) -> np.ndarray:
    words = {"true": 1, "yes": 1, "x": 1, "false": 0, "no": 0, "": 0}
    cells = [str(words.get(cell.lower(), cell)) for cell in table.cells(column)]
    return _filled(table, parse_numbers(cells, table.source, table.separator), column) > 0


def _unit_order(table: Table, units: np.ndarray) -> np.ndarray:
    order = units.argsort()
    if (np.diff(units[order]) != 1).any() or units.min() not in (0, 1):
        raise SubmodsumError(f"{table.source}: with scores or a mask, list every unit, and once.")
    return order
