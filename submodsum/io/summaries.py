"""The one reader of summaries: units, intervals, frame masks or scores, in any file we know."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, did_you_mean
from submodsum.evaluation.conversions import keyshots_to_intervals
from submodsum.evaluation.datasets import name_key
from submodsum.evaluation.summary import Summary
from submodsum.io import h5
from submodsum.io.features import read_arrays
from submodsum.io.files import PathLike, read_json
from submodsum.io.folders import visible_files
from submodsum.io.references import parse_references
from submodsum.io.summary_tables import (
    FORM_OF,
    read_shot_numbers,
    read_summary_table,
    scores_or_intervals,
)
from submodsum.io.tables import TABLE_SUFFIXES, column_key
from submodsum.metrics.checks import finite
from submodsum.timeline import parse_fps

SUFFIXES = (".json", ".npy", ".npz", ".txt", *TABLE_SUFFIXES, *h5.SUFFIXES)
_COUNTED_FROM_1 = {"Global_Summaries", "Query-Focused_Summaries"}  # folders of the egocentric data


def read_summaries(
    path: PathLike,
    *,
    form: str | None = None,
    stride: int | None = None,
    fps: str | float | Fraction | None = None,
) -> list[Summary]:
    """Every summary in a file. `Summary.video` is set where the file names the video.

    `form` is one of units, intervals, frames, mask and scores, for a file that does not say.
    `stride` says that a mask or scores are for every so-manyth frame, and `fps` at what rate.
    """
    path, suffix = Path(path), Path(path).suffix.lower()
    rate = None if fps is None else parse_fps(fps)
    given: dict[str, Any] = {"form": form, "stride": stride}
    if suffix == ".json":
        summaries = list(_from_document(read_json(path), str(path), given))
    elif suffix in (".npy", ".npz"):
        arrays = read_arrays(path)
        document = next(iter(arrays.values())) if suffix == ".npy" else arrays
        summaries = list(_from_document(document, str(path), given))
    elif suffix in h5.SUFFIXES:
        names, groups = h5.h5_names(path), h5.read_h5_arrays(path, _H5_FIELDS)
        found = _from_document(groups, str(path), given)
        summaries = [replace(_timed(summary), video=names[summary.video]) for summary in found]
    elif suffix == ".txt" and _COUNTED_FROM_1 & set(path.resolve().parts):
        summaries = [read_shot_numbers(path)]
    else:
        summaries = read_summary_table(path, given, rate)
    if not summaries:
        raise SubmodsumError(f"{path} holds no summary.")
    return [replace(summary, fps=rate or summary.fps) for summary in summaries]


def read_summary(
    path: PathLike, video: str | None = None, index: int = 0, **options: Any
) -> Summary:
    """One summary: the first, or that at `index`, of the video that is named or the only one."""
    summaries = read_summaries(path, **options)
    videos = list(dict.fromkeys(summary.video for summary in summaries))
    if len(videos) > 1:
        summaries = [s for s in summaries if name_key(s.video) == name_key(video or "")]
        if not summaries:
            raise SubmodsumError(
                f"{path} holds {len(videos)} videos, such as {videos[0]}, but not {video!r}."
                f"{did_you_mean(video or '', videos)} Name one of them."
            )
    if not 0 <= index < len(summaries):
        raise SubmodsumError(f"{path} holds summaries 0 to {len(summaries) - 1}, not {index}.")
    return summaries[index]


def summary_files(folder: PathLike) -> list[Path]:
    """The files in and below a folder that can hold summaries, in natural order."""
    found = visible_files(folder, SUFFIXES, below=True)
    if not (files := [path for path in found if not path.stem.lower().startswith("readme")]):
        raise SubmodsumError(f"{folder} holds no summaries ({', '.join(SUFFIXES)}).")
    return files


_VAGUE_NAMES = ("summary", "segments")  # their values tell the form
_H5_FIELDS = ("machine_summary", "score", "scores", "user_summary", "picks", "n_frames")


def _from_document(document: Any, source: str, given: dict[str, Any]) -> Iterator[Summary]:
    """A list of values, a record of one video, or either of them for each video by name."""
    if not isinstance(document, dict) or _is_record(document):
        yield from _from_video(document, source, given)
        return
    for video, entry in document.items():
        if not isinstance(entry, list | np.ndarray | dict):
            raise SubmodsumError(
                f"{source}: expected one of the keys units, intervals, mask or scores, or a "
                f"summary for each video by name, but found {video!r}."
            )
        for summary in _from_video(entry, f"{source} ({video})", given):
            yield replace(summary, video=video)


def _timed(summary: Summary) -> Summary:
    """A mask that states its rate needs no annotation to end on its last frame."""
    if summary.form != "mask" or not summary.fps or len(summary.values) != summary.n_frames:
        return summary
    return replace(summary, form="frames", values=keyshots_to_intervals(summary.values), picks=None)


def _is_record(document: dict[str, Any]) -> bool:
    return "format" in document or any(column_key(key) in FORM_OF for key in document)


def _from_video(entry: Any, source: str, given: dict[str, Any]) -> list[Summary]:
    if not isinstance(entry, dict):
        return _from_values(entry, source=source, **given)
    if "format" in entry and not isinstance(entry["format"], np.ndarray):
        return Summary.of_references(parse_references(entry, source), source)
    if "num_snippets" in entry and "summary" in entry:
        return [_from_visiocity(entry, source)]
    fields = {column_key(key): value for key, value in entry.items()}
    name = _choose_field(fields, given["form"], source)
    form = None if name in _VAGUE_NAMES else FORM_OF[name]
    details = {**given, "form": given["form"] or form, "source": source}
    if "fps" in fields:
        details["fps"] = parse_fps(str(fields["fps"]))
    if "nframes" in fields:
        details["n_frames"] = _count(fields["nframes"], "n_frames", source)
    if isinstance(video := fields.get("video"), str):
        details["video"] = video
    summaries = _from_values(fields[name], **details)
    if "picks" not in fields:
        return summaries
    picks = Summary.of(fields["picks"], "scores", source=f"{source}: picks").values
    # A record may hold picks beside values that are for every frame.
    return [
        replace(s, picks=picks) if len(s.values) <= picks.max(initial=0) + 1 else s
        for s in summaries
    ]


def _choose_field(fields: dict[str, Any], form: str | None, source: str) -> str:
    """Scores come before the mask that was made from them, since they allow more measures."""
    names = [name for name in FORM_OF if isinstance(fields.get(name), list | np.ndarray)]
    if not names:
        raise SubmodsumError(f"{source} has no list of units, intervals, mask or scores.")
    if form is None and {"scores", "intervals"} <= {FORM_OF[name] for name in names}:
        raise scores_or_intervals(source)
    return next((name for name in names if FORM_OF[name] == form), names[0])


def _from_values(values: Any, **details: Any) -> list[Summary]:
    """One summary, or a table with a mask in each row."""
    if isinstance(values, list) and values and all(isinstance(v, dict) for v in values):
        values = [[record.get("start"), record.get("end")] for record in values]
    array = np.asarray(values if isinstance(values, np.ndarray) else ())
    if details["form"] == "mask" and isinstance(values, list):
        array = np.asarray(finite(values, details["source"]))
    if array.ndim == 2 and array.shape[1] > 2 and ((array == 0) | (array == 1)).all():
        return [Summary.of(row, **{**details, "form": "mask"}) for row in array]
    return [Summary.of(values, **details)]


def _from_visiocity(record: dict[str, Any], source: str) -> Summary:
    """Its numbered keys are the chosen units, from 1. Some have only the mask of frames."""
    video = Path(str(record.get("video_name", ""))).stem
    details: dict[str, Any] = {"source": source, "video": video}
    fps = parse_fps(record["video_fps"]) if "video_fps" in record else None
    frames = keyshots_to_intervals(Summary.of(record["summary"], "mask", source=source).values)
    if units := [key for key in record if key.isdecimal()]:
        details["n_units"] = _count(record["num_snippets"], "num_snippets", source)
        details["seconds"] = frames / float(fps) if fps and len(frames) else None
        return Summary.of(finite(units, source) - 1, "units", **details)
    return Summary.of(frames, "frames", fps=fps, **details)


def _count(value: Any, name: str, source: str) -> int:
    number = finite(value, f"{source}: {name}")
    if number.size != 1 or not number.item() >= 1:
        raise SubmodsumError(f"{source}: {name} must be one number above 0.")
    return int(number.item())
