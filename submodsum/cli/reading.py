"""The options of every command that reads an annotation."""

from typing import Any

import click

from submodsum.cli.options import FILE, bundle


def _columns(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> Any:
    if any("=" not in pair for pair in pairs):
        raise click.BadParameter("write it as ROLE=HEADING, such as concept=Activity.")
    return dict(pair.split("=", 1) for pair in pairs) or None


def _seconds(_: click.Context, __: click.Parameter, time: str | None) -> float | None:
    if time is None:
        return None
    from submodsum.io.numbers import parse_times

    (seconds,), _bare = parse_times([time], "--duration")
    if not seconds > 0:
        raise click.BadParameter("write it like 5400, 90min or 1:30:00.")
    return float(seconds)


_OPTIONS: dict[str, dict[str, Any]] = {
    "--format": {
        "metavar": "NAME",
        "help": "submodsum, visiocity, tags, table, elan, elan-export, boris, epic, soccernet or "
        "captions.  [default: by content]",
    },
    "--keywords": {"type": FILE, "help": "A VISIOCITY keyword file.  [default: the one beside it]"},
    "--ratings": {"type": FILE, "help": "Ratings of the concepts, from 0 to 10."},
    "--unit-seconds": {
        "type": float,
        "help": "Cut intervals into snippets this long, or time units that have no times.",
    },
    "--segments": {
        "type": FILE,
        "help": "Cut intervals into units at these segments, such as `segment -o` writes.",
    },
    "--video": {"metavar": "NAME", "help": "Which video to read, of a file that holds several."},
    "--column": {
        "metavar": "ROLE=HEADING",
        "multiple": True,
        "callback": _columns,
        "help": "Name a table's column for start, end, duration, time, concept, concepts, "
        "category, rating, event, video or caption.",
    },
    "--sheet": {"metavar": "NAME", "help": "Which sheet of a workbook to read."},
    "--time-unit": {
        "type": click.Choice(["seconds", "ms", "frames", "minutes", "days"], case_sensitive=False),
        "help": "What a table's bare numbers count.  [default: as its headings say, or seconds]",
    },
    "--fps": {"metavar": "RATE", "help": "Frames per second, such as 25 or 30000/1001."},
    "--duration": {
        "metavar": "TIME",
        "callback": _seconds,
        "help": "The video's length.  [default: as the file says, or up to its last interval]",
    },
    "--video-info": {"type": FILE, "help": "A table of each video's duration and fps."},
}
_NAMES = {flag: flag[2:].replace("-", "_") for flag in _OPTIONS} | {"--column": "columns"}

_READING = {name: click.option(flag, name, **_OPTIONS[flag]) for flag, name in _NAMES.items()}

reading_options = bundle("reading", _READING)
"""Hands over `reading`: keywords for `read_annotation`."""

reading_options_but_segments = bundle(
    "reading", {name: option for name, option in _READING.items() if name != "segments"}
)
"""For a command whose own `--segments` may also name a method."""


def reading_files(reading: dict[str, Any]) -> list[Any]:
    """The inputs among the options, which no output may replace."""
    from submodsum.io.annotations.options import ReadOptions

    return ReadOptions(**reading).files
