"""Numbers and times as people and spreadsheets spell them. What cannot be read becomes NaN."""

import math
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress

import msgspec
import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.errors import SubmodsumError

_JSON_NUMBERS = msgspec.json.Decoder(list[float])
_GROUPED = {
    mark: re.compile(rf"^[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d*)?$", re.MULTILINE)
    for mark, other in (",.", ".,")
}
_WITH_COMMA = re.compile(r"^[-+]?[\d.]*,[\d.,]*\d$", re.MULTILINE)
_DECIMAL_POINT = re.compile(r"^[-+]?(?![1-9]\d{0,2}\.\d{3}$)\d*\.\d+$", re.MULTILINE)
_SPACED = re.compile(r"[ '\xa0\u202f\u2019](?:(?<=\d.)(?=\d{3}(?!\d))|(?<=^'))", re.MULTILINE)

# These match the shape of a time, in which every digit is a 0.
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_AMOUNT = r"(0+(?:[.,]0+)?)\s*"
_SPELT = re.compile(
    rf"(?:pt)?(?:{_AMOUNT}h(?:rs?|ours?)?\s*)?(?:{_AMOUNT}m(?:ins?|inutes?)?\s*)?"
    rf"(?:{_AMOUNT}s(?:ecs?|econds?)?\s*)?(?:{_AMOUNT}ms(?:ec)?)?",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(?:(?:(0+) days?,? )?(0+):)?(0+):(00?(?:[.,]0*)?)\s*(?(2)(?:([ap])\.?m\.?)?)", re.IGNORECASE
)
_TIMECODE = re.compile(r"(0+):(00):(00)[:;](0+)")
MAX_TIME_LENGTH = 50


def parse_numbers(cells: Sequence[str], source: str, separator: str = "") -> np.ndarray:
    """Numbers with decimal points or commas, and with or without marks between the thousands.

    The cells together settle which mark is which. If they cannot, semicolons between the cells of
    the table mean decimal commas, and otherwise it is an error.

    >>> parse_numbers(["1,5", "1.200,25", "x"], "typed").tolist()
    [1.5, 1200.25, nan]
    """
    if (values := _plain_numbers(cells)) is not None:
        return values
    text = _SPACED.sub("", _joined(cells).replace("\N{MINUS SIGN}", "-"))
    if (thousands := _thousands_mark(text, source, separator)) in text:
        text = _GROUPED[thousands].sub(lambda number: number[0].replace(thousands, ""), text)
    cells = text.replace(",", ".").split("\n")
    if (values := _plain_numbers(cells)) is None:
        values = np.fromiter(map(_number, cells), float, len(cells))
    values[np.isinf(values)] = np.nan
    return values


def _plain_numbers(cells: Sequence[str]) -> np.ndarray | None:
    """Plain numbers are JSON, which msgspec reads three times as fast as `float` does."""
    try:
        numbers = _JSON_NUMBERS.decode(f"[{','.join(cells)}]")
    except (msgspec.DecodeError, UnicodeError):
        return None
    return np.fromiter(numbers, float, len(cells)) if len(numbers) == len(cells) else None


def _joined(cells: Sequence[str]) -> str:
    """A line for each cell, so that one call can work on all."""
    text = unicodedata.normalize("NFKC", "\n".join(map(str.strip, cells)))
    return text if text.count("\n") < len(cells) else "\n".join(" ".join(c.split()) for c in cells)


def _thousands_mark(text: str, source: str, separator: str) -> str:
    doubtful = None
    for match in _WITH_COMMA.finditer(text):
        if not _GROUPED[","].match(number := match[0]):
            return "."
        if "." in number or number.count(",") > 1:
            return ","
        doubtful = doubtful or number
    if re.search(r"(?m)^\d{1,3}(\.\d{3}){2,}$", text):
        return "."
    if doubtful is None or _DECIMAL_POINT.search(text):
        return ","
    if separator == ";":
        return "."
    raise SubmodsumError(
        f"{source}: {doubtful!r} may mean {doubtful.replace(',', '')} or "
        f"{doubtful.replace(',', '.')}. Save the numbers with decimal points and no other marks."
    )


def _number(cell: str) -> float:
    try:
        return float(cell or "nan")
    except ValueError:
        return math.nan


def without_thousands(cells: list[str]) -> list[str]:
    """For counts, as of milliseconds: where every point or comma could part thousands, it does."""
    for mark, grouped in _GROUPED.items():
        marked = (cell for cell in cells if mark in cell)
        if mark in "".join(cells) and all(grouped.fullmatch(cell.strip()) for cell in marked):
            other = "," if mark == "." else "."
            return cells if other in "".join(cells) else [c.replace(mark, "") for c in cells]
    return cells


def parse_times(
    cells: Sequence[str], source: str, separator: str = "", fps: Fraction | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which of them were bare numbers. All others are in seconds.

    >>> parse_times(["90", "1:30", "00:01:30,5", "1m30s", "1500 ms"], "typed")[0].tolist()
    [90.0, 90.0, 90.5, 90.0, 1.5]
    """
    if (values := _plain_numbers(cells)) is not None:
        return values, np.ones(len(cells), bool)
    text = _joined(cells)
    if not any(mark in text for mark in ":smhSMH"):
        values = parse_numbers(cells, source, separator)
        return values, ~np.isnan(values)

    # Cells of one shape have their fields in the same places, and are read together.
    shapes = Coded.of(text.translate(_AS_ZEROS).split("\n"))
    digits = np.frombuffer(text.encode("ascii", "replace"), np.uint8) - ord("0")
    widths = np.array([len(shape) + 1 for shape in shapes.values])[shapes.codes]
    offsets = np.cumsum(widths) - widths
    values, bare = np.full(len(cells), np.nan), np.ones(len(cells), bool)
    for shape, rows in shapes.groups():
        if 0 < len(shape) < MAX_TIME_LENGTH and (
            match := _CLOCK.fullmatch(shape)
            or _TIMECODE.fullmatch(shape)
            or _SPELT.fullmatch(shape)
        ):
            if match.re is _TIMECODE and fps is None:
                raise SubmodsumError(f"{source}: the timecode {cells[rows[0]]} needs --fps.")
            values[rows], bare[rows] = _seconds(match, digits, offsets[rows], fps), False
    values[bare] = parse_numbers(list(compress(cells, bare.tolist())), source, separator)
    return values, bare & ~np.isnan(values)


def _seconds(
    shape: re.Match[str], digits: np.ndarray, offsets: np.ndarray, fps: Fraction | None
) -> np.ndarray:
    def field(group: int) -> np.ndarray:
        value, decimals = np.zeros(len(offsets)), 0
        for at in range(*shape.span(group)):
            if shape.string[at] == "0":
                value = value * 10 + digits[offsets + at]
            else:
                decimals = shape.end(group) - at - 1
        return value / 10**decimals

    if shape.re is _SPELT:
        seconds = field(1) * 3600 + field(2) * 60 + field(3) + field(4) / 1000
        return seconds if any(shape.groups()) else seconds * np.nan
    if shape.re is _CLOCK:
        days, hours, minutes, seconds = map(field, (1, 2, 3, 4))
        if shape[5]:
            hours = hours % 12 + 12 * (shape[5].lower() == "p")
        valid = (seconds < 60) & ((minutes < 60) | (not shape[2]))
        return np.where(valid, ((days * 24 + hours) * 60 + minutes) * 60 + seconds, np.nan)
    rate = float(fps or 1)
    hours, minutes, seconds, frames = map(field, (1, 2, 3, 4))
    valid = (minutes < 60) & (seconds < 60) & (frames < round(rate))
    minutes += 60 * hours
    frames += (minutes * 60 + seconds) * round(rate)
    if ";" in shape.string:  # drop-frame: 2 numbers in 30 are skipped in nine minutes out of ten
        frames -= round(rate / 15) * (minutes - minutes // 10)
    return np.where(valid, frames / rate, np.nan)
