"""Numbers and times as people and spreadsheets spell them. What cannot be read becomes NaN."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from submodsum.errors import SubmodsumError

_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d*)?")
    for mark, other in (",.", ".,")
}
_SPACED = re.compile(r"(?<=\d)[\s'\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3}(?!\d))")

_AMOUNT = r"(\d+(?:[.,]\d+)?)\s*"
_SPELT = re.compile(
    rf"(?:pt)?(?:{_AMOUNT}h(?:rs?|ours?)?\s*)?(?:{_AMOUNT}m(?:ins?|inutes?)?\s*)?"
    rf"(?:{_AMOUNT}s(?:ecs?|econds?)?\s*)?(?:{_AMOUNT}ms(?:ec)?)?"
)
_CLOCK = re.compile(
    r"(?:(\d+) days?,? )?(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d*)?)\s*(?:([ap])\.?m\.?)?"
)
_TIMECODE = re.compile(r"(\d+):([0-5]\d):([0-5]\d)([:;])(\d+)")


def parse_numbers(cells: Sequence[str], source: str, separator: str = "") -> np.ndarray:
    """Numbers with decimal points or commas, and with or without marks between the thousands.

    The cells together settle which mark is which. If they cannot, semicolons between the cells of
    the table mean decimal commas, and otherwise it is an error.

    >>> parse_numbers(["1,5", "1.200,25", "x"], "typed").tolist()
    [1.5, 1200.25, nan]
    """
    try:
        values = np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        thousands = _thousands_mark(cells, source, separator)
        values = np.array([_number(cell, thousands) for cell in cells], float)
    values[np.isinf(values)] = np.nan
    return values


def _thousands_mark(cells: Sequence[str], source: str, separator: str) -> str:
    doubtful = None
    for cell in cells:
        if "," in cell and not math.isnan(_number(cell.replace(",", "").replace(".", ""), ",")):
            if not _GROUPED[","].fullmatch(cell):
                return "."
            if "." in cell or cell.count(",") > 1:
                return ","
            doubtful = doubtful or cell
    if doubtful is None or any("." in c and not _GROUPED["."].fullmatch(c) for c in cells):
        return ","
    if separator == ";":
        return "."
    raise SubmodsumError(
        f"{source}: {doubtful!r} may mean {doubtful.replace(',', '')} or "
        f"{doubtful.replace(',', '.')}. Save the numbers with decimal points and no other marks."
    )


def _number(cell: str, thousands: str) -> float:
    if thousands in cell and _GROUPED[thousands].fullmatch(cell):
        cell = cell.replace(thousands, "")
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        joined = _SPACED.sub("", cell.removeprefix("'").replace("\N{MINUS SIGN}", "-"))
        return math.nan if joined == cell or len(cell) > 50 else _number(joined, thousands)


def parse_times(
    cells: Sequence[str], source: str, separator: str = "", fps: Fraction | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which of them were bare numbers. All others are in seconds.

    >>> parse_times(["90", "1:30", "00:01:30,5", "1m30s", "1500 ms"], "typed")[0].tolist()
    [90.0, 90.0, 90.5, 90.0, 1.5]
    """
    values = np.full(len(cells), np.nan)
    if ":" not in "".join(cells):
        values = parse_numbers(cells, source, separator)
    elif plain := [i for i, cell in enumerate(cells) if ":" not in cell]:
        values[plain] = parse_numbers([cells[i] for i in plain], source, separator)
    bare = ~np.isnan(values)
    spelt = [cells[i] for i in np.flatnonzero(~bare).tolist()]
    seconds = {cell: _seconds(cell, source, fps) for cell in dict.fromkeys(spelt)}
    values[~bare] = [seconds[cell] for cell in spelt]
    return values, bare


def _seconds(cell: str, source: str, fps: Fraction | None) -> float:
    if not 0 < len(cell) < 50:
        return math.nan
    if clock := _CLOCK.fullmatch(cell := cell.lower()):
        days, hours, minutes, seconds, half = clock.groups()
        second = float(seconds.replace(",", "."))
        if not hours:
            return math.nan if days or half else int(minutes) * 60 + second
        hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
        whole = ((int(days) * 24 + hour if days else hour) * 60 + int(minutes)) * 60
        return whole + second if int(minutes) < 60 else math.nan
    if timecode := _TIMECODE.fullmatch(cell):
        if fps is None:
            raise SubmodsumError(f"{source}: the timecode {cell} counts frames. Give --fps.")
        return _timecode_seconds(timecode, fps)
    if (spelt := _SPELT.fullmatch(cell)) and any(spelt.groups()):
        amounts = (float(amount.replace(",", ".")) for amount in spelt.groups("0"))
        return sum(a * scale for a, scale in zip(amounts, (3600, 60, 1, 0.001), strict=True))
    return math.nan


def _timecode_seconds(timecode: re.Match[str], fps: Fraction) -> float:
    hours, minutes, seconds, frame = map(int, timecode.group(1, 2, 3, 5))
    minutes += 60 * hours
    frames = (minutes * 60 + seconds) * round(fps) + frame
    if timecode[4] == ";":  # drop-frame: 2 numbers in 30 are skipped in nine minutes out of ten
        frames -= round(fps / 15) * (minutes - minutes // 10)
    return float(frames / fps) if frame < round(fps) else math.nan
