"""The action tables of EPIC-KITCHENS."""

from pathlib import Path

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Finding
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.io.annotations.interval_table import by_video, checked_times, optional
from submodsum.io.annotations.lists import split_list
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.tables import Table, column_key

_TIMES = ("start_timestamp", "stop_timestamp")  # its frame columns count 60 a second at 59.94 fps


def is_epic(table: Table) -> bool:
    return set(map(column_key, (*_TIMES, "verb", "noun"))) <= set(map(column_key, table.header))


def companion(path: Path) -> Path | None:
    """The video info beside an action table, or the only action table beside the video info."""
    tables = sorted(path.parent.glob("EPIC*.csv"))
    others = [
        table for table in tables if ("video_info" in table.name) != ("video_info" in path.name)
    ]
    return others[0] if len(others) == 1 else None


def read_epic(table: Table, name: str, options: ReadOptions) -> list[Intervals]:
    """An action carries its verb and all its nouns."""

    def make(verb: str, nouns: str) -> tuple[Tag, ...]:
        return (("verb", verb),) * bool(verb) + tuple(("noun", noun) for noun in split_list(nouns))

    found = []
    for video, rows in by_video(table, table.find("video_id"), name):
        findings: list[Finding] = []
        (starts, ends), _ = checked_times(rows, list(map(rows.need, _TIMES)), options, findings)
        verbs, nouns = rows.coded(rows.need("verb")), rows.coded(rows.need("all_nouns", "noun"))
        intervals = Intervals(
            table.source,
            video,
            starts,
            ends,
            Coded.combine(make, verbs, nouns),
            rows.place,
            captions=optional(rows, rows.find("narration")),
            findings=findings,
        )
        found.append(intervals)
    return found
