"""A table of text, whose columns are found by any of their names."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Places
from submodsum.errors import SubmodsumError, did_you_mean
from submodsum.io.numbers import parse_numbers

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*[-=+@]")


def column_key(name: str) -> str:
    """The form in which headings are compared: `Start (s)` and `start_s` are the same."""
    return re.sub(r"[\W_]+", "", name.casefold())


@functools.lru_cache(maxsize=256)
def _keys_of(names: tuple[str, ...]) -> list[str]:
    return list(filter(None, map(column_key, names)))


@dataclass(frozen=True, eq=False)
class Table:
    """`flat` holds the cells row by row, without the empty rows; `lines` has the rows' numbers.

    `header` is empty if no row names a known column. `preamble` is what stands above it.
    """

    source: str
    header: Sequence[str]
    flat: list[str]
    width: int
    lines: np.ndarray
    preamble: Sequence[Sequence[str]] = ()
    separator: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int) -> list[str]:
        first = range(len(self))[row] * self.width
        return self.flat[first : first + self.width]

    def column(self, column: int) -> list[str]:
        return self.flat[column :: self.width]

    def cell(self, row: int, column: int) -> str:
        """Without the space around it."""
        return self.flat[row * self.width + column].strip()

    @functools.cached_property
    def _keys(self) -> dict[str, list[int]]:
        keys: dict[str, list[int]] = {}
        for column, heading in enumerate(self.header):
            keys.setdefault(column_key(heading), []).append(column)
        return keys

    @property
    def places(self) -> Places:
        return Places("line {}" if self.separator else "row {}", self.lines)

    def place(self, row: int) -> str:
        return self.places[row]

    def find(self, *names: str) -> int | None:
        """The column that has the first of these names that any has."""
        for key in filter(self._keys.__contains__, _keys_of(names)):
            column, *others = self._keys[key]
            if others:
                heading = self.header[column]
                raise SubmodsumError(f"{self.source}: two columns are named {heading!r}. Keep one.")
            return column
        return None

    def need(self, *names: str) -> int:
        if (column := self.find(*names)) is None:
            found = f" It has: {', '.join(filter(None, self.header[:30]))}." if self.header else ""
            hint = did_you_mean(names[0], self.header)
            raise SubmodsumError(f"{self.source}: there is no column {names[0]!r}.{hint}{found}")
        return column

    def cells(self, column: int) -> list[str]:
        """A column, without the space around its cells."""
        return list(map(str.strip, self.column(column)))

    def coded(self, column: int | None) -> Coded[str]:
        """A column of names: as `cells`, less the apostrophe that keeps a formula text.

        They are all empty if the table lacks the column.
        """
        if column is None:
            return Coded.constant("", len(self))

        def plain(cell: str) -> str:
            return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

        return Coded.of(self.column(column)).map(lambda cell: plain(cell.strip()))

    def texts(self, column: int) -> list[str]:
        """As `coded`, in a list."""
        return list(self.coded(column))

    def numbers(self, column: int) -> np.ndarray:
        """A column of numbers, with NaN for an empty cell. Anything else is an error."""
        cells = self.cells(column)
        values = parse_numbers(cells, self.source, self.separator)
        for row in np.flatnonzero(np.isnan(values)).tolist():
            if cells[row]:
                raise SubmodsumError(
                    f"{self.source}: {self.place(row)}: {cells[row][:40]!r} is not a number."
                )
        return values

    def select(self, rows: Sequence[int] | np.ndarray | slice) -> Table:
        chosen = np.arange(len(self))[rows] if isinstance(rows, slice) else np.array(rows, np.intp)
        places = (chosen[:, None] * self.width + np.arange(self.width)).ravel().tolist()
        return replace(self, flat=[self.flat[at] for at in places], lines=self.lines[chosen])
