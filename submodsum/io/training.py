"""Read videos to learn from: an h5 file, a benchmark, or a folder of features and references."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.annotations.model import Annotation, fold
from submodsum.errors import AnnotationError, SubmodsumError
from submodsum.evaluation.datasets import AnnotatedVideo, name_key
from submodsum.features import Features
from submodsum.io import features as feature_files
from submodsum.io import h5
from submodsum.io.annotations.folders import find_annotations
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.datasets import query_focused
from submodsum.io.datasets.read import public_sets_in, read_dataset
from submodsum.io.files import PathLike
from submodsum.io.folders import visible_files
from submodsum.io.methods import with_references
from submodsum.io.references import read_references
from submodsum.io.segments import choose_segmenter
from submodsum.learning.videos import TrainingVideo
from submodsum.objectives.query import as_words
from submodsum.segmentation.methods import Segmenter
from submodsum.timeline import parse_fps

QUERY_PERCENT = 2  # of the shots, rounded down: the length of published query-focused summaries

_FEATURES = re.compile(r"(.+?)(\.features)?\.np[yz]", re.IGNORECASE)
_REFERENCES = re.compile(r"(.+)[./]references\.json", re.IGNORECASE)


def read_training_videos(
    dataset: PathLike,
    *,
    features: PathLike | None = None,
    references: PathLike | None = None,
    segments: PathLike | None = None,
    **reading: Any,
) -> list[TrainingVideo]:
    """Read an h5 file; or TVSum or SumMe with `segments`; UT Egocentric; or a folder.

    In a folder, the video `x` has `x.npz` or `x.npy`, `x.references.json` and an annotation, or
    some of them. Summaries for a query are in `x.ANY.references.json`, whose settings have the
    `query`. `features` and `references` name other folders to find those in. Annotations may
    instead have people's summaries, as `read_annotated` finds them. `segments` is a method, such as
    kts, or a file or folder of segments. `reading` has the options of `read_annotation`.
    """
    path = Path(dataset)
    for given in (dataset, features, references):
        if given is not None and not Path(given).exists():
            raise SubmodsumError(f"{given}: there is no such file or folder.")
    is_egocentric = path.is_dir() and (path / query_focused.PATTERN).is_dir()
    is_benchmark = segments is not None and public_sets_in(path)
    if not (path.suffix.lower() in h5.SUFFIXES or is_egocentric or is_benchmark):
        return _read_folder(path, features, references, segments, ReadOptions(**reading))
    if features or references:
        raise SubmodsumError(
            f"{path} has its own features and references. Leave out {features or references}."
        )
    videos = read_dataset(path, segments)
    if is_egocentric:
        return _of_egocentric(videos)
    fps = reading.get("fps") and parse_fps(reading["fps"])
    return _from_0_to_1([TrainingVideo.of_labels(replace(v, fps=v.fps or fps)) for v in videos])


def _from_0_to_1(videos: list[TrainingVideo]) -> list[TrainingVideo]:
    """One scale for the scores of all data sets, so that they can be trained on together."""
    tables = [video.frame_scores for video in videos if video.frame_scores is not None]
    low = min((float(table.min()) for table in tables), default=0)
    high = max((float(table.max()) for table in tables), default=1)
    if low == high or (low >= 0 and high <= 1):
        return videos
    return [
        v
        if v.frame_scores is None
        else replace(v, frame_scores=(v.frame_scores - low) / (high - low))
        for v in videos
    ]


def _of_egocentric(dataset: Iterable[AnnotatedVideo]) -> list[TrainingVideo]:
    """General summaries are judged at the mean length of people's."""

    def training_video(entry: AnnotatedVideo) -> TrainingVideo:
        annotation = entry.annotation
        length = round(sum(len(r.values) for r in entry.references) / len(entry.references))
        length = len(annotation) * QUERY_PERCENT // 100 if entry.query else length
        references = [summary.intervals(annotation.timeline) for summary in entry.references]
        budget = f"{length}units"
        return TrainingVideo(entry.name, None, annotation, references, budget=budget, labels=entry)

    entries = [e for e in dataset if e.references]
    return [
        replace(
            training_video(general),
            by_query={
                entry.query: training_video(entry)
                for entry in entries
                if entry.query and entry.annotation is general.annotation
            },
        )
        for general in entries
        if not general.query
    ]


def _with_queries(video: TrainingVideo, files: dict[str, Path]) -> TrainingVideo:
    by_query: dict[tuple[str, ...], TrainingVideo] = {}
    for name, path in files.items():
        if video.annotation is not None and name.startswith(f"{video.name}."):
            references = read_references(path)
            if references and (query := as_words(references.settings.get("query"))):
                if query in by_query:
                    raise SubmodsumError(f"{path}: another file has the same query. Join them.")
                by_query[query] = TrainingVideo.of(name, None, video.annotation, references)
    return replace(video, by_query=by_query)


def _read_folder(
    path: Path,
    features: PathLike | None,
    references: PathLike | None,
    segments: PathLike | None,
    options: ReadOptions,
) -> list[TrainingVideo]:
    beside = path if path.is_dir() else path.parent
    segmenter = None if segments is None else choose_segmenter(segments)
    is_file = segments is not None and Path(segments).is_file()
    annotations = _annotations(path, replace(options, segments=segments) if is_file else options)
    if annotations and segmenter and not is_file:
        raise SubmodsumError(
            f"The annotations in {path} have units of their own, which only a file of segments "
            f"can change. Leave out --segments {segments}."
        )
    tables = _given(Path(features or beside), _FEATURES, annotations)
    source = Path(references or beside)
    summaries = {} if annotations and source.is_file() else _given(source, _REFERENCES, tables)
    names = list(annotations or (tables if path.is_dir() else ()))
    if not names:
        raise SubmodsumError(
            f"{path}: found no annotations and no feature files (.npz, .npy). Give a folder of "
            "those, an h5 file, or TVSum or SumMe with --segments."
        )
    matched = {name: _match(name, tables, names) for name in names}
    if (features or any(matched.values())) and not all(matched.values()):
        name = next(name for name in names if matched[name] is None)
        raise SubmodsumError(f"{features or path} has no {name}.npz. Give each video its features.")
    ours = {name: _match(name, summaries, names) for name in names}
    people = {}
    if annotations and not any(ours.values()):
        found = with_references(annotations, path, references, options.fps)
        people = {video.name: video.references for video in found}
    videos, keys = [], {name_key(Path(name).name) for name in names}
    for name, table in matched.items():
        annotation, summary = annotations.get(name), ours[name]
        rows = None if table is None else feature_files.read_features(table, options.fps)
        chosen = None if summary is None else read_references(summary)
        own = {name_key(Path(name).name), name_key(annotation.video if annotation else "")}
        for file, part in ((table, rows), (summary, chosen)):
            if part is not None and name_key(part.video) in keys - own:
                raise SubmodsumError(f"{file} is of {part.video!r}, not {name!r}. Rename it.")
        if segmenter and rows is not None and annotation is None:
            rows = _segmented(replace(rows, video=rows.video or name), segmenter)
        videos.append(TrainingVideo.of(name, rows, annotation, chosen or people.get(name)))
    others = {name: file for name, file in summaries.items() if name not in matched}
    return [_with_queries(video, others) for video in videos]


def _segmented(features: Features, segmenter: Segmenter) -> Features:
    """As if `features --segments` had made them."""
    settings = features.settings | {"segments": segmenter.settings}
    return replace(features, cuts=np.array(segmenter(features), int), settings=settings)


def _annotations(path: Path, options: ReadOptions) -> dict[str, Annotation]:
    try:
        files = find_annotations(path, options)
    except AnnotationError:  # a folder of features needs none
        if options.video is not None:
            raise
        return {}
    return {name: draft.build() for file in files for name, draft in file.read(options).items()}


def find_features(folder: Path) -> dict[str, Path]:
    return _find(folder, _FEATURES)


def _given(path: Path, pattern: re.Pattern[str], videos: Collection[str]) -> dict[str, Path]:
    if path.is_dir():
        return _find(path, pattern)
    if len(videos) != 1:
        raise SubmodsumError(
            f"{path} is one file, but there are {len(videos)} videos. "
            "Name a folder that has a file for each."
        )
    return dict.fromkeys(videos, path)


def _find(folder: Path, pattern: re.Pattern[str]) -> dict[str, Path]:
    """The files by the name of their video, which is their path within the folder."""
    found: dict[str, Path] = {}
    for path in visible_files(folder, (".npy", ".npz", ".json"), below=True):
        if match := pattern.fullmatch(path.relative_to(folder).as_posix()):
            if match[1] in found:
                raise SubmodsumError(f"{found[match[1]]} and {path} are of one video. Keep one.")
            found[match[1]] = path
    return found


def _match(name: str, files: dict[str, Path], names: Iterable[str]) -> Path | None:
    """By the whole name, or by its last part where that fits one video and one file."""
    if name in files:
        return files[name]
    last = fold(Path(name).name)
    fitting = [path for other, path in files.items() if fold(Path(other).name) == last]
    namesakes = [other for other in names if fold(Path(other).name) == last]
    if fitting and len(fitting) + len(namesakes) > 2:
        raise SubmodsumError(
            f"Cannot tell whether {fitting[0]} is of {name}. Use the same folders."
        )
    return fitting[0] if fitting else None
