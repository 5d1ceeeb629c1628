"""Find what to evaluate in files and folders: whose summaries they are, and of which video."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError, warn
from submodsum.evaluation.datasets import AnnotatedVideo, Dataset, HighlightQuery, name_key
from submodsum.evaluation.summary import Summary
from submodsum.io.annotations.folders import read_annotations
from submodsum.io.datasets.qvhighlights import read_highlight_predictions
from submodsum.io.files import PathLike, natural_key
from submodsum.io.summaries import read_summaries, summary_files

HUMAN_FOLDER = "allHumanSummaries"
_ENDING = re.compile(r"\.(references|summary|scores)$")


def read_annotated(
    annotation: PathLike, references: PathLike | None = None, **reading: Any
) -> Dataset[AnnotatedVideo]:
    """An annotation, or a folder of them, with the references in a file or a folder.

    Without `references`, people's summaries are taken from VISIOCITY's `allHumanSummaries/<video>`
    beside each annotation, where there are any.
    """
    annotations = read_annotations(annotation, **reading)
    videos = with_references(annotations, Path(annotation), references, reading.get("fps"))
    if references is not None and (missing := [v.name for v in videos if not v.references]):
        raise SubmodsumError(f"{references} has no references of {missing[0]}, in {annotation}.")
    return Dataset(str(annotation), videos)


def with_references(
    annotations: dict[str, Annotation], root: Path, references: PathLike | None, fps: Any
) -> list[AnnotatedVideo]:
    """The annotations that were read from `root`, each with the summaries that it has, if any."""
    repeats = Counter(a.video for a in annotations.values())
    videos = [
        AnnotatedVideo(name, a, key=a.video if repeats[a.video] == 1 else "")
        for name, a in annotations.items()
    ]
    if references is not None:
        found = _by_video(Path(references), Dataset(str(root), videos), {"fps": fps}, spare=True)
        return [replace(video, references=_general(found.get(video.name, []))) for video in videos]
    for index, video in enumerate(videos):
        stem = root / video.name if root.is_dir() else root.with_suffix("")
        if (folder := stem.parent / HUMAN_FOLDER / stem.name).is_dir():
            people = [s for path in summary_files(folder) for s in read_summaries(path, fps=fps)]
            videos[index] = replace(video, references=people, by_people=True)
    return videos


def _general(references: list[Summary]) -> list[Summary]:
    """Those made for a query may lie in the same folder, and count only if there are no others."""
    return [summary for summary in references if not summary.for_query] or references


def read_methods(
    paths: Sequence[PathLike], dataset: Dataset, **options: Any
) -> dict[str, dict[str, Any]]:
    """By method and video: its summaries. `options` are those of `read_summaries`.

    Each path is a method: a file, or a folder whose files are named after the videos. A folder of
    such files or folders holds several methods. Files that are each of another video are one.
    """
    if isinstance(dataset.videos[0], HighlightQuery):
        files = [
            f for p in map(Path, paths) for f in (sorted(p.glob("*.jsonl")) if p.is_dir() else [p])
        ]
        return {name: read_highlight_predictions(f) for name, f in _named(files).items()}
    sources = [source for path in paths for source in _methods_in(Path(path), dataset)]
    methods = {name: _by_video(path, dataset, options) for name, path in _named(sources).items()}
    joined = {video: found for method in methods.values() for video, found in method.items()}
    is_each_alone = all(len(m) == 1 for m in methods.values()) and all(map(Path.is_file, sources))
    if is_each_alone and len(joined) == len(methods) > 1:
        return {"summaries": joined}
    return methods


def _named(paths: Iterable[Path]) -> dict[str, Path]:
    """Short names where those tell the paths apart."""
    short = {path: _stem(path.resolve().name, path.is_dir()) for path in paths}
    repeats = Counter(short.values())
    return {name if repeats[name] == 1 else str(path): path for path, name in short.items()}


def _stem(name: str, is_folder: bool = False) -> str:
    return name if is_folder else _ENDING.sub("", name.rpartition(".")[0] or name)


def _methods_in(path: Path, dataset: Dataset) -> list[Path]:
    if not path.is_dir():
        return [path]
    tops = {file.relative_to(path).parts[0] for file in summary_files(path)}
    stems = {_stem(top, (path / top).is_dir()) for top in tops}
    groups = {video.name.partition("/")[0] for video in dataset}
    is_one_method = (
        any(stem in dataset or stem in groups for stem in stems)
        or path.resolve().name in dataset
        or all(re.fullmatch(r"(split|fold|seed|run|reference)[-_ ]?\d+", stem) for stem in stems)
    )
    return [path] if is_one_method else [path / top for top in sorted(tops, key=natural_key)]


def _by_video(
    path: Path, dataset: Dataset, options: dict[str, Any], spare: bool = False
) -> dict[str, list[Summary]]:
    """With `spare`, and for a lone video, what is there for other videos is passed over."""
    found: dict[str, list[Summary]] = {}
    strays = []
    for file in summary_files(path) if path.is_dir() else [path]:
        if path.is_dir() and file.stem.lower() == "oracle":
            continue
        summaries = read_summaries(file, **options)
        is_of_one_video = len({summary.video for summary in summaries}) == 1
        by_path = list(_names_in_path(file, path)) if is_of_one_video else []
        for summary in summaries:
            if name := next((n for n in (*by_path, summary.video) if n in dataset), None):
                _check_video(summary, dataset[name], dataset)
                found.setdefault(dataset[name].name, []).append(summary)
            else:
                strays.append((summary, summary.video or _stem(file.name), is_of_one_video))
    if len(dataset) == 1 and not found and all(is_alone for *_, is_alone in strays):
        for summary, *_ in strays:
            _check_video(summary, dataset.videos[0], dataset)
        return {dataset.videos[0].name: [summary for summary, *_ in strays]}
    if strays and not (found and (spare or len(dataset) == 1)):
        summary, name, _ = strays[0]
        raise SubmodsumError(f"{summary.source}: {dataset.describe_unknown(name)}")
    return found


def _names_in_path(file: Path, root: Path) -> Iterator[str]:
    """What the file or its folder may be named after, the most exact first."""
    parts = [root.resolve().name, *file.relative_to(root).parts] if root.is_dir() else [file.name]
    parts[-1] = _stem(parts[-1])
    for ending in (parts, parts[:-1]):
        yield from ("/".join(ending[first:]) for first in range(len(ending)))


def _check_video(summary: Summary, video: Any, dataset: Dataset) -> None:
    """A summary that names its video must name this one, unless it is plainly made from it."""
    annotation = getattr(video, "annotation", None)
    names = (video.name, video.key, annotation.video if annotation else "")
    if not summary.video or name_key(summary.video) in map(name_key, names):
        return
    if annotation and summary.annotation_digest == annotation.digest:
        return
    problem = f"{summary.source} is of {summary.video!r}, but {dataset.name} has {video.name!r}."
    if summary.form in ("units", "intervals") or summary.video in dataset:
        raise SubmodsumError(f"{problem} If they are the same, correct the name in the summary.")
    warn(f"{problem} They are taken to be the same.")  # video files seldom share their names
