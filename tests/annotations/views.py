"""Annotations and intervals as plain values, to compare with what a test expects."""

from submodsum import validate
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.read import read_draft


def units_of(annotation):
    times = zip(annotation.timeline.starts, annotation.timeline.ends, strict=True)
    return [
        (start, end, {annotation.concepts[c].label for c in unit.concepts})
        for (start, end), unit in zip(times, annotation.units, strict=True)
    ]


def rows_of(intervals):
    times = (intervals.starts.round(6).tolist(), intervals.ends.round(6).tolist())
    return sorted(zip(*times, intervals.tags, strict=True))


def findings_of(path, **options):
    return [f"{f.severity} {f}" for f in validate(read_draft(path, ReadOptions(**options)))]
