"""The action tables of EPIC-KITCHENS."""

from pathlib import Path

from submodsum.annotations.coded import Coded
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.io.annotations.columns import checked_times
from submodsum.io.annotations.lists import split_list
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.videos import videos_of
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


def read_epic(table: Table, name: str, options: ReadOptions) -> Intervals:
    """An action carries its verb and all its nouns."""

    def make(verb: str, nouns: str) -> tuple[Tag, ...]:
        return (("verb", verb),) * bool(verb) + tuple(("noun", noun) for noun in split_list(nouns))

    videos = videos_of(table, table.find("video_id"), name)
    (starts, ends), _ = checked_times(table, list(map(table.need, _TIMES)), options, videos)
    verbs, nouns = table.coded(table.need("verb")), table.coded(table.need("all_nouns", "noun"))
    tags, captions = Coded.combine(make, verbs, nouns), table.coded(table.find("narration"))
    return Intervals(table.source, videos, starts, ends, tags, table.places, captions=captions)
